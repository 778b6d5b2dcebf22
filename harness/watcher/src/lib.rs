//! An agent that stands between other agents and the JVM, and records how they use it.
//!
//! The harness loads [`LIBRARY`] before the user's agents, with [`Options`], and afterwards reads
//! the [`Record`] that each JVM has left. The watcher only records; `check-agent` judges.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[doc(hidden)]
pub mod agent;
mod options;
mod record;

pub use options::{Focus, Options};
pub use record::{Frame, Incident, Kind, Record};

/// This crate as a shared library.
pub static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/agent"));

/// Whether the library is an agent on this platform. It has to know the calling convention.
pub const IS_SUPPORTED: bool =
    cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")));
