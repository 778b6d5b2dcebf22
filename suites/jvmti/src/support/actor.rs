//! Guest threads in known states, for all topics that are about threads and monitors.

use super::compiled::Proof;
use jvm_conform_case::agent::{self, EnteredMonitor, ThreadState};
use jvm_conform_case::prelude::*;
use std::time::Duration;

/// The timeout of the poses that have one.
pub const LONG_MILLIS: i64 = (1 << 33) + 1;

pub fn unstarted_thread(kind: ThreadKind, task: &Object) -> agent::Result<Thread> {
    match kind {
        ThreadKind::Platform => actor_class()?.call_static("platformThread", task),
        ThreadKind::Virtual => Object::find_class("conform/Subjects")?.call_static("virtual", task),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pose {
    /// Counts rounds in Java code.
    Spin,
    /// Enters the lock, which another thread must hold.
    Block,
    /// Parks while it owns the lock.
    Hold,
    Wait,
    TimedWait,
    /// Waits on the lock for a millisecond, again and again.
    BriefWaits,
    Sleep,
    Park,
    ParkNanos,
    ParkUntil,
    /// Reaches one checkpoint and ends.
    Checkpoint,
    CheckpointThenSpin,
    CheckpointThenPark,
    /// Reaches checkpoints until it is released.
    Checkpoints,
    /// Ends at once.
    Return,
}

/// Why a thread left `Object.wait` and now needs the monitor back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wakeup {
    Notified,
    TimedOut,
    Interrupted,
}

impl Parameter for Wakeup {}

impl Wakeup {
    pub const ALL: [Self; 3] = [Self::Notified, Self::TimedOut, Self::Interrupted];
}

#[derive(Clone)]
pub struct Actor {
    vm: Vm,
    pose: Pose,
    task: Object,
    pub thread: Thread,
    pub lock: Object,
}

fn actor_class() -> agent::Result<Class> {
    Object::find_class("threads/Actor")
}

pub fn new_lock() -> agent::Result<Object> {
    actor_class()?.call_static("newLock", ())
}

pub fn new_exception() -> agent::Result<Object> {
    actor_class()?.call_static("newException", ())
}

/// The current thread, as Java code sees it.
pub fn current_thread() -> agent::Result<Thread> {
    Object::find_class("java/lang/Thread")?.call_static("currentThread", ())
}

/// Gives other threads time to do what they must not. A slow machine can only hide a defect.
pub fn linger() {
    std::thread::sleep(Duration::from_millis(15));
}

/// The state without the bits that vendors define.
pub fn state_of<'a>(vm: &Vm, thread: impl agent::Nullable<'a>) -> agent::Result<ThreadState> {
    Ok(vm.get_thread_state(thread)? - ThreadState::VENDOR)
}

pub fn threads_of(actors: &[Actor]) -> Vec<Thread> {
    actors.iter().map(|actor| actor.thread.clone()).collect()
}

/// The lists have the same objects equally often, in any order.
#[track_caller]
pub fn check_members(actual: &[Object], expected: &[Object], subject: &str) -> Outcome {
    let count = |list: &[Object], object| list.iter().filter(|other| *other == object).count();
    check_eq!(actual.len(), expected.len(), "the number of {subject}");
    for (index, object) in expected.iter().enumerate() {
        check_eq!(
            count(actual, object),
            count(expected, object),
            "the count of expected element {index} among {subject}"
        );
    }
    Ok(())
}

impl Actor {
    /// An actor whose thread, made by `thread_for` from its task, has not been started.
    pub fn prepare(
        vm: &Vm,
        pose: Pose,
        lock: &Object,
        thread_for: impl FnOnce(&Object) -> agent::Result<Thread>,
    ) -> Outcome<Self> {
        let task = actor_class()?.call_static("create", (format!("{pose:?}").as_str(), lock))?;
        Ok(Self { vm: *vm, pose, thread: thread_for(&task)?, task, lock: lock.clone() })
    }

    pub fn unstarted(vm: &Vm, kind: ThreadKind, pose: Pose) -> Outcome<Self> {
        Self::prepare(vm, pose, &new_lock()?, |task| unstarted_thread(kind, task))
    }

    /// An actor that has taken up its pose, with a lock of its own.
    pub fn posing(vm: &Vm, kind: ThreadKind, pose: Pose) -> Outcome<Self> {
        Self::unstarted(vm, kind, pose)?.start()
    }

    /// Repeats `scene` until actors, as the case's guest, stay in this tier through it.
    pub fn rehearse(vm: &Vm, tier: Tier, scene: impl Fn() -> Outcome) -> Outcome {
        tier.rehearse(vm, &["run"], || {
            Self::unstarted(vm, ThreadKind::Platform, Pose::Return)?.task.call::<()>("run", ())?;
            scene()
        })
    }

    /// A thread that holds its pose in this tier, where `Actor` is the case's guest.
    pub fn posing_in(vm: &Vm, tier: Tier, pose: Pose) -> Outcome<Self> {
        Self::rehearse(vm, tier, || Self::posing(vm, vm.subjects(), pose)?.finish())?;
        let actor = Self::posing(vm, vm.subjects(), pose)?;
        match pose {
            Pose::Spin => {
                actor.await_progress().and(tier.prove_running_frames(vm, &actor.thread, "run"))
            }
            _ => tier.prove_frames(vm, &actor.thread, "run"),
        }?;
        Ok(actor)
    }

    pub fn posing_at(vm: &Vm, kind: ThreadKind, pose: Pose, lock: &Object) -> Outcome<Self> {
        Self::prepare(vm, pose, lock, |task| unstarted_thread(kind, task))?.start()
    }

    pub fn several(
        vm: &Vm,
        count: usize,
        kind: ThreadKind,
        pose: Pose,
        lock: &Object,
    ) -> Outcome<Vec<Self>> {
        (0..count).map(|_| Self::posing_at(vm, kind, pose, lock)).collect()
    }

    pub fn terminated(vm: &Vm, kind: ThreadKind) -> Outcome<Self> {
        let actor = Self::posing(vm, kind, Pose::Return)?;
        actor.join().map(|()| actor)
    }

    /// An actor that is blocked on its lock, which the current thread holds.
    pub fn blocked(vm: &Vm, kind: ThreadKind) -> Outcome<(Self, EnteredMonitor)> {
        let actor = Self::unstarted(vm, kind, Pose::Block)?;
        let entered = EnteredMonitor::enter(&actor.lock)?;
        Ok((actor.start()?, entered))
    }

    /// An actor that has left `Object.wait` and needs its lock, which the current thread holds.
    pub fn reentering(
        vm: &Vm,
        kind: ThreadKind,
        wakeup: Wakeup,
    ) -> Outcome<(Self, EnteredMonitor)> {
        let pose = if wakeup == Wakeup::TimedOut { Pose::BriefWaits } else { Pose::Wait };
        let actor = Self::posing(vm, kind, pose)?;
        let entered = EnteredMonitor::enter(&actor.lock)?;
        actor.allow_to_end()?;
        match wakeup {
            Wakeup::Notified => actor.lock.call("notify", ())?,
            Wakeup::Interrupted => actor.thread.call("interrupt", ())?,
            Wakeup::TimedOut => {}
        }
        vm.wait_until("the woken thread is blocked", || {
            Ok(actor.thread.call::<Object>("getState", ())?.call::<String>("name", ())?
                == "BLOCKED")
        })?;
        Ok((actor, entered))
    }

    /// An actor that parks with a native frame on its stack, which pins a virtual thread.
    pub fn parked_below_native(vm: &Vm, kind: ThreadKind) -> Outcome<Self> {
        let park =
            Object::find_class("java/util/concurrent/locks/LockSupport")?.method("park()")?;
        vm.at_checkpoints(move |_| Ok(park.call::<()>(())?));
        Self::posing(vm, kind, Pose::Checkpoints)
    }

    /// An actor that stays in native code until something is pushed to the recorder, and then
    /// spins.
    pub fn in_native(vm: &Vm, kind: ThreadKind) -> Outcome<(Self, Recorder<()>)> {
        let (arrived, gate) = (Recorder::new("arrivals"), Recorder::new("permissions to return"));
        let (arrival, permission) = (arrived.clone(), gate.clone());
        vm.at_checkpoints(move |_| {
            arrival.push(());
            Ok(permission.wait_for(1)?)
        });
        let actor = Self::posing(vm, kind, Pose::CheckpointThenSpin)?;
        arrived.wait_for(1)?;
        Ok((actor, gate))
    }

    pub fn start(self) -> Outcome<Self> {
        self.thread.call::<()>("start()", ())?;
        self.settle()?;
        if matches!(self.pose, Pose::Wait | Pose::TimedWait) {
            // A thread shows as waiting a moment before it lets go of the monitor.
            drop(EnteredMonitor::enter(&self.lock)?);
        }
        Ok(self)
    }

    fn settle(&self) -> Outcome {
        self.vm.wait_until("a thread is in its pose", || self.task.call("isSettled", &self.thread))
    }

    /// The answer of a query, once it repeats. A virtual thread that already looks blocked or
    /// waiting is runnable once more while it leaves its carrier.
    pub fn steady<T: PartialEq>(&self, query: impl Fn() -> agent::Result<T>) -> Outcome<T> {
        let mut earlier = None;
        for _ in 0..100 {
            self.settle()?;
            let answer = query()?;
            if earlier.as_ref() == Some(&answer) {
                return Ok(answer);
            }
            earlier = Some(answer);
        }
        fail!("the answers about a resting thread keep changing")
    }

    pub fn state(&self) -> Outcome<ThreadState> {
        self.steady(|| state_of(&self.vm, &self.thread))
    }

    pub fn is_suspended(&self) -> agent::Result<bool> {
        Ok(self.vm.get_thread_state(&self.thread)?.contains(ThreadState::SUSPENDED))
    }

    pub fn rounds(&self) -> agent::Result<i64> {
        self.task.get("rounds")
    }

    pub fn await_progress(&self) -> Outcome {
        let before = self.rounds()?;
        self.vm.wait_until("a spinning thread goes on", || Ok(self.rounds()? > before))
    }

    /// A spinning actor counts no round.
    pub fn check_stands_still(&self) -> Outcome {
        let before = self.rounds()?;
        linger();
        check_eq!(self.rounds()? - before, 0, "the number of rounds of a suspended thread");
        Ok(())
    }

    pub fn is_finished(&self) -> agent::Result<bool> {
        self.task.get("finished")
    }

    pub fn ended_interrupted(&self) -> agent::Result<bool> {
        self.task.get("endedInterrupted")
    }

    pub fn allow_to_end(&self) -> agent::Result<()> {
        self.task.call("allowToEnd", ())
    }

    /// Ends the pose, without waiting for the thread.
    pub fn release(&self) -> agent::Result<()> {
        self.allow_to_end()?;
        self.thread.call("interrupt", ())
    }

    /// Waits until the thread has terminated, and returns the exception that ended its pose.
    pub fn caught(&self) -> Outcome<Option<Object>> {
        await_termination(&self.vm, &self.thread)?;
        Ok(self.task.get("caught")?)
    }

    /// Waits until the thread has terminated without an exception.
    pub fn join(&self) -> Outcome {
        check_eq!(self.caught()?, None, "the exception that ended a thread");
        Ok(())
    }

    pub fn finish(&self) -> Outcome {
        self.release()?;
        self.join()
    }
}

pub fn await_termination(vm: &Vm, thread: &Thread) -> Outcome {
    vm.wait_until("a thread has terminated", || Ok(!thread.call::<bool>("isAlive", ())?))
}

/// Runs checks on a new thread of this kind, to their end.
pub fn on_new_thread<T: Send + 'static>(
    vm: &Vm,
    kind: ThreadKind,
    checks: impl Fn(&Vm) -> Outcome<T> + Send + Sync + 'static,
) -> Outcome<T> {
    let outcomes = vm.at_checkpoints(move |vm| Ok(checks(vm)));
    Actor::posing(vm, kind, Pose::Checkpoint)?.join()?;
    outcomes.only()?
}
