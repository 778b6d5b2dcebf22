//! Exceptions and unwinding.

use super::scenario::scenarios;
use jvm_conform_case::prelude::*;

/// Each node that a guest's exception leaves reports it in place of a value, and it arrives where
/// it would without instruments.
#[jvm_test(requires = "truffle", covers = ["ExecutionEventListener.onReturnExceptional"])]
fn guest_exception_takes_its_course(jvm: Jvm) -> Outcome {
    let [guest] = scenarios(&jvm, ["Exceptions.inGuest"])?;
    let call = ">f() >throw(1) >1 1=1 throw(1)!error1 f()!error1";
    guest.gave("plain uncaught", "TinyException error1")?;
    guest.ran("uncaught", "TinyException error1", &format!(">f()+2 {call} f()+2!error1"))?;
    guest.gave("plain caught", 3)?;
    guest.ran("caught", 3, &format!(">try(f(),3) {call} >3 3=3 try(f(),3)=3"))
}

/// An instrument's exception reaches the guest, which can catch one of its own kind. If
/// `engine.InstrumentExceptionsAreThrown` is false, it is only logged and disturbs nobody.
#[jvm_test(requires = "truffle", covers = ["ExecutionEventNodeFactory.create"])]
fn instrument_exception_is_thrown_or_logged(jvm: Jvm) -> Outcome {
    let [instrument, logged] = scenarios(&jvm, ["Exceptions.inInstrument", "Exceptions.logged"])?;
    instrument.gave("guest exception on entry", 1)?;
    instrument.gave("guest exception on return", 1)?;
    instrument.gave("afterwards", 13)?;
    for moment in ["creation", "entry", "return"] {
        instrument.gave(moment, "IllegalStateException bug")?;
        logged.ran(moment, 13, ">6+7 6+7=13")?;
        check!(logged.fact::<bool>(&format!("{moment} logged"))?, "no log of a throw at {moment}");
    }
    Ok(())
}

/// An unwind ends at a node of its binding, which returns the value that `onUnwind` gives, or runs
/// again. Other bindings see an exception on the way, which the guest does not catch.
#[jvm_test(
    requires = "truffle",
    covers = [
        "EventContext.createUnwind",
        "ExecutionEventNode.onUnwind",
        "ExecutionEventNode.onReturnExceptional",
    ],
)]
fn unwinding_returns_early_or_reenters(jvm: Jvm) -> Outcome {
    let [early, again] = scenarios(&jvm, ["Unwinding.earlyReturn", "Unwinding.reenter"])?;
    early.ran("on entry", 107, "unwound:f()")?;
    early.ran("on return", 107, "ran unwound:f()")?;
    early.ran("on exception", 107, "unwound:g()")?;
    early.ran("afterwards", 13, "ran")?;
    early.ran("from inside", 100, ">try(1+2,3) >1+2 1+2!unwind try(1+2,3)!unwind unwound:h()")?;

    // A statement runs again in the same frame, and a call in a new one.
    again.ran("plain", 1, "")?;
    again.ran("on return", 2, "unwound:x=x+1;")?;
    again.ran("on entry", 1, "unwound:x=x+1;")?;
    again.ran("from inside", 1, "ran unwound:f() ran")
}
