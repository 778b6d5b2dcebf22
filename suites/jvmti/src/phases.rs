//! The phases of a JVM, and the events between them: `VMStart`, `VMInit` and `VMDeath`.

use jvm_conform_case::agent::{Capabilities, Phase};
use jvm_conform_case::prelude::*;

fn report_step(vm: Vm, step: &str) -> agent::Result<()> {
    vm.report("step", format_args!("{step} {:?}", vm.get_phase()?));
    Ok(())
}

fn report_event<E: Event>(vm: Vm) -> Outcome {
    vm.on(move |_, _: E| report_step(vm, E::KIND.name))?;
    Ok(vm.enable::<E>(None)?)
}

fn report_life(vm: &Vm) -> Outcome {
    let vm = *vm;
    report_event::<VMStart>(vm)?;
    report_event::<VMInit>(vm)?;
    report_event::<VMDeath>(vm)?;
    vm.at_checkpoints(|vm| Ok(report_step(*vm, "guest")?));
    vm.at_unload(move || Ok(report_step(vm, "unload")?));
    Ok(report_step(vm, "load")?)
}

#[derive(Clone, Copy, Debug)]
enum Ending {
    Return,
    /// `System.exit`, with a shutdown hook.
    Exit,
    Halt,
    /// A thread outlives the main one.
    LastThread,
}

impl Parameter for Ending {}

/// However the program ends, the three events come once each, in their phases, around all that the
/// program does, and the agent is unloaded after them in the dead phase.
#[jvm_test(
    guest = "phases.Ending",
    args = ["{ending:?}"],
    on_load = report_life,
    each(ending = [Return, Exit, Halt, LastThread]),
    covers = ["GetPhase", "VMStart", "VMInit", "VMDeath"],
)]
fn phases_follow_in_order(jvm: Jvm, ending: Ending) -> Outcome {
    let due = [
        "load OnLoad",
        "VMStart Start",
        "VMInit Live",
        "guest Live",
        "VMDeath Live",
        "unload Dead",
    ];
    check_eq!(jvm.run()?.facts::<String>("step")?, due, "the life that ends by {ending:?}");
    Ok(())
}

fn report_only_where_enabled(vm: &Vm) -> Outcome {
    let (vm, other) = (*vm, Jvmti::new()?);
    other.on(move |_, _: VMStart| report_step(vm, "never enabled"))?;
    other.on(move |_, _: VMDeath| report_step(vm, "disabled when live"))?;
    other.enable::<VMDeath>(None)?;
    other.on(move |_, _: VMInit| report_step(vm, "disabled at load"))?;
    other.enable::<VMInit>(None)?;
    other.disable::<VMInit>(None)?;
    vm.on(move |_, _: VMInit| {
        other.disable::<VMDeath>(None)?;
        let late = Jvmti::new()?;
        late.on(move |_, _: VMDeath| report_step(vm, "enabled when live"))?;
        late.enable::<VMDeath>(None)
    })?;
    Ok(vm.enable::<VMInit>(None)?)
}

/// The three events reach only the environments that have them enabled at the time, and `VMDeath`
/// also one that was created in the live phase.
#[jvm_test(on_load = report_only_where_enabled, covers = ["VMStart", "VMInit", "VMDeath"])]
fn lifecycle_events_obey_their_modes(jvm: Jvm) -> Outcome {
    check_eq!(jvm.run()?.facts::<String>("step")?, ["enabled when live Live"]);
    Ok(())
}

fn record_initialisation(vm: &Vm) -> Outcome {
    let log: Recorder<(&str, Thread)> = Recorder::new("the initialisation");
    let (inits, starts) = (log.clone(), log.clone());
    vm.on(move |env, init: VMInit| {
        inits.push(("current in VMInit", env.get_current_thread()?));
        // This works only in the live phase.
        env.get_all_threads()?;
        inits.push(("VMInit", init.thread));
        Ok(())
    })?;
    vm.on(move |_, start: ThreadStart| {
        starts.push(("ThreadStart", start.thread));
        Ok(())
    })?;
    vm.keep(log);
    vm.enable::<ThreadStart>(None)?;
    Ok(vm.enable::<VMInit>(None)?)
}

/// `VMInit` comes on the initial thread and names it, and that thread's `ThreadStart` follows it.
#[jvm_test(on_load = record_initialisation, covers = ["VMInit"])]
fn init_precedes_the_main_threads_start(vm: &Vm) -> Outcome {
    let main: Thread = Object::find_class("java/lang/Thread")?.call_static("currentThread", ())?;
    let log = vm.kept::<Recorder<(&str, Thread)>>()?.take();
    let of_main: Vec<&str> =
        log.iter().filter(|(_, thread)| *thread == main).map(|(what, _)| *what).collect();
    vm.snapshot(of_main.join("\n"))
}

fn describe_a_class_at_start(vm: &Vm) -> Outcome {
    // From 9 on, this is in a module of the boot loader other than `java.base`.
    let name = "java/util/logging/Filter";
    vm.keep(vm.record(move |env, _: VMStart| {
        Ok(Some(env.get_class_signature(&Object::find_class(name)?)?.signature))
    })?);
    Ok(())
}

/// At an ordinary `VMStart`, JNI can load classes from outside `java.base`, and the functions of
/// the start phase can describe them.
#[jvm_test(
    requires = "jdk == 8 | module.java.logging",
    on_load = describe_a_class_at_start,
    covers = ["VMStart"],
)]
fn jni_works_from_the_start(vm: &Vm) -> Outcome {
    check_eq!(vm.kept::<Recorder<String>>()?.only()?, "Ljava/util/logging/Filter;");
    Ok(())
}

fn record_both_starts(vm: &Vm) -> Outcome {
    let (log, early) = (Recorder::<(&str, Phase)>::new("VMStart"), Jvmti::new()?);
    early.add_capabilities(Capabilities::named(["can_generate_early_vmstart"])?)?;
    for (env, label) in [(**vm, "ordinary"), (early, "early")] {
        let log = log.clone();
        env.on(move |env, _: VMStart| env.get_phase().map(|phase| log.push((label, phase))))?;
        env.enable::<VMStart>(None)?;
    }
    vm.keep(log);
    Ok(())
}

/// An environment with `can_generate_early_vmstart` gets its one `VMStart`, in the start phase,
/// before an older one without. HotSpot has time between the two.
#[jvm_test(
    requires = "jvmti.can_generate_early_vmstart",
    on_load = record_both_starts,
    covers = ["VMStart", "GetPhase"],
)]
fn early_start_comes_first(vm: &Vm) -> Outcome {
    let starts = vm.kept::<Recorder<(&str, Phase)>>()?.take();
    check_eq!(starts, [("early", Phase::Start), ("ordinary", Phase::Start)]);
    Ok(())
}
