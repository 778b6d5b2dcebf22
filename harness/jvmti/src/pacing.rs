//! Lets other work in between a thread's calls into the JVM.

use std::cell::Cell;

thread_local! {
    static PAUSE: Cell<Option<fn()>> = const { Cell::new(None) };
}

/// Until the guard is dropped, this thread runs `pause` before each call of a JVMTI function or of
/// a Java method.
#[must_use]
pub fn pause_before_calls(pause: fn()) -> impl Sized {
    struct Restore(Option<fn()>);
    impl Drop for Restore {
        fn drop(&mut self) {
            PAUSE.set(self.0);
        }
    }
    Restore(PAUSE.replace(Some(pause)))
}

pub(crate) fn before_call() {
    if let Some(pause) = PAUSE.get() {
        pause();
    }
}
