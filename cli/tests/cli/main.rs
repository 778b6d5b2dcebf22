//! The binary as scripts use it.

mod browser;
mod commands;
mod conditions;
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
