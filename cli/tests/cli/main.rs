//! The binary as scripts use it.

mod browser;
mod commands;
mod machine;
mod options;
mod releases;
mod reports;
mod scan;
mod shards;
mod stand_ins;
mod stored_files;
mod support;
mod truffle;
