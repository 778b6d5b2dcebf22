//! Finds a JDK's home folder.

use crate::process::Command;
use crate::properties::home_behind;
use anyhow::{Context, Result, bail, ensure};
use std::env;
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

/// Takes a JDK's home, its `bin/java`, a conda prefix, a macOS bundle or a version manager's shim.
pub fn find_home(path: &Path) -> Result<PathBuf> {
    if path.is_file() {
        let mut java = path.canonicalize()?;
        if !java.ends_with("bin/java") {
            java = behind_shim(path)?.join("bin/java");
        }
        let home = java.ancestors().nth(2).expect("it ends with bin/java");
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

/// A shim chooses its JDK by the user's variables and folder, which no launch has.
fn behind_shim(shim: &Path) -> Result<PathBuf> {
    ensure!(shim.ends_with("java"), "{} is neither a JDK's home nor its bin/java", shim.display());
    let launcher = Command::in_user_environment(&std::path::absolute(shim)?, &env::current_dir()?);
    home_behind(launcher).with_context(|| format!("{} leads to no JDK", shim.display()))
}
