//! Starts a JVM, watches it, and judges how it ended.

mod capture;
mod command_line;
pub(crate) mod crash;
pub(crate) mod crash_reports;
mod hang;
mod judge;
pub(crate) mod machine;
mod modules;
mod process;
mod shared;
mod starvation;
mod stream;
pub(crate) mod symbols;

pub(crate) use command_line::{JavaLine, Supplies};
pub(crate) use judge::Observation;
pub(crate) use process::{
    Command, Finished, IGNORED_VARIABLES, INHERITED_VARIABLES, forbid_core_dumps,
};
pub(crate) use shared::SharedJvm;
