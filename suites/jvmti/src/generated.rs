//! Generated scenarios of a tool: agent threads and callbacks call JVMTI while a program runs.
//!
//! ```text
//! work kind=exceptions,virtual-yields
//! SetEventNotificationMode by=actor1 mode=1 event_type=ExceptionCatch event_thread=null
//! GetLocalLong by=ExceptionCatch thread=null depth=0,1 slot=0,2147483647
//! PopFrame by=actor2 while=SuspendThread thread=puppet
//! ```
//!
//! `by` says who makes a call, and the other keys are its parameters. Each time, it takes one value
//! of each.

mod call;
mod compare;
mod export;
mod generate;
mod natives;
mod occasion;
mod plan;
mod play;
mod suspension;
mod topics;
mod values;

use jvm_conform_case::Generator;
use jvm_conform_case::prelude::*;

const TOOLS: Generator = Generator::new(generate::scenario)
    .configuring(plan::configure)
    .exporting(export::program)
    .with_settings(plan::is_setting)
    // A thorough scenario of each topic, and a few that switch events for single threads.
    .with_seeds(topics::TOPICS.len() as u32 + 3)
    .with_weight(10);

/// Whichever thread or callback calls a function, on whichever subject and with whichever numbers,
/// the JVM neither crashes nor hangs. The call succeeds or gives one of its errors, it changes
/// nothing but what it says, and afterwards the whole JVM passes the audit.
#[jvm_test(
    requires = "gc.reclaims",
    assumes = [Unset("ExitOnOutOfMemoryError"), Unset("CrashOnOutOfMemoryError")],
    guest = "generated.Workload",
    generator = TOOLS,
    timeout = 20,
)]
fn tool_scenarios(vm: &Vm) -> Outcome {
    play::play(vm, plan::Plan::of(&vm.scenario()?)?)
}
