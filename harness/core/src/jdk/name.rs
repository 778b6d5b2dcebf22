//! Turns what a user calls a JDK, a path or a version, into its home.

use super::installed::{self, Installed};
use super::{conda, default_home, find_home};
use crate::Cache;
use anyhow::{Context, Result, bail};
use jvm_conform_requires::Version;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

/// The newest of the JDKs that the suites are checked against.
const NEWEST_REFERENCE: &str = "25.0.2";

/// A path that holds a JDK is that JDK, even if it reads as a version.
pub fn locate(name: &Path, cache: &Cache) -> Result<PathBuf> {
    match (find_home(name), name.to_str().and_then(version_named)) {
        (Err(_), Some(version)) => by_version(&version, cache),
        (found, _) => found,
    }
}

/// `JAVA_HOME`, the `java` on `PATH`, the newest JDK that is installed, or else a new one.
pub fn locate_default(cache: &Cache) -> Result<PathBuf> {
    if env::var_os("JAVA_HOME").is_some_and(|home| !home.is_empty()) || which::which("java").is_ok()
    {
        return default_home();
    }
    match best(installed::all(cache).into_iter()) {
        Some(home) => Ok(home),
        None => locate(NEWEST_REFERENCE.as_ref(), cache).context("found no JDK on this machine"),
    }
}

/// The versions that are installed.
pub fn installed_versions(cache: &Cache) -> BTreeSet<Version> {
    installed::all(cache).into_iter().map(|jdk| jdk.version.with_update()).collect()
}

/// The versions that can be installed.
pub fn offered_versions(cache: &Cache) -> Result<BTreeSet<Version>> {
    Ok(conda::offered(cache)?.into_iter().map(|version| version.with_update()).collect())
}

/// `21`, `17.0.3`, and for JDK 8 also `8u472` and `1.8.0_472`.
fn version_named(name: &str) -> Option<Version> {
    Version::from_property(&name.replacen('u', ".0.", 1)).filter(|_| !name.contains(['-', '+']))
}

/// The newest full JDK, and of equals the first.
fn best(candidates: impl DoubleEndedIterator<Item = Installed>) -> Option<PathBuf> {
    let full = candidates.filter(|jdk| jdk.home.join("bin/javac").exists());
    full.rev().max_by_key(|jdk| jdk.version.with_update()).map(|jdk| jdk.home)
}

fn by_version(wanted: &Version, cache: &Cache) -> Result<PathBuf> {
    let matches = |version: &Version| version.compare_with_bound(wanted).is_eq();
    let installed = installed::all(cache).into_iter();
    if let Some(home) = best(installed.filter(|jdk| matches(&jdk.version))) {
        return Ok(home);
    }
    let offered = conda::offered(cache).with_context(|| format!("no JDK {wanted} is installed"))?;
    if let Some(version) = offered.iter().rfind(|version| matches(version)) {
        return conda::install(version, cache)
            .with_context(|| format!("cannot install JDK {version}"));
    }
    let same_release = offered.iter().filter(|version| version.release() == wanted.release());
    let mut others: Vec<String> = same_release.map(Version::to_string).collect();
    if others.is_empty() {
        others = offered.iter().map(|version| version.release().to_string()).collect();
        others.dedup();
    }
    bail!("no JDK {wanted} is installed, and conda-forge has none; it has {}", others.join(", "))
}

#[test]
fn versions_are_read_as_people_write_them() {
    for (name, version) in [("21", "21"), ("17.0.3", "17.0.3"), ("8u472", "8.0.472"), ("1.8", "8")]
    {
        assert_eq!(version_named(name), version.parse().ok());
    }
    for name in ["", "jdk", "21-tem", "21.", "./21", "u"] {
        assert_eq!(version_named(name), None);
    }
}
