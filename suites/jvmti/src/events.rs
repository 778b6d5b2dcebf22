//! Event management: callbacks, enabling, several environments, and `DataDumpRequest`.
//!
//! `MonitorWait` and `MonitorWaited` stand in for all events. A guest can cause them at will, and
//! they are neighbours in the table of callbacks.

mod meddling;
mod refusals;

use jvm_conform_case::agent::sys::jvmtiEventCallbacks;
use jvm_conform_case::prelude::*;

const NOTHING: [&str; 0] = [];

/// Sets a callback that logs `label` for each wait on the guest's lock.
fn log_waits(vm: &Vm, env: Jvmti, log: &Recorder<&'static str>, label: &'static str) -> Outcome {
    let (lock, log) = (vm.get::<Object>("LOCK")?, log.clone());
    Ok(env.on(move |_, wait: MonitorWait| {
        if wait.object == lock {
            log.push(label);
        }
        Ok(())
    })?)
}

/// What one wait of the guest adds to the log.
fn after_a_wait(vm: &Vm, log: &Recorder<&'static str>) -> Outcome<Vec<&'static str>> {
    vm.run("pause", ())?;
    Ok(log.take())
}

/// An event comes only while it has a callback and is enabled, whichever was done first. Enabling
/// and disabling do not nest.
#[jvm_test(
    guest = "events.Waiter",
    capabilities = [can_generate_monitor_events],
    covers = ["SetEventCallbacks", "SetEventNotificationMode"],
)]
fn event_needs_callback_and_enabling(vm: &Vm) -> Outcome {
    let log = Recorder::new("MonitorWait");
    log_waits(vm, **vm, &log, "wait")?;
    check_eq!(after_a_wait(vm, &log)?, NOTHING, "what comes with only a callback");
    vm.enable::<MonitorWait>(None)?;
    vm.enable::<MonitorWait>(None)?;
    check_eq!(after_a_wait(vm, &log)?, ["wait"], "what comes when enabled twice");
    vm.disable::<MonitorWaited>(None)?;
    check_eq!(after_a_wait(vm, &log)?, ["wait"], "what comes when another event is disabled");
    vm.disable::<MonitorWait>(None)?;
    check_eq!(after_a_wait(vm, &log)?, NOTHING, "what comes when disabled once");
    vm.disable::<MonitorWait>(None)?;
    vm.remove_event_callbacks()?;
    vm.enable::<MonitorWait>(None)?;
    check_eq!(after_a_wait(vm, &log)?, NOTHING, "what comes with only enabling");
    log_waits(vm, **vm, &log, "wait")?;
    check_eq!(after_a_wait(vm, &log)?, ["wait"], "what comes when the callback is set last");
    Ok(())
}

/// A table of callbacks is copied and replaces the last one whole. An entry that is null or lies
/// beyond the given size gets no event, and null removes all. Whether a negative size is refused is
/// observed.
#[jvm_test(guest = "events.Waiter", capabilities = [can_generate_monitor_events], covers = ["SetEventCallbacks"])]
fn table_of_callbacks_is_replaced_whole(vm: &Vm) -> Outcome {
    let (log, lock) = (Recorder::new("the waits"), vm.get::<Object>("LOCK")?);
    log_waits(vm, **vm, &log, "wait")?;
    let writer = log.clone();
    vm.on(move |_, waited: MonitorWaited| {
        if waited.object == lock {
            writer.push("waited");
        }
        Ok(())
    })?;
    vm.enable::<MonitorWait>(None)?;
    vm.enable::<MonitorWaited>(None)?;
    let (wait, waited) = (MonitorWait::KIND, MonitorWaited::KIND);
    let steps: [(&[EventKind], EventKind, &[&str]); 5] = [
        (&[wait, waited], waited, &["wait", "waited"]),
        (&[wait, waited], wait, &["wait"]),
        (&[waited], waited, &["waited"]),
        (&[wait, waited], VMInit::KIND, &[]),
        (&[wait], ObjectFree::KIND, &["wait"]),
    ];
    for (events, last, due) in steps {
        vm.set_event_callbacks(events, last)?;
        check_eq!(after_a_wait(vm, &log)?, due, "what comes with a table up to {}", last.name);
    }
    vm.remove_event_callbacks()?;
    check_eq!(after_a_wait(vm, &log)?, NOTHING, "what comes after null");

    vm.set_event_callbacks(&[wait], waited)?;
    let empty: jvmtiEventCallbacks = [std::ptr::null(); _];
    // SAFETY: an error code is specified for a negative size.
    let set_empty = || unsafe { vm.raw.SetEventCallbacks(&empty, -1) };
    if observe_err!(vm, set_empty(), ILLEGAL_ARGUMENT, "SetEventCallbacks(size_of_callbacks=-1)") {
        check_eq!(after_a_wait(vm, &log)?, ["wait"], "what comes after a refused table");
    }
    Ok(())
}

/// Sets a callback that keeps the name of each thread that waits on the guest's lock.
fn waiting_threads(vm: &Vm) -> Outcome<Recorder<String>> {
    let lock: Object = vm.get("LOCK")?;
    Ok(vm.listen(move |env, wait: MonitorWait| match wait.object == lock {
        true => Ok(Some(env.get_thread_info(&wait.thread)?.name)),
        false => Ok(None),
    })?)
}

/// A thread gets an event, once, if it is enabled for that thread or for all. Disabling at one
/// level leaves the other as it is.
#[jvm_test(
    guest = "events.Waiter",
    capabilities = [can_generate_monitor_events],
    covers = ["SetEventNotificationMode"],
)]
fn thread_and_global_levels_add_up(vm: &Vm) -> Outcome {
    let (main, helper): (Thread, Thread) = (vm.get("MAIN")?, vm.get("HELPER")?);
    let (threads, all) = (waiting_threads(vm)?, ["main", "helper", "new"]);
    let steps: [(bool, Option<&Thread>, &[&str]); 10] = [
        (true, None, &all),
        (false, None, &[]),
        (true, Some(&helper), &["helper"]),
        (true, None, &all),
        (false, Some(&main), &all),
        (false, None, &["helper"]),
        (true, Some(&main), &["main", "helper"]),
        (false, Some(&helper), &["main"]),
        (false, None, &["main"]),
        (false, Some(&main), &[]),
    ];
    for (step, (enable, thread, due)) in steps.into_iter().enumerate() {
        vm.set_event_notification_mode(enable, MonitorWait::KIND.number, thread)?;
        vm.run("pauseEverywhere", ())?;
        check_eq!(threads.take(), due, "who gets the event after step {step}");
    }
    Ok(())
}

/// Enabling for all threads reaches all, even if the event was first enabled for one of them.
#[jvm_test(
    assumes = [NoOtherAgent],
    guest = "events.Waiter",
    capabilities = [can_generate_monitor_events],
    covers = ["SetEventNotificationMode"],
)]
fn global_level_after_thread_level(vm: &Vm) -> Outcome {
    let threads = waiting_threads(vm)?;
    vm.enable::<MonitorWait>(Some(&vm.get("HELPER")?))?;
    vm.enable::<MonitorWait>(None)?;
    vm.run("pauseEverywhere", ())?;
    check_eq!(threads.take(), ["main", "helper", "new"], "who gets the event");
    Ok(())
}

/// Environments get an event in the order of their creation, each by its own callbacks and modes.
/// One that is disposed gets no more, and the others go on.
#[jvm_test(
    guest = "events.Waiter",
    capabilities = [can_generate_monitor_events],
    covers = ["SetEventCallbacks", "SetEventNotificationMode", "DisposeEnvironment"],
)]
fn environments_are_independent(vm: &Vm) -> Outcome {
    let (log, main) = (Recorder::new("MonitorWait"), vm.get::<Thread>("MAIN")?);
    let (first, second, third) = (Jvmti::new()?, Jvmti::new()?, Jvmti::new()?);
    for (env, label) in [(third, "third"), (first, "first"), (second, "second")] {
        env.add_capabilities(vm.get_capabilities()?)?;
        log_waits(vm, env, &log, label)?;
    }
    third.enable::<MonitorWait>(None)?;
    check_eq!(after_a_wait(vm, &log)?, ["third"]);
    second.enable::<MonitorWait>(Some(&main))?;
    first.enable::<MonitorWait>(None)?;
    check_eq!(after_a_wait(vm, &log)?, ["first", "second", "third"]);
    third.disable::<MonitorWait>(Some(&main))?;
    first.remove_event_callbacks()?;
    check_eq!(after_a_wait(vm, &log)?, ["second", "third"]);
    log_waits(vm, first, &log, "first")?;
    for (env, remaining) in [(second, ["first", "third"].as_slice()), (first, &["third"])] {
        // SAFETY: the environment is not used again.
        unsafe { env.dispose_environment() }?;
        check_eq!(after_a_wait(vm, &log)?, remaining, "who gets the event after a disposal");
    }
    Ok(())
}

/// Sends this JVM what Ctrl-\ does.
fn request_dump() -> Outcome {
    const SIGQUIT: i32 = 3;
    unsafe extern "C" {
        safe fn kill(process: i32, signal: i32) -> i32;
    }
    check_eq!(kill(std::process::id() as i32, SIGQUIT), 0, "the result of signalling");
    Ok(())
}

/// On HotSpot each `SIGQUIT` gives one `DataDumpRequest` to each environment that has it enabled.
#[jvm_test(
    requires = "vm.hotspot & os.linux",
    assumes = [Unset("ReduceSignalUsage")],
    covers = ["DataDumpRequest"],
)]
fn quit_signal_requests_a_dump(vm: &Vm) -> Outcome {
    // The later environment is served last, so its event shows that a request is over.
    let (requests, last) = (vm.listen(|_, _: DataDumpRequest| Ok(Some(())))?, Jvmti::new()?);
    let ends = last.record(|_, _: DataDumpRequest| Ok(Some(())))?;
    for enable in [true, true, false] {
        vm.set_event_notification_mode(enable, DataDumpRequest::KIND.number, None)?;
        request_dump()?;
        ends.wait_for(1)?;
        check_eq!(
            requests.take().len(),
            usize::from(enable),
            "the requests with the mode {enable}"
        );
    }
    Ok(())
}
