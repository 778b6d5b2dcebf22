//! What the collectors must keep, and what they tell the program when they keep it no longer.

mod critical;
mod finalization;
mod graph;
mod jni;
mod references;
mod unloading;

use jvm_conform_case::Collector::*;
use jvm_conform_case::prelude::*;

const COMMON_FLAGS: [&str; 5] = [
    "-Xms64m",
    "-Xmx64m",
    "-XX:ParallelGCThreads=2",
    "-XX:ConcGCThreads=2",
    "-XX:-DisableExplicitGC",
];
/// Else Shenandoah moves nothing in a cycle that finds enough empty regions.
const ALWAYS_EVACUATE: [&str; 2] =
    ["-XX:+UnlockExperimentalVMOptions", "-XX:ShenandoahImmediateThreshold=100"];

const CONCURRENT: [Collector; 5] =
    [G1Concurrent, Shenandoah, Z, GenerationalShenandoah, GenerationalZ];

fn with_g1_cycles() -> impl Iterator<Item = Collector> {
    Collector::reclaiming_on_any_jvm().chain([G1Concurrent])
}

fn hotspot_modes() -> impl Iterator<Item = Collector> {
    [Serial, Parallel, G1].into_iter().chain(CONCURRENT)
}

fn all_modes() -> impl Iterator<Item = Collector> {
    hotspot_modes().chain(Collector::OPENJ9_RECLAIMING)
}

/// Holds where the mode is a product, and not what the collector does by default.
fn is_a_mode_of_its_own(gc: Collector) -> String {
    match gc {
        GenerationalShenandoah => "jdk >= 25".to_owned(),
        GenerationalZ => "jdk < 23".to_owned(),
        _ => gc.capability(),
    }
}

/// The flags for a small heap and few threads.
fn small_heap(gc: Collector) -> Vec<&'static str> {
    let flags: &[&str] = match gc {
        Serial | Parallel | Gencon => &["-Xmn12m"],
        G1 => &["-Xmn12m", "-XX:-ExplicitGCInvokesConcurrent"],
        // All survivors are tenured, or marking would take them for roots.
        G1Concurrent => &["-Xmn12m", "-XX:MaxTenuringThreshold=0"],
        Shenandoah | GenerationalShenandoah => &ALWAYS_EVACUATE,
        _ => &[],
    };
    [&COMMON_FLAGS, flags].concat()
}

/// A fact that is reported so many times, as `Run::check_facts` takes it.
fn times(count: usize, value: &str) -> String {
    vec![value; count].join(" | ")
}

/// Calls a static method of another guest than the case's.
fn call<R: agent::FromValue>(
    class: &str,
    method: &str,
    arguments: impl agent::Arguments,
) -> agent::Result<R> {
    Object::find_class(class)?.call_static(method, arguments)
}

fn provoke(step: &str) -> agent::Result<()> {
    call("support/Provoke", "step", step)
}

/// Collects until a canary proves it.
fn settle() -> agent::Result<()> {
    call("reachability/Collect", "settle", ())
}
