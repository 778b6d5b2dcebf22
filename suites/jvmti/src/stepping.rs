//! The `SingleStep` event, and the order of events at one location.
//!
//! A JVM may step in larger units than instructions, so exact paths are required of HotSpot only.
//! It steps through each instruction where breakpoints are possible.

use crate::support::listing::{Listing, Place};
use crate::support::trace::{Field, Seen, Trace};
use crate::support::worker::{Worker, kinds_for_events};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

/// The instructions that the task of `Walk` executes in its own class.
pub(crate) fn path_of_the_walk(vm: &Vm) -> Outcome<Vec<Place>> {
    path_through(vm, "run")
}

fn path_through(vm: &Vm, method: &str) -> Outcome<Vec<Place>> {
    const LAPS: usize = 3;
    const BEFORE_THE_LOOP: usize = 2;
    let callees: &[&str] = match method {
        "run" => &["count"],
        "count" => &["getStride", "add", "empty"],
        _ => &[],
    };
    let (mut path, mut callees) = (Vec::new(), callees.iter());
    for (opcode, place) in Listing::of(vm, method)?.instructions {
        path.push(place);
        if opcode == Opcode::IF_ICMPLT {
            let lap = path[BEFORE_THE_LOOP..].to_vec();
            (1..LAPS).for_each(|_| path.extend_from_slice(&lap));
        } else if matches!(opcode, Opcode::INVOKEVIRTUAL | Opcode::INVOKESTATIC)
            && let Some(callee) = callees.next()
        {
            path.extend(path_through(vm, callee)?);
        }
    }
    Ok(path)
}

/// Each instruction is reported before it executes, through loops and calls, and also in methods
/// that were compiled before. A native method has no steps.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "stepping.Walk",
    capabilities = [
        can_generate_single_step_events, can_generate_breakpoint_events, can_get_bytecodes,
    ],
    each(tier = [Interpreted, C2, Graal, J9Jit], kind = kinds_for_events(tier)),
    covers = ["SingleStep"],
)]
fn each_instruction_is_a_step(vm: &Vm, tier: Tier, kind: ThreadKind) -> Outcome {
    let native = Object::find_class("conform/Agent")?.method("checkpoint")?.id();
    let expected: Vec<_> = path_of_the_walk(vm)?.into_iter().map(Seen::Step).collect();
    let trace = Trace::including(vm, vec![native])?;
    trace.expect_while_enabled(tier, kind, &[SingleStep::KIND], || Ok(()), &expected)
}

/// At one location the order is entry or catch, step, breakpoint, what the instruction itself
/// causes, and exit.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "stepping.Crowded",
    capabilities = [
        can_generate_single_step_events, can_generate_breakpoint_events, can_get_bytecodes,
        can_generate_method_entry_events, can_generate_method_exit_events,
        can_generate_field_access_events, can_generate_field_modification_events,
        can_generate_exception_events,
    ],
    covers = [
        "SingleStep", "Breakpoint", "MethodEntry", "MethodExit", "FieldAccess", "FieldModification",
        "Exception", "ExceptionCatch",
    ],
)]
fn events_at_one_location_are_ordered(vm: &Vm) -> Outcome {
    let (class, code) = (vm.guest()?, Listing::of(vm, "visit")?);
    let (failure, handler) = (vm.get::<Object>("FAILURE")?, code.first(Opcode::ASTORE_0)?);
    let field = Field { name: "visits".into(), class: class.clone(), object: None };
    let mut expected = vec![Seen::entry("visit")];
    for (opcode, place) in code.instructions {
        vm.set_breakpoint(code.method, place.location)?;
        expected
            .extend((place == handler).then(|| Seen::Catch(place.clone(), Some(failure.clone()))));
        expected.extend([Seen::Step(place.clone()), Seen::Break(place.clone())]);
        expected.extend(match opcode {
            _ if place.location == 0 => Some(Seen::Read(place, field.clone())),
            Opcode::PUTSTATIC => Some(Seen::Write(place, field.clone(), Value::Int(1))),
            Opcode::ATHROW => Some(Seen::Throw(place, failure.clone(), Some(handler.clone()))),
            Opcode::IRETURN => Some(Seen::exit("visit", Value::Int(7))),
            _ => None,
        });
    }
    vm.set_field_access_watch(&class, class.field_id("visits")?)?;
    vm.set_field_modification_watch(&class, class.field_id("visits")?)?;
    let (trace, thread, visit) = (Trace::new(vm)?, vm.get_current_thread()?, vm.method("visit")?);
    trace.switch(true, &[MethodEntry::KIND, MethodExit::KIND, Breakpoint::KIND], None)?;
    trace.switch(true, &[FieldAccess::KIND, FieldModification::KIND], None)?;
    trace.switch(true, &[Exception::KIND, ExceptionCatch::KIND, SingleStep::KIND], None)?;
    visit.call::<()>(())?;
    vm.disable::<SingleStep>(None)?;
    trace.expect(&thread, &expected, "with all events enabled")
}

/// A breakpoint that is set during a step is still reported at that location. Stepping that is
/// enabled during a breakpoint starts at the next one.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "stepping.Walk",
    capabilities = [
        can_generate_single_step_events, can_generate_breakpoint_events, can_get_bytecodes,
    ],
    covers = ["SingleStep", "Breakpoint"],
)]
fn events_requested_at_the_current_location(vm: &Vm) -> Outcome {
    let add = vm.method("add")?;
    let seen = Recorder::new("events");
    let (breaks, steps) = (seen.clone(), seen.clone());
    vm.on(move |env, hit: Breakpoint| {
        breaks.push(("breakpoint", hit.location));
        if hit.location == 0 { env.enable::<SingleStep>(Some(&hit.thread)) } else { Ok(()) }
    })?;
    vm.on(move |env, step: SingleStep| {
        steps.push(("step", step.location));
        if step.location == 2 {
            env.set_breakpoint(step.method, step.location)?;
            env.disable::<SingleStep>(Some(&step.thread))?;
        }
        Ok(())
    })?;
    check_eq!(Listing::of(vm, "add")?.length, 4, "the length of four instructions");
    vm.set_breakpoint(add.id(), 0)?;
    vm.enable::<Breakpoint>(None)?;
    add.call::<()>((2, 3))?;
    check_eq!(seen.take(), [("breakpoint", 0), ("step", 1), ("step", 2), ("breakpoint", 2)]);
    Ok(())
}

/// Stepping takes effect in a compiled frame that is already running, and follows it to its end.
#[jvm_test(
    guest = "frames.Spinner",
    capabilities = [
        can_generate_single_step_events, can_generate_breakpoint_events, can_get_bytecodes,
        can_suspend,
    ],
    each(tier = [C2, Graal, J9Jit]),
    covers = ["SingleStep"],
)]
fn running_frame_starts_to_step(vm: &Vm, tier: Tier) -> Outcome {
    let (worker, spin) = (Worker::spinning(vm, tier)?, Listing::of(vm, "spin")?);
    let steps = vm.listen(move |_, step: SingleStep| {
        Ok((step.method == spin.method).then_some(step.location))
    })?;
    vm.suspend_thread(&worker.thread)?;
    vm.enable::<SingleStep>(Some(&worker.thread))?;
    vm.run("stop", ())?;
    vm.resume_thread(&worker.thread)?;
    worker.finish()?;
    let ending = [spin.length - 2, spin.length - 1];
    check_eq!(steps.take().last_chunk(), Some(&ending), "the last steps");
    Ok(())
}
