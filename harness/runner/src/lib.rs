//! Runs cases on real JDKs.
//!
//! Data flows one way: [`plan`], [`gate`], supplies, launch, observation, verdict. `cargo test`,
//! `cargo xtask run-suites` and the installed binary all run a case through [`execute`].

mod execute;
pub mod gate;
pub mod hunt;
mod interrupt;
mod launch;
pub mod plan;
pub mod reduction;
mod runner;
mod schedule;
mod settings;
pub mod snapshots;
mod supplies;
mod timings;
pub mod trials;

pub use execute::generated::generate;
pub use execute::{execute, execute_together, execute_under};
pub use jvm_conform_tsx::launcher::serve_if_asked as serve_software_tsx;
pub use runner::Runner;
pub use schedule::{Ending, Job, Schedule};
pub use settings::Settings;
pub use supplies::guests::{PROGRAM_AIDS, lint_guests, runtime_agent};
