//! The `Exception` and `ExceptionCatch` events.

use crate::support::compiled::Proof;
use crate::support::listing::{Listing, Place, place_of};
use crate::support::trace::{Seen, Trace};
use crate::support::worker::kinds_for_events;
use jvm_conform_case::agent::JavaMethod;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

const BOTH: [EventKind; 2] = [Exception::KIND, ExceptionCatch::KIND];

fn thrown_and_caught(thrown: Place, exception: &Object, caught: Place) -> [Seen; 2] {
    [
        Seen::Throw(thrown, exception.clone(), Some(caught.clone())),
        Seen::Catch(caught, Some(exception.clone())),
    ]
}

/// A method of `Faults` that has failed so often that the code of its tier has learnt to.
fn used_to_failing(vm: &Vm, tier: Tier, name: &str) -> Outcome<JavaMethod> {
    let method = vm.method(name)?;
    tier.rehearse(vm, &[name], || Ok((0..200).try_for_each(|_| method.call::<()>(()))?))?;
    Ok(method)
}

/// A throw is reported once, with the handler that fits it, and again when that handler is reached.
/// A finally block counts as a handler that throws anew. This holds in code compiled before.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "exceptions.Throws",
    capabilities = [can_generate_exception_events, can_get_bytecodes],
    each(tier = [Interpreted, C2, Graal, J9Jit], kind = kinds_for_events(tier)),
    covers = ["Exception", "ExceptionCatch"],
)]
fn throw_and_catch_are_reported(vm: &Vm, tier: Tier, kind: ThreadKind) -> Outcome {
    let (near, far): (Object, Object) = (vm.get("NEAR")?, vm.get("FAR")?);
    let throw = |method| place_of(vm, method, Opcode::ATHROW);
    let handler = |method, index| Listing::of(vm, method)?.nth(Opcode::ASTORE_0, index);
    let expected = [
        thrown_and_caught(throw("near")?, &near, handler("near", 0)?),
        thrown_and_caught(throw("thrower")?, &far, handler("cleaner", 0)?),
        thrown_and_caught(throw("cleaner")?, &far, handler("far", 1)?),
    ];
    Trace::new(vm)?.expect_while_enabled(tier, kind, &BOTH, || Ok(()), expected.as_flattened())
}

/// An exception that the JVM raises is reported at the instruction that failed, even where that
/// has failed so often that a compiler has a short cut for it. Each event comes without the other.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "exceptions.Faults",
    capabilities = [can_generate_exception_events, can_get_bytecodes],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["Exception", "ExceptionCatch"],
)]
fn failing_instruction_is_reported(vm: &Vm, tier: Tier) -> Outcome {
    let (trace, thread) = (Trace::new(vm)?, vm.get_current_thread()?);
    let faults = [
        ("nullPointer", Opcode::ARRAYLENGTH),
        ("division", Opcode::IDIV),
        ("bounds", Opcode::AALOAD),
        ("cast", Opcode::CHECKCAST),
    ];
    for (name, opcode) in faults {
        let code = Listing::of(vm, name)?;
        for enabled in [0..2, 0..1, 1..2] {
            let method = used_to_failing(vm, tier, name)?;
            trace.switch(true, &BOTH[enabled.clone()], None)?;
            let caught: Object = method.call(())?;
            trace.switch(false, &BOTH, None)?;
            let both =
                thrown_and_caught(code.first(opcode)?, &caught, code.first(Opcode::ASTORE_0)?);
            trace.expect(&thread, &both[enabled], name)?;
        }
    }
    Ok(())
}

/// An exception of a native method is reported once when it reaches Java code, and not at all if
/// native code raises and clears it.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "exceptions.Faults",
    capabilities = [can_generate_exception_events, can_get_bytecodes],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["Exception", "ExceptionCatch"],
)]
fn exception_of_native_code(vm: &Vm, tier: Tier) -> Outcome {
    let handler = place_of(vm, "copy", Opcode::ASTORE_0)?;
    let method = used_to_failing(vm, tier, "copy")?;
    let (trace, thread) = (Trace::new(vm)?, vm.get_current_thread()?);
    let throws = vm.listen(|env, throw: Exception| {
        let handler = throw.catch_method.map(|id| Place::new(env, id, throw.catch_location));
        Ok(Some((throw.exception, handler.transpose()?)))
    })?;
    trace.switch(true, &BOTH, Some(&thread))?;
    let env = agent::Jni::current()?.pointer();
    // SAFETY: the environment is this thread's, and the exception is cleared at once.
    let has_thrown = unsafe {
        let is_refused = ((**env).v1_6.MonitorExit)(env, thread.raw()) != 0;
        let has_thrown = is_refused && ((**env).v1_6.ExceptionCheck)(env);
        ((**env).v1_6.ExceptionClear)(env);
        has_thrown
    };
    check!(has_thrown, "the exit from a monitor that is not held threw nothing");
    let caught: Object = method.call(())?;
    trace.switch(false, &BOTH, Some(&thread))?;
    check_eq!(throws.take(), [(caught.clone(), Some(handler.clone()))]);
    trace.expect(&thread, &[Seen::Catch(handler, Some(caught))], "with a native thrower")
}

/// An exception that no Java method will catch has null and 0 for its handler. Once native code
/// has cleared it, the next throw is reported again.
// A virtual thread has a handler for everything.
#[jvm_test(
    assumes = [PlatformCaller],
    guest = "exceptions.Throws",
    capabilities = [can_generate_exception_events, can_get_bytecodes],
    covers = ["Exception"],
)]
fn uncaught_exception_has_no_handler(vm: &Vm) -> Outcome {
    let (passer, thrower) = (vm.method("passer")?, Listing::of(vm, "thrower")?);
    let expected = || {
        Outcome::Ok(Exception {
            thread: vm.get_current_thread()?,
            method: thrower.method,
            location: thrower.first(Opcode::ATHROW)?.location,
            exception: vm.get("FAR")?,
            catch_method: None,
            catch_location: 0,
        })
    };
    let expected = [expected()?, expected()?];
    let throws = vm.listen(|_, throw: Exception| Ok(Some(throw)))?;
    vm.enable::<Exception>(Some(&expected[0].thread))?;
    check!(passer.call::<()>(()).is_err() && passer.call::<()>(()).is_err());
    check_eq!(throws.take(), expected);
    Ok(())
}
