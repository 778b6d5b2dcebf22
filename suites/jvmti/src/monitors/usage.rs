//! `GetObjectMonitorUsage`: a monitor's owner, its entries and its two kinds of waiters.

use super::{holder, not_inlined, parked_holder};
use crate::support::actor::{
    Actor, Pose, Wakeup, check_members, current_thread, new_lock, threads_of,
};
use jvm_conform_case::agent::{EnteredMonitor, MonitorUsage};
use jvm_conform_case::prelude::*;

/// How HotSpot represents a lock that nobody contends for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Locking {
    Default,
    Biased,
    OnStack,
    Lightweight,
}

impl Parameter for Locking {
    fn configure(self, setup: &mut Setup) {
        let unlock = "-XX:+UnlockExperimentalVMOptions";
        let (requirement, flags) = match self {
            Self::Default => return,
            Self::Biased => (
                "flag.UseBiasedLocking",
                ["-XX:+UseBiasedLocking", "-XX:BiasedLockingStartupDelay=0"],
            ),
            // Each is the default in the other's releases.
            Self::OnStack => ("flag.LockingMode & jdk >= 23", [unlock, "-XX:LockingMode=1"]),
            Self::Lightweight => ("flag.LockingMode & jdk < 23", [unlock, "-XX:LockingMode=2"]),
        };
        setup.require(requirement);
        setup.add_flags(flags);
    }
}

fn owned_by(thread: &Thread, entry_count: i32) -> MonitorUsage {
    MonitorUsage { owner: Some(thread.clone()), entry_count, ..MonitorUsage::default() }
}

/// A monitor names its owner and counts each entry, within a frame and across frames, also after
/// a hash code or a contender has made the JVM change the lock's form. Unused, it shows nothing.
#[jvm_test(
    guest = "monitors.Holder",
    capabilities = [can_get_monitor_info],
    flags = [not_inlined(tier)],
    each(locking = [Default, Biased, OnStack, Lightweight], tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["GetObjectMonitorUsage"],
)]
fn owner_and_entries(vm: &Vm, locking: Locking, tier: Tier) -> Outcome {
    let usage = |name| vm.get_object_monitor_usage(&vm.get::<Object>(name)?);
    check_eq!(usage("OUTER")?, MonitorUsage::default(), "a fresh monitor");
    let actor = parked_holder(vm, ThreadKind::Platform, tier, "nested")?;
    for name in ["OUTER", "FIRST", "SECOND"] {
        check_eq!(usage(name)?, owned_by(&actor.thread, 1), "the monitor {name}");
    }
    check_eq!(vm.get_object_monitor_usage(&vm.guest()?)?, owned_by(&actor.thread, 1));
    check_eq!(usage("RELEASED")?, MonitorUsage::default(), "a released monitor");
    actor.finish()?;

    let (actor, lock) =
        (parked_holder(vm, ThreadKind::Platform, tier, "reentered")?, vm.get("OUTER")?);
    let (entries, mut findings) = (vm.get::<i32>("ENTRIES")?, Findings::default());
    let mut expect = |usage: MonitorUsage, waiters: &[Thread], what: &str| {
        let count = usage.entry_count;
        if count != entries {
            findings.add(format!("{count} of {entries} entries are counted in {what}"));
        }
        let expected = MonitorUsage { waiters: waiters.to_vec(), ..owned_by(&actor.thread, count) };
        check_eq!(usage, expected, "{what}");
        Ok::<_, Failure>(())
    };
    expect(usage("OUTER")?, &[], "a reentered monitor")?;
    Object::call::<i32>(&lock, "hashCode", ())?;
    expect(usage("OUTER")?, &[], "a hashed monitor")?;
    let contender = Actor::posing_at(vm, ThreadKind::Platform, Pose::Block, &lock)?;
    let waiters = [contender.thread.clone()];
    expect(settled_usage(vm, &lock, 1)?, &waiters, "a contended monitor")?;
    actor.finish()?;
    contender.join()?;
    check_eq!(usage("OUTER")?, MonitorUsage::default(), "a monitor that is free again");
    findings.verdict()
}

/// A thread shows as blocked a moment before it joins the monitor's waiters.
fn settled_usage(vm: &Vm, lock: &Object, waiters: usize) -> Outcome<MonitorUsage> {
    vm.wait_until("the blocked threads are among the waiters", || {
        Ok(vm.get_object_monitor_usage(lock)?.waiters.len() >= waiters)
    })?;
    Ok(vm.get_object_monitor_usage(lock)?)
}

/// `Object.wait` gives back all entries that it took.
#[jvm_test(guest = "monitors.Holder", capabilities = [can_get_monitor_info], covers = ["GetObjectMonitorUsage"])]
fn entries_survive_waiting(vm: &Vm) -> Outcome {
    let actor = holder(vm, ThreadKind::Platform, "reenteredAndWaited", Pose::Park)?;
    let usage = vm.get_object_monitor_usage(&vm.get::<Object>("OUTER")?)?;
    check_eq!(usage.owner, Some(actor.thread));
    check_eq!(usage.entry_count, vm.get::<i32>("ENTRIES")?, "the entry count after waiting");
    Ok(())
}

/// Entries through JNI count like those of Java code. From 23 on, a virtual owner is not shown.
#[jvm_test(capabilities = [can_get_monitor_info], covers = ["GetObjectMonitorUsage"])]
fn jni_entries_count(vm: &Vm) -> Outcome {
    let (lock, mut entered) = (new_lock()?, Vec::new());
    Findings::of(1..=3, |entries| {
        entered.push(EnteredMonitor::enter(&lock)?);
        let usage = vm.get_object_monitor_usage(&lock)?;
        if vm.caller() == ThreadKind::Virtual && vm.release() >= 23 {
            check_eq!(usage, MonitorUsage::default(), "a monitor that a virtual thread owns");
            return Ok(());
        }
        check_eq!(usage.owner, Some(current_thread()?));
        check_eq!(usage.entry_count, entries, "the count of JNI entries");
        Ok(())
    })
}

/// The waiters are the threads that are blocked on this monitor, and those that await
/// notification are in the other list, each until it is served.
#[jvm_test(capabilities = [can_get_monitor_info], covers = ["GetObjectMonitorUsage"])]
fn each_list_has_its_threads(vm: &Vm) -> Outcome {
    let (contended, awaited) = (new_lock()?, new_lock()?);
    let _elsewhere = Actor::blocked(vm, ThreadKind::Platform)?;
    let owner = Actor::posing_at(vm, ThreadKind::Platform, Pose::Hold, &contended)?;
    let blocked = Actor::several(vm, 3, ThreadKind::Platform, Pose::Block, &contended)?;
    let mut waiting = Actor::several(vm, 3, ThreadKind::Platform, Pose::Wait, &awaited)?;
    waiting.push(Actor::posing_at(vm, ThreadKind::Platform, Pose::TimedWait, &awaited)?);

    let usage = settled_usage(vm, &contended, 3)?;
    check_members(&usage.waiters, &threads_of(&blocked), "waiters")?;
    let rest = MonitorUsage { waiters: Vec::new(), ..usage };
    check_eq!(rest, owned_by(&owner.thread, 1), "the rest of the usage");
    while !waiting.is_empty() {
        let usage = vm.get_object_monitor_usage(&awaited)?;
        check_members(&usage.notify_waiters, &threads_of(&waiting), "notify waiters")?;
        check_eq!((usage.owner, usage.entry_count), (None, 0), "the owner of an awaited monitor");
        waiting.remove(waiting.len() / 2).finish()?;
    }
    check_eq!(vm.get_object_monitor_usage(&awaited)?, MonitorUsage::default());
    Ok(())
}

/// Threads that await notification are not among those that wait to own the monitor.
#[jvm_test(
    capabilities = [can_get_monitor_info],
    covers = ["GetObjectMonitorUsage"],
    bug = "JDK-8247972",
)]
fn awaiting_notification_is_not_waiting_to_own(vm: &Vm) -> Outcome {
    let lock = new_lock()?;
    let waiting = Actor::several(vm, 2, ThreadKind::Platform, Pose::Wait, &lock)?;
    let _entered = EnteredMonitor::enter(&lock)?;
    let usage = vm.get_object_monitor_usage(&lock)?;
    check_members(&usage.notify_waiters, &threads_of(&waiting), "notify waiters")?;
    // A JVM that is wrong here miscounts in each step below.
    check_eq!(usage.waiters.len(), 0, "the waiter count with two threads in wait()");

    let blocked = Actor::several(vm, 3, ThreadKind::Platform, Pose::Block, &lock)?;
    let usage = settled_usage(vm, &lock, 3)?;
    check_members(&usage.waiters, &threads_of(&blocked), "waiters")?;
    check_members(&usage.notify_waiters, &threads_of(&waiting), "notify waiters")?;

    lock.call::<()>("notify", ())?;
    let usage = settled_usage(vm, &lock, 4)?;
    check_eq!((usage.waiters.len(), usage.notify_waiters.len()), (4, 1), "the counts after notify");
    let all = [threads_of(&blocked), threads_of(&waiting)].concat();
    check_members(&[usage.waiters, usage.notify_waiters].concat(), &all, "threads of both lists")
}

/// A thread that has left `Object.wait` waits to own the monitor, once, and for no notification.
#[jvm_test(
    capabilities = [can_get_monitor_info],
    each(wakeup = [Notified, TimedOut]),
    covers = ["GetObjectMonitorUsage"],
)]
fn reentering_is_waiting_to_own(vm: &Vm, wakeup: Wakeup) -> Outcome {
    let (actor, _entered) = Actor::reentering(vm, ThreadKind::Platform, wakeup)?;
    // A thread that woke by itself shows as blocked a moment before it joins the waiters.
    let usage = settled_usage(vm, &actor.lock, usize::from(wakeup != Wakeup::Notified))?;
    let counts = (usage.waiters.len(), usage.notify_waiters.len());
    check_eq!(counts, (1, 0), "the pair of waiter and notify waiter count");
    check_eq!(usage.waiters, [actor.thread]);
    Ok(())
}

/// From 23 on, only platform threads show as a monitor's owner or waiters.
#[jvm_test(
    requires = "jdk >= 23",
    flags = [ThreadKind::ENOUGH_CARRIERS],
    capabilities = [can_get_monitor_info, can_support_virtual_threads],
    covers = ["GetObjectMonitorUsage"],
)]
fn virtual_threads_are_left_out(vm: &Vm) -> Outcome {
    let lock = new_lock()?;
    let pose = |kind, pose| Actor::posing_at(vm, kind, pose, &lock);
    pose(ThreadKind::Virtual, Pose::Wait)?;
    let notify_waiters = vec![pose(ThreadKind::Platform, Pose::Wait)?.thread];
    pose(ThreadKind::Virtual, Pose::Hold)?;
    pose(ThreadKind::Virtual, Pose::Block)?;
    let waiters = vec![pose(ThreadKind::Platform, Pose::Block)?.thread];
    check_eq!(
        settled_usage(vm, &lock, 1)?,
        MonitorUsage { owner: None, entry_count: 0, waiters, notify_waiters }
    );
    Ok(())
}
