//! The six `ForceEarlyReturn` functions.

mod at_events;

use crate::support::compiled::Proof;
use crate::support::listing::Listing;
use crate::support::trace::{Seen, Trace};
use crate::support::worker::{Subject, Worker, has_ended, lifeless_threads};
use jvm_conform_case::agent::Result;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

/// A value for each of the six functions.
const ONE_OF_EACH: [Value; 6] = [
    Value::Object(None),
    Value::Int(1),
    Value::Long(1),
    Value::Float(1.0),
    Value::Double(1.0),
    Value::Void,
];

/// The value as the operand stack and the local variables hold it.
pub(crate) fn widened(value: &Value) -> Value {
    match *value {
        Value::Boolean(value) => Value::Int(value.into()),
        Value::Byte(value) => Value::Int(value.into()),
        Value::Char(value) => Value::Int(value.into()),
        Value::Short(value) => Value::Int(value.into()),
        _ => value.clone(),
    }
}

fn force(vm: &Vm, thread: Option<&Thread>, value: &Value) -> Result<()> {
    match widened(value) {
        Value::Int(value) => vm.force_early_return_int(thread, value),
        Value::Long(value) => vm.force_early_return_long(thread, value),
        Value::Float(value) => vm.force_early_return_float(thread, value),
        Value::Double(value) => vm.force_early_return_double(thread, value),
        Value::Object(value) => vm.force_early_return_object(thread, value.as_ref()),
        _ => vm.force_early_return_void(thread),
    }
}

/// The type by which the functions for results and for variables take the value.
pub(crate) fn type_of(value: &Value) -> &'static str {
    match widened(value) {
        Value::Int(_) => "int",
        Value::Long(_) => "long",
        Value::Float(_) => "float",
        Value::Double(_) => "double",
        Value::Object(_) => "Object",
        _ => "void",
    }
}

/// `check_err!` for a code that is a value.
#[track_caller]
pub(crate) fn expect_error<T>(result: Result<T>, code: Code, subject: &str) -> Outcome {
    match result {
        Err(error) if error.code() == Some(code) => Ok(()),
        Err(error) => fail!("{subject}: {error}, expected {code:?}"),
        Ok(_) => fail!("{subject} succeeded, expected {code:?}"),
    }
}

/// The error to expect where `code` applies. A JVM may also call any frame opaque, and the
/// specification does not say which error comes first. HotSpot gives the more exact one.
pub(crate) fn opaque_or(vm: &Vm, answer: &Result<()>, code: Code) -> Result<Code> {
    let is_opaque = answer.as_ref().is_err_and(|it| it.code() == Some(Code::OPAQUE_FRAME));
    Ok(if is_opaque && !vm.is_hotspot()? { Code::OPAQUE_FRAME } else { code })
}

/// Checks that each of the six functions returns this error.
pub(crate) fn expect_refusal(vm: &Vm, thread: Option<&Thread>, code: Code) -> Outcome {
    Findings::of(&ONE_OF_EACH, |value| {
        expect_error(force(vm, thread, value), code, &format!("forcing {}", type_of(value)))
    })
}

/// The methods of `Returns` in the order of their calls, each with the value to force on it and a
/// breakpoint. The caller stores a result in the field of the method's name.
fn forced_results(vm: &Vm) -> Outcome<Vec<(&'static str, Value)>> {
    let results = vec![
        ("aBoolean", Value::Boolean(true)),
        ("aByte", Value::Byte(-128)),
        ("aChar", Value::Char(0xfedc)),
        ("aShort", Value::Short(-0x7654)),
        ("anInt", Value::Int(-0x7654_3210)),
        ("aLong", Value::Long(-0x7654_3210_fedc_ba98)),
        ("aFloat", Value::Float(-1.234_567_8e30)),
        ("aDouble", Value::Double(1.234_567_890_123_456_7e-300)),
        ("anObject", Value::Object(Some(Object::new_string("forced")?))),
        ("aNull", Value::Object(None)),
        ("nothing", Value::Void),
    ];
    for (method, _) in &results {
        vm.set_breakpoint(vm.method(method)?.id(), 0)?;
    }
    Ok(results)
}

/// The method executes nothing more, and its caller gets exactly the forced value. The tier is the
/// caller's, since a method with a breakpoint is interpreted.
#[jvm_test(
    guest = "early_return.Returns",
    capabilities = [can_force_early_return, can_generate_breakpoint_events],
    each(tier = [Interpreted, C2, Graal, J9Jit], subject = [Current, Suspended, SuspendedVirtual]),
    covers = [
        "ForceEarlyReturnObject", "ForceEarlyReturnInt", "ForceEarlyReturnLong",
        "ForceEarlyReturnFloat", "ForceEarlyReturnDouble", "ForceEarlyReturnVoid",
    ],
)]
fn caller_gets_the_forced_value(vm: &Vm, tier: Tier, subject: Subject) -> Outcome {
    let results = forced_results(vm)?;
    let forced = results.clone();
    subject.at_breakpoints(vm, results.len(), move |vm, stop| {
        tier.prove_frame(vm, &stop.worker, "run")?;
        Ok(force(vm, stop.thread(), &forced[stop.index].1)?)
    })?;
    check_eq!(vm.get::<i32>("bodies")?, 0, "the number of bodies that ran");
    for (method, value) in results.iter().filter(|(_, value)| *value != Value::Void) {
        check_eq!(vm.get::<Value>(method)?, *value, "the result of {method}");
    }
    Ok(())
}

/// A JVM need not refuse a value that does not fit the method's result type. If it does, the method
/// can still be made to return one that fits.
#[jvm_test(
    guest = "early_return.Endless",
    capabilities = [can_force_early_return, can_suspend],
    covers = [
        "ForceEarlyReturnObject", "ForceEarlyReturnInt", "ForceEarlyReturnLong",
        "ForceEarlyReturnFloat", "ForceEarlyReturnDouble", "ForceEarlyReturnVoid",
    ],
)]
fn refused_value_changes_nothing(vm: &Vm) -> Outcome {
    let suspended = || -> Outcome<Worker> {
        let worker = Worker::new(vm, vm.subjects())?;
        worker.release()?;
        let is_spinning =
            || Ok(vm.get::<Option<Thread>>("spinner")?.as_ref() == Some(&worker.thread));
        vm.wait_until("the thread spins", is_spinning)?;
        vm.suspend_thread(&worker.thread)?;
        Ok(worker)
    };
    let mut worker = suspended()?;
    let no_text = Value::Object(Some(worker.thread.clone()));
    for wrong in ONE_OF_EACH[1..].iter().chain([&no_text]) {
        let forcing = || force(vm, Some(&worker.thread), wrong);
        if !observe_err!(vm, forcing(), TYPE_MISMATCH, "{} for a text", type_of(wrong)) {
            // That thread must never go on.
            worker = suspended()?;
        }
    }
    vm.force_early_return_object(&worker.thread, &Object::new_string("forced")?)?;
    vm.resume_thread(&worker.thread)?;
    worker.finish()?;
    check_eq!(vm.get::<String>("result")?, "forced");
    Ok(())
}

/// A forced return is reported like a normal one, with the forced value.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "early_return.Returns",
    capabilities = [
        can_force_early_return, can_generate_breakpoint_events, can_generate_method_exit_events,
        can_generate_frame_pop_events,
    ],
    covers = [
        "ForceEarlyReturnObject", "ForceEarlyReturnInt", "ForceEarlyReturnLong",
        "ForceEarlyReturnFloat", "ForceEarlyReturnDouble", "ForceEarlyReturnVoid", "MethodExit",
        "FramePop",
    ],
)]
fn forced_return_causes_events(vm: &Vm) -> Outcome {
    let (trace, results) = (Trace::new(vm)?, forced_results(vm)?);
    let pops = vm.record(|env, pop: FramePop| {
        Ok(Some((env.get_method_name(pop.method)?.name, pop.was_popped_by_exception)))
    })?;
    vm.enable::<MethodExit>(None)?;
    let forced = results.clone();
    let thread = Subject::Current.at_breakpoints(vm, results.len(), move |vm, stop| {
        vm.notify_frame_pop(None, 0)?;
        Ok(force(vm, None, &forced[stop.index].1)?)
    })?;
    let expected: Vec<_> = results.iter().map(|(method, _)| (method.to_string(), false)).collect();
    check_eq!(pops.take(), expected, "the frame pops");
    let exits = results.into_iter().chain([("run", Value::Void)]);
    let exits: Vec<_> = exits.map(|(method, value)| Seen::exit(method, value)).collect();
    trace.expect(&thread, &exits, "with forced returns")
}

/// A forced return releases the method's locks and skips its finally blocks. The object survives
/// a collection before the thread goes on.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "early_return.Guarded",
    capabilities = [
        can_force_early_return, can_suspend, can_generate_breakpoint_events, can_get_bytecodes,
    ],
    covers = ["ForceEarlyReturnObject"],
)]
fn locks_are_released_and_finally_is_skipped(vm: &Vm) -> Outcome {
    Listing::of(vm, "guarded")?.break_at(vm, Opcode::INVOKESTATIC)?;
    Subject::Suspended.at_breakpoints(vm, 1, |vm, stop| {
        vm.force_early_return_object(stop.thread(), &Object::new_string("forced")?)?;
        Ok(vm.force_garbage_collection()?)
    })?;
    check_eq!(vm.get::<String>("result")?, "forced");
    check_eq!(vm.get::<i32>("cleanups")?, 0, "the number of runs of the finally block");
    check!(!vm.get::<bool>("holdsLock")?, "the thread kept a lock of the method");
    Ok(())
}

/// A thread that was suspended anywhere in an endless loop returns from it, even an inlined one.
#[jvm_test(
    guest = "frames.Spinner",
    capabilities = [can_force_early_return, can_suspend],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["ForceEarlyReturnLong"],
)]
fn running_method_returns(vm: &Vm, tier: Tier) -> Outcome {
    let worker = Worker::spinning(vm, tier)?;
    vm.suspend_thread(&worker.thread)?;
    vm.force_early_return_long(&worker.thread, -1 << 50)?;
    vm.run("stop", ())?;
    vm.resume_thread(&worker.thread)?;
    worker.finish()?;
    check_eq!(vm.get::<i64>("result")?, (-1 << 50) + 1, "the caller's result");
    Ok(())
}

/// A thread that is forced to return from its `run` method ends.
#[jvm_test(
    guest = "frames.Spinner",
    capabilities = [can_force_early_return, can_suspend],
    covers = ["ForceEarlyReturnVoid"],
)]
fn return_from_the_only_frame_ends_the_thread(vm: &Vm) -> Outcome {
    let thread: Thread = vm.call("spinAlone", ())?;
    vm.suspend_thread(&thread)?;
    vm.force_early_return_void(&thread)?;
    vm.resume_thread(&thread)?;
    vm.wait_until("the thread ends", || has_ended(vm, &thread))
}

/// No return is forced on a native method, nor on a thread that is running or not alive.
#[jvm_test(
    guest = "frames.Chain",
    capabilities = [can_force_early_return, can_suspend],
    covers = [
        "ForceEarlyReturnObject", "ForceEarlyReturnInt", "ForceEarlyReturnLong",
        "ForceEarlyReturnFloat", "ForceEarlyReturnDouble", "ForceEarlyReturnVoid",
    ],
)]
fn returns_that_are_refused(vm: &Vm) -> Outcome {
    for thread in &lifeless_threads()? {
        expect_refusal(vm, Some(thread), Code::THREAD_NOT_ALIVE)?;
    }
    let parked = Worker::parked(vm, vm.subjects())?;
    let answer = force(vm, Some(&parked.thread), &ONE_OF_EACH[0]);
    let code = opaque_or(vm, &answer, Code::THREAD_NOT_SUSPENDED)?;
    expect_refusal(vm, Some(&parked.thread), code)?;
    for subject in [Subject::Current, Subject::Suspended] {
        subject.at_checkpoints(vm, 1, |vm, stop| {
            expect_refusal(vm, stop.thread(), Code::OPAQUE_FRAME)
        })?;
    }
    Ok(())
}
