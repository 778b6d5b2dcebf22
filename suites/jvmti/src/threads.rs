//! Threads: which there are, their attributes and their local storage.

mod agents;
pub(crate) mod lifecycle;
mod signals;
mod state;

use crate::support::actor::{self, Actor, Pose, current_thread, new_lock, on_new_thread};
use jvm_conform_case::agent::ThreadInfo;
use jvm_conform_case::prelude::*;

/// Modified UTF-8 differs from UTF-8 in the last two characters.
pub(crate) const AWKWARD_NAME: &str = "n\u{e4}me \u{20ac}\0\u{1f9f5}";

/// The current thread is the one that Java code sees, and null stands for it.
#[jvm_test(
    each(kind = [Platform, Virtual]),
    covers = ["GetCurrentThread", "GetThreadInfo", "GetThreadState"],
)]
fn null_means_the_current_thread(vm: &Vm, kind: ThreadKind) -> Outcome {
    check_eq!(vm.get_current_thread()?, current_thread()?);
    on_new_thread(vm, kind, |vm| {
        use agent::ThreadState as S;
        let thread = current_thread()?;
        check_eq!(vm.get_current_thread()?, thread);
        thread.call::<()>("setName", "asking")?;
        check_eq!(vm.get_thread_info(None)?.name, "asking");
        check_eq!(vm.get_thread_info(None)?, vm.get_thread_info(&thread)?);
        // A JVMTI function may count as native code or as the JVM's own.
        check_eq!(actor::state_of(vm, None)? - S::IN_NATIVE, S::ALIVE | S::RUNNABLE);
        thread.call::<()>("interrupt", ())?;
        check_eq!(
            actor::state_of(vm, None)? - S::IN_NATIVE,
            S::ALIVE | S::RUNNABLE | S::INTERRUPTED
        );
        Ok(())
    })
}

/// Each live thread is listed once, and none that is new or has terminated.
#[jvm_test(guest = "threads.Threads", covers = ["GetAllThreads"])]
fn all_threads_are_the_live_ones(vm: &Vm) -> Outcome {
    let new = Actor::unstarted(vm, ThreadKind::Platform, Pose::Return)?;
    let actors = Actor::several(vm, 20, ThreadKind::Platform, Pose::Park, &new_lock()?)?;
    let ended = [&actors[0], &actors[7], &actors[19]];
    ended.into_iter().try_for_each(Actor::finish)?;
    // Others may start and end threads meanwhile, and an agent's are hidden from Java code.
    let before: Vec<Thread> = vm.call("visible", ())?;
    let listed = vm.get_all_threads()?;
    let lasting =
        vm.call::<Vec<Thread>>("visible", ())?.into_iter().filter(|it| before.contains(it));
    let count = |thread: &Thread| listed.iter().filter(|other| *other == thread).count();
    for thread in lasting.chain(listed.clone()) {
        let name = thread.call::<String>("getName", ())?;
        check_eq!(count(&thread), 1, "how often the live thread {name:?} is listed");
    }
    check_eq!(count(&new.thread), 0, "how often a new thread is listed");
    check_eq!(ended.map(|it| count(&it.thread)), [0; 3], "how often terminated threads are listed");
    Ok(())
}

/// A thread's information follows its attributes before its start, while it lives and after its
/// end, when it has no group any more.
#[jvm_test(guest = "threads.Threads", covers = ["GetThreadInfo"])]
fn info_follows_the_attributes(vm: &Vm) -> Outcome {
    for (is_daemon, priority, later_priority) in [(false, 1, 10), (true, 7, 2)] {
        let (group, loader): (Object, Object) =
            (vm.call("newGroup", ())?, vm.call("newLoader", ())?);
        let actor = Actor::prepare(vm, Pose::Park, &new_lock()?, |task| {
            vm.call("inGroup", (&group, task))
        })?;
        let thread = actor.thread.clone();
        thread.call::<()>("setName", AWKWARD_NAME)?;
        thread.call::<()>("setPriority", priority)?;
        thread.call::<()>("setDaemon", is_daemon)?;
        thread.call::<()>("setContextClassLoader", &loader)?;
        let mut expected = ThreadInfo {
            name: AWKWARD_NAME.into(),
            priority,
            is_daemon,
            thread_group: Some(group),
            context_class_loader: Some(loader),
        };
        check_eq!(vm.get_thread_info(&thread)?, expected, "a new thread's information");
        let actor = actor.start()?;
        check_eq!(vm.get_thread_info(&thread)?, expected, "a live thread's information");

        (expected.name, expected.priority) = ("long ".repeat(1000), later_priority);
        expected.context_class_loader = None;
        thread.call::<()>("setName", expected.name.as_str())?;
        thread.call::<()>("setPriority", later_priority)?;
        thread.call::<()>("setContextClassLoader", None::<Object>)?;
        check_eq!(vm.get_thread_info(&thread)?, expected, "a changed thread's information");
        actor.finish()?;
        expected.thread_group = None;
        check_eq!(vm.get_thread_info(&thread)?, expected, "a terminated thread's information");
    }
    Ok(())
}

/// Each pair of an environment and a thread has one whole pointer, null until it is set.
#[jvm_test(
    each(kind = [Platform, Virtual]),
    covers = ["SetThreadLocalStorage", "GetThreadLocalStorage"],
)]
fn storage_is_per_thread_and_environment(vm: &Vm, kind: ThreadKind) -> Outcome {
    let threads = [
        current_thread()?,
        Actor::posing(vm, kind, Pose::Park)?.thread,
        Actor::parked_below_native(vm, kind)?.thread,
    ];
    let places: Vec<(Jvmti, &Thread)> = ([**vm, Jvmti::new()?].into_iter())
        .flat_map(|env| threads.iter().map(move |thread| (env, thread)))
        .collect();
    let mut expected = vec![0; places.len()];
    let values = (0..places.len()).map(|index| (index, usize::MAX / 3 * 2 + index));
    for (index, value) in values.chain([(1, 0), (0, usize::MAX), (2, 1)]) {
        places[index].0.set_thread_local_storage(places[index].1, value)?;
        expected[index] = value;
        let stored = places.iter().map(|(env, thread)| env.get_thread_local_storage(*thread));
        check_eq!(stored.collect::<Result<Vec<_>, _>>()?, expected, "the storage of all pairs");
    }
    on_new_thread(vm, kind, |vm| {
        check_eq!(vm.get_thread_local_storage(None)?, 0, "a new thread's storage");
        vm.set_thread_local_storage(None, usize::MAX - 1)?;
        check_eq!(vm.get_thread_local_storage(&current_thread()?)?, usize::MAX - 1);
        vm.set_thread_local_storage(&current_thread()?, usize::MAX - 2)?;
        check_eq!(vm.get_thread_local_storage(None)?, usize::MAX - 2);
        Ok(())
    })?;
    check_eq!(vm.get_thread_local_storage(None)?, usize::MAX, "the main thread's storage");
    Ok(())
}

/// The functions that need a live thread refuse one that is new or has terminated.
#[jvm_test(
    capabilities = [
        can_suspend, can_signal_thread, can_get_owned_monitor_info,
        can_get_owned_monitor_stack_depth_info, can_get_current_contended_monitor,
        can_get_thread_cpu_time,
    ],
    each(kind = [Platform, Virtual]),
    covers = [
        "SuspendThread", "ResumeThread", "InterruptThread", "GetOwnedMonitorInfo",
        "GetOwnedMonitorStackDepthInfo", "GetCurrentContendedMonitor", "SetThreadLocalStorage",
        "GetThreadLocalStorage", "SuspendThreadList", "ResumeThreadList",
        (kind == ThreadKind::Platform).then_some(["StopThread", "GetThreadCpuTime"]),
    ],
)]
fn thread_must_be_alive(vm: &Vm, kind: ThreadKind) -> Outcome {
    let exception = actor::new_exception()?;
    let new = Actor::unstarted(vm, kind, Pose::Return)?;
    let mut findings = Findings::default();
    for (age, actor) in [("new", new), ("terminated", Actor::terminated(vm, kind)?)] {
        let thread = &actor.thread;
        let list = std::slice::from_ref(thread);
        let mut results = vec![
            (
                "SuspendThreadList",
                vm.suspend_thread_list(list)?[0].into_result("SuspendThreadList"),
            ),
            ("ResumeThreadList", vm.resume_thread_list(list)?[0].into_result("ResumeThreadList")),
            ("SuspendThread", vm.suspend_thread(thread)),
            ("ResumeThread", vm.resume_thread(thread)),
            ("InterruptThread", vm.interrupt_thread(thread)),
            ("GetOwnedMonitorInfo", vm.get_owned_monitor_info(thread).map(drop)),
            (
                "GetOwnedMonitorStackDepthInfo",
                vm.get_owned_monitor_stack_depth_info(thread).map(drop),
            ),
            ("GetCurrentContendedMonitor", vm.get_current_contended_monitor(thread).map(drop)),
            ("SetThreadLocalStorage", vm.set_thread_local_storage(thread, 1)),
            ("GetThreadLocalStorage", vm.get_thread_local_storage(thread).map(drop)),
        ];
        // For a virtual thread, these two have a second reason to fail.
        if kind == ThreadKind::Platform {
            results.push(("StopThread", vm.stop_thread(thread, &exception)));
            results.push(("GetThreadCpuTime", vm.get_thread_cpu_time(thread).map(drop)));
        }
        for (function, result) in results {
            findings.check(|| {
                check_err!(result, THREAD_NOT_ALIVE, "{function} for a {age} thread");
                Ok(())
            });
        }
    }
    findings.verdict()
}
