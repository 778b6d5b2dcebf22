//! Finds a JDK's home folder, and tells one build from another.

use crate::cache::Key;
use anyhow::{Context, Result, bail};
use std::env;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// `JAVA_HOME`, or else the home of the `java` on `PATH`.
pub fn default_home() -> Result<PathBuf> {
    if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        return find_home(Path::new(&home)).context("JAVA_HOME names no JDK");
    }
    let java = which::which("java")
        .ok()
        .context("found no JDK: pass --jdk HOME, set JAVA_HOME, or put java on PATH")?;
    find_home(&java)
}

/// Takes a JDK's home, its `bin/java`, a conda prefix or a macOS bundle.
pub fn find_home(path: &Path) -> Result<PathBuf> {
    if path.is_file() {
        let java = path.canonicalize()?;
        let home = java.ancestors().nth(2).filter(|_| java.ends_with("bin/java"));
        let home = home.with_context(|| {
            format!("{} is neither a JDK's home nor its bin/java", path.display())
        })?;
        // JDK 8 has a second launcher in `jre/bin`, but no compiler there.
        let outer =
            home.parent().filter(|outer| home.ends_with("jre") && outer.join("bin/javac").exists());
        return Ok(outer.unwrap_or(home).to_owned());
    }
    let candidates = [path.join("lib/jvm"), path.join("Contents/Home"), path.to_owned()];
    match candidates.into_iter().find(|home| home.join("bin/java").is_file()) {
        Some(home) => Ok(std::path::absolute(home)?.components().collect()),
        None if path.exists() => bail!("{} is not a JDK: it has no bin/java", path.display()),
        None => bail!("there is no JDK at {}: no such folder", path.display()),
    }
}

/// Rebuilding a JDK in place changes at least one of these files.
const TELLTALES: &[&str] = &[
    "release",
    "bin/java",
    "bin/javac",
    "lib/modules",
    "lib/server/libjvm.so",
    "lib/server/libjvm.dylib",
    "lib/client/libjvm.so",
    "lib/default/libjvm.so",
    "lib/tools.jar",
    "jre/lib/rt.jar",
    "jre/lib/amd64/server/libjvm.so",
    "jre/lib/aarch64/server/libjvm.so",
];

pub(super) fn fingerprint(home: &Path) -> String {
    let mut key = Key::default();
    key.add(home.as_os_str().as_encoded_bytes());
    for name in TELLTALES {
        if let Ok(file) = home.join(name).metadata() {
            key.add(format!(
                "{name} {} {} {} {}",
                file.ino(),
                file.len(),
                file.mtime(),
                file.mtime_nsec()
            ));
        }
    }
    key.hex()
}
