//! The rules that compare several answers about one thread, be it a platform or a virtual one.
//!
//! The thread may move between two calls. So answers are wrong only if they differ in the same way
//! for a whole second.

use crate::agent::{self, Code, Object, Thread, ThreadState};
use crate::{Findings, Outcome, Vm, fail};
use std::fmt::Debug;
use std::time::{Duration, Instant};

const STANDSTILL: Duration = Duration::from_secs(1);
/// A program may have a million virtual threads.
const MOST_THREADS: usize = 200;
const MOST_FRAMES: i32 = 256;

type Rule = fn(Vm, &Thread) -> Outcome;

const RULES: [(&str, Rule); 7] = [
    ("thread info", info_in_java),
    ("thread group", listed_by_its_group),
    ("state in a list", state_in_a_list),
    ("state in Java", state_in_java),
    ("number of frames", number_of_frames),
    ("owner of a monitor", owner_of_monitors),
    ("contended monitor", contended_monitor),
];

pub(super) fn audit(vm: Vm, threads: &[Thread], findings: &mut Findings) -> Outcome {
    let (own, mut alive) = (vm.get_current_thread()?, Vec::new());
    for thread in threads.iter().filter(|thread| **thread != own).take(MOST_THREADS) {
        if vm.get_thread_state(thread)?.contains(ThreadState::ALIVE) {
            alive.push((thread, vm.get_class_signature(&thread.class()?)?.signature));
        }
    }
    for (name, rule) in RULES {
        findings.rule(name, || {
            alive.iter().try_for_each(|(thread, class)| {
                rule(vm, thread).map_err(|failure| failure.within(format_args!("of a {class}")))
            })
        });
    }
    Ok(())
}

fn agree<T: Debug + PartialEq>(mut answers: impl FnMut() -> agent::Result<(T, T)>) -> Outcome {
    let (started, mut first) = (Instant::now(), None);
    loop {
        let pair = match answers() {
            Err(error) if error.code() == Some(Code::THREAD_NOT_ALIVE) => return Ok(()),
            Err(error) if error.code() == Some(Code::MUST_POSSESS_CAPABILITY) => return Ok(()),
            pair => pair?,
        };
        if pair.0 == pair.1 || first.as_ref().is_some_and(|first| *first != pair) {
            return Ok(());
        }
        if started.elapsed() > STANDSTILL {
            fail!("it is {:?}, expected {:?}", pair.0, pair.1);
        }
        first = Some(pair);
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A list of one thread may take another way through the JVM.
fn state_in_a_list(vm: Vm, thread: &Thread) -> Outcome {
    let list = [thread.clone(), vm.get_current_thread()?];
    Findings::of([&list[..], &list[..1]], |list| {
        agree(|| {
            Ok((vm.get_thread_list_stack_traces(list, 1)?[0].state, vm.get_thread_state(thread)?))
        })
    })
}

fn state_in_java(vm: Vm, thread: &Thread) -> Outcome {
    const NAMES: [(ThreadState, &str); 4] = [
        (ThreadState::BLOCKED_ON_MONITOR_ENTER, "BLOCKED"),
        (ThreadState::WAITING_INDEFINITELY, "WAITING"),
        (ThreadState::WAITING_WITH_TIMEOUT, "TIMED_WAITING"),
        (ThreadState::RUNNABLE, "RUNNABLE"),
    ];
    // A carrier waits for its virtual thread as JVMTI sees it, and runs as Java sees it.
    if vm.is_carrier(thread)? {
        return Ok(());
    }
    let get_state = Object::find_class("java/lang/Thread")?.method("getState")?;
    agree(|| {
        let state = vm.get_thread_state(thread)?;
        let name =
            NAMES.iter().find(|(bit, _)| state.contains(*bit)).map_or("TERMINATED", |it| it.1);
        Ok((name.to_owned(), get_state.call_on::<Object>(thread, ())?.call("name", ())?))
    })
}

fn info_in_java(vm: Vm, thread: &Thread) -> Outcome {
    // A subclass cannot override these.
    let class = Object::find_class("java/lang/Thread")?;
    let [name, priority, is_daemon] =
        ["getName", "getPriority", "isDaemon"].map(|it| class.method(it));
    let (name, priority, is_daemon) = (name?, priority?, is_daemon?);
    agree(|| {
        let info = vm.get_thread_info(thread)?;
        Ok((
            (info.name, info.priority, info.is_daemon),
            (
                name.call_on(thread, ())?,
                priority.call_on(thread, ())?,
                is_daemon.call_on(thread, ())?,
            ),
        ))
    })
}

/// Its group is the one that Java code sees, and lists it just if it is a platform thread.
fn listed_by_its_group(vm: Vm, thread: &Thread) -> Outcome {
    agree(|| {
        let Some(group) = vm.get_thread_info(thread)?.thread_group else { return Ok((true, true)) };
        let in_java = Object::find_class("java/lang/Thread")?.method("getThreadGroup")?;
        let is_same = in_java.call_on::<Option<Object>>(thread, ())?.is_none_or(|it| it == group);
        let is_listed = vm.get_thread_group_children(&group)?.threads.contains(thread);
        // An agent's thread, which has no frames, need not be listed.
        let is_due = vm.get_all_threads()?.contains(thread);
        Ok((is_same && (is_listed == is_due || vm.get_frame_count(thread)? == 0), true))
    })
}

fn number_of_frames(vm: Vm, thread: &Thread) -> Outcome {
    agree(|| {
        let count = vm.get_frame_count(thread)?.min(MOST_FRAMES);
        Ok((vm.get_stack_trace(thread, 0, MOST_FRAMES)?.len() as i32, count))
    })
}

/// A monitor's usage does not name a virtual thread as its owner.
fn owner_of_monitors(vm: Vm, thread: &Thread) -> Outcome {
    if !vm.get_all_threads()?.contains(thread) {
        return Ok(());
    }
    agree(|| {
        let (monitors, mut confirmed) = (vm.get_owned_monitor_info(thread)?, 0);
        for monitor in &monitors {
            let owner = vm.get_object_monitor_usage(monitor)?.owner;
            confirmed += usize::from(owner.as_ref() == Some(thread));
        }
        Ok((confirmed, monitors.len()))
    })
}

fn contended_monitor(vm: Vm, thread: &Thread) -> Outcome {
    agree(|| {
        let contends = vm.get_current_contended_monitor(thread)?.is_some();
        let is_blocked =
            vm.get_thread_state(thread)?.contains(ThreadState::BLOCKED_ON_MONITOR_ENTER);
        Ok((contends || !is_blocked, true))
    })
}
