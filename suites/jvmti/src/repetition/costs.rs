//! What an operation costs a running program. No specification limits that, so only plain waste
//! fails, and only on HotSpot.

use crate::support::compiled::{code_of, rehearse};
use crate::support::definer::{Define, bytes_of, file_of};
use jvm_conform_case::Condition;
use jvm_conform_case::agent::Capabilities;
use jvm_conform_case::prelude::*;

const HOT: [&str; 3] = ["first", "second", "third"];

/// Observes and gives how many of the compiled methods outlive the operation.
fn survivors(vm: &Vm, name: &str, operation: impl FnOnce() -> Outcome) -> Outcome<usize> {
    let warm = vm.method("warm")?;
    rehearse(vm, &HOT, || Ok(warm.call(())?))?;
    let before = code_of(vm, &HOT)?;
    operation()?;
    let kept = before.iter().zip(code_of(vm, &HOT)?).filter(|(old, new)| *old == new).count();
    vm.observe(&format!("unrelated compiled methods after {name}"), format_args!("{kept} of 3"));
    check_eq!(warm.call::<i32>(())?, 21, "the result after {name}");
    Ok(kept)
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
/// It keeps its compiled code.
#[jvm_test(
    requires = "jvmti.can_retransform_classes",
    assumes = [NoOtherAgent],
    guest = "repetition.Hot",
    flags = [NOT_INLINED],
    each(agent = [Attached], tier = [WarmC2, WarmGraal, WarmJ9Jit]),
    covers = ["RetransformClasses"],
)]
fn late_agent_discards_code(vm: &Vm, agent: Arrival, tier: Tier) -> Outcome {
    let unrelated = vm.nested("Unrelated")?;
    Findings::of(["a first retransformation", "a second retransformation"], |name| {
        let kept = survivors(vm, &format!("{name} ({agent:?}, {tier:?})"), || {
            vm.add_capabilities(Capabilities::named(["can_retransform_classes"])?)?;
            Ok(vm.retransform_classes(&[&unrelated])?)
        })?;
        check!(kept > 0, "{name} discards all compiled code");
        Ok(())
    })
}

/// It also computes as before when a debugger works on such a class, or switches an event on and
/// off. How much compiled code that discards is observed.
#[jvm_test(
    assumes = [NoOtherAgent],
    guest = "repetition.Hot",
    flags = [NOT_INLINED],
    capabilities = [
        can_redefine_classes, can_generate_breakpoint_events, can_generate_field_access_events,
        can_generate_method_entry_events, can_tag_objects,
    ],
    each(tier = [WarmC2, WarmGraal, WarmJ9Jit]),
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
        survivors(vm, &format!("{name} ({tier:?})"), || Ok(operation()?)).map(drop)
    })
}

/// An operation stops the program a few times at most, however many classes or threads it is about,
/// and starts no collection.
#[jvm_test(
    requires = "vm.hotspot & (jdk == 8 | module.java.management)",
    assumes = [NoOtherAgent, NoOtherCollections, Undisturbed, OwnJvm],
    guest = "repetition.Stops",
    flags = ["-Xms256m", "-Xmn128m", "-XX:MetaspaceSize=128m"],
    capabilities = [
        can_redefine_classes, can_retransform_classes, can_generate_breakpoint_events,
        can_generate_field_access_events, can_generate_method_entry_events, can_tag_objects,
    ],
    covers = ["RedefineClasses", "RetransformClasses", "GetAllStackTraces"],
)]
fn operations_stop_the_program_briefly(vm: &Vm) -> Outcome {
    const MANY: usize = 40;
    const REPEATS: i64 = 10;
    let file = file_of("repetition/Hot$Unrelated")?;
    let classes = Outcome::<Vec<_>>::from_iter((0..MANY).map(|_| file.load()))?;
    let (all, bytes) = (Vec::from_iter(&classes), file.to_bytes());
    let definitions = Vec::from_iter(classes.iter().map(|class| (class, &bytes[..])));
    let (method, field) = (all[0].method("idle")?.id(), all[0].field_id("value")?);
    vm.run("startThreads", MANY as i32)?;
    vm.on(|_, _: MethodEntry| Ok(()))?;
    let operations: [(&str, &dyn Fn() -> agent::Result<()>); 9] = [
        ("redefining a class", &|| vm.redefine_classes(&definitions[..1])),
        ("redefining many classes", &|| vm.redefine_classes(&definitions)),
        ("retransforming many classes", &|| vm.retransform_classes(&all)),
        ("a breakpoint", &|| vm.set_breakpoint(method, 0).and(vm.clear_breakpoint(method, 0))),
        ("a watch", &|| {
            vm.set_field_access_watch(all[0], field).and(vm.clear_field_access_watch(all[0], field))
        }),
        ("MethodEntry", &|| vm.enable::<MethodEntry>(None).and(vm.disable::<MethodEntry>(None))),
        ("all stack traces", &|| vm.get_all_stack_traces(8).map(drop)),
        ("the loaded classes", &|| vm.get_loaded_classes().map(drop)),
        ("tagging", &|| classes.iter().try_for_each(|class| vm.set_tag(class, 1))),
    ];
    // JNI may call what the module does not export.
    let runtime: Object = Object::find_class("sun/management/ManagementFactoryHelper")?
        .call_static("getHotspotRuntimeMBean", ())?;
    let collections = Object::find_class("gc_events/Garbage")?.method("collections")?;
    let counts = || -> Outcome<[i64; 2]> {
        Ok([runtime.call("getSafepointCount", ())?, collections.call(())?])
    };
    Findings::of(operations, |(name, operation)| {
        let before = counts()?;
        (0..REPEATS).try_for_each(|_| operation())?;
        let after = counts()?;
        let [stops, collections] = [0, 1].map(|index| (after[index] - before[index]) / REPEATS);
        vm.observe(&format!("{name} stops the program"), stops > 0);
        check!(stops < MANY as i64 / 2, "{name} takes a safepoint for each, {stops} in all");
        check!(collections == 0, "{name} starts a collection each time");
        Ok(())
    })
}
