//! Starts a case's JVM, and judges how it ended.

mod command_line;
mod judge;
mod modules;
mod shared;

pub(crate) use command_line::JavaLine;
pub(crate) use judge::Observation;
pub(crate) use shared::SharedJvm;
