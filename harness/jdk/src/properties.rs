//! Reads the system properties that `java -XshowSettings` prints.

use crate::process::Command;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

pub const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) const SETTINGS: &str = "-XshowSettings:properties";

/// The `java.home` of whatever JDK this launcher starts.
pub(crate) fn home_behind(mut launcher: Command) -> Result<PathBuf> {
    launcher.arguments([SETTINGS, "-version"]);
    let settings = launcher.run(TIMEOUT)?.into_success("java -version")?.stderr;
    property(&properties(&settings), "java.version")?;
    property(&properties(&settings), "java.home").map(PathBuf::from)
}

pub fn property<'a>(properties: &BTreeMap<&str, &'a str>, name: &str) -> Result<&'a str> {
    properties.get(name).copied().with_context(|| format!("it does not report {name}"))
}

pub fn properties(output: &str) -> BTreeMap<&str, &str> {
    output.lines().filter_map(|line| line.trim().split_once(" = ")).collect()
}
