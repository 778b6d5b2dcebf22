//! Runs a guest's `TASK` on a thread of its own, and stops that thread for a case to work on.

use super::compiled::Proof;
use jvm_conform_case::agent::{JavaMethod, Result, ThreadState};
use jvm_conform_case::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A `ThreadFactory`.
pub fn factory(kind: ThreadKind) -> Result<Object> {
    Object::find_class("frames/Worker")?.call_static("factory", kind == ThreadKind::Virtual)
}

/// Events turn compiled code into interpreted, so one tier is enough for virtual threads.
pub fn kinds_for_events(tier: Tier) -> impl Iterator<Item = ThreadKind> {
    std::iter::once(ThreadKind::Platform).chain(tier.is_top().then_some(ThreadKind::Virtual))
}

/// A thread for the guest's `TASK`.
pub struct Worker {
    pub thread: Thread,
    object: Object,
    release: JavaMethod,
    finish: JavaMethod,
}

impl Worker {
    /// A worker whose thread starts when it is released.
    pub fn new(vm: &Vm, kind: ThreadKind) -> Result<Self> {
        let class = Object::find_class("frames/Worker")?;
        let task: Object = vm.get("TASK")?;
        let object: Object = class.call_static("create", (&factory(kind)?, &task))?;
        let (release, finish) = (class.method("release")?, class.method("finish")?);
        Ok(Self { thread: object.get("thread")?, object, release, finish })
    }

    /// A worker whose thread is alive, and parked until it is released.
    pub fn parked(vm: &Vm, kind: ThreadKind) -> Result<Self> {
        let worker = Self::new(vm, kind)?;
        worker.object.call("startParked", ()).map(|()| worker)
    }

    /// A worker of the guest `frames.Spinner` that has reached its loop in this tier.
    pub fn spinning(vm: &Vm, tier: Tier) -> Outcome<Self> {
        let worker = Self::new(vm, vm.subjects())?;
        worker.release()?;
        vm.wait_until("the thread spins", || Ok(vm.get::<i64>("laps")? > 0))?;
        tier.prove_running_frames(vm, &worker.thread, "run")?;
        Ok(worker)
    }

    pub fn release(&self) -> Result<()> {
        self.release.call_on(&self.object, ())
    }

    /// Lets the task run, and waits for the end of the thread.
    pub fn finish(&self) -> Result<()> {
        self.finish.call_on(&self.object, ())
    }
}

/// Runs the guest's `TASK`, past its checkpoints, until it stays in its tier.
pub fn rehearse_task(vm: &Vm, tier: impl Proof) -> Outcome {
    vm.at_checkpoints(|_| Ok(()));
    tier.rehearse(vm, &["run"], || call_task(vm))
}

/// Runs the guest's `TASK` on this thread, which has it compiled anew if need be.
pub fn call_task(vm: &Vm) -> Outcome {
    Ok(vm.get::<Object>("TASK")?.call("run", ())?)
}

/// Runs `action` on a worker at its first checkpoint, which it never leaves. So no Java code goes
/// on with a state that the JVM could have refused but need not.
pub fn at_dead_end(vm: &Vm, action: impl Fn(&Vm) -> Outcome + Send + Sync + 'static) -> Outcome {
    let outcomes = Recorder::new("arrivals at the checkpoint");
    let outcome = outcomes.clone();
    vm.at_checkpoints(move |vm| -> Outcome {
        outcome.push(Failure::catching_panics(|| action(vm)));
        // A thread in native code would hold up the JVM's exit for 0.3 s.
        let thread = Object::find_class("java/lang/Thread")?;
        loop {
            thread.call_static::<()>("sleep(J)", i64::MAX)?;
        }
    });
    Worker::new(vm, vm.subjects())?.release()?;
    outcomes.wait_for(1)?.remove(0)
}

/// A thread that has not been started and one that has ended.
pub fn lifeless_threads() -> Result<Vec<Thread>> {
    Object::find_class("frames/Worker")?.call_static("lifeless", ())
}

pub fn has_ended(vm: &Vm, thread: &Thread) -> Result<bool> {
    Ok(vm.get_thread_state(thread)?.contains(ThreadState::TERMINATED))
}

/// The thread that a function is applied to: the one that calls it, or a suspended one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Current,
    Suspended,
    CurrentVirtual,
    SuspendedVirtual,
}

impl Parameter for Subject {
    fn configure(self, setup: &mut Setup) {
        self.kind().configure(setup);
        if !self.is_current() {
            setup.add_capability("can_suspend");
        }
    }
}

/// One halt of a worker.
pub struct Stop {
    /// Counts from 0.
    pub index: usize,
    pub worker: Thread,
    subject: Subject,
}

impl Stop {
    /// The worker as a function's argument: null where it is the current thread.
    pub fn thread(&self) -> Option<&Thread> {
        (!self.subject.is_current()).then_some(&self.worker)
    }
}

pub trait Action: Fn(&Vm, &Stop) -> Outcome + Send + Sync + 'static {}

impl<F: Fn(&Vm, &Stop) -> Outcome + Send + Sync + 'static> Action for F {}

/// What a worker calls where it is to stop.
pub type Halt = Arc<dyn Fn() -> Result<()> + Send + Sync>;

impl Subject {
    pub fn both(kind: ThreadKind) -> [Self; 2] {
        match kind {
            ThreadKind::Platform => [Self::Current, Self::Suspended],
            ThreadKind::Virtual => [Self::CurrentVirtual, Self::SuspendedVirtual],
        }
    }

    fn kind(self) -> ThreadKind {
        match self {
            Self::Current | Self::Suspended => ThreadKind::Platform,
            Self::CurrentVirtual | Self::SuspendedVirtual => ThreadKind::Virtual,
        }
    }

    fn is_current(self) -> bool {
        matches!(self, Self::Current | Self::CurrentVirtual)
    }

    /// Runs the guest's `TASK`, which must reach `stops` checkpoints, and `action` at each.
    /// Returns the thread, which has ended.
    pub fn at_checkpoints(self, vm: &Vm, stops: usize, action: impl Action) -> Outcome<Thread> {
        self.at_halts(vm, stops, action, |halt| {
            vm.at_checkpoints(move |_| Ok(halt()?));
            Ok(())
        })
    }

    /// Like [`Subject::at_checkpoints`], at the breakpoints that the case has set.
    pub fn at_breakpoints(self, vm: &Vm, stops: usize, action: impl Action) -> Outcome<Thread> {
        self.at_halts(vm, stops, action, |halt| {
            vm.on(move |_, _: Breakpoint| halt())?;
            vm.enable::<Breakpoint>(None)
        })
    }

    /// Like [`Subject::at_checkpoints`], wherever `install` has the worker call the halt.
    pub fn at_halts(
        self,
        vm: &Vm,
        stops: usize,
        action: impl Action,
        install: impl FnOnce(Halt) -> Result<()>,
    ) -> Outcome<Thread> {
        let kind = if self.kind() == ThreadKind::Virtual { self.kind() } else { vm.subjects() };
        let worker = Worker::new(vm, kind)?;
        let count = Arc::new(AtomicUsize::new(0));
        let (own_vm, thread, counter) = (*vm, worker.thread.clone(), Arc::clone(&count));
        let act = move || {
            let index = counter.fetch_add(1, Ordering::Relaxed);
            check!(index < stops, "the thread stopped more than {stops} times");
            action(&own_vm, &Stop { index, worker: thread.clone(), subject: self })
        };
        match self.is_current() {
            true => act_on_itself(&worker, act, install),
            false => act_while_suspended(vm, &worker, act, install),
        }?;
        check_eq!(count.load(Ordering::Relaxed), stops, "the number of stops");
        Ok(worker.thread)
    }
}

fn act_on_itself(
    worker: &Worker,
    act: impl Fn() -> Outcome + Send + Sync + 'static,
    install: impl FnOnce(Halt) -> Result<()>,
) -> Outcome {
    let outcomes = Recorder::new("stops");
    let writer = outcomes.clone();
    install(Arc::new(move || {
        writer.push(act());
        Ok(())
    }))?;
    worker.finish()?;
    outcomes.take().into_iter().collect()
}

/// The worker waits in native code, so that it is suspended at a known place.
fn act_while_suspended(
    vm: &Vm,
    worker: &Worker,
    act: impl Fn() -> Outcome,
    install: impl FnOnce(Halt) -> Result<()>,
) -> Outcome {
    let (arrivals, departures) = (Recorder::new("arrivals"), Recorder::new("departures"));
    let (arrive, depart) = (arrivals.clone(), departures.clone());
    install(Arc::new(move || {
        arrive.push(());
        depart.wait_for(1).map(drop)
    }))?;
    worker.release()?;
    loop {
        let mut has_arrived = false;
        vm.wait_until("the thread stops or ends", || {
            has_arrived = !arrivals.take().is_empty();
            Ok(has_arrived || has_ended(vm, &worker.thread)?)
        })?;
        if !has_arrived {
            return Ok(worker.finish()?);
        }
        vm.suspend_thread(&worker.thread)?;
        act()?;
        vm.resume_thread(&worker.thread)?;
        departures.push(());
    }
}
