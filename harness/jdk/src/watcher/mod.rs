//! Loads the agent that watches other agents, and names the places that it records.

mod places;

pub use jvm_conform_watcher::{Focus, Frame, IS_SUPPORTED, Incident, Kind, Options, Record};
pub use places::{Place, Places};

use crate::Cache;
use anyhow::{Result, ensure};
use jvm_conform_base::platform;

/// The option that loads the watcher. It has to come before those of the agents.
pub fn option(options: &Options, cache: &Cache) -> Result<String> {
    ensure!(IS_SUPPORTED, "an agent can be watched only on Linux, on x86-64 and aarch64");
    let library = cache.file(&platform::library_file("watcher"), jvm_conform_watcher::LIBRARY)?;
    cache.verify(&library)?;
    Ok(format!("-agentpath:{}={options}", library.display()))
}
