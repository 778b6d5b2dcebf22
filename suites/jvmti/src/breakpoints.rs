//! `SetBreakpoint`, `ClearBreakpoint` and the `Breakpoint` event.

use crate::method_events::Intrinsic;
use crate::stepping::path_of_the_walk;
use crate::support::listing::{Listing, Place};
use crate::support::trace::{Seen, Trace};
use crate::support::worker::{Worker, kinds_for_events};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

/// A breakpoint is reported each time that its instruction is reached, whatever the instruction,
/// and also in methods that were compiled and inlined before it was set.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "stepping.Walk",
    capabilities = [can_generate_breakpoint_events, can_get_bytecodes],
    each(tier = [Interpreted, C2, Graal, J9Jit], kind = kinds_for_events(tier)),
    covers = ["SetBreakpoint", "Breakpoint"],
)]
fn each_arrival_is_reported(vm: &Vm, tier: Tier, kind: ThreadKind) -> Outcome {
    // `run` gets none, so that nothing but its inlined callees keeps it from staying compiled.
    let path = path_of_the_walk(vm)?.into_iter().filter(|place| place.method != "run");
    let set_everywhere = || {
        for method in ["count", "add", "getStride", "empty"] {
            let code = Listing::of(vm, method)?;
            code.places().try_for_each(|place| vm.set_breakpoint(code.method, place.location))?;
        }
        Ok(())
    };
    let expected: Vec<_> = path.map(Seen::Break).collect();
    Trace::new(vm)?.expect_while_enabled(
        tier,
        kind,
        &[Breakpoint::KIND],
        set_everywhere,
        &expected,
    )?;
    check_eq!(vm.get::<i32>("total")?, 3, "the result under breakpoints");
    Ok(())
}

/// Clearing removes the one breakpoint, even from within its own event, and it can be set again.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "stepping.Walk",
    capabilities = [can_generate_breakpoint_events, can_get_bytecodes],
    covers = ["SetBreakpoint", "ClearBreakpoint", "Breakpoint"],
)]
fn cleared_breakpoint_is_silent(vm: &Vm) -> Outcome {
    let (trace, thread) = (Trace::new(vm)?, vm.get_current_thread()?);
    let (add, code) = (vm.method("add")?, Listing::of(vm, "add")?);
    let expect = |places: &[Place], when| {
        check_eq!(add.call::<i32>((2, 3))?, 5);
        trace.expect(&thread, &places.iter().cloned().map(Seen::Break).collect::<Vec<_>>(), when)
    };
    vm.enable::<Breakpoint>(None)?;
    let mut places: Vec<_> = code.places().collect();
    places.iter().try_for_each(|place| vm.set_breakpoint(code.method, place.location))?;
    expect(&places, "with all set")?;
    for index in [1, 2, 0, 0] {
        vm.clear_breakpoint(code.method, places.remove(index).location)?;
        expect(&places, "after clearing")?;
    }
    expect(&[code.break_at(vm, Opcode::IRETURN)?], "after setting again")?;

    let hits = vm.listen(|env, hit: Breakpoint| {
        env.clear_breakpoint(hit.method, hit.location).map(|()| Some(()))
    })?;
    check_eq!((add.call::<i32>((2, 3))?, add.call::<i32>((4, 5))?), (5, 9));
    Ok(hits.only()?)
}

/// An instruction has at most one breakpoint, and only one that is set can be cleared. Whether a
/// location outside the method's code is refused is observed.
#[jvm_test(
    guest = "stepping.Walk",
    capabilities = [can_generate_breakpoint_events, can_get_bytecodes],
    covers = ["SetBreakpoint", "ClearBreakpoint"],
)]
fn breakpoints_that_are_refused(vm: &Vm) -> Outcome {
    let Listing { method, length, .. } = Listing::of(vm, "add")?;
    check_err!(vm.clear_breakpoint(method, 0), NOT_FOUND);
    vm.set_breakpoint(method, 0)?;
    check_err!(vm.set_breakpoint(method, 0), DUPLICATE);
    check_err!(vm.clear_breakpoint(method, length - 1), NOT_FOUND);
    check_err!(vm.clear_breakpoint(vm.method("empty")?.id(), 0), NOT_FOUND);
    vm.clear_breakpoint(method, 0)?;
    check_err!(vm.clear_breakpoint(method, 0), NOT_FOUND);
    for location in [-1, length, 1 << 16, 1 << 32, i64::MIN, i64::MAX] {
        observe_err!(vm, vm.set_breakpoint(method, location), INVALID_LOCATION, "set {location}");
        let clear = || vm.clear_breakpoint(method, location);
        observe_err!(vm, clear(), INVALID_LOCATION, "clear {location}");
    }
    let native = Object::find_class("conform/Agent")?.method("checkpoint")?.id();
    observe_err!(vm, vm.set_breakpoint(native, 0), INVALID_LOCATION, "set in a native method");
    Ok(())
}

/// A breakpoint takes effect in a compiled frame that is already running.
#[jvm_test(
    guest = "frames.Spinner",
    capabilities = [can_generate_breakpoint_events, can_get_bytecodes],
    each(tier = [C2, Graal, J9Jit]),
    covers = ["SetBreakpoint", "Breakpoint"],
)]
fn running_frame_reaches_a_new_breakpoint(vm: &Vm, tier: Tier) -> Outcome {
    let (trace, worker) = (Trace::new(vm)?, Worker::spinning(vm, tier)?);
    vm.enable::<Breakpoint>(None)?;
    let place = Listing::of(vm, "spin")?.break_at(vm, Opcode::LRETURN)?;
    vm.run("stop", ())?;
    worker.finish()?;
    trace.expect(&worker.thread, &[Seen::Break(place)], "after the loop")
}

/// A virtual thread that was parked while the event was enabled for all threads reports
/// breakpoints once it runs again.
#[jvm_test(
    guest = "stepping.Walk",
    capabilities = [can_generate_breakpoint_events, can_get_bytecodes],
    each(kind = [Virtual]),
    covers = ["Breakpoint"],
)]
fn parked_thread_reaches_a_breakpoint(vm: &Vm, kind: ThreadKind) -> Outcome {
    let (trace, worker) = (Trace::new(vm)?, Worker::parked(vm, kind)?);
    let place = Listing::of(vm, "count")?.break_at(vm, Opcode::IRETURN)?;
    vm.enable::<Breakpoint>(None)?;
    worker.finish()?;
    trace.expect(&worker.thread, &[Seen::Break(place)], "after parking")
}

/// A breakpoint is reported in a library method that a JVM may replace with code of its own.
#[jvm_test(
    guest = "method_events.Intrinsics",
    capabilities = [can_generate_breakpoint_events],
    each(tier = [Interpreted, C2, Graal, J9Jit], intrinsic = [BitCount]),
    covers = ["SetBreakpoint", "Breakpoint"],
)]
fn breakpoint_in_an_intrinsic(vm: &Vm, tier: Tier, intrinsic: Intrinsic) -> Outcome {
    let (method, caller) = (intrinsic.method()?, intrinsic.warm_caller(vm, tier)?);
    let (trace, thread) = (Trace::including(vm, vec![method])?, vm.get_current_thread()?);
    vm.set_breakpoint(method, 0)?;
    vm.enable::<Breakpoint>(Some(&thread))?;
    caller.call::<()>(())?;
    trace.expect(&thread, &[Seen::Break(Place::new(**vm, method, 0)?)], "in one call")
}
