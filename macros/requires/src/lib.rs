//! The requirement language, as in `jdk >= 11 & (gc.g1 | gc.z) & !vm.debug`.
//!
//! `#[jvm_test]` checks expressions while compiling; the harness evaluates them, and uses the
//! same language for guest sources and known-defect entries.

mod library;
mod names;
mod parse;
mod requirement;
mod version;

pub use library::{Artifact, LIBRARY_FAMILY, Library};
pub use names::{CAPABILITIES, JVMTI_CAPABILITIES, did_you_mean};
pub use parse::ParseError;
pub use requirement::{Comparison, Facts, Requirement};
pub use version::Version;
