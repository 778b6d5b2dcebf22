//! Garbage collection, as specifications and flags promise it.

mod assume;
mod beans;
mod compiled;
mod contexts;
mod costs;
mod explicit;
mod g1_pauses;
mod generated;
mod hprof;
mod log;
mod out_of_memory;
mod pools;
mod provoke;
mod races;
mod reachability;
mod selection;
mod sizing;
mod tuning;
mod witnesses;
mod workload;

use jvm_conform_case::Assumption::{QuietHeap, Undisturbed, Unset};

jvm_conform_case::suite!(
    measured_builds = [include_str!("../../measured-builds.txt")],
    grids = [jvm_conform_races::GRID],
    guests = [jvm_conform_contexts::GUEST, jvm_conform_races::COURSE, jvm_conform_races::STEPS],
    shared_topics = [
        "races",
        "reachability::critical",
        "reachability::finalization",
        "reachability::jni",
        "reachability::references::weak_and_phantom_follow_reachability",
    ],
    // These count collections, or bytes between them.
    assumptions = [
        (
            QuietHeap,
            &[
                "beans::access",
                "beans::verbosity",
                "out_of_memory::exhaustion",
                "out_of_memory::recovery",
                "costs",
                "explicit",
                "generated::manageable",
                "g1_pauses",
                "pools",
                "reachability::graph",
                "sizing",
                "tuning",
                "witnesses"
            ]
        ),
        // Before 20 hardly any allocation outside a buffer is sampled.
        (Unset("UseTLAB"), &["contexts"]),
        (Undisturbed, &["contexts"]),
        // Verification adds pauses, and time that only some witnesses count.
        (Unset("VerifyBeforeGC"), &["contexts", "g1_pauses", "pools", "witnesses"]),
        (Unset("VerifyAfterGC"), &["contexts", "g1_pauses", "pools", "witnesses"]),
    ],
);
