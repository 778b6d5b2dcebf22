//! Ctrl-C and SIGTERM.

use std::sync::{Mutex, Once};

/// Gives whether anyone was still there to be told.
type Listener = Box<dyn FnOnce() -> bool + Send>;

static LISTENER: Mutex<Option<Listener>> = Mutex::new(None);

/// The first signal goes to the listener, and a second ends the process.
pub(crate) fn listen(listener: impl FnOnce() -> bool + Send + 'static) {
    static INSTALL: Once = Once::new();
    *LISTENER.lock().expect("nothing panics under this lock") = Some(Box::new(listener));
    INSTALL.call_once(|| {
        let handler = || {
            let listener = LISTENER.lock().expect("nothing panics under this lock").take();
            if !listener.is_some_and(|listener| listener()) {
                std::process::exit(130);
            }
        };
        // Without the handler a signal still ends everything, only with no results written.
        let _ = ctrlc::set_handler(handler);
    });
}
