//! Embeds a suite's guests, snapshots, known defects and agent. A suite's `build.rs` is:
//!
//! ```ignore
//! fn main() {
//!     jvm_conform_build::Suite::new("gc").guests("guests").snapshots("snapshots").agent().embed();
//! }
//! ```

mod agent;
mod target;

#[doc(hidden)]
pub use target::Target;

use std::path::{Path, PathBuf};
use std::{env, fs};

const SOURCES: &str = "src";

/// Folders are relative to the suite's `Cargo.toml`.
#[derive(Default)]
#[must_use]
pub struct Suite {
    name: String,
    guests: Option<PathBuf>,
    snapshots: Option<PathBuf>,
    known_defects: Option<PathBuf>,
    findings: Option<PathBuf>,
    agent: bool,
}

impl Suite {
    /// A suite with nothing to embed yet. The names of its cases start with `name`.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// The Java sources. Other files there become resources on the class path.
    pub fn guests(self, folder: impl Into<PathBuf>) -> Self {
        Self { guests: Some(folder.into()), ..self }
    }

    /// The expected output of the cases that compare theirs with a snapshot.
    pub fn snapshots(self, folder: impl Into<PathBuf>) -> Self {
        Self { snapshots: Some(folder.into()), ..self }
    }

    /// The TOML files of known defects.
    pub fn known_defects(self, folder: impl Into<PathBuf>) -> Self {
        Self { known_defects: Some(folder.into()), ..self }
    }

    /// Plain reproducers, each in a folder that has the id of its known defect as its name.
    pub fn findings(self, folder: impl Into<PathBuf>) -> Self {
        Self { findings: Some(folder.into()), ..self }
    }

    /// Also builds the suite as a JVMTI agent, for cases that run code inside the JVM.
    pub fn agent(self) -> Self {
        Self { agent: true, ..self }
    }

    /// Writes what `jvm_conform_case::suite!()` includes.
    pub fn embed(self) {
        println!("cargo::rerun-if-changed=build.rs");
        let suite = if agent::is_being_built() { Self::new(&self.name) } else { self };
        let out_dir = path_from_cargo("OUT_DIR");
        let agent = match suite.agent.then(Target::linkable).flatten() {
            Some(target) => format!("include_bytes!({:?})", agent::build(&out_dir, &target, &[])),
            None => "&[]".to_owned(),
        };
        let snapshot_folder = suite.snapshots.clone();
        let [guests, snapshots, known_defects] =
            [suite.guests, suite.snapshots, suite.known_defects]
                .map(|folder| folder.as_deref().map(embedded_files).unwrap_or_default());
        let source = format!(
            "::jvm_conform_case::Suite {{ name: {:?}, crate_name: env!(\"CARGO_CRATE_NAME\"), \
             guests: &[{guests}], snapshots: &[{snapshots}], known_defects: &[{known_defects}], \
             snapshot_folder: {snapshot_folder:?}, agent: {agent} }}",
            suite.name
        );
        fs::write(out_dir.join("suite.rs"), source).expect("OUT_DIR is writable");
        let sources = Some(Path::new(SOURCES)).filter(|it| !agent::is_being_built() && it.is_dir());
        for (name, folder) in [("sources.rs", sources), ("findings.rs", suite.findings.as_deref())]
        {
            let files = folder.map(embedded_files).unwrap_or_default();
            fs::write(out_dir.join(name), format!("&[{files}]")).expect("OUT_DIR is writable");
        }
    }
}

/// Builds the calling crate as an optimised shared library, with `cfg(library)`, and leaves that
/// as `agent` in `OUT_DIR`. The file is empty in that build itself, and where nothing can be linked.
#[doc(hidden)]
pub fn embed_library() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(library)");
    let out_dir = path_from_cargo("OUT_DIR");
    match (!agent::is_being_built()).then(Target::linkable).flatten() {
        Some(target) => {
            let options =
                ["--cfg=library", "-Copt-level=3", "-Ccodegen-units=1", "-Cdebug-assertions=off"];
            agent::build(&out_dir, &target, &options);
        }
        None => fs::write(out_dir.join("agent"), "").expect("OUT_DIR is writable"),
    }
}

fn path_from_cargo(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("cargo sets {variable}")).into()
}

fn embedded_files(folder: &Path) -> String {
    let folder = path_from_cargo("CARGO_MANIFEST_DIR").join(folder);
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut source = String::new();
    for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
        let entry = entry.unwrap_or_else(|error| panic!("cannot embed: {error}"));
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let awaits_review = entry.file_name().as_encoded_bytes().ends_with(b".snap.new");
        if entry.path().is_file() && !is_hidden && !awaits_review {
            let relative =
                entry.path().strip_prefix(&folder).expect("the walk stays in the folder");
            source += &format!(
                "::jvm_conform_case::__private::EmbeddedFile {{ path: {relative:?}, bytes: include_bytes!({:?}) }},\n",
                entry.path()
            );
        }
    }
    source
}
