//! Finds, fetches, probes and starts JVMs.
//!
//! [`install`] turns what a user calls a JDK into its home, [`Jdk::open`] asks it what it can do,
//! and [`process`] starts it. [`options`] and [`secrets`] deal with the options that a user adds.

pub mod cache;
pub mod crash;
pub mod crash_reports;
mod fingerprint;
pub mod install;
mod jdk;
pub mod machine;
pub mod maven;
mod network;
pub mod options;
pub mod probe;
pub mod process;
mod properties;
pub mod secrets;
pub mod text;

pub use cache::Cache;
pub use install::OLDEST_RELEASE;
pub use jdk::Jdk;
pub use probe::{Profile, VmInfo};
