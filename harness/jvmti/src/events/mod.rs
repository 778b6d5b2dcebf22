//! JVMTI events: one type per event, named as its callback.

mod dispatch;
mod kinds;
mod recorder;
mod sampled_object;
pub(crate) mod table;
mod value_allocation;

pub use dispatch::{Event, EventKind};
pub use kinds::*;
pub use recorder::{PATIENCE, PATIENCE_VARIABLE, Recorder, patience};
pub use sampled_object::SampledObject;
pub use value_allocation::WithValueObjects;
