//! The `MethodEntry` and `MethodExit` events.

mod overflow;

use crate::support::compiled::Proof;
use crate::support::listing::{Listing, Place, place_of};
use crate::support::trace::{Seen, Trace};
use crate::support::worker::{Worker, kinds_for_events};
use jvm_conform_case::agent::{JavaMethod, MethodId, Result};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

const BOTH: [EventKind; 2] = [MethodEntry::KIND, MethodExit::KIND];

/// A library method that JVMs replace with code of their own, and that `Intrinsics` calls.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Intrinsic {
    /// HotSpot replaces it in compiled code.
    BitCount,
    /// The same, and it is native.
    FloatBits,
    /// HotSpot replaces it in the interpreter too.
    SquareRoot,
}

impl Parameter for Intrinsic {}

impl Intrinsic {
    /// The class, the name, and the result of the guest's call.
    fn facts(self) -> (&'static str, &'static str, Value) {
        match self {
            Self::BitCount => ("java/lang/Integer", "bitCount", Value::Int(3)),
            Self::FloatBits => ("java/lang/Float", "floatToRawIntBits", Value::Int(0x4244_0000)),
            Self::SquareRoot => ("java/lang/Math", "sqrt", Value::Double(7.0)),
        }
    }

    pub(crate) fn method(self) -> Result<MethodId> {
        let (class, name, _) = self.facts();
        Ok(Object::find_class(class)?.method(name)?.id())
    }

    /// The guest's method that calls it, once that runs in its tier.
    pub(crate) fn warm_caller(self, vm: &Vm, tier: Tier) -> Outcome<JavaMethod> {
        let name = format!("use{self:?}");
        let caller = vm.method(&name)?;
        tier.rehearse(vm, &[&name], || Ok(caller.call(())?))?;
        Ok(caller)
    }
}

fn call(method: &str, inside: Vec<Seen>, result: impl Into<Option<Value>>) -> Vec<Seen> {
    [vec![Seen::entry(method)], inside, vec![Seen::exit(method, result)]].concat()
}

/// Each call is reported on entry and on exit, with its exact result or as ended by an exception.
/// That includes constructors, native methods, and methods that were compiled and inlined before.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "method_events.Calls",
    capabilities = [can_generate_method_entry_events, can_generate_method_exit_events],
    each(tier = [Interpreted, C2, Graal, J9Jit], kind = kinds_for_events(tier)),
    covers = ["MethodEntry", "MethodExit"],
)]
fn each_call_is_reported(vm: &Vm, tier: Tier, kind: ThreadKind) -> Outcome {
    let mut calls = Vec::new();
    for name in ["aBoolean", "aByte", "aChar", "aShort", "anInt", "aLong", "aFloat", "aDouble"] {
        calls.extend(call(name, vec![], vm.get::<Value>(name)?));
    }
    let factorials = [1, 2, 6].map(Value::Int).into_iter();
    calls.extend(
        [
            call("self", vec![], vm.get::<Value>("TASK")?),
            call("aNull", vec![], Value::Object(None)),
            call("empty", vec![], Value::Void),
            call("<init>", vec![], Value::Void),
            factorials.fold(vec![], |inside, result| call("factorial", inside, result)),
            call("catcher", call("passer", call("thrower", vec![], None), None), Value::Int(-1)),
            call("checkpoint", vec![], Value::Void),
        ]
        .concat(),
    );
    let native = Object::find_class("conform/Agent")?.method("checkpoint")?.id();
    let trace = Trace::including(vm, vec![native])?;
    trace.expect_while_enabled(tier, kind, &BOTH, || Ok(()), &call("run", calls, Value::Void))
}

/// Entry and exit are enabled apart. During each the method is on top of the stack: at its first
/// instruction, and at the one by which it leaves.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "method_events.Calls",
    capabilities = [
        can_generate_method_entry_events, can_generate_method_exit_events, can_get_bytecodes,
    ],
    covers = ["MethodEntry", "MethodExit", "GetFrameLocation"],
)]
fn method_is_on_top_during_its_events(vm: &Vm) -> Outcome {
    let (catcher, thread) = (vm.method("catcher")?, vm.get_current_thread()?);
    catcher.call::<()>(())?;
    let top = |env: Jvmti| Place::of(env, env.get_frame_location(None, 0)?).map(Some);
    let entries = vm.listen(move |env, _: MethodEntry| top(env))?;
    let exits = vm.listen(move |env, _: MethodExit| top(env))?;
    for event in BOTH {
        vm.set_event_notification_mode(true, event.number, &thread)?;
        catcher.call::<()>(())?;
        vm.set_event_notification_mode(false, event.number, &thread)?;
    }
    let start = |method: &str| Place { method: method.to_owned(), location: 0 };
    check_eq!(entries.take(), ["catcher", "passer", "thrower"].map(start));
    let ends = [
        place_of(vm, "thrower", Opcode::ATHROW)?,
        place_of(vm, "passer", Opcode::INVOKESTATIC)?,
        Listing::of(vm, "catcher")?.nth(Opcode::IRETURN, 1)?,
    ];
    check_eq!(exits.take(), ends);
    Ok(())
}

/// A call of a library method is reported even if a JVM may replace it with code of its own.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "method_events.Intrinsics",
    capabilities = [can_generate_method_entry_events, can_generate_method_exit_events],
    each(tier = [C2, Graal, J9Jit], intrinsic = [FloatBits, SquareRoot]),
    covers = ["MethodEntry", "MethodExit"],
)]
fn intrinsic_is_reported(vm: &Vm, tier: Tier, intrinsic: Intrinsic) -> Outcome {
    let (caller, (_, name, result)) = (intrinsic.warm_caller(vm, tier)?, intrinsic.facts());
    let trace = Trace::including(vm, vec![intrinsic.method()?])?;
    let thread = vm.get_current_thread()?;
    trace.switch(true, &BOTH, Some(&thread))?;
    caller.call::<()>(())?;
    trace.switch(false, &BOTH, Some(&thread))?;
    let expected = call(&format!("use{intrinsic:?}"), call(name, vec![], result), Value::Void);
    trace.expect(&thread, &expected, "in one call")
}

/// The exits of compiled and inlined frames that were entered before the event was enabled are
/// reported.
#[jvm_test(
    guest = "frames.Spinner",
    capabilities = [can_generate_method_exit_events],
    each(tier = [C2, Graal, J9Jit]),
    covers = ["MethodExit"],
)]
fn running_frames_report_their_exits(vm: &Vm, tier: Tier) -> Outcome {
    let (trace, worker) = (Trace::new(vm)?, Worker::spinning(vm, tier)?);
    vm.enable::<MethodExit>(Some(&worker.thread))?;
    vm.run("stop", ())?;
    worker.finish()?;
    let exits = [Seen::exit("spin", vm.get::<Value>("seed")?), Seen::exit("run", Value::Void)];
    trace.expect(&worker.thread, &exits, "after the loop")
}

/// A virtual thread that was parked while the event was enabled for all threads reports its calls
/// once it runs again.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "frames.Chain",
    capabilities = [can_generate_method_entry_events],
    each(kind = [Virtual]),
    covers = ["MethodEntry"],
)]
fn parked_thread_reports_its_calls(vm: &Vm, kind: ThreadKind) -> Outcome {
    let (trace, worker) = (Trace::new(vm)?, Worker::parked(vm, kind)?);
    vm.enable::<MethodEntry>(None)?;
    worker.finish()?;
    let entries = ["run", "outer", "middle", "inner"].map(Seen::entry);
    trace.expect(&worker.thread, &entries, "after parking")
}

/// An object that is being returned survives a collection during the exit event.
#[jvm_test(
    guest = "method_events.Calls",
    capabilities = [can_generate_method_exit_events],
    covers = ["MethodExit"],
)]
fn result_survives_a_collection(vm: &Vm) -> Outcome {
    let (fresh, caller) = (vm.method("fresh")?.id(), vm.method("keepFresh")?);
    let results = vm.record(move |env, exit: MethodExit| match exit.method == fresh {
        true => env.force_garbage_collection().map(|()| exit.return_value),
        false => Ok(None),
    })?;
    let received: Value = caller.call(())?;
    vm.disable::<MethodExit>(None)?;
    check!(results.only()? == received, "the caller got another object than the event");
    Ok(())
}

/// A method that returns normally is reported so, even if it was called while an exception is on
/// its way to a handler.
#[jvm_test(
    guest = "method_events.Calls",
    capabilities = [can_generate_method_exit_events, can_generate_exception_events],
    covers = ["MethodExit"],
)]
fn return_during_unwinding_is_normal(vm: &Vm) -> Outcome {
    let (catcher, thrower) = (vm.method("catcher")?, vm.method("thrower")?.id());
    let (helper, thread) = (vm.method("factorial")?, vm.get_current_thread()?);
    let results = Recorder::new("exits of the helper");
    let writer = results.clone();
    vm.on(move |_, exit: MethodExit| {
        if exit.method == thrower {
            helper.call::<()>(1)?;
        } else if exit.method == helper.id() {
            writer.push(exit.return_value);
        }
        Ok(())
    })?;
    vm.enable::<MethodExit>(Some(&thread))?;
    catcher.call::<()>(())?;
    vm.disable::<MethodExit>(Some(&thread))?;
    let Some(result) = results.only()? else {
        fail!("a method that returned is reported as ended by an exception")
    };
    check_eq!(result, Value::Int(1), "the result in the helper's exit");
    Ok(())
}
