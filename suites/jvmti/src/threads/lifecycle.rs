//! `ThreadStart` and `ThreadEnd`.

use crate::support::actor::{Actor, Pose, await_termination, current_thread};
use jvm_conform_case::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Start,
    Body,
    End,
    VirtualStart,
    VirtualEnd,
}

/// The stages that threads pass, where a checkpoint stands for the body.
#[derive(Clone)]
pub struct Lives(Recorder<(Thread, Stage)>);

impl Lives {
    /// Enables `ThreadStart` and `ThreadEnd`.
    pub fn record(vm: &Vm) -> Outcome<Self> {
        let lives = Self(Recorder::new("stages"));
        let bodies = lives.clone();
        vm.at_checkpoints(move |_| Ok(bodies.note_body()?));
        lives.include(vm, Stage::Start, |event: ThreadStart| event.thread)?;
        lives.include(vm, Stage::End, |event: ThreadEnd| event.thread)?;
        Ok(lives)
    }

    /// Enables an event, which must come on the thread that it names.
    pub fn include<E: Event>(&self, vm: &Vm, stage: Stage, thread: fn(E) -> Thread) -> Outcome {
        let stages = self.0.clone();
        vm.on(move |env, event| {
            let thread = thread(event);
            if thread != env.get_current_thread()? {
                return Err(agent::Error::Malformed(format!("{stage:?} on another thread")));
            }
            stages.push((thread, stage));
            Ok(())
        })?;
        Ok(vm.enable::<E>(None)?)
    }

    fn note_body(&self) -> agent::Result<()> {
        current_thread().map(|thread| self.0.push((thread, Stage::Body)))
    }

    /// Since the last call, each of the threads has passed just its stages. The last event may
    /// come after a thread has ceased to be alive.
    #[track_caller]
    pub fn check(&self, vm: &Vm, expected: &[(&Thread, &[Stage])]) -> Outcome {
        let mut seen = Vec::new();
        let stages_of = |seen: &[(Thread, Stage)], thread: &Thread| -> Vec<Stage> {
            seen.iter().filter(|(other, _)| other == thread).map(|(_, stage)| *stage).collect()
        };
        for (thread, stages) in expected {
            await_termination(vm, thread)?;
            vm.wait_until(&format!("a thread has passed the last of {stages:?}"), || {
                seen.extend(self.0.take());
                Ok(stages.last().is_none_or(|last| stages_of(&seen, thread).contains(last)))
            })?;
        }
        super::actor::linger();
        seen.extend(self.0.take());
        for (index, (thread, stages)) in expected.iter().enumerate() {
            check_eq!(stages_of(&seen, thread), *stages, "the life of thread {index}");
        }
        Ok(())
    }
}

const WHOLE_LIFE: &[Stage] = &[Stage::Start, Stage::Body, Stage::End];

/// Each thread posts one start before its code and one end after it, on itself: one that returns,
/// one that throws, one that an agent starts and one that JNI attaches.
#[jvm_test(guest = "threads.Threads", covers = ["ThreadStart", "ThreadEnd", "RunAgentThread"])]
fn events_enclose_each_thread(vm: &Vm) -> Outcome {
    let lives = Lives::record(vm)?;
    let returning = Actor::posing(vm, ThreadKind::Platform, Pose::Checkpoint)?.thread;
    let throwing: Thread = vm.call("failing", ())?;
    throwing.call::<()>("start()", ())?;
    let (agents, noted) =
        (Actor::unstarted(vm, ThreadKind::Platform, Pose::Return)?.thread, lives.clone());
    vm.run_agent_thread(&agents, 5, move |_| noted.note_body())?;
    let attached = agent::on_attached_thread(|| lives.note_body().and_then(|()| current_thread()))?;
    lives.check(vm, &[&returning, &throwing, &agents, &attached].map(|thread| (thread, WHOLE_LIFE)))
}

/// A disabled event does not come, and the end can be enabled for one thread alone.
#[jvm_test(covers = ["ThreadStart", "ThreadEnd"])]
fn events_follow_their_switches(vm: &Vm) -> Outcome {
    let lives = Lives::record(vm)?;
    vm.disable::<ThreadStart>(None)?;
    let ending = Actor::posing(vm, ThreadKind::Platform, Pose::Checkpoint)?;
    lives.check(vm, &[(&ending.thread, &[Stage::Body, Stage::End])])?;

    vm.disable::<ThreadEnd>(None)?;
    vm.enable::<ThreadStart>(None)?;
    let chosen = Actor::posing(vm, ThreadKind::Platform, Pose::Park)?;
    let other = Actor::posing(vm, ThreadKind::Platform, Pose::Park)?;
    vm.enable::<ThreadEnd>(Some(&chosen.thread))?;
    other.finish()?;
    chosen.finish()?;
    lives.check(
        vm,
        &[(&chosen.thread, &[Stage::Start, Stage::End]), (&other.thread, &[Stage::Start])],
    )
}
