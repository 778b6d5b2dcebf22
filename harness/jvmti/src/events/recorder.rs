//! Collects what event handlers see, and lets a case wait for it.

use crate::{Error, Result};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

/// How long to wait for an event or a condition before giving up on it.
pub const PATIENCE: Duration = Duration::from_secs(20);
/// The variable that holds the user's `--timeout-factor`, if that is above 1.
pub const PATIENCE_VARIABLE: &str = "JVM_CONFORM_PATIENCE";

/// [`PATIENCE`], or more on a machine that the user has called slow.
pub fn patience() -> Duration {
    let factor = std::env::var(PATIENCE_VARIABLE).ok().and_then(|factor| factor.parse().ok());
    PATIENCE.mul_f64(factor.unwrap_or(1.0))
}

/// What callbacks have seen, in order. Clones share the items.
pub struct Recorder<T> {
    name: &'static str,
    shared: Arc<(Mutex<Vec<T>>, Condvar)>,
}

impl<T> Clone for Recorder<T> {
    fn clone(&self) -> Self {
        Self { name: self.name, shared: Arc::clone(&self.shared) }
    }
}

impl<T> Recorder<T> {
    /// `name` says in error messages what is being recorded.
    pub fn new(name: &'static str) -> Self {
        Self { name, shared: Arc::default() }
    }

    fn items(&self) -> MutexGuard<'_, Vec<T>> {
        self.shared.0.lock().expect("nothing panics under this lock")
    }

    /// Appends an item, and wakes the threads that wait for items.
    pub fn push(&self, item: T) {
        self.items().push(item);
        self.shared.1.notify_all();
    }

    /// Removes and returns all items so far.
    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.items())
    }

    /// Removes and returns the one item. Any other number is an error.
    pub fn only(&self) -> Result<T> {
        let mut items = self.take();
        match items.len() {
            1 => Ok(items.remove(0)),
            count => Err(Error::Malformed(format!("{count} of {} where one was due", self.name))),
        }
    }

    /// For events that come later or from another thread: waits until there are at least
    /// `count` items, then removes and returns all.
    pub fn wait_for(&self, count: usize) -> Result<Vec<T>> {
        let waited =
            self.shared.1.wait_timeout_while(self.items(), patience(), |items| items.len() < count);
        let (mut items, _) = waited.expect("nothing panics under this lock");
        match items.len() {
            enough if enough >= count => Ok(std::mem::take(&mut items)),
            few => Err(Error::Malformed(format!("{few} of {} where {count} were due", self.name))),
        }
    }
}
