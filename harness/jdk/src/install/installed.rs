//! The JDKs that are already on this machine, found without starting any.

use super::{conda, default_home, find_home, vendor};
use crate::Cache;
use anyhow::{Result, ensure};
use jvm_conform_requires::Version;
use std::path::{Path, PathBuf};
use std::{env, fs};

const SYSTEM_FOLDERS: [&str; 5] = [
    "/usr/lib/jvm",
    "/usr/lib64/jvm",
    "/usr/java",
    "/opt/java",
    "/Library/Java/JavaVirtualMachines",
];

#[derive(Debug)]
pub(super) struct Installed {
    pub version: Version,
    pub home: PathBuf,
    /// The name of the folder in which it was found, which is its name in SDKMAN or IntelliJ.
    pub name: String,
}

impl Installed {
    /// Whether its name or its `release` file has each of these marks, such as `7` or `tem`.
    pub fn answers_to(&self, marks: &[String]) -> bool {
        let own = vendor::marks_of(&self.name, &release_file(&self.home));
        marks.iter().all(|mark| own.contains(mark))
    }
}

fn release_file(home: &Path) -> String {
    fs::read_to_string(home.join("release")).unwrap_or_default()
}

/// The loader would only say that `java` or an agent does not exist.
pub(crate) fn check_c_library(home: &Path) -> Result<()> {
    ensure!(
        !release_file(home).contains(r#"LIBC="musl""#),
        "it is built for musl, as on Alpine Linux, and jvm-conform's agents need glibc; use a \
         build of that JDK for glibc"
    );
    Ok(())
}

/// The user's default JDK, those of the system, SDKMAN, Gradle and IntelliJ, and ours.
pub(super) fn all(cache: &Cache) -> Vec<Installed> {
    let user = dirs::home_dir().unwrap_or_default();
    let tool_home = |variable, usual| env::var_os(variable).map_or(user.join(usual), PathBuf::from);
    let gradle = children(&tool_home("GRADLE_USER_HOME", ".gradle").join("jdks"));
    let folders = [
        tool_home("SDKMAN_DIR", ".sdkman").join("candidates/java"),
        user.join(".jdks"),
        user.join("Library/Java/JavaVirtualMachines"),
    ];
    // Gradle 7 and 8 keep the archive's own top folder.
    let folders = (folders.into_iter().chain(gradle.clone())).chain(SYSTEM_FOLDERS.map(Into::into));
    let theirs = (default_home().into_iter().chain(gradle))
        .chain(folders.flat_map(|folder| children(&folder)))
        .filter_map(|path| {
            let home = find_home(&path).ok()?;
            let name = path.file_name()?.to_string_lossy().into_owned();
            Some(Installed { version: declared_version(&home)?, home, name })
        });
    // Many of conda-forge's builds have no `release` file.
    let ours = children(&cache.root().join(conda::SECTION)).into_iter().filter_map(|prefix| {
        let name = prefix.file_name()?.to_str()?.to_owned();
        Some(Installed { version: name.parse().ok()?, home: conda::home_in(&prefix).ok()?, name })
    });
    theirs.chain(ours).collect()
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(super) fn declared_version(home: &Path) -> Option<Version> {
    let release = release_file(home);
    let (_, rest) = release.split_once("JAVA_VERSION=\"")?;
    Version::from_property(rest.split('"').next()?)
}

/// The lines of a JDK's `release` file that may name its VM. It is empty for any other path.
pub fn declared_vm(home: &Path) -> String {
    let release = super::find_home(home).map(|home| release_file(&home)).unwrap_or_default();
    let keys = ["IMPLEMENTOR", "JVM_VARIANT", "SOURCE", "GRAALVM_VERSION"];
    release.lines().filter(|line| keys.iter().any(|key| line.starts_with(key))).collect()
}

/// From a conda prefix's record of its packages, such as `openjdk-8.0.472-h4d9bdce_0.json`.
pub(super) fn packaged_version(home: &Path) -> Option<Version> {
    let prefix = if home.ends_with("lib/jvm") { home.parent()?.parent()? } else { home };
    children(&prefix.join("conda-meta")).iter().find_map(|record| {
        record.file_name()?.to_str()?.strip_prefix("openjdk-")?.split('-').next()?.parse().ok()
    })
}
