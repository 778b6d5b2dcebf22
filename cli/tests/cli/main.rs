//! The binary as scripts use it.

mod commands;
mod scan;
mod stand_ins;
mod stored_files;
mod support;
