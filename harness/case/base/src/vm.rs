//! The JVM as a body inside it sees it.

use crate::agent::events::{Recorder, patience};
use crate::agent::journal::{self, Kind};
use crate::agent::{Arguments, Class, Error, FromValue, JavaMethod, Jvmti, Object, Result, Thread};
use crate::protocol::EFFORT_VARIABLE;
use crate::session::{Session, report};
use crate::{Failure, Outcome, Scenario, ThreadKind};
use std::any::Any;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The JVM from inside. It has the methods of [`Jvmti`], on an environment that holds the
/// case's `capabilities`.
#[derive(Clone, Copy)]
pub struct Vm {
    env: Jvmti,
    release: u32,
    pub(crate) caller: ThreadKind,
    pub(crate) subjects: ThreadKind,
    pub(crate) session: &'static Session,
}

impl std::ops::Deref for Vm {
    type Target = Jvmti;

    fn deref(&self) -> &Jvmti {
        &self.env
    }
}

impl Vm {
    pub(crate) fn open(release: u32) -> Result<Self> {
        let (caller, subjects) = (ThreadKind::Platform, ThreadKind::Platform);
        Ok(Self { env: Jvmti::new()?, release, caller, subjects, session: Session::open() })
    }

    /// A second party in this JVM, with an environment, events, checkpoints and kept values of its
    /// own, and no capabilities yet. It sees the case's guest, and ends with the case.
    pub fn second_party(&self) -> Result<Self> {
        let party = Self { env: Jvmti::new()?, session: Session::open(), ..*self };
        let guest = self.session.state().guest.clone();
        party.session.state().guest = guest;
        Ok(party)
    }

    fn named_guest(&self) -> Result<Arc<(String, Class)>> {
        let guest = self.session.state().guest.clone();
        guest.ok_or_else(|| Error::Usage("no guest has been loaded".into()))
    }

    /// The feature release: 17 for 17.0.18.
    pub fn release(&self) -> u32 {
        self.release
    }

    /// Whether this JVM is HotSpot, of which a case may expect more than the specification promises.
    pub fn is_hotspot(&self) -> Result<bool> {
        Ok(crate::protocol::names_hotspot(&self.get_system_property("java.vm.name")?))
    }

    /// Whether the thread is one of those on which the JDK's scheduler runs virtual threads.
    pub fn is_carrier(&self, thread: &Thread) -> Result<bool> {
        Ok(self.get_class_signature(&thread.class()?)?.signature.ends_with("/CarrierThread;"))
    }

    /// What `--effort` says: how many times longer than in a default run a case may go on.
    pub fn effort(&self) -> u32 {
        std::env::var(EFFORT_VARIABLE).ok().and_then(|effort| effort.parse().ok()).unwrap_or(1)
    }

    /// The scenario that a case with a generator is to play.
    pub fn scenario(&self) -> Outcome<Scenario> {
        Scenario::of_this_jvm()
    }

    /// The kind of thread on which the body runs.
    pub fn caller(&self) -> ThreadKind {
        self.caller
    }

    /// The kind of thread that the case should work on, and that `conform.Subjects` makes.
    pub fn subjects(&self) -> ThreadKind {
        self.subjects
    }

    /// The guest class, initialised.
    pub fn guest(&self) -> Result<Class> {
        Ok(self.named_guest()?.1.clone())
    }

    /// A class nested in the guest, initialised.
    pub fn nested(&self, name: &str) -> Result<Class> {
        Object::find_class(&format!("{}${name}", self.named_guest()?.0))
    }

    /// A method of the guest.
    pub fn method(&self, name: &str) -> Result<JavaMethod> {
        self.guest()?.method(name)
    }

    /// Calls a static method of the guest.
    pub fn call<R: FromValue>(&self, name: &str, arguments: impl Arguments) -> Result<R> {
        self.guest()?.call_static(name, arguments)
    }

    /// Calls a static method of the guest for its effect.
    pub fn run(&self, name: &str, arguments: impl Arguments) -> Result<()> {
        self.call(name, arguments)
    }

    /// Reads a static field of the guest.
    pub fn get<R: FromValue>(&self, name: &str) -> Result<R> {
        self.guest()?.get_static(name)
    }

    /// Runs `action` whenever a guest calls `Agent.checkpoint()`, on that thread, where the
    /// caller's frame has depth 1. The recorder gets what `action` returns; a failure in it
    /// fails the case.
    pub fn at_checkpoints<T: Send + 'static>(
        &self,
        action: impl Fn(&Vm) -> Outcome<T> + Send + Sync + 'static,
    ) -> Recorder<T> {
        let recorder = Recorder::new("Agent.checkpoint()");
        let (vm, writer) = (*self, recorder.clone());
        let action = Arc::new(move || {
            report(|| action(&vm).map(|item| writer.push(item)));
        });
        let _dropped_after_the_lock = self.session.state().at_checkpoint.replace(action);
        recorder
    }

    /// Runs `action` in `Agent_OnUnload`. A failure in it fails the case.
    pub fn at_unload(&self, action: impl FnOnce() -> Outcome + Send + 'static) {
        self.session.state().at_unload.push(Box::new(action));
    }

    /// Polls until the condition holds. `what` completes "waited in vain until".
    #[track_caller]
    pub fn wait_until(&self, what: &str, mut holds: impl FnMut() -> Result<bool>) -> Outcome {
        let deadline = Instant::now() + patience();
        while !holds()? {
            if Instant::now() > deadline {
                return Err(Failure::check(format_args!("waited in vain until {what}")));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    /// Reports a value that a body outside the JVM reads with [`Run::fact`](crate::Run::fact).
    pub fn report(&self, key: &str, value: impl Display) {
        journal::record(Kind::Fact, format_args!("{key} = {value}"));
    }

    /// Notes behaviour in the result file. The value must be the same in each run on one JDK.
    pub fn observe(&self, key: &str, value: impl Display) {
        journal::record(Kind::Observed, format_args!("{key} = {value}"));
    }

    /// Has the text compared with the case's snapshot, once the body has passed.
    pub fn snapshot(&self, text: impl Display) -> Outcome {
        journal::record(Kind::Snapshot, text);
        Ok(())
    }

    /// Like [`Vm::snapshot`], with one snapshot for all values of the case's parameters.
    pub fn common_snapshot(&self, text: impl Display) -> Outcome {
        journal::record(Kind::CommonSnapshot, text);
        Ok(())
    }

    /// Keeps a value from `on_load` for the body.
    pub fn keep(&self, value: impl Any + Send) {
        self.session.state().kept.push(Box::new(value));
    }

    /// Takes back the first value of this type that was kept.
    pub fn kept<T: Any>(&self) -> Result<T> {
        let kept = &mut self.session.state().kept;
        let index = kept.iter().position(|value| value.is::<T>());
        let value = index.and_then(|index| kept.remove(index).downcast().ok());
        let missing = || Error::Usage(format!("no {} was kept", std::any::type_name::<T>()));
        value.map(|value| *value).ok_or_else(missing)
    }
}
