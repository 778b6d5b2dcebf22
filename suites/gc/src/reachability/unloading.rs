//! Class unloading.

use super::{small_heap, with_g1_cycles};
use jvm_conform_case::prelude::*;

/// What keeps each copy of the class. A last copy is kept by a frame of its method.
const TIES: [&str; 8] =
    ["none", "instance", "class", "loader", "child", "array", "matrix", "long array"];

/// A class stays while its loader is reachable: directly, or through a child loader, the class, an
/// instance, an array without instances or a running method. With `ClassUnloading`, it is unloaded after that.
#[jvm_test(
    requires = "jdk == 8 | module.java.management",
    assumes = [NoOtherRetransformation],
    guest = "reachability.Unloading",
    args = [TIES],
    flags = [if gc.is_of_openj9() { "-Xclassgc" } else { "-XX:+ClassUnloading" }, small_heap(gc)],
    each(gc = with_g1_cycles()),
    covers = ["ClassUnloading", "ClassLoadingMXBean.getUnloadedClassCount"],
)]
fn class_goes_with_its_loader(jvm: Jvm, gc: Collector) -> Outcome {
    if gc == Collector::Z && jvm.release() == 11 {
        not_applicable!("ZGC unloads classes from 12 on");
    }
    let run = jvm.run()?;
    let mut findings = Findings::default();
    findings.check(|| run.check_facts(&[("classes", "crrrrrrrr | ccccccccc")]));
    // The JDK may have classes of its own to unload.
    findings.check(|| {
        let [first, last] = run.facts::<usize>("unloaded")?[..] else {
            fail!("a report is missing")
        };
        check_within!(first, 1.., "the number of classes unloaded at first");
        let still_loaded =
            run.facts::<String>("classes")?.first().map_or(0, |it| it.matches('r').count());
        check_within!(last, first + still_loaded.., "the number of classes unloaded at last");
        Ok(())
    });
    findings.verdict()
}

/// With class unloading switched off, neither a full collection nor a cycle unloads a class.
#[jvm_test(
    requires = "jdk == 8 | module.java.management",
    guest = "reachability.Unloading",
    args = [TIES],
    flags = [small_heap(gc)],
    each(gc = [Parallel, G1Concurrent, Gencon, OptThruput, OptAvgPause, Balanced, Metronome]),
    covers = ["ClassUnloading"],
)]
fn no_class_goes_with_unloading_off(jvm: Jvm, gc: Collector) -> Outcome {
    let flag = if gc == Collector::G1Concurrent { "-XX:-ClassUnloading" } else { "-Xnoclassgc" };
    jvm.flags(flag).run()?.check_facts(&[("unloaded", "0 | 0")])
}
