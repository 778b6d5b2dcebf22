//! Turns what a user calls a JDK, a path or a version, into its home.

use super::installed::{self, Installed};
use super::{conda, default_home, find_home, vendor};
use crate::{Cache, OLDEST_RELEASE};
use anyhow::{Context, Result, bail, ensure};
use jvm_conform_requires::Version;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

/// The newest of the JDKs that the suites are checked against.
const NEWEST_REFERENCE: &str = "25.0.2";

/// A path that holds a JDK is that JDK, even if it reads as a version.
pub fn locate(name: &Path, cache: &Cache) -> Result<PathBuf> {
    let no_path = match find_home(name) {
        Ok(home) => return Ok(home),
        Err(error) => error,
    };
    let version = name.to_str().and_then(version_named);
    // Not each name that a version manager gives reads as a version: `21.0.10.fx-zulu`.
    if version.as_ref().is_none_or(|(_, suffix)| !suffix.is_empty())
        && let Some(jdk) = installed::all(cache).into_iter().find(|jdk| name == &jdk.name)
    {
        return Ok(jdk.home);
    }
    let (version, suffix) = version.ok_or(no_path)?;
    by_version(&version, suffix, cache)
}

/// The version that a name stands for, without a JVM or a download. Only a bare release stays bare.
pub fn declared_version(name: &Path) -> Result<Version> {
    let version = match (find_home(name), name.to_str().and_then(version_named)) {
        (Err(_), Some((version, _))) if version.is_bare() => version,
        (Err(_), Some((version, _))) => version.update(),
        (home, _) => {
            let home = home?;
            let version = installed::declared_version(&home).or(installed::packaged_version(&home));
            let lack = || format!("{} has no `release` file; name its version", home.display());
            version.with_context(lack)?.update()
        }
    };
    ensure!(version.release() >= OLDEST_RELEASE, "JDK {version} is older than {OLDEST_RELEASE}");
    Ok(version)
}

/// `JAVA_HOME`, the `java` on `PATH`, the newest JDK that is installed, or else a new one.
pub fn locate_default(cache: &Cache) -> Result<PathBuf> {
    if env::var_os("JAVA_HOME").is_some_and(|home| !home.is_empty()) || which::which("java").is_ok()
    {
        return default_home();
    }
    match best(installed::all(cache).iter()) {
        Some(home) => Ok(home),
        None => locate(NEWEST_REFERENCE.as_ref(), cache).context("found no JDK on this machine"),
    }
}

/// The versions that are installed.
pub fn installed_versions(cache: &Cache) -> BTreeSet<Version> {
    installed::all(cache).into_iter().map(|jdk| jdk.version.with_update()).collect()
}

/// The homes of the JDKs that others have installed, such as vendors' builds.
pub fn installed_homes(cache: &Cache) -> BTreeSet<PathBuf> {
    let all = installed::all(cache).into_iter();
    let theirs = all.filter(|jdk| !jdk.home.starts_with(cache.root()));
    let supported = theirs.filter(|jdk| jdk.version.release() >= super::OLDEST_RELEASE);
    // Distributions link several names to one JDK.
    supported.filter_map(|jdk| jdk.home.canonicalize().ok()).collect()
}

/// The versions that can be installed.
pub fn offered_versions(cache: &Cache) -> Result<BTreeSet<Version>> {
    Ok(conda::offered(cache)?.versions.into_iter().map(|version| version.with_update()).collect())
}

/// `21`, `17.0.3` and `8u472`, and as vendors write them: `jdk-21.0.10+7`, `26-ea`,
/// `1.8.0_472-b08`. Also gives the suffix, with which a version names one update and no later one.
fn version_named(name: &str) -> Option<(Version, &str)> {
    let name =
        ["openjdk-", "jdk-", "jdk"].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
    let (numbers, suffix) = name.split_at(name.find(['-', '+']).unwrap_or(name.len()));
    let version = Version::from_property(&numbers.replacen('u', ".0.", 1))?;
    let version = if suffix.is_empty() { version } else { version.with_update() };
    (!suffix.contains('/')).then_some((version, suffix))
}

/// The newest full JDK, and of equals the first.
fn best<'a>(candidates: impl DoubleEndedIterator<Item = &'a Installed>) -> Option<PathBuf> {
    let full = candidates.filter(|jdk| jdk.home.join("bin/javac").exists());
    full.rev().max_by_key(|jdk| jdk.version.with_update()).map(|jdk| jdk.home.clone())
}

fn by_version(wanted: &Version, suffix: &str, cache: &Cache) -> Result<PathBuf> {
    let matches = |version: &Version| version.compare_with_bound(wanted).is_eq();
    let mut installed = installed::all(cache);
    installed.retain(|jdk| matches(&jdk.version));
    let with = |marks: &[String]| best(installed.iter().filter(|jdk| jdk.answers_to(marks)));
    let mut marks = vendor::marks(suffix);
    if let Some(home) = with(&marks) {
        return Ok(home);
    }
    marks.retain(|mark| vendor::is_vendor(mark));
    let of_vendor = with(&marks);
    if of_vendor.is_none() && !marks.is_empty() {
        let homes =
            BTreeSet::from_iter(installed.iter().map(|jdk| format!("\n  {}", jdk.home.display())));
        let others = if homes.is_empty() { "" } else { ". These are from other vendors:" };
        bail!(
            "no JDK {wanted} from `{}` is installed; install it, pass its path, or pass --jdk \
             {wanted} to take any vendor's build{others}{}",
            marks.join("-"),
            String::from_iter(homes)
        );
    }
    if !suffix.is_empty() {
        eprintln!("note: no installed JDK calls itself {suffix}; taking another build of {wanted}");
    }
    if let Some(home) = of_vendor {
        return Ok(home);
    }
    let conda::Offer { versions: offered, empty } =
        conda::offered(cache).with_context(|| format!("no JDK {wanted} is installed"))?;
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
    let lack = match empty.iter().find(|version| matches(version)) {
        Some(version) => format!("conda-forge's package {version} holds no JDK"),
        None => "conda-forge has none".to_owned(),
    };
    bail!("no JDK {wanted} is installed, and {lack}; it has {}", others.join(", "))
}

#[test]
fn versions_are_read_as_people_write_them() {
    for (name, version) in [
        ("21", "21"),
        ("17.0.3", "17.0.3"),
        ("8u472", "8.0.472"),
        ("1.8", "8"),
        ("jdk-21", "21"),
        ("21.0.10+7", "21.0.10"),
        ("21+35", "21.0.0"),
        ("26-ea", "26.0.0"),
        ("jdk-21.0.10+7-LTS", "21.0.10"),
        ("17.0.9-ubuntu", "17.0.9"),
        ("jdk8u472-b08", "8.0.472"),
        ("1.8.0_472-b08", "8.0.472"),
    ] {
        assert_eq!(version_named(name).map(|(version, _)| version), version.parse().ok());
    }
    for name in ["", "jdk", "21.", "./21", "u", "21-tem/bin", "-ea"] {
        assert_eq!(version_named(name), None);
    }
}
