//! What an operation costs a running program. No specification limits that, so it is observed.

use crate::support::compiled::{code_of, rehearse};
use crate::support::definer::bytes_of;
use jvm_conform_case::Condition;
use jvm_conform_case::agent::Capabilities;
use jvm_conform_case::prelude::*;

const HOT: [&str; 3] = ["first", "second", "third"];

/// Observes how many of the compiled methods outlive the operation.
fn observe_survivors(vm: &Vm, name: &str, operation: impl FnOnce() -> Outcome) -> Outcome {
    let warm = vm.method("warm")?;
    rehearse(vm, &HOT, || Ok(warm.call(())?))?;
    let before = code_of(vm, &HOT)?;
    operation()?;
    let kept = before.iter().zip(code_of(vm, &HOT)?).filter(|(old, new)| *old == new).count();
    vm.observe(&format!("unrelated compiled methods after {name}"), format_args!("{kept} of 3"));
    check_eq!(warm.call::<i32>(())?, 21, "the result after {name}");
    Ok(())
}

#[derive(Clone, Copy, Debug)]
enum Arrival {
    Attached,
}

impl Parameter for Arrival {
    fn configure(self, setup: &mut Setup) {
        Condition::named("attached").expect("it is built in").apply(setup);
    }
}

const NOT_INLINED: &str = "-XX:CompileCommand=dontinline,repetition/Hot.*";

/// A program computes as before when an agent that came late changes a class that it does not use.
/// How much of its compiled code that discards is observed.
#[jvm_test(
    requires = "jvmti.can_retransform_classes",
    assumes = [NoOtherAgent],
    guest = "repetition.Hot",
    flags = [NOT_INLINED],
    each(agent = [Attached], tier = [WarmC2]),
    covers = ["RetransformClasses"],
)]
fn late_agent_discards_code(vm: &Vm, agent: Arrival, tier: Tier) -> Outcome {
    let unrelated = vm.nested("Unrelated")?;
    Findings::of(["a first retransformation", "a second retransformation"], |name| {
        observe_survivors(vm, &format!("{name} ({agent:?}, {tier:?})"), || {
            vm.add_capabilities(Capabilities::named(["can_retransform_classes"])?)?;
            Ok(vm.retransform_classes(&[&unrelated])?)
        })
    })
}

/// So it does when a debugger works on such a class, or switches an event on and off.
#[jvm_test(
    assumes = [NoOtherAgent],
    guest = "repetition.Hot",
    flags = [NOT_INLINED],
    capabilities = [
        can_redefine_classes, can_generate_breakpoint_events, can_generate_field_access_events,
        can_generate_method_entry_events, can_tag_objects,
    ],
    each(tier = [WarmC2]),
    covers = ["RedefineClasses", "SetBreakpoint"],
)]
fn debugger_discards_code(vm: &Vm, tier: Tier) -> Outcome {
    let (class, bytes) = (vm.nested("Unrelated")?, bytes_of("repetition/Hot$Unrelated")?);
    let (method, field) = (class.method("idle")?.id(), class.field_id("value")?);
    vm.on(|_, _: MethodEntry| Ok(()))?;
    let operations: [(&str, &dyn Fn() -> agent::Result<()>); 4] = [
        ("a redefinition", &|| vm.redefine_classes(&[(&class, &bytes)])),
        ("a breakpoint", &|| vm.set_breakpoint(method, 0).and(vm.clear_breakpoint(method, 0))),
        ("a watch", &|| vm.set_field_access_watch(&class, field)),
        ("MethodEntry", &|| vm.enable::<MethodEntry>(None).and(vm.disable::<MethodEntry>(None))),
    ];
    Findings::of(operations, |(name, operation)| {
        observe_survivors(vm, &format!("{name} ({tier:?})"), || Ok(operation()?))
    })
}
