//! Compiles a suite's Java sources, once per suite and JDK.

mod starters;

use crate::cache::{Key, without_bom};
use crate::jdk::Jdk;
use crate::launch::Command;
use crate::truffle;
use anyhow::{Context, Result, ensure};
use jvm_conform_case::{EmbeddedFile, Suite};
use jvm_conform_requires::Requirement;
use std::env::join_paths;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(600);

macro_rules! runtime {
    ($($path:literal),*) => {
        &[$(EmbeddedFile { path: $path, bytes: include_bytes!(concat!("../../java/", $path)) }),*]
    };
}

/// The classes that every suite's guests can use.
const RUNTIME: &[EmbeddedFile] = runtime![
    "conform/Agent.java",
    "conform/Contexts.java",
    "conform/Flags.java",
    "conform/Main.java",
    "conform/Members.java",
    "conform/Report.java",
    "conform/Starter.java"
];

/// The guests of one javac run.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Plain,
    /// Those that require Truffle, which are apart so that no other case waits for its download.
    Truffle {
        plain_classes: &'a Path,
        jars: &'a Path,
    },
}

/// The folder of the classes for this JDK.
pub(crate) fn compiled(suite: &Suite, part: Part, jdk: &Jdk, debug_info: bool) -> Result<PathBuf> {
    let options = [if debug_info { "-g" } else { "-g:none" }, "-nowarn"];
    let mut key = Key::default();
    key.add(&jdk.fingerprint).add(&jdk.compiler().fingerprint);
    key.add(options.join(" ")).add(include_str!("mod.rs")).add(include_str!("starters.rs"));
    if let Part::Truffle { jars, .. } = part {
        key.add(jars.as_os_str().as_encoded_bytes());
    }
    for file in RUNTIME.iter().chain(suite.guests) {
        key.add(file.path).add(file.bytes);
    }
    let build = |folder: &Path| compile(suite, part, jdk, &options, folder);
    Ok(jdk.cache.entry("guests", &key, build)?.join("classes"))
}

/// Compiles the suite's guests with every warning as an error.
pub fn lint_guests(suite: &Suite, jdk: &Jdk) -> Result<()> {
    let (plain, for_truffle) = (tempfile::tempdir()?, tempfile::tempdir()?);
    compile(suite, Part::Plain, jdk, &["-Xlint:all", "-Werror"], plain.path())?;
    if sources(suite, true, jdk)?.is_empty() {
        return Ok(());
    }
    let part =
        Part::Truffle { plain_classes: &plain.path().join("classes"), jars: &truffle::fetch(jdk)? };
    // Truffle's processors do not claim the annotations that they read.
    compile(suite, part, jdk, &["-Xlint:all,-processing", "-Werror"], for_truffle.path())
}

fn compile(suite: &Suite, part: Part, jdk: &Jdk, options: &[&str], folder: &Path) -> Result<()> {
    let mut command = javac(jdk, folder)?;
    command.arguments(options);
    let classes = folder.join("classes");
    fs::create_dir(&classes)?;
    match part {
        Part::Plain => {
            command.arguments(["-proc:none"]);
            for resource in suite.guests.iter().filter(|file| !file.path.ends_with(".java")) {
                write(&classes.join(resource.path), resource.bytes)?;
            }
        }
        Part::Truffle { plain_classes, jars } => {
            let libraries = truffle::libraries(jars).into_iter().chain([plain_classes.into()]);
            command.arguments(["-cp", &join_paths(libraries)?.to_string_lossy()]);
            command.arguments(["-processorpath", &truffle::processor(jars).to_string_lossy()]);
        }
    }
    let sources = sources(suite, matches!(part, Part::Truffle { .. }), jdk)?;
    for file in &sources {
        let source = format!("sources/{}", file.path);
        write(&folder.join(&source), without_bom(file.bytes))?;
        command.argv.push(source);
    }
    if !sources.is_empty() {
        command.run(TIMEOUT)?.into_success(&format!("javac on the guests of {}", suite.name))?;
    }
    if let Part::Plain = part {
        starters::write(&classes)?;
    }
    Ok(())
}

/// A javac that writes classes for this JDK to `classes` in the folder.
fn javac(jdk: &Jdk, folder: &Path) -> Result<Command> {
    let compiler = jdk.compiler();
    let javac = compiler.tool("javac");
    ensure!(javac.exists(), "{} has no bin/javac to compile the guests with", jdk.home.display());
    let mut command = Command::new(&javac, folder);
    if compiler.profile.capabilities.contains("compiler.c1") {
        // javac ends before a second compiler would pay off.
        command.arguments(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]);
    }
    // Concatenation through invokedynamic would cost each launch tens of milliseconds.
    command.arguments(["-encoding", "UTF-8", "-XDstringConcat=inline", "-d", "classes"]);
    match jdk.version.release() {
        release if release == compiler.version.release() => {}
        // `--release 8` would hide `sun.misc`.
        8 => {
            let jars = ["lib/rt.jar", "lib/jfr.jar", "jre/lib/rt.jar", "jre/lib/jfr.jar"];
            let library = join_paths(jars.map(|jar| jdk.home.join(jar)))?;
            command.arguments(["-source", "8", "-target", "8", "-XDignore.symbol.file"]);
            command.arguments(["-bootclasspath", &library.to_string_lossy()]);
        }
        release => command.arguments(["--release", &release.to_string()]),
    }
    Ok(command)
}

/// A source whose first line is `// requires: jdk >= 21` is left out where that does not hold.
fn sources<'a>(suite: &'a Suite, for_truffle: bool, jdk: &Jdk) -> Result<Vec<&'a EmbeddedFile>> {
    let mut chosen = Vec::new();
    for file in RUNTIME.iter().chain(suite.guests).filter(|file| file.path.ends_with(".java")) {
        let text = String::from_utf8_lossy(without_bom(file.bytes));
        let line = text.lines().next().and_then(|line| line.strip_prefix("// requires:"));
        let requirement: Option<Requirement> = line
            .map(str::parse)
            .transpose()
            .with_context(|| format!("in line 1 of {}", file.path))?;
        if requirement.map_or(!for_truffle, |requirement| {
            requirement.demands(truffle::CAPABILITY) == for_truffle && requirement.holds(jdk)
        }) {
            chosen.push(file);
        }
    }
    Ok(chosen)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().expect("the path is inside a folder"))?;
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
