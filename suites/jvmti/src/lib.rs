//! The JVM Tool Interface, one module per topic of its specification.

mod allocation_events;
mod breakpoints;
mod capabilities;
mod class_events;
mod class_search;
mod classes;
mod compiled_code;
mod early_return;
mod events;
mod exceptions;
mod extensions;
mod fields;
mod frame_pops;
mod frames;
mod gc_events;
mod general;
mod generated;
mod groups;
mod heap_iteration;
mod heap_references;
mod jni_interception;
mod legacy_heap;
mod life_cycles;
mod locals;
mod memory;
mod method_events;
mod methods;
mod modules;
mod monitor_events;
mod monitors;
mod native_methods;
mod objects;
mod phases;
mod properties;
mod races;
mod raw_monitors;
mod redefinition;
mod repetition;
mod retransformation;
mod sampling;
mod startup;
mod stepping;
mod support;
mod suspension;
mod tags;
mod threads;
mod timers;
mod universal_errors;
mod value_objects;
mod virtual_threads;
mod watches;
mod witnesses;

use jvm_conform_case::Assumption::{
    NoOtherMethodEvents, NoOtherRetransformation, OwnJvm, PlatformCaller, QuietHeap,
};
use jvm_conform_case::Specification;

jvm_conform_case::suite!(
    measured_builds = [include_str!("../../measured-builds.txt")],
    specifications = [Specification::JVMTI_FUNCTIONS, Specification::JVMTI_EVENTS],
    grids = [jvm_conform_races::GRID],
    guests = [jvm_conform_races::COURSE, jvm_conform_races::STEPS],
    thread_topics = [
        "allocation_events",
        "breakpoints",
        "class_events",
        "early_return",
        "events",
        "exceptions",
        "frame_pops",
        "frames",
        "heap_references::compiled",
        "heap_references::roots",
        "locals",
        "method_events",
        "monitor_events",
        "monitors",
        "native_methods",
        "raw_monitors",
        "sampling::data",
        "stepping",
        "suspension",
        "threads",
        "watches",
    ],
    error_topics = ["universal_errors"],
    assumptions = [
        (NoOtherRetransformation, &["compiled_code", "retransformation"]),
        (NoOtherMethodEvents, &["threads::state"]),
        (QuietHeap, &["allocation_events::exhaustion"]),
        (PlatformCaller, &["phases", "timers", "universal_errors"]),
        // These change the whole JVM, look at all of it, or are about its start or its end.
        (
            OwnJvm,
            &[
                "allocation_events",
                "capabilities",
                "class_search",
                "compiled_code",
                "events::quit_signal_requests_a_dump",
                "extensions",
                "gc_events",
                "general::verbose_flags_switch_their_output",
                "heap_iteration",
                "jni_interception",
                "life_cycles::scarcity",
                "modules",
                "native_methods::prefix_leads_to_the_wrapped_method",
                "native_methods::prefixes_apply_in_order",
                "phases",
                "properties",
                "repetition",
                "sampling",
                "startup",
                "universal_errors",
                "value_objects",
                "witnesses",
            ],
        ),
    ],
    shared_topics = ["*"],
);
