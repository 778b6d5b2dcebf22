//! `RunAgentThread`.

use crate::support::actor::{Actor, Pose, await_termination, current_thread};
use jvm_conform_case::prelude::*;

/// An agent thread runs the start function once, in place of the thread's `run`. It is a daemon
/// of the given priority, alive from the call until the function returns, and listed by JVMTI
/// but not by Java.
#[jvm_test(guest = "threads.Threads", covers = ["RunAgentThread", "GetAllThreads"])]
fn agent_thread_runs_the_function(vm: &Vm) -> Outcome {
    for priority in [1, 6, 10] {
        let actor = Actor::unstarted(vm, ThreadKind::Platform, Pose::Return)?;
        let thread = &actor.thread;
        let (runs, gate) = (Recorder::new("runs"), Recorder::new("permissions to end"));
        let (run, permission) = (runs.clone(), gate.clone());
        vm.run_agent_thread(thread, priority, move |_| {
            run.push(current_thread()?);
            permission.wait_for(1).map(drop)
        })?;
        check!(thread.call("isAlive", ())?, "the thread is not alive when the call returns");
        check_eq!(
            runs.wait_for(1)?,
            std::slice::from_ref(thread),
            "the thread that runs the function"
        );
        check_eq!(thread.call::<i32>("getPriority", ())?, priority);
        check!(thread.call("isDaemon", ())?, "the thread is no daemon");
        check!(vm.get_all_threads()?.contains(thread));
        check!(!vm.call::<Vec<Thread>>("visible", ())?.contains(thread));
        gate.push(());
        await_termination(vm, thread)?;
        check_eq!(runs.take().len(), 0, "the number of further runs");
        check!(!actor.is_finished()?, "the thread's own run method was called");
    }
    Ok(())
}

/// A priority outside 1 to 10 is refused, and starts no thread.
#[jvm_test(covers = ["RunAgentThread"])]
fn priority_must_be_valid(vm: &Vm) -> Outcome {
    let thread = Actor::unstarted(vm, ThreadKind::Platform, Pose::Return)?.thread;
    for priority in [0, 11, -1, 0x105, i32::MIN, i32::MAX] {
        let result = vm.run_agent_thread(&thread, priority, |_| Ok(()));
        check_err!(result, INVALID_PRIORITY, "starting with the priority {priority}");
    }
    check_eq!(thread.call::<Object>("getState", ())?.call::<String>("name", ())?, "NEW");
    Ok(())
}
