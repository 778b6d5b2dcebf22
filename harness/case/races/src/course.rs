//! The guest `races.Course` as a case sees it. Once it has started, nothing here loads a class or
//! takes a lock, so it can be asked while the subject is suspended.

use crate::known::KnownFailures;
use crate::path::Paths;
use crate::steps::MOMENT;
use crate::{Path, Race, steps};
use jvm_conform_base::agent::{Frame, JavaMethod, Result};
use jvm_conform_base::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Instant;

/// The running guest of a race, which a round asks for its subject and its progress.
pub struct Course {
    pub(crate) vm: Vm,
    pub(crate) race: Race,
    pub(crate) is_dying: AtomicBool,
    pub(crate) known: Arc<KnownFailures>,
    paths: Paths,
    subject: JavaMethod,
    is_running: JavaMethod,
    begun: JavaMethod,
    finished: JavaMethod,
    steps_begun: JavaMethod,
    steps_ended: JavaMethod,
    passing: JavaMethod,
}

impl Course {
    pub(crate) fn start(vm: &Vm, race: Race) -> Outcome<Self> {
        let (steps, transition) = (Object::find_class("races/Steps")?, race.transition);
        let course = Self {
            vm: *vm,
            race,
            is_dying: AtomicBool::new(false),
            known: Arc::default(),
            paths: Paths::new(vm, transition)?,
            subject: vm.method("subject")?,
            is_running: vm.method("isRunning")?,
            begun: vm.method("begun")?,
            finished: vm.method("finished")?,
            steps_begun: steps.method("begun")?,
            steps_ended: steps.method("ended")?,
            passing: steps.method("passing")?,
        };
        steps::prepare(vm, transition)?;
        let (class, is_virtual) = (race.steps_class(), transition.is_virtual());
        vm.run("start", (&*class, is_virtual, transition.is_thread_life(), transition.peers()))?;
        // By then the subject has loaded its classes, on laps of both kinds.
        course.await_lap(4).map(|()| course)
    }

    /// The thread that runs the laps. Where each lap has its own, it may be new or have ended.
    pub fn subject(&self) -> Result<Thread> {
        self.subject.call(())
    }

    /// Whether the subject is a virtual thread, because of the transition or of a condition.
    pub fn is_virtual(&self) -> bool {
        self.race.transition.is_virtual() || self.vm.subjects() == ThreadKind::Virtual
    }

    /// Whether one thread runs all laps.
    pub fn has_lasting_subject(&self) -> bool {
        !self.race.transition.is_thread_life()
    }

    /// Whether this thread is running laps, and so is certainly alive.
    pub fn is_running(&self, thread: &Thread) -> Result<bool> {
        self.is_running.call(thread)
    }

    /// The number of the latest lap that has begun.
    pub fn begun(&self) -> Result<i64> {
        self.begun.call(())
    }

    /// The number of the latest lap that is over.
    pub fn finished(&self) -> Result<i64> {
        self.finished.call(())
    }

    /// Waits until the lap of this number is over.
    #[track_caller]
    pub fn await_lap(&self, number: i64) -> Outcome {
        let deadline = Instant::now() + patience();
        while self.finished()? < number {
            check!(Instant::now() < deadline, "waited in vain until the subject finished a lap");
            std::thread::sleep(MOMENT);
        }
        Ok(())
    }

    /// The latest `Steps.Passing`, in a loader of its own. It may not be linked yet.
    pub fn passing(&self) -> Result<Class> {
        self.passing.call(())
    }

    /// Whether the JVM has been told to halt, after which it owes no more events.
    pub fn is_dying(&self) -> bool {
        self.is_dying.load(SeqCst)
    }

    /// Checks that a whole trace of the subject is a path of the guest.
    pub fn path(&self, frames: &[Frame]) -> Outcome<Path> {
        self.paths.check(frames)
    }

    pub(crate) fn steps_begun(&self) -> Result<u64> {
        Ok(self.steps_begun.call::<i64>(())?.unsigned_abs() + steps::BEGUN.load(SeqCst))
    }

    pub(crate) fn steps_ended(&self) -> Result<u64> {
        Ok(self.steps_ended.call::<i64>(())?.unsigned_abs() + steps::ENDED.load(SeqCst))
    }
}
