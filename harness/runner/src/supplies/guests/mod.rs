//! Compiles a suite's Java sources, once per suite and JDK.

mod starters;

use super::jars::jar_of;
use crate::supplies::libraries::{self, Fetched};
use anyhow::{Context, Result, ensure};
use jvm_conform_base::libraries::demanded_by;
use jvm_conform_base::{EmbeddedFile, JavaAgent, Library, Suite};
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::cache::Key;
use jvm_conform_jdk::process::Command;
use jvm_conform_jdk::text::without_bom;
use jvm_conform_requires::Requirement;
use std::env::join_paths;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(super) const TIMEOUT: Duration = Duration::from_secs(600);

macro_rules! runtime {
    ($($path:literal),*) => {
        &[$(EmbeddedFile { path: $path, bytes: include_bytes!(concat!("../../../java/", $path)) }),*]
    };
}

/// The classes that every suite's guests can use.
const RUNTIME: &[EmbeddedFile] = runtime![
    "conform/Agent.java",
    "conform/Activities.java",
    "conform/ClassFiles.java",
    "conform/Flags.java",
    "conform/IdleTransformer.java",
    "conform/Main.java",
    "conform/Members.java",
    "conform/Platform.java",
    "conform/Report.java",
    "conform/Starter.java",
    "conform/Subjects.java",
    "conform/Turn.java",
    "conform/Under.java",
    "conform/shared/Dispatcher.java"
];

/// What goes beside a user's own program.
pub static PROGRAM_AIDS: Suite = Suite {
    name: "program",
    crate_name: "",
    guests: runtime![
        "conform/Beside.java",
        "conform/ClassPath.java",
        "conform/Disposable.java",
        "conform/Exercise.java",
        "conform/Inspector.java",
        "conform/Shuffle.java"
    ],
    snapshots: &[],
    snapshot_folder: None,
    known_defects: &[],
    agent: &[],
};

/// A jar for one of those agents that has its classes too, since the class path is the user's.
pub fn runtime_agent(agent: &JavaAgent, jdk: &Jdk) -> Result<PathBuf> {
    let classes = compiled(&PROGRAM_AIDS, Part::Plain, jdk, true)?;
    let manifest = agent.manifest.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    jdk.cache.file("agent.jar", &jar_of(&classes, &Vec::from_iter(manifest))?)
}

/// The guests of one javac run.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Plain,
    /// Those that require some of these libraries. They are apart, so that no other case waits for
    /// a download.
    Using {
        plain_classes: &'a Path,
        libraries: &'a [Fetched],
    },
}

/// The class path of a JVM that cases share, which has none of their guests.
pub(crate) fn dispatcher_classes(plain_classes: &Path) -> PathBuf {
    plain_classes.with_file_name("shared")
}

fn files(suite: &Suite) -> impl Iterator<Item = EmbeddedFile> {
    let own = RUNTIME.iter().chain(suite.guests).map(|file| (file.path, file.bytes));
    let lent = suite.manifest().guests.iter().map(|(path, source)| (*path, source.as_bytes()));
    own.chain(lent).map(|(path, bytes)| EmbeddedFile { path, bytes })
}

/// The folder of the classes for this JDK.
pub(crate) fn compiled(suite: &Suite, part: Part, jdk: &Jdk, debug_info: bool) -> Result<PathBuf> {
    let options = [if debug_info { "-g" } else { "-g:none" }, "-nowarn"];
    let mut key = Key::default();
    key.add(&jdk.fingerprint).add(&jdk.compiler().fingerprint);
    key.add(options.join(" ")).add(include_str!("mod.rs")).add(include_str!("starters.rs"));
    if let Part::Using { libraries, .. } = part {
        for Fetched { library, folder } in libraries {
            key.add(library.name).add(folder.as_os_str().as_encoded_bytes());
        }
    }
    for file in files(suite) {
        key.add(file.path).add(file.bytes);
    }
    let build = |folder: &Path| compile(suite, part, jdk, &options, folder);
    Ok(jdk.cache.entry("guests", &key, build)?.join("classes"))
}

/// Compiles the suite's guests with every warning as an error.
pub fn lint_guests(suite: &Suite, jdk: &Jdk) -> Result<()> {
    let plain = tempfile::tempdir()?;
    compile(suite, Part::Plain, jdk, &["-Xlint:all", "-Werror"], plain.path())?;
    let mut linted = vec![Vec::new()];
    for (_, needs) in sources(suite, jdk)? {
        if !linted.contains(&needs) {
            let fetch = |library| Ok(Fetched { library, folder: libraries::fetch(library, jdk)? });
            let libraries = needs.iter().copied().map(fetch).collect::<Result<Vec<_>>>()?;
            let part =
                Part::Using { plain_classes: &plain.path().join("classes"), libraries: &libraries };
            // A processor need not claim the annotations that it reads.
            let options = ["-Xlint:all,-processing", "-Werror"];
            compile(suite, part, jdk, &options, tempfile::tempdir()?.path())?;
            linted.push(needs);
        }
    }
    Ok(())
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
        Part::Using { plain_classes, libraries } => {
            let jars = libraries.iter().flat_map(Fetched::jars).chain([plain_classes.into()]);
            command.arguments(["-cp", &join_paths(jars)?.to_string_lossy()]);
            match join_paths(libraries.iter().flat_map(Fetched::processors))? {
                none if none.is_empty() => command.arguments(["-proc:none"]),
                path => command.arguments(["-processorpath", &path.to_string_lossy()]),
            }
        }
    }
    let mut sources = sources(suite, jdk)?;
    sources.retain(|(_, needs)| match part {
        Part::Plain => needs.is_empty(),
        Part::Using { libraries, .. } => {
            let is_there = |need: &&Library| libraries.iter().any(|it| it.library == *need);
            !needs.is_empty() && needs.iter().all(is_there)
        }
    });
    for (file, _) in &sources {
        let source = format!("sources/{}", file.path);
        write(&folder.join(&source), without_bom(file.bytes))?;
        command.argv.push(source);
    }
    if !sources.is_empty() {
        command.run(TIMEOUT)?.into_success(&format!("javac on the guests of {}", suite.name))?;
    }
    if let Part::Plain = part {
        starters::write(&classes)?;
        let package = dispatcher_classes(&classes).join("conform");
        fs::create_dir_all(&package)?;
        fs::rename(classes.join("conform/shared"), package.join("shared"))?;
    }
    Ok(())
}

/// A javac that writes classes for this JDK to `classes` in the folder.
pub(super) fn javac(jdk: &Jdk, folder: &Path) -> Result<Command> {
    let compiler = jdk.compiler();
    let javac = compiler.tool("javac");
    ensure!(javac.exists(), "{} has no bin/javac to compile the guests with", jdk.home.display());
    let mut command = compiler.command("javac", folder);
    let quick_start = compiler.kind().quick_start(&compiler.profile);
    command.arguments(quick_start.iter().map(|option| format!("-J{option}")));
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
/// Each comes with the libraries that it requires.
fn sources(suite: &Suite, jdk: &Jdk) -> Result<Vec<(EmbeddedFile, Vec<&'static Library>)>> {
    let mut chosen = Vec::new();
    for file in files(suite).filter(|file| file.path.ends_with(".java")) {
        let text = String::from_utf8_lossy(without_bom(file.bytes));
        let line = text.lines().next().and_then(|line| line.strip_prefix("// requires:"));
        let requirement: Option<Requirement> = line
            .map(str::parse)
            .transpose()
            .with_context(|| format!("in line 1 of {}", file.path))?;
        if requirement.as_ref().is_none_or(|requirement| requirement.holds(jdk)) {
            chosen.push((file, requirement.iter().flat_map(demanded_by).collect()));
        }
    }
    Ok(chosen)
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().expect("the path is inside a folder"))?;
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
