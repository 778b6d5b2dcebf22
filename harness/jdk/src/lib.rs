//! Finds, fetches, probes and starts JVMs.
//!
//! [`install`] turns what a user calls a JDK into its home, [`Jdk::open`] asks it what it can do,
//! and [`process`] starts it. [`options`] and [`secrets`] deal with the options that a user adds,
//! and [`service`] tries those of a user's own program. [`vm`] has all that is HotSpot's or
//! OpenJ9's own.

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
pub mod service;
pub mod text;
pub mod usage;
pub mod vm;
pub mod watcher;

pub use cache::Cache;
pub use install::OLDEST_RELEASE;
pub use jdk::Jdk;
pub use probe::{Profile, VmInfo};

/// Gives a property-based test the same inputs in every run.
#[cfg(test)]
fn seeded_proptest() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
