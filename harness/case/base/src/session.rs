//! What one party holds inside a JVM. A JVM may have several at once, and one after another.

use crate::agent::Class;
use crate::agent::journal::{self, Kind};
use crate::{Failure, FailureKind, Outcome};
use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard};

/// The JVM's calls carry no data of ours, so this is how they find the sessions.
static OPEN: Mutex<Vec<&Session>> = Mutex::new(Vec::new());
const UNPOISONED: &str = "nothing panics under this lock";

#[derive(Default)]
pub(crate) struct Session(Mutex<State>);

/// It owns Java objects, so no part of it is dropped or cloned under its lock: a thread can be
/// suspended in any call into the JVM.
#[derive(Default)]
pub(crate) struct State {
    /// The guest's internal name and its class.
    pub guest: Option<Arc<(String, Class)>>,
    pub kept: Vec<Box<dyn Any + Send>>,
    /// The case's checks, until `conform.Main` asks for them.
    pub body: Option<Box<dyn FnOnce(Option<Class>) -> Outcome + Send>>,
    pub at_checkpoint: Option<Arc<dyn Fn() + Send + Sync>>,
    pub at_unload: Vec<Box<dyn FnOnce() -> Outcome + Send>>,
}

impl Session {
    /// It is never freed, since copies of its `Vm` may be anywhere.
    pub fn open() -> &'static Self {
        let session = Box::leak(Box::default());
        OPEN.lock().expect(UNPOISONED).push(session);
        session
    }

    /// In the order in which they were opened.
    pub fn all() -> Vec<&'static Self> {
        OPEN.lock().expect(UNPOISONED).clone()
    }

    /// Gives what each session still held.
    pub fn close_all() -> Vec<State> {
        let sessions = std::mem::take(&mut *OPEN.lock().expect(UNPOISONED));
        sessions.into_iter().map(|session| std::mem::take(&mut *session.state())).collect()
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect(UNPOISONED)
    }
}

/// Runs checks, and writes a failure to the journal. Returns whether they held.
pub fn report(checks: impl FnOnce() -> Outcome) -> bool {
    let Err(failure) = Failure::catching_panics(checks) else {
        return true;
    };
    match failure.kind {
        _ if failure.is_inapplicable() => journal::record(Kind::Inapplicable, failure.message),
        FailureKind::Skip => journal::record(Kind::Skipped, failure.message),
        _ => journal::record(Kind::Failed, failure.to_record()),
    }
    false
}
