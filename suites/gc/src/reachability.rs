//! What the collectors must keep, and what they tell the program when they keep it no longer.

mod critical;
mod finalization;
mod graph;
mod jni;
mod references;
mod unloading;

use crate::provoke::G1_CONCURRENT;
use jvm_conform_case::prelude::*;

const COMMON_FLAGS: [&str; 5] = [
    "-Xms64m",
    "-Xmx64m",
    "-XX:ParallelGCThreads=2",
    "-XX:ConcGCThreads=2",
    "-XX:-DisableExplicitGC",
];
/// Else Shenandoah moves nothing in a cycle that finds enough empty regions.
const ALWAYS_EVACUATE: &str = "-XX:ShenandoahImmediateThreshold=100";

/// A collector in one of its modes, with a small heap and few threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Gc {
    Serial,
    Parallel,
    G1,
    /// `System.gc()` is a concurrent cycle. All survivors are tenured, or marking would take them
    /// for roots.
    G1Concurrent,
    Shenandoah,
    Z,
    GenerationalShenandoah,
    /// Where it is not yet the default.
    GenerationalZ,
}

impl Gc {
    const PLAIN: [Self; 5] = [Self::Serial, Self::Parallel, Self::G1, Self::Shenandoah, Self::Z];
    const CONCURRENT: [Self; 5] = [
        Self::G1Concurrent,
        Self::Shenandoah,
        Self::Z,
        Self::GenerationalShenandoah,
        Self::GenerationalZ,
    ];

    fn all() -> impl Iterator<Item = Self> {
        [Self::Serial, Self::Parallel, Self::G1].into_iter().chain(Self::CONCURRENT)
    }

    fn with_g1_cycles() -> impl Iterator<Item = Self> {
        Self::PLAIN.into_iter().chain([Self::G1Concurrent])
    }
}

impl Parameter for Gc {
    fn configure(self, setup: &mut Setup) {
        let (collector, flags): (_, &[&str]) = match self {
            Self::Serial => (Collector::Serial, &["-Xmn12m"]),
            Self::Parallel => (Collector::Parallel, &["-Xmn12m"]),
            Self::G1 => (Collector::G1, &["-Xmn12m", "-XX:-ExplicitGCInvokesConcurrent"]),
            Self::G1Concurrent => {
                (Collector::G1, &["-Xmn12m", G1_CONCURRENT[0], "-XX:MaxTenuringThreshold=0"])
            }
            Self::Shenandoah => (Collector::Shenandoah, &[ALWAYS_EVACUATE]),
            Self::Z => (Collector::Z, &[]),
            Self::GenerationalShenandoah => {
                setup.require("jdk >= 25");
                (Collector::Shenandoah, &[ALWAYS_EVACUATE, "-XX:ShenandoahGCMode=generational"])
            }
            Self::GenerationalZ => {
                setup.require("jdk >= 21 & jdk < 23");
                (Collector::Z, &["-XX:+ZGenerational"])
            }
        };
        collector.configure(setup);
        setup.add_flags([&COMMON_FLAGS, flags]);
    }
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
