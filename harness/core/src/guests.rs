//! Compiles a suite's Java sources, once per suite and JDK.

use crate::cache::{Cache, Key, without_bom};
use crate::jdk::Jdk;
use crate::launch::Command;
use anyhow::{Context, Result, ensure};
use jvm_conform_case::{EmbeddedFile, Suite};
use jvm_conform_requires::Requirement;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(600);

macro_rules! runtime {
    ($($path:literal),*) => {
        &[$(EmbeddedFile { path: $path, bytes: include_bytes!(concat!("../java/", $path)) }),*]
    };
}

/// The classes that every suite's guests can use.
const RUNTIME: &[EmbeddedFile] = runtime![
    "conform/Agent.java",
    "conform/Flags.java",
    "conform/Main.java",
    "conform/Members.java",
    "conform/Report.java"
];

/// The folder of the suite's classes for this JDK.
pub(crate) fn compiled(
    suite: &Suite,
    jdk: &Jdk,
    debug_info: bool,
    cache: &Cache,
) -> Result<PathBuf> {
    let options = [if debug_info { "-g" } else { "-g:none" }, "-nowarn"];
    let mut key = Key::default();
    key.add(&jdk.fingerprint).add(options.join(" ")).add(include_str!("guests.rs"));
    for file in RUNTIME.iter().chain(suite.guests) {
        key.add(file.path).add(file.bytes);
    }
    Ok(cache.entry("guests", &key, |folder| compile(suite, jdk, &options, folder))?.join("classes"))
}

/// Compiles the suite's guests with every warning as an error.
pub fn lint_guests(suite: &Suite, jdk: &Jdk) -> Result<()> {
    compile(suite, jdk, &["-Xlint:all", "-Werror"], tempfile::tempdir()?.path())
}

fn compile(suite: &Suite, jdk: &Jdk, options: &[&str], folder: &Path) -> Result<()> {
    let javac = jdk.tool("javac");
    ensure!(javac.exists(), "{} has no bin/javac to compile the guests with", jdk.home.display());
    let mut command = Command::new(&javac, folder);
    if jdk.profile.capabilities.contains("compiler.c1") {
        // javac ends before a second compiler would pay off.
        command.arguments(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]);
    }
    // Concatenation through invokedynamic would cost each launch tens of milliseconds.
    command.arguments([
        "-encoding",
        "UTF-8",
        "-proc:none",
        "-XDstringConcat=inline",
        "-d",
        "classes",
    ]);
    command.arguments(options);
    fs::create_dir(folder.join("classes"))?;
    for file in RUNTIME.iter().chain(suite.guests) {
        if !file.path.ends_with(".java") {
            write(&folder.join("classes").join(file.path), file.bytes)?;
        } else if is_meant_for(jdk, file)? {
            let source = format!("sources/{}", file.path);
            write(&folder.join(&source), without_bom(file.bytes))?;
            command.argv.push(source);
        }
    }
    command.run(TIMEOUT)?.into_success(&format!("javac on the guests of {}", suite.name)).map(drop)
}

/// A source whose first line is `// requires: jdk >= 21` is left out where that does not hold.
fn is_meant_for(jdk: &Jdk, source: &EmbeddedFile) -> Result<bool> {
    let text = String::from_utf8_lossy(without_bom(source.bytes));
    let Some(requirement) = text.lines().next().and_then(|line| line.strip_prefix("// requires:"))
    else {
        return Ok(true);
    };
    Ok(requirement
        .parse::<Requirement>()
        .with_context(|| format!("in line 1 of {}", source.path))?
        .holds(jdk))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().expect("the path is inside a folder"))?;
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
