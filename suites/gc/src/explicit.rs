//! Collections on request, and the flags that change what a request does.

use crate::log::{self, Cycle, Entry, Log, Pause};
use crate::provoke;
use crate::sizing::script::LEAN;
use jvm_conform_case::prelude::*;

const CALLS: [&str; 3] = ["System.gc", "Runtime.gc", "MemoryMXBean.gc"];

/// So large a heap that no collector starts on its own.
const QUIET: [&str; 3] = ["-Xms256m", "-Xmx256m", "-Xmn32m"];

/// For G1, where a case must see no collection. See `Provoke.settle`.
const SETTLE: &str = "-Dsettle=true";

/// The causes that the log gives for the guest's requests.
const REQUESTS: [&str; 3] = ["System.gc()", "Diagnostic Command", "Heap Inspection Initiated GC"];

fn is_requested<Kind>(entry: &Entry<Kind>) -> bool {
    REQUESTS.iter().any(|cause| entry.has_cause(cause))
}

/// Whether each request cleared a weak reference before it returned, and the log of them all.
fn request(jvm: &Jvm, requests: &[&str]) -> Outcome<(Vec<bool>, Log)> {
    let jcmd = format!("-Djcmd={}", jvm.home().join("bin/jcmd").display());
    let run = log::logging(jvm).flags(LEAN).flags(jcmd).args(requests).run()?;
    let cleared: Vec<bool> = requests.iter().map(|it| run.fact(it)).collect::<Outcome<_>>()?;
    let mut log = log::own(&run)?;
    if requests.iter().zip(&cleared).any(|(request, cleared)| *cleared && *request != "allocation")
    {
        let is_shown = log.pauses.iter().any(is_requested) || log.cycles.iter().any(is_requested);
        log.require(is_shown, "a collection on request")?;
    }
    // ZGC and Shenandoah start cycles of their own.
    log.cycles.retain(is_requested);
    Ok((cleared, log))
}

/// The causes of the collections of the whole heap.
fn whole_collections(log: &Log) -> Vec<&str> {
    let pauses = log.pauses.iter().filter(|pause| pause.kind == Pause::Full).map(|it| &it.cause);
    let cycles = log.cycles.iter().filter(|cycle| cycle.kind == Cycle::Major).map(|it| &it.cause);
    pauses.chain(cycles).map(|cause| cause.as_deref().unwrap_or("none")).collect()
}

/// `System.gc`, `Runtime.gc` and `MemoryMXBean.gc` are the same request: each collects the whole
/// heap once, and returns when that is done. Only ZGC and Shenandoah do it concurrently.
#[jvm_test(
    guest = "explicit.GcRequests",
    flags = [QUIET],
    each(gc = Collector::RECLAIMING),
    covers = [
        "System.gc", "Runtime.gc", "MemoryMXBean.gc", "DisableExplicitGC",
        "ExplicitGCInvokesConcurrent",
    ],
)]
fn each_call_collects_the_whole_heap(jvm: Jvm, gc: Collector) -> Outcome {
    let (cleared, log) = request(&jvm, &CALLS)?;
    check_eq!(cleared, [true; 3], "whether {CALLS:?} collected");
    check_eq!(whole_collections(&log), ["System.gc()"; 3], "the causes in {gc:?}'s log");
    let is_concurrent = matches!(gc, Collector::Shenandoah | Collector::Z);
    check_eq!(full_pauses_and_cycles(&log).0, if is_concurrent { 0 } else { 3 }, "the full pauses");
    Ok(())
}

/// With `DisableExplicitGC` the three calls do nothing, even with `ExplicitGCInvokesConcurrent`.
/// The JVM still collects when it must.
#[jvm_test(
    requires = "gc.g1",
    guest = "explicit.GcRequests",
    flags = ["-XX:+UseG1GC", QUIET, provoke::G1_CONCURRENT, "-XX:+DisableExplicitGC"],
    covers = ["DisableExplicitGC", "ExplicitGCInvokesConcurrent"],
)]
fn disabled_calls_do_nothing(jvm: Jvm) -> Outcome {
    let (cleared, log) = request(&jvm.flags(SETTLE), &[&CALLS[..], &["allocation"]].concat())?;
    check_eq!(cleared[..3], [false; 3], "whether {CALLS:?} collected");
    log.require(!log.pauses.is_empty(), "the pause that allocation causes")?;
    check_eq!(log.kinds(), [Pause::Young], "the pauses in the log");
    Ok(())
}

/// On OpenJ9 too, each of the three calls has collected the whole heap when it returns, but its
/// manual does not say how often. `nogc` ignores them.
#[jvm_test(
    guest = "explicit.GcRequests",
    flags = [QUIET[..2]],
    each(gc = Collector::of_openj9()),
    covers = ["System.gc", "Runtime.gc", "MemoryMXBean.gc"],
)]
fn each_policy_answers_the_calls(jvm: Jvm, gc: Collector) -> Outcome {
    let (cleared, log) = request(&jvm, &CALLS)?;
    check_eq!(cleared, [gc.reclaims(); 3], "whether {CALLS:?} collected");
    let collections = whole_collections(&log).len();
    jvm.observe("collections for three calls", collections);
    check!(collections >= 3 || !gc.reclaims(), "the log has {collections} collections");
    Ok(())
}

/// With `DisableExplicitGC`, no policy answers them.
#[jvm_test(
    guest = "explicit.GcRequests",
    flags = [QUIET[..2], "-XX:+DisableExplicitGC"],
    each(gc = Collector::OPENJ9_RECLAIMING),
    covers = ["DisableExplicitGC"],
)]
fn no_policy_answers_disabled_calls(jvm: Jvm, gc: Collector) -> Outcome {
    let (cleared, log) = request(&jvm, &CALLS)?;
    check_eq!(cleared, [false; 3], "whether {CALLS:?} collected under {gc:?}");
    check_eq!(log, Log::default(), "the log");
    Ok(())
}

/// Epsilon ignores the three calls (JEP 318).
#[jvm_test(
    requires = "gc.epsilon",
    guest = "explicit.GcRequests",
    flags = [Collector::Epsilon.flags(), QUIET[1]],
    covers = ["UseEpsilonGC"],
)]
fn epsilon_ignores_the_calls(jvm: Jvm) -> Outcome {
    check_eq!(request(&jvm, &CALLS)?.0, [false; 3], "whether {CALLS:?} collected");
    Ok(())
}

/// `ExplicitGCInvokesConcurrent` turns each call into a concurrent cycle where the collector has
/// such, and changes nothing elsewhere.
#[jvm_test(
    guest = "explicit.GcRequests",
    flags = [QUIET, "-XX:+ExplicitGCInvokesConcurrent", "-XX:-DisableExplicitGC"],
    each(gc = [Parallel, G1]),
    covers = ["ExplicitGCInvokesConcurrent"],
)]
fn calls_become_concurrent_cycles(jvm: Jvm, gc: Collector) -> Outcome {
    let (cleared, log) = request(&jvm, &CALLS)?;
    check_eq!(cleared, [true; 3], "whether {CALLS:?} collected");
    let expected = if gc == Collector::G1 { (0, 3) } else { (3, 0) };
    check_eq!(full_pauses_and_cycles(&log), expected, "the number of full pauses and of cycles");
    Ok(())
}

/// G1 may log the end of a cycle after the request has returned, so its last pause stands for it.
fn full_pauses_and_cycles(log: &Log) -> (usize, usize) {
    let count = |kind| log.pauses.iter().filter(|pause| pause.kind == kind).count();
    (count(Pause::Full), count(Pause::Cleanup) + log.cycles.len())
}

/// Shenandoah turns `ExplicitGCInvokesConcurrent` on by default. Turned off, each call is a full
/// pause.
#[jvm_test(
    requires = "gc.shenandoah",
    guest = "explicit.GcRequests",
    flags = [Collector::Shenandoah.flags(), QUIET, "-XX:-ExplicitGCInvokesConcurrent"],
    covers = ["ExplicitGCInvokesConcurrent", "DisableExplicitGC"],
)]
fn shenandoah_can_stop_the_world_instead(jvm: Jvm) -> Outcome {
    let (cleared, log) = request(&jvm, &CALLS)?;
    check_eq!(cleared, [true; 3], "whether {CALLS:?} collected");
    check_eq!(full_pauses_and_cycles(&log), (3, 0), "the number of full pauses and of cycles");
    Ok(())
}

/// From JDK 10 on, `jcmd GC.run` collects in spite of `DisableExplicitGC` (JDK-8186902). Before, it
/// is ignored as `System.gc()` is. Shenandoah has a rule of its own, which no document states.
#[jvm_test(
    requires = "tool.jcmd",
    assumes = [Unset("DisableAttachMechanism")],
    guest = "explicit.GcRequests",
    flags = [QUIET, "-XX:+StartAttachListener", "-XX:+DisableExplicitGC"],
    each(gc = [G1, Shenandoah]),
    covers = ["DisableExplicitGC"],
)]
fn gc_run_overrides_disabling_from_10(jvm: Jvm, gc: Collector) -> Outcome {
    let jvm = jvm.flags((gc == Collector::G1).then_some(SETTLE));
    let (cleared, log) = request(&jvm, &["System.gc", "GC.run"])?;
    jvm.observe("GC.run collects", cleared[1]);
    check!(!cleared[0], "System.gc() collected");
    check_eq!(whole_collections(&log).len(), usize::from(cleared[1]), "the collections in the log");
    if gc != Collector::Shenandoah {
        check_eq!(cleared[1], jvm.release() >= 10, "whether GC.run collected");
    }
    Ok(())
}

/// `jcmd GC.run` is documented as a call of `System.gc()`, so it collects once, and concurrently
/// if that call would.
#[jvm_test(
    requires = "tool.jcmd & gc.g1",
    assumes = [Unset("DisableAttachMechanism")],
    guest = "explicit.GcRequests",
    flags = ["-XX:+UseG1GC", QUIET, "-XX:+StartAttachListener", provoke::G1_CONCURRENT],
    covers = ["ExplicitGCInvokesConcurrent", "DisableExplicitGC"],
)]
fn gc_run_collects_as_system_gc_does(jvm: Jvm) -> Outcome {
    let (cleared, log) = request(&jvm.flags(SETTLE), &["GC.run"])?;
    check_eq!(cleared, [true], "whether GC.run collected");
    check_eq!(full_pauses_and_cycles(&log), (0, 1), "the number of full pauses and of cycles");
    jvm.observe("cause", log.pauses[0].cause.as_deref().unwrap_or("none"));
    Ok(())
}

/// `jcmd GC.class_histogram` counts reachable objects only, so it collects first.
/// `DisableExplicitGC` is about `System.gc()`, and does not hinder it.
#[jvm_test(
    requires = "tool.jcmd & gc.g1",
    assumes = [Unset("DisableAttachMechanism")],
    guest = "explicit.GcRequests",
    flags = ["-XX:+UseG1GC", QUIET, "-XX:+StartAttachListener", "-XX:+DisableExplicitGC"],
    covers = ["DisableExplicitGC"],
)]
fn histogram_collects_in_spite_of_disabling(jvm: Jvm) -> Outcome {
    let (cleared, log) = request(&jvm, &["GC.class_histogram"])?;
    check_eq!(cleared, [true], "whether the histogram collected");
    jvm.observe("causes", whole_collections(&log).join(", "));
    Ok(())
}
