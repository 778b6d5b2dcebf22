//! Raw monitors: ownership, waiting and notification.

use crate::support::actor::{Actor, LONG_MILLIS, Pose, current_thread, linger};
use jvm_conform_case::agent::{RawMonitor, ThreadState};
use jvm_conform_case::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

fn spawn(
    vm: &Vm,
    body: impl FnOnce(Jvmti) -> agent::Result<()> + Send + 'static,
) -> Outcome<Thread> {
    let thread = Actor::unstarted(vm, ThreadKind::Platform, Pose::Return)?.thread;
    vm.run_agent_thread(&thread, 5, body)?;
    Ok(thread)
}

/// Starts a thread that waits on the monitor once, and reports the result when it has left the
/// monitor. Returns when the thread is waiting.
fn waiter(
    vm: &Vm,
    monitor: RawMonitor,
    millis: i64,
    results: &Recorder<agent::Result<()>>,
) -> Outcome<Thread> {
    let (entries, results) = (Recorder::new("entries"), results.clone());
    let entry = entries.clone();
    let thread = spawn(vm, move |env| {
        env.raw_monitor_enter(monitor)?;
        env.raw_monitor_enter(monitor)?;
        entry.push(());
        let result = env.raw_monitor_wait(monitor, millis);
        results.push(check_entries(env, monitor, 2).and(result));
        Ok(())
    })?;
    entries.wait_for(1)?;
    vm.raw_monitor_enter(monitor)?;
    vm.raw_monitor_exit(monitor)?;
    Ok(thread)
}

/// Leaves the monitor, which the current thread must have entered just so many times.
fn check_entries(env: Jvmti, monitor: RawMonitor, entries: usize) -> agent::Result<()> {
    (0..entries).try_for_each(|_| env.raw_monitor_exit(monitor))?;
    match env.raw_monitor_exit(monitor) {
        Err(error) if error.code() == Some(Code::NOT_MONITOR_OWNER) => Ok(()),
        other => Err(agent::Error::Malformed(format!("{other:?} for an exit too many"))),
    }
}

fn while_owning(
    vm: &Vm,
    monitor: RawMonitor,
    act: fn(Jvmti, RawMonitor) -> agent::Result<()>,
) -> Outcome {
    vm.raw_monitor_enter(monitor)?;
    act(**vm, monitor)?;
    Ok(vm.raw_monitor_exit(monitor)?)
}

/// A monitor keeps other threads out until its owner has exited as often as it entered. Two
/// monitors are independent, even of one name.
#[jvm_test(covers = ["CreateRawMonitor", "RawMonitorEnter", "RawMonitorExit"])]
fn entries_are_counted(vm: &Vm) -> Outcome {
    let (monitor, namesake) = (vm.create_raw_monitor("twin")?, vm.create_raw_monitor("twin")?);
    (0..300).try_for_each(|_| vm.raw_monitor_enter(monitor))?;
    let entries = Recorder::new("entries");
    let entry = entries.clone();
    spawn(vm, move |env| {
        [namesake, monitor].into_iter().try_for_each(|next| {
            env.raw_monitor_enter(next)?;
            entry.push(next);
            env.raw_monitor_exit(next)
        })
    })?;
    check_eq!(entries.wait_for(1)?, [namesake], "what the other thread entered");
    (1..300).try_for_each(|_| vm.raw_monitor_exit(monitor))?;
    linger();
    check_eq!(entries.take(), [], "what the other thread entered before the last exit");
    check_entries(**vm, monitor, 1)?;
    check_eq!(entries.wait_for(1)?, [monitor], "what the other thread entered after it");
    Ok(())
}

/// Threads that update a number under a monitor lose no update.
#[jvm_test(covers = ["RawMonitorEnter", "RawMonitorExit"])]
fn owners_exclude_each_other(vm: &Vm) -> Outcome {
    let (monitor, total) = (vm.create_raw_monitor("")?, Arc::new(AtomicU32::new(0)));
    let ends = Recorder::new("ends of counting");
    for _ in 0..4 {
        let (total, end) = (Arc::clone(&total), ends.clone());
        spawn(vm, move |env| {
            let counted = (0..25).try_for_each(|_| {
                env.raw_monitor_enter(monitor)?;
                let before = total.load(Relaxed);
                std::thread::sleep(Duration::from_micros(50));
                total.store(before + 1, Relaxed);
                env.raw_monitor_exit(monitor)
            });
            end.push(());
            counted
        })?;
    }
    ends.wait_for(4)?;
    check_eq!(total.load(Relaxed), 100);
    Ok(())
}

/// Only the owner may exit, wait or notify, and only the owner destroy a monitor that is owned.
/// A monitor that was not destroyed goes on working.
#[jvm_test(covers = [
    "RawMonitorExit", "RawMonitorWait", "RawMonitorNotify", "RawMonitorNotifyAll",
    "DestroyRawMonitor",
])]
fn only_the_owner_may_act(vm: &Vm) -> Outcome {
    let (free, foreign) = (vm.create_raw_monitor("free")?, vm.create_raw_monitor("foreign")?);
    let (steps, gate) = (Recorder::new("steps of the owner"), Recorder::new("permissions"));
    let (step, permission) = (steps.clone(), gate.clone());
    spawn(vm, move |env| {
        step.push(env.raw_monitor_enter(foreign));
        permission.wait_for(1)?;
        step.push(check_entries(env, foreign, 1));
        Ok(())
    })?;
    steps.wait_for(1)?.remove(0)?;
    for monitor in [free, foreign] {
        check_err!(vm.raw_monitor_exit(monitor), NOT_MONITOR_OWNER);
        check_err!(vm.raw_monitor_wait(monitor, 1), NOT_MONITOR_OWNER);
        check_err!(vm.raw_monitor_notify(monitor), NOT_MONITOR_OWNER);
        check_err!(vm.raw_monitor_notify_all(monitor), NOT_MONITOR_OWNER);
    }
    // SAFETY: if the call succeeds, the case ends before the owner goes on.
    check_err!(unsafe { vm.destroy_raw_monitor(foreign) }, NOT_MONITOR_OWNER);
    gate.push(());
    steps.wait_for(1)?.remove(0)?;
    (0..3).try_for_each(|_| vm.raw_monitor_enter(free))?;
    // SAFETY: neither monitor is used again.
    unsafe { vm.destroy_raw_monitor(foreign).and(vm.destroy_raw_monitor(free)) }?;
    Ok(())
}

/// A JVM need not notice that null or other memory is no monitor. A real one is accepted by each
/// function.
#[jvm_test(covers = [
    "RawMonitorEnter", "RawMonitorExit", "RawMonitorWait", "RawMonitorNotify",
    "RawMonitorNotifyAll", "DestroyRawMonitor",
])]
fn identifier_must_be_a_monitor(vm: &Vm) -> Outcome {
    type Call = fn(Jvmti, RawMonitor) -> agent::Result<()>;
    let calls: [(&str, Call); 6] = [
        ("enter", Jvmti::raw_monitor_enter),
        ("wait", |env, monitor| env.raw_monitor_wait(monitor, 1)),
        ("notify", Jvmti::raw_monitor_notify),
        ("notify all", Jvmti::raw_monitor_notify_all),
        ("exit", Jvmti::raw_monitor_exit),
        // SAFETY: this is the last call for each monitor.
        ("destroy", |env, monitor| unsafe { env.destroy_raw_monitor(monitor) }),
    ];
    let real = vm.create_raw_monitor("real")?;
    calls.iter().try_for_each(|(_, call)| call(**vm, real))?;
    for (what, monitor) in [("null", RawMonitor::NULL), ("other memory", RawMonitor::counterfeit())]
    {
        // Once the JVM has taken it for a monitor, a further call could block for good.
        let _all_refused = (calls.iter()).all(|(verb, call)| {
            observe_err!(vm, call(**vm, monitor), INVALID_MONITOR, "{verb} {what}")
        });
    }
    Ok(())
}

/// Waiting gives up all entries and gets them back. One notification wakes one waiter, and the
/// other kind wakes all, but only on that monitor. A timeout of 0 or of over 32 bits does not end.
#[jvm_test(covers = ["RawMonitorWait", "RawMonitorNotify", "RawMonitorNotifyAll"])]
fn notification_wakes_one_or_all(vm: &Vm) -> Outcome {
    let (monitor, other) = (vm.create_raw_monitor("awaited")?, vm.create_raw_monitor("other")?);
    let results = Recorder::new("ends of waiting");
    while_owning(vm, monitor, Jvmti::raw_monitor_notify)?;
    for millis in [0, LONG_MILLIS, 0, LONG_MILLIS] {
        waiter(vm, monitor, millis, &results)?;
    }
    while_owning(vm, other, Jvmti::raw_monitor_notify_all)?;
    linger();
    check_eq!(results.take(), [], "the waits that ended by themselves");
    while_owning(vm, monitor, Jvmti::raw_monitor_notify)?;
    linger();
    check_eq!(results.wait_for(1)?, [Ok(())], "the waits that one notification ended");
    while_owning(vm, monitor, Jvmti::raw_monitor_notify_all)?;
    check_eq!(results.wait_for(3)?, [Ok(()), Ok(()), Ok(())], "the other waits");
    Ok(())
}

/// Without a notification, a wait ends after its timeout or with an interrupt, which it reports.
/// Either way the thread has its entries back.
#[jvm_test(capabilities = [can_signal_thread], covers = ["RawMonitorWait", "InterruptThread"])]
fn timeout_or_interrupt_ends_a_wait(vm: &Vm) -> Outcome {
    let monitor = vm.create_raw_monitor("awaited")?;
    (0..3).try_for_each(|_| vm.raw_monitor_enter(monitor))?;
    let start = Instant::now();
    vm.raw_monitor_wait(monitor, 30)?;
    // The clock of the timeout may be a little coarser.
    check_within!(start.elapsed(), Duration::from_millis(28).., "the time of a wait of 30 ms");
    check_entries(**vm, monitor, 3)?;

    let results = Recorder::new("ends of waiting");
    for millis in [0, LONG_MILLIS] {
        vm.interrupt_thread(&waiter(vm, monitor, millis, &results)?)?;
        check_err!(results.wait_for(1)?.remove(0), INTERRUPT, "an interrupted wait");
    }
    Ok(())
}

/// A wait that reports an interrupt has used it up, so that the thread can try again.
#[jvm_test(covers = ["RawMonitorWait", "GetThreadState"])]
fn reported_interrupt_is_spent(vm: &Vm) -> Outcome {
    let (monitor, thread) = (vm.create_raw_monitor("awaited")?, current_thread()?);
    let (interrupt, is_interrupted) =
        (thread.class()?.method("interrupt")?, thread.class()?.method("isInterrupted()")?);
    vm.raw_monitor_enter(monitor)?;
    interrupt.call_on::<()>(&thread, ())?;
    check_err!(vm.raw_monitor_wait(monitor, LONG_MILLIS), INTERRUPT);
    let in_state = vm.get_thread_state(&thread)?.contains(ThreadState::INTERRUPTED);
    let left = (in_state, is_interrupted.call_on::<bool>(&thread, ())?);
    check_eq!(left, (false, false), "the interrupt status in GetThreadState and in Java");
    vm.raw_monitor_wait(monitor, 1)?;
    Ok(vm.raw_monitor_exit(monitor)?)
}

fn enter_at_load(vm: &Vm) -> Outcome {
    let (monitor, destroyed) = (vm.create_raw_monitor("early")?, vm.create_raw_monitor("gone")?);
    vm.raw_monitor_enter(destroyed)?;
    (0..3).try_for_each(|_| vm.raw_monitor_enter(monitor))?;
    vm.raw_monitor_exit(monitor)?;
    // SAFETY: the monitor is not used again.
    unsafe { vm.destroy_raw_monitor(destroyed) }?;
    vm.keep(monitor);
    Ok(())
}

/// The entries that `Agent_OnLoad` leaves open belong to the main thread.
#[jvm_test(
    assumes = [PlatformCaller],
    on_load = enter_at_load,
    covers = ["CreateRawMonitor", "RawMonitorEnter", "RawMonitorExit", "DestroyRawMonitor"],
)]
fn entries_at_load_pass_to_the_main_thread(vm: &Vm) -> Outcome {
    Ok(check_entries(**vm, vm.kept()?, 2)?)
}

/// A raw monitor is no Java monitor: it is not listed as owned or contended, and posts no events.
#[jvm_test(
    capabilities = [
        can_get_owned_monitor_info, can_get_current_contended_monitor, can_generate_monitor_events,
    ],
    covers = ["RawMonitorEnter", "GetOwnedMonitorInfo", "GetCurrentContendedMonitor"],
)]
fn raw_monitors_are_not_java_monitors(vm: &Vm) -> Outcome {
    let monitor = vm.create_raw_monitor("raw")?;
    vm.raw_monitor_enter(monitor)?;
    let steps = Recorder::new("steps of the contender");
    let step = steps.clone();
    let contentions = vm.listen(|_, _: MonitorContendedEnter| Ok(Some(())))?;
    let contender = spawn(vm, move |env| {
        env.enable::<MonitorContendedEnter>(Some(&env.get_current_thread()?))?;
        step.push(Ok(()));
        let passed = env.raw_monitor_enter(monitor).and_then(|()| env.raw_monitor_exit(monitor));
        step.push(
            passed.and(env.disable::<MonitorContendedEnter>(Some(&env.get_current_thread()?))),
        );
        Ok(())
    })?;
    steps.wait_for(1)?;
    linger();
    check_eq!(vm.get_owned_monitor_info(None)?, []);
    check_eq!(vm.get_current_contended_monitor(&contender)?, None);
    vm.raw_monitor_exit(monitor)?;
    steps.wait_for(1)?.remove(0)?;
    check_eq!(contentions.take().len(), 0, "the number of contention events");
    Ok(())
}

/// Raw monitors work in the callbacks of a collection, where most functions do not.
#[jvm_test(
    requires = "gc.reclaims",
    capabilities = [can_generate_garbage_collection_events],
    covers = ["CreateRawMonitor", "RawMonitorEnter", "RawMonitorNotify", "DestroyRawMonitor"],
)]
fn collection_can_notify(vm: &Vm) -> Outcome {
    let (monitor, results) = (vm.create_raw_monitor("awaited")?, Recorder::new("ends of waiting"));
    waiter(vm, monitor, 0, &results)?;
    let notified = AtomicBool::new(false);
    vm.on(move |env, _: GarbageCollectionFinish| {
        // The woken thread could stop for a later collection while it owns the monitor.
        if notified.swap(true, Relaxed) {
            return Ok(());
        }
        // SAFETY: the monitor is not used again.
        unsafe { env.destroy_raw_monitor(env.create_raw_monitor("brief")?) }?;
        env.raw_monitor_enter(monitor)?;
        env.raw_monitor_notify(monitor)?;
        env.raw_monitor_exit(monitor)
    })?;
    vm.enable::<GarbageCollectionFinish>(None)?;
    vm.force_garbage_collection()?;
    check_eq!(results.wait_for(1)?, [Ok(())], "the wait that the collection ended");
    Ok(())
}
