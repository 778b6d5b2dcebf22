//! `setNativeMethodPrefix`. The suite's library has the native methods of `native_prefix.Wrapped`.

use crate::agent_kit::{NO_ARGUMENTS, keeper, play};
use jvm_conform_case::Words;
use jvm_conform_case::agent::sys::{JNIEnv, jclass};
use jvm_conform_case::prelude::*;
use std::ffi::c_void;

const UNLINKED: &str = "UnsatisfiedLinkError";

macro_rules! natives {
    ($($function:ident = $result:literal as $symbol:literal,)*) => {$(
        #[unsafe(export_name = concat!("Java_native_1prefix_Wrapped_", $symbol))]
        extern "system" fn $function(_: *mut JNIEnv, _: jclass) -> i32 {
            $result
        }
    )*};
}

natives! {
    bare = 10 as "bare",
    once = 11 as "once",
    thrice = 13 as "thrice",
    skipping = 12 as "skipping",
    orphan = 14 as "orphan",
    exact_without_prefix = 15 as "exact",
    exact_with_prefix = 16 as "_00024a_1exact",
}

extern "system" fn registered(_: *mut JNIEnv, _: jclass) -> i32 {
    17
}

#[unsafe(export_name = "Java_native_1prefix_Wrapped_register")]
unsafe extern "system" fn register(jni: *mut JNIEnv, class: jclass) -> i32 {
    let method: [*const c_void; 3] =
        [c"registered".as_ptr().cast(), c"()I".as_ptr().cast(), registered as _];
    // SAFETY: the JVM passes a valid environment and class, and the array is a `JNINativeMethod`.
    unsafe { ((**jni).v1_6.RegisterNatives)(jni, class, method.as_ptr().cast(), 1) }
}

fn prefixes(jvm: &Jvm, scenario: &str, arguments: impl Words) -> Outcome<Run> {
    play(jvm, &format!("native_prefix.Prefixes.{scenario}"), arguments)
}

/// Where the standard resolution of a wrapped method fails, it is retried without the prefix. That
/// needs the wrapper, and ends when the prefix is replaced, empty or null. Other transformers need
/// none.
#[jvm_test(
    agents = [keeper(), keeper()],
    capabilities = [can_set_native_method_prefix],
    covers = ["Instrumentation.setNativeMethodPrefix"],
)]
fn resolution_is_retried_without_the_prefix(jvm: Jvm) -> Outcome {
    let run = prefixes(&jvm, "single", NO_ARGUMENTS)?;
    jvm.snapshot(run.fact_table([
        "before: bare",
        "before: once",
        "before: exact",
        "set: bare",
        "set: once",
        "set: exact",
        "set: $a_orphan",
        "retransformed: once",
        "replaced: once",
        "renamed: once",
        "emptied: bare",
        "emptied: once",
        "set again: once",
        "null: once",
    ]))
}

/// Whose transformers have the prefixes `$a_`, `$b_` and `$c_`.
#[derive(Clone, Copy, Debug)]
enum Owners {
    OneAgent,
    TwoAgents,
    /// Two agents, of which the first has a capable transformer, which transforms last.
    CapableInFirstAgent,
}

impl Parameter for Owners {}

/// Prefixes apply in the order in which their transformers are called, and any may be left out.
/// That holds for automatic resolution and for `RegisterNatives`.
#[jvm_test(
    agents = [keeper(), keeper()],
    capabilities = [can_set_native_method_prefix],
    each(owners = [OneAgent, TwoAgents, CapableInFirstAgent]),
    covers = ["Instrumentation.setNativeMethodPrefix"],
)]
fn prefixes_apply_in_the_order_of_transformers(jvm: Jvm, owners: Owners) -> Outcome {
    let transformers = match owners {
        Owners::OneAgent => ["0C", "0a", "0b"],
        Owners::TwoAgents => ["0a", "1b", "1c"],
        Owners::CapableInFirstAgent => ["0C", "0a", "1b"],
    };
    prefixes(&jvm, "several", transformers)?.check_facts(&[
        ("set: once", "11"),
        ("set: skipping", "12"),
        ("set: register", "0"),
        ("set: registered", &format!("{UNLINKED} | 17")),
        ("set: thrice", "13"),
    ])
}

/// Wrappers that are nested against the order of the transformers are not resolved.
#[jvm_test(
    agents = [keeper(), keeper()],
    capabilities = [can_set_native_method_prefix],
    covers = ["Instrumentation.setNativeMethodPrefix"],
)]
fn prefixes_apply_in_no_other_order(jvm: Jvm) -> Outcome {
    prefixes(&jvm, "several", ["0c", "0b", "0a"])?.check_facts(&[
        ("set: once", "11"),
        ("set: skipping", UNLINKED),
        ("set: thrice", UNLINKED),
        ("set: register", "NoSuchMethodError"),
    ])
}

/// A transformer that is not registered with this agent, or no longer, cannot be given a prefix.
#[jvm_test(
    agents = [keeper(), keeper()],
    capabilities = [can_set_native_method_prefix],
    covers = ["Instrumentation.setNativeMethodPrefix"],
)]
fn transformer_must_be_registered(jvm: Jvm) -> Outcome {
    let run = prefixes(&jvm, "unregistered", NO_ARGUMENTS)?;
    // Whether a prefix outlives its transformer is left open.
    jvm.observe("call after the removal", run.fact::<String>("removed: once")?);
    let refusals = ["never added", "of another agent", "removed"];
    run.check_facts(&refusals.map(|key| (key, "IllegalArgumentException")))?;
    run.check_facts(&[("refused: once", UNLINKED)])
}
