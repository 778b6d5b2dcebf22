//! A frame is left, popped or made to throw at whichever event a debugger has stopped its thread.
//!
//! A JVM notes the request and acts on it later, when another frame may be on top.

use crate::support::worker::{Halt, Stop, Subject};
use jvm_conform_case::agent::{MethodId, Result};
use jvm_conform_case::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const FORCED: i64 = 20;
/// A JVM throws at the first chance, and each nap is one.
const NAPS: i32 = 200;
const OWN: i64 = 7;
/// What the two callers add.
const ADDED: i64 = 1100;

#[derive(Clone, Copy, Debug, PartialEq)]
enum At {
    Entry,
    Step,
    Read,
    Write,
    Prepare,
    /// Of an exception that the frame does not catch.
    Escape,
    Throw,
    Catch,
    Exit,
}

impl At {
    const ALL: [Self; 9] = [
        Self::Entry,
        Self::Step,
        Self::Read,
        Self::Write,
        Self::Prepare,
        Self::Escape,
        Self::Throw,
        Self::Catch,
        Self::Exit,
    ];

    fn install(self, vm: &Vm, inner: MethodId, halt: Halt) -> Result<()> {
        let (guest, late): (Class, Class) = (vm.guest()?, vm.call("loadLate", ())?);
        match self {
            Self::Entry => halt_once(vm, halt, move |it: MethodEntry| it.method == inner),
            Self::Step => halt_once(vm, halt, move |it: SingleStep| it.method == inner),
            Self::Read => {
                vm.set_field_access_watch(&guest, guest.field_id("watched")?)?;
                halt_once(vm, halt, move |it: FieldAccess| it.method == inner)
            }
            Self::Write => {
                vm.set_field_modification_watch(&guest, guest.field_id("watched")?)?;
                halt_once(vm, halt, move |it: FieldModification| it.method == inner)
            }
            Self::Prepare => halt_once(vm, halt, move |it: ClassPrepare| it.class == late),
            Self::Escape | Self::Throw => {
                halt_once(vm, halt, move |it: Exception| it.method == inner)
            }
            Self::Catch => halt_once(vm, halt, move |it: ExceptionCatch| it.method == inner),
            Self::Exit => halt_once(vm, halt, move |it: MethodExit| it.method == inner),
        }
    }
}

impl Parameter for At {
    fn configure(self, setup: &mut Setup) {
        let events = match self {
            Self::Entry => "method_entry",
            Self::Step => "single_step",
            Self::Read => "field_access",
            Self::Write => "field_modification",
            Self::Prepare => return setup.assumes.push(Assumption::LoadsOnUse),
            Self::Escape | Self::Throw | Self::Catch => "exception",
            Self::Exit => "method_exit",
        };
        setup.add_capability(&format!("can_generate_{events}_events"));
    }
}

fn halt_once<E: Event>(
    vm: &Vm,
    halt: Halt,
    is_meant: impl Fn(E) -> bool + Send + Sync + 'static,
) -> Result<()> {
    let is_due = AtomicBool::new(true);
    vm.on(move |_, event| match is_meant(event) && is_due.swap(false, Relaxed) {
        true => halt(),
        false => Ok(()),
    })?;
    vm.enable::<E>(None)
}

/// Has the thread stop there, and gives whether the JVM took the request. It may refuse, but must
/// then leave the thread undisturbed.
fn request(vm: &Vm, at: At, ask: fn(&Vm, &Stop) -> Result<()>) -> Outcome<bool> {
    let (inner, answers) = (vm.method("inner")?.id(), Recorder::new("answers"));
    if at == At::Escape {
        vm.run("letEscape", ())?;
    }
    let answer = answers.clone();
    let action = move |vm: &Vm, stop: &Stop| {
        if vm.get_frame_location(&stop.worker, 0)?.method != inner {
            not_applicable!("the JVM has a frame of its own on top at this event");
        }
        answer.push(match ask(vm, stop) {
            Err(error) if error.code() == Some(Code::OPAQUE_FRAME) => false,
            other => other.map(|()| true)?,
        });
        Ok(())
    };
    Subject::Suspended.at_halts(vm, 1, action, |halt| at.install(vm, inner, halt))?;
    let is_taken = answers.only()?;
    vm.observe("the request is taken", is_taken);
    check_eq!(vm.get::<i32>("outerCalls")?, 1, "the number of calls of the caller");
    check!(!vm.get::<bool>("holdsLock")?, "the thread kept the frame's monitor");
    if !is_taken {
        let due = if at == At::Escape { -1 } else { ADDED + OWN };
        check_eq!(vm.get::<i64>("result")?, due, "the result after a refusal");
    }
    Ok(is_taken)
}

/// At any event, a return that was forced without an error ends the topmost frame and no other. At
/// `MethodExit` the method's own result may stand.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "early_return.Halted",
    capabilities = [can_force_early_return, can_suspend],
    each(at = At::ALL),
    covers = ["ForceEarlyReturnLong"],
)]
fn forced_return_ends_that_frame(vm: &Vm, at: At) -> Outcome {
    if !request(vm, at, |vm, stop| vm.force_early_return_long(&stop.worker, FORCED))? {
        return Ok(());
    }
    let result: i64 = vm.get("result")?;
    if at != At::Exit || result != ADDED + OWN {
        check_eq!(result, ADDED + FORCED, "the result after a forced return");
    }
    check_eq!(vm.get::<i32>("innerEnds")?, i32::from(at == At::Exit), "the count of later steps");
    Ok(())
}

/// At any event, a frame that was popped without an error is called again, and no other is. At
/// `MethodExit` it may have returned instead.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "early_return.Halted",
    capabilities = [can_pop_frame, can_suspend],
    each(at = At::ALL),
    covers = ["PopFrame"],
)]
fn pop_repeats_that_frame(vm: &Vm, at: At) -> Outcome {
    if !request(vm, at, |vm, stop| vm.pop_frame(&stop.worker))? {
        return Ok(());
    }
    check_eq!(vm.get::<i64>("result")?, ADDED + OWN, "the result after a pop");
    check_eq!(vm.get::<i32>("initialised")?, 1, "the number of runs of an initialiser");
    if at != At::Exit {
        // A frame that is popped before its first instruction has not counted itself.
        let calls = if matches!(at, At::Entry | At::Step) { 1 } else { 2 };
        check_eq!(vm.get::<i32>("innerCalls")?, calls, "the number of calls");
        check_eq!(vm.get::<i32>("innerEnds")?, 1, "the number of calls that got to their end");
    }
    Ok(())
}

/// At any event, an exception that was sent without an error is thrown in the thread.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "early_return.Halted",
    capabilities = [can_signal_thread, can_suspend],
    each(at = At::ALL),
    covers = ["StopThread"],
)]
fn sent_exception_is_thrown(vm: &Vm, at: At) -> Outcome {
    vm.run("awaitStop", NAPS)?;
    if !request(vm, at, |vm, stop| vm.stop_thread(&stop.worker, &vm.get::<Object>("STOP")?))? {
        return Ok(());
    }
    match vm.get::<Option<Object>>("stoppedBy")? {
        Some(thrown) if thrown == vm.get::<Object>("STOP")? => Ok(()),
        Some(other) => fail!("in its place came {}", other.call::<String>("toString", ())?),
        None => fail!("the exception is lost"),
    }
}
