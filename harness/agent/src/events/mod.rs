//! JVMTI events: one type per event, named as its callback.

mod dispatch;
mod kinds;
mod recorder;

pub use dispatch::{Event, EventKind};
pub use kinds::*;
pub use recorder::{PATIENCE, Recorder};
