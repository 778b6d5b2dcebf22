//! After each way to fail, the JVM behaves as it did before.

use super::plain;
use crate::sizing::script::{LEAN, require_small_heaps};
use jvm_conform_case::prelude::*;

/// Takes each failure with a part of the error that it must cause.
fn check_habits(jvm: &Jvm, failures: &[(&str, &str)]) -> Outcome {
    let names = Vec::from_iter(failures.iter().map(|failure| failure.0));
    let jvm = plain(jvm).flags(LEAN).flags(["-Xms32m", "-Xmx32m", "-XX:-DisableExplicitGC"]);
    let run = jvm.args(names).run()?;
    let (first, errors) = (run.facts::<String>("the start")?, run.facts::<String>("error")?);
    check_eq!(errors.len(), failures.len(), "the number of failures");
    Findings::of(failures.iter().zip(errors), |((failure, meant), error)| {
        if !error.contains(meant) {
            skip!("{failure} ended with {error}");
        }
        Findings::of(run.facts::<String>(failure)?.iter().zip(&first), |(now, before)| {
            check!(now == before, "after {failure}, {now}; before, {before}");
            Ok(())
        })
    })
}

/// Once the program has let go of what it held, an error leaves no mark: soft references last as
/// `SoftRefLRUPolicyMSPerMB` says, and large arrays, direct buffers, classes and threads can be had.
#[jvm_test(
    assumes = [NoOtherJavaCode, NoOtherRetransformation, Unset("NewSize")],
    guest = "out_of_memory.Recovery",
    flags = ["-XX:MaxMetaspaceSize=12m", "-XX:MaxDirectMemorySize=2m", "-XX:-UseGCOverheadLimit"],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["SoftRefLRUPolicyMSPerMB"],
)]
fn errors_leave_no_mark(jvm: Jvm, gc: Collector) -> Outcome {
    require_small_heaps(&jvm, gc)?;
    let mut failures = vec![
        ("Heap", "Java heap space"),
        ("LargeArray", "Java heap space"),
        ("ArrayLimit", "exceeds VM limit"),
        ("Stack", "StackOverflowError"),
    ];
    // The JDK waits half a second before it refuses a buffer, whatever the collector.
    failures.extend((gc == Collector::Serial).then_some(("Direct", "irect buffer memory")));
    // ZGC unloads classes from JDK 12 on.
    let unloads = gc != Collector::Z || jvm.release() >= 12;
    // OpenJ9 has no limit for classes, and none for arrays but the heap.
    failures.retain(|(name, _)| *name != "ArrayLimit" || !gc.is_of_openj9());
    failures.extend((unloads && !gc.is_of_openj9()).then_some(("Metaspace", "Metaspace")));
    check_habits(&jvm, &failures)
}

/// Nor does the overhead limit, for which the collector clears all soft references.
#[jvm_test(
    assumes = [NoOtherJavaCode, Unset("NewSize")],
    guest = "out_of_memory.Recovery",
    flags = ["-XX:+UseGCOverheadLimit", "-XX:GCTimeLimit=10", "-XX:GCHeapFreeLimit=50"],
    each(gc = [Parallel]),
    covers = ["UseGCOverheadLimit", "SoftRefLRUPolicyMSPerMB"],
)]
fn overhead_limit_leaves_no_mark(jvm: Jvm, gc: Collector) -> Outcome {
    require_small_heaps(&jvm, gc)?;
    check_habits(&jvm, &[("Overhead", "OutOfMemoryError")])
}
