//! The events of Java monitors: contended entry, and waiting.

use crate::support::actor::{Actor, Pose, current_thread, new_lock, unstarted_thread};
use crate::support::compiled::Proof;
use jvm_conform_case::agent::EnteredMonitor;
use jvm_conform_case::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Enter { owns: bool },
    Entered { owns: bool },
    Wait { timeout: i64 },
    Waited { timed_out: bool },
}

const CONTENTION: [Step; 2] = [Step::Enter { owns: false }, Step::Entered { owns: true }];

/// The events of one monitor. The JVM's own code uses other monitors at any time.
#[derive(Clone)]
struct Watch {
    lock: Object,
    steps: Recorder<(Thread, Step)>,
}

impl Watch {
    /// Sets the callbacks of all four events, without enabling them.
    fn new(vm: &Vm) -> Outcome<Self> {
        Self::calling(vm, |_| ())
    }

    /// Also calls `at_enter` on each thread that is about to block on the monitor.
    fn calling(vm: &Vm, at_enter: impl Fn(&Thread) + Send + Sync + 'static) -> Outcome<Self> {
        let watch = Self { lock: new_lock()?, steps: Recorder::new("monitor events") };
        let holds_lock = Object::find_class("java/lang/Thread")?.method("holdsLock")?;
        let (noted, holds) = (watch.clone(), holds_lock.clone());
        vm.on(move |env, event: MonitorContendedEnter| {
            let step = || {
                at_enter(&event.thread);
                Ok(Step::Enter { owns: holds.call(&noted.lock)? })
            };
            noted.note(env, event.thread.clone(), &event.object, step)
        })?;
        let noted = watch.clone();
        vm.on(move |env, event: MonitorContendedEntered| {
            let step = || Ok(Step::Entered { owns: holds_lock.call(&noted.lock)? });
            noted.note(env, event.thread, &event.object, step)
        })?;
        let noted = watch.clone();
        vm.on(move |env, MonitorWait { thread, object, timeout }| {
            noted.note(env, thread, &object, || Ok(Step::Wait { timeout }))
        })?;
        let noted = watch.clone();
        vm.on(move |env, MonitorWaited { thread, object, timed_out }| {
            noted.note(env, thread, &object, || Ok(Step::Waited { timed_out }))
        })?;
        Ok(watch)
    }

    fn note(
        &self,
        env: Jvmti,
        thread: Thread,
        object: &Object,
        step: impl FnOnce() -> agent::Result<Step>,
    ) -> agent::Result<()> {
        if *object == self.lock {
            if thread != env.get_current_thread()? {
                return Err(agent::Error::Malformed("a monitor event on another thread".into()));
            }
            self.steps.push((thread, step()?));
        }
        Ok(())
    }

    /// Waits for steps of threads that then stay blocked, and keeps them.
    fn await_steps(&self, count: usize) -> Outcome {
        self.steps.wait_for(count)?.into_iter().for_each(|step| self.steps.push(step));
        Ok(())
    }

    /// Removes the steps so far, and sorts them by thread. No other thread may have any.
    fn take<const N: usize>(&self, threads: [&Thread; N]) -> Outcome<[Vec<Step>; N]> {
        let mut sorted = [const { Vec::new() }; N];
        for (thread, step) in self.steps.take() {
            match threads.iter().position(|known| **known == thread) {
                Some(index) => sorted[index].push(step),
                None => fail!("an unexpected thread posted {step:?}"),
            }
        }
        Ok(sorted)
    }

    /// Lets the actors block on the monitor and then pass through it.
    fn contend(&self, actors: &[Actor]) -> Outcome {
        let entered = EnteredMonitor::enter(&self.lock)?;
        for actor in actors {
            actor.clone().start()?;
        }
        drop(entered);
        actors.iter().try_for_each(Actor::join)
    }
}

fn switch_contention(vm: &Vm, on: bool, thread: Option<&Thread>) -> agent::Result<()> {
    vm.set_event_notification_mode(on, MonitorContendedEnter::KIND.number, thread)?;
    vm.set_event_notification_mode(on, MonitorContendedEntered::KIND.number, thread)
}

fn switch_waiting(vm: &Vm, on: bool, thread: Option<&Thread>) -> agent::Result<()> {
    vm.set_event_notification_mode(on, MonitorWait::KIND.number, thread)?;
    vm.set_event_notification_mode(on, MonitorWaited::KIND.number, thread)
}

/// Each thread that finds a monitor taken posts one event before it blocks and one when it owns
/// the monitor. A free monitor and one's own post none, and neither does a disabled event.
#[jvm_test(
    guest = "threads.Actor",
    capabilities = [can_generate_monitor_events],
    each(kind = [Platform, Virtual], tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["MonitorContendedEnter", "MonitorContendedEntered"],
)]
fn contention_is_enclosed(vm: &Vm, kind: ThreadKind, tier: Tier) -> Outcome {
    let proofs = Recorder::new("proofs");
    let (own_vm, proof) = (*vm, proofs.clone());
    let watch =
        Watch::calling(vm, move |thread| proof.push(tier.prove_frames(&own_vm, thread, "run")))?;
    let contender =
        || Actor::prepare(vm, Pose::Block, &watch.lock, |task| unstarted_thread(kind, task));
    Actor::rehearse(vm, tier, || watch.contend(&[contender()?]))?;
    switch_contention(vm, true, None)?;
    contender()?.start()?.join()?;
    let entered = [EnteredMonitor::enter(&watch.lock)?, EnteredMonitor::enter(&watch.lock)?];
    watch.take([])?;

    let actors = [contender()?.start()?, contender()?.start()?, contender()?.start()?];
    let threads = actors.each_ref().map(|actor| &actor.thread);
    watch.await_steps(3)?;
    proofs.take().into_iter().collect::<Outcome>()?;
    check_eq!(watch.take(threads)?, [[CONTENTION[0]]; 3], "the events while the monitor is taken");
    drop(entered);
    actors.iter().try_for_each(Actor::join)?;
    check_eq!(watch.take(threads)?, [[CONTENTION[1]]; 3], "the events once it is free");

    switch_contention(vm, false, None)?;
    watch.contend(&[contender()?])?;
    watch.take([]).map(drop)
}

/// `Object.wait` posts its timeout before it waits, and afterwards whether it timed out, which
/// neither a notification nor an interrupt counts as.
#[jvm_test(
    capabilities = [can_generate_monitor_events],
    each(kind = [Platform, Virtual]),
    covers = ["MonitorWait", "MonitorWaited"],
)]
fn waiting_is_enclosed(vm: &Vm, kind: ThreadKind) -> Outcome {
    let watch = Watch::new(vm)?;
    switch_waiting(vm, true, None)?;
    let mut trace = String::new();
    let mut note = |what: String, actor: &Actor| {
        watch.take([&actor.thread]).map(|steps| trace += &format!("{what}: {:?}\n", steps[0]))
    };
    for pose in [Pose::Wait, Pose::TimedWait] {
        for wakeup in ["notify", "notifyAll", "interrupt"] {
            let actor = Actor::posing_at(vm, kind, pose, &watch.lock)?;
            let entered = EnteredMonitor::enter(&watch.lock)?;
            note(format!("{pose:?} begins"), &actor)?;
            actor.allow_to_end()?;
            if wakeup == "interrupt" { &actor.thread } else { &watch.lock }
                .call::<()>(wakeup, ())?;
            drop(entered);
            actor.join()?;
            note(format!("{pose:?} ends by {wakeup}"), &actor)?;
        }
    }
    let actor =
        Actor::prepare(vm, Pose::BriefWaits, &watch.lock, |task| unstarted_thread(kind, task))?;
    actor.allow_to_end()?;
    actor.clone().start()?.join()?;
    note("a wait times out".to_owned(), &actor)?;

    switch_waiting(vm, false, None)?;
    Actor::posing_at(vm, kind, Pose::Wait, &watch.lock)?.finish()?;
    watch.take([])?;
    vm.common_snapshot(trace)
}

/// Events that are enabled for one thread come for no other.
#[jvm_test(
    capabilities = [can_generate_monitor_events],
    covers = ["MonitorContendedEnter", "MonitorContendedEntered", "MonitorWait", "MonitorWaited"],
)]
fn enabling_for_one_thread(vm: &Vm) -> Outcome {
    let (watch, main) = (Watch::new(vm)?, current_thread()?);
    switch_waiting(vm, true, Some(&main))?;
    Actor::posing_at(vm, vm.subjects(), Pose::Wait, &watch.lock)?.finish()?;
    let entered = EnteredMonitor::enter(&watch.lock)?;
    watch.lock.call::<()>("wait(J)", 2_i64)?;
    drop(entered);
    let expected = [[Step::Wait { timeout: 2 }, Step::Waited { timed_out: true }]];
    check_eq!(watch.take([&main])?, expected, "the chosen thread's waiting");

    let lock = watch.lock.clone();
    let gate = Recorder::new("permissions to enter");
    let permission = gate.clone();
    vm.at_checkpoints(move |_| {
        permission.wait_for(1)?;
        Ok(EnteredMonitor::enter(&lock).map(drop)?)
    });
    let chosen = Actor::posing(vm, vm.subjects(), Pose::Checkpoint)?;
    switch_contention(vm, true, Some(&chosen.thread))?;
    let entered = EnteredMonitor::enter(&watch.lock)?;
    let other = Actor::posing_at(vm, vm.subjects(), Pose::Block, &watch.lock)?;
    gate.push(());
    watch.await_steps(1)?;
    drop(entered);
    other.join()?;
    chosen.join()?;
    check_eq!(watch.take([&chosen.thread])?, [CONTENTION], "the chosen thread's entry by JNI");
    Ok(())
}

/// Sleeping and parking are not waiting on an object.
#[jvm_test(capabilities = [can_generate_monitor_events], covers = ["MonitorWait", "MonitorWaited"])]
fn resting_otherwise_posts_nothing(vm: &Vm) -> Outcome {
    let waits = vm.record(|_, event: MonitorWait| Ok(Some(event.thread)))?;
    let waited = vm.record(|_, event: MonitorWaited| Ok(Some(event.thread)))?;
    for (pose, expected) in [(Pose::Wait, 1), (Pose::Sleep, 0), (Pose::Park, 0), (Pose::Hold, 0)] {
        let actor = Actor::posing(vm, vm.subjects(), pose)?;
        actor.finish()?;
        let counts = [&waits, &waited]
            .map(|events| events.take().iter().filter(|thread| **thread == actor.thread).count());
        check_eq!(counts, [expected; 2], "the numbers of events in {pose:?}");
    }
    Ok(())
}
