//! The stacks of several threads at once: `GetAllStackTraces` and `GetThreadListStackTraces`.

use super::ALL_FRAMES;
use crate::support::worker::{factory, lifeless_threads};
use jvm_conform_case::agent::{Frame, StackInfo, ThreadState as State};
use jvm_conform_case::prelude::*;

/// The names of the guest's own methods among the frames.
pub(super) fn guest_methods(vm: &Vm, frames: &[Frame]) -> Outcome<Vec<String>> {
    let mut names = Vec::new();
    for frame in frames {
        if vm.get_method_declaring_class(frame.method)? == vm.guest()? {
            names.push(vm.get_method_name(frame.method)?.name);
        }
    }
    Ok(names)
}

/// A thread of the guest `Postures`, with what a trace must say about it.
struct Posture {
    thread: Thread,
    state: State,
    methods: &'static [&'static str],
}

impl Posture {
    fn start_all(vm: &Vm, kind: ThreadKind) -> Outcome<Vec<Self>> {
        let threads: Vec<Thread> = vm.call("start", &factory(kind)?)?;
        let waiting = State::ALIVE | State::WAITING | State::WAITING_INDEFINITELY;
        let blocked = State::ALIVE | State::BLOCKED_ON_MONITOR_ENTER | State::INTERRUPTED;
        let postures: [(State, &[&str]); 3] = [
            (waiting | State::PARKED, &["park", "descend"]),
            (waiting | State::IN_OBJECT_WAIT, &["await", "descend", "descend"]),
            (blocked, &["block", "descend", "descend", "descend"]),
        ];
        let all = threads.into_iter().zip(postures);
        Ok(all.map(|(thread, (state, methods))| Self { thread, state, methods }).collect())
    }

    fn check(&self, vm: &Vm, info: &StackInfo, limit: i32) -> Outcome {
        let name = self.methods[0];
        check!(info.thread == self.thread, "the record for `{name}` names another thread");
        check_eq!(info.state - State::VENDOR, self.state, "the state in `{name}`");
        let frames = vm.get_stack_trace(&self.thread, 0, limit)?;
        check_eq!(info.frames, frames, "the top {limit} frames in `{name}`");
        if limit == ALL_FRAMES {
            check_eq!(
                guest_methods(vm, &info.frames)?,
                self.methods,
                "the list of the guest's frames"
            );
        }
        Ok(())
    }
}

/// Each live thread is listed once, with its state and its topmost frames.
#[jvm_test(guest = "frames.Postures", capabilities = [can_suspend], covers = ["GetAllStackTraces"])]
fn all_live_threads_are_traced(vm: &Vm) -> Outcome {
    let lifeless = lifeless_threads()?;
    let mut postures = Posture::start_all(vm, ThreadKind::Platform)?;
    vm.suspend_thread(&postures[0].thread)?;
    postures[0].state |= State::SUSPENDED;
    for limit in [0, 1, 3, ALL_FRAMES] {
        let before = vm.get_all_threads()?;
        let all = vm.get_all_stack_traces(limit)?;
        let records = |thread| all.iter().filter(|info| info.thread == thread).collect::<Vec<_>>();
        for thread in vm.get_all_threads()?.into_iter().filter(|thread| before.contains(thread)) {
            check_eq!(records(thread).len(), 1, "the number of records of a live thread");
        }
        for posture in &postures {
            let found = all.iter().find(|info| info.thread == posture.thread);
            posture.check(
                vm,
                found.ok_or_else(|| Failure::check("a thread is missing"))?,
                limit,
            )?;
        }
        check!(!all.iter().any(|info| lifeless.contains(&info.thread)), "a dead thread is listed");
    }
    observe_err!(vm, vm.get_all_stack_traces(-1), ILLEGAL_ARGUMENT, "negative limit");
    Ok(())
}

/// The traces of all threads leave out the virtual ones.
#[jvm_test(
    assumes = [PlatformCaller, NoOtherSuspension],
    guest = "frames.Postures",
    each(kind = [Virtual]),
    covers = ["GetAllStackTraces"],
)]
fn virtual_threads_are_left_out(vm: &Vm, kind: ThreadKind) -> Outcome {
    let threads: Vec<Thread> = vm.call("start", &factory(kind)?)?;
    let (all, current) = (vm.get_all_stack_traces(ALL_FRAMES)?, vm.get_current_thread()?);
    check!(all.iter().any(|info| info.thread == current), "the current thread is missing");
    for info in all {
        check!(!threads.contains(&info.thread), "a virtual thread is listed");
        check_eq!(guest_methods(vm, &info.frames)?, [""; 0], "a platform thread's guest frames");
    }
    Ok(())
}

/// A list of threads of any length is traced in its own order, each with its state and its
/// topmost frames.
#[jvm_test(
    assumes = [NoOtherSuspension],
    guest = "frames.Postures",
    each(kind = [Platform, Virtual]),
    covers = ["GetThreadListStackTraces"],
)]
fn listed_threads_are_traced_in_order(vm: &Vm, kind: ThreadKind) -> Outcome {
    let postures = Posture::start_all(vm, kind)?;
    for order in [&[][..], &[0, 1, 2], &[2, 0, 1], &[1, 0], &[0], &[1], &[2]] {
        let threads: Vec<_> = order.iter().map(|&index| postures[index].thread.clone()).collect();
        for limit in [ALL_FRAMES, 3, 1, 0] {
            for (info, &index) in
                vm.get_thread_list_stack_traces(&threads, limit)?.iter().zip(order)
            {
                postures[index].check(vm, info, limit)?;
            }
        }
    }
    Ok(())
}

fn check_lifeless(infos: &[StackInfo], lifeless: &[Thread]) -> Outcome {
    for ((info, thread), state) in
        infos.iter().zip(lifeless).zip([State::empty(), State::TERMINATED])
    {
        check!(info.thread == *thread, "a record names another thread");
        check_eq!((info.state - State::VENDOR, info.frames.len()), (state, 0));
    }
    Ok(())
}

/// A listed thread that is new or has ended gets an empty stack and its state.
#[jvm_test(covers = ["GetThreadListStackTraces"])]
fn list_may_hold_lifeless_threads(vm: &Vm) -> Outcome {
    let (current, lifeless) = (vm.get_current_thread()?, lifeless_threads()?);
    let list = [&lifeless[..], std::slice::from_ref(&current)].concat();
    let infos = vm.get_thread_list_stack_traces(&list, ALL_FRAMES)?;
    check_lifeless(&infos, &lifeless)?;
    check_eq!(infos[2].frames, vm.get_stack_trace(None, 0, ALL_FRAMES)?);

    observe_err!(
        vm,
        vm.get_thread_list_stack_traces(&list, -1),
        ILLEGAL_ARGUMENT,
        "negative limit"
    );
    let mixed = [current.clone(), Object::new_string("no thread")?];
    observe_err!(vm, vm.get_thread_list_stack_traces(&mixed, 1), INVALID_THREAD, "a string listed");
    let mut stacks = std::ptr::null_mut();
    // SAFETY: the pointers are valid, and a negative count has an error code.
    let mut call =
        || unsafe { vm.raw.GetThreadListStackTraces(-1, &current.raw(), 1, &mut stacks) };
    observe_err!(vm, call(), ILLEGAL_ARGUMENT, "negative count");
    Ok(())
}

/// A thread that is not alive gets an empty stack also where it is the only one in the list.
#[jvm_test(covers = ["GetThreadListStackTraces"])]
fn lifeless_thread_may_be_listed_alone(vm: &Vm) -> Outcome {
    let (lifeless, mut infos) = (lifeless_threads()?, Vec::new());
    for alone in lifeless.chunks(1) {
        infos.extend(vm.get_thread_list_stack_traces(alone, 1)?);
    }
    check_lifeless(&infos, &lifeless)
}
