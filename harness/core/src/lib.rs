//! Runs cases against real JDKs.
//!
//! Data flows one way: cases, [`plan`], gate, build, launch, observation, verdict, [`report`].
//! `cargo test`, `cargo xtask run-suites` and the installed binary all go through [`Runner`].

pub mod agent_check;
mod batch;
mod cache;
mod execute;
mod gaps;
pub mod gate;
pub mod guard;
mod guests;
pub mod hunt;
mod interrupt;
pub mod jdk;
pub mod known_defects;
mod launch;
mod libraries;
mod maven;
mod named_files;
pub mod plan;
mod provisions;
mod queue;
pub mod report;
pub mod repro;
pub mod results;
mod runner;
mod schedule;
pub mod secrets;
pub mod snapshots;
pub mod specifications;
mod timings;
pub mod trials;

pub use cache::Cache;
pub use guests::{PROGRAM_AIDS, lint_guests};
pub use jvm_conform_tsx::launcher::serve_if_asked as serve_software_tsx;
pub use runner::{Runner, Settings};
pub use schedule::{Ending, Job, Schedule};
