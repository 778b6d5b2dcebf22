//! The binary as scripts use it.

mod commands;
mod stand_ins;
mod stored_files;
mod support;
