//! Compares a case's output with the reviewed snapshot that its suite has embedded.

mod blessing;
mod files;

pub use blessing::Blessing;

use anyhow::Result;
use jvm_conform_base::protocol::TWIN_LABEL;
use jvm_conform_base::{Case, Declaration, Failure, FailureKind, Outcome, SnapshotScope};
use jvm_conform_jdk::Cache;
use jvm_conform_jdk::text::without_bom;
use std::path::Path;

/// What a case has offered for its snapshot.
pub(crate) struct Output {
    file_name: String,
    declaration: &'static Declaration,
    text: String,
}

impl Output {
    pub fn new(case: &Case, release: u32, scope: SnapshotScope, text: &str) -> Self {
        Self {
            file_name: file_name(case, release, scope),
            declaration: case.declaration,
            // As insta does it.
            text: text.trim_end().replace("\r\n", "\n"),
        }
    }

    pub fn compare(&self, case: &Case, cache: &Cache) -> Outcome {
        let name = &self.file_name;
        let (expected, message) = match case.suite.snapshots.iter().find(|file| file.path == name) {
            Some(file) => {
                let path = cache.file(name, without_bom(file.bytes));
                let expected =
                    path.and_then(|path| files::read(&path)).map_err(Failure::harness)?;
                if expected == self.text {
                    return Ok(());
                }
                (expected, format!("the output differs from the snapshot {name}"))
            }
            None => (String::new(), format!("the snapshot {name} is missing")),
        };
        Err(Failure::new(FailureKind::Snapshot { expected, actual: self.text.clone() }, message))
    }

    /// Leaves it in the folder for `cargo insta review`, or takes an earlier one away.
    pub fn set_pending(&self, folder: &Path, is_pending: bool) -> Result<()> {
        let path = folder.join(&self.file_name).with_added_extension("new");
        match is_pending {
            true => files::write(&path, self.declaration, &self.text),
            false if path.exists() => Ok(std::fs::remove_file(path)?),
            false => Ok(()),
        }
    }
}

/// The snapshot that holds for a release: `topic.function.snap`, or `topic.function@17.snap` from
/// the newest of the case's variants that is not newer than the release.
pub fn file_name(case: &Case, release: u32, scope: SnapshotScope) -> String {
    let of = |name: &str| {
        let name = name.split_once("::").map_or(name, |(_suite, rest)| rest);
        let portable =
            |c: char| if c.is_ascii_alphanumeric() || "_.,=+-[]".contains(c) { c } else { '_' };
        let stem: String = name.replace("::", ".").chars().map(portable).collect();
        match case.declaration.variants.iter().filter(|since| **since <= release).max() {
            Some(since) => format!("{stem}@{since}.snap"),
            None => format!("{stem}.snap"),
        }
    };
    let own = of(&case.name);
    match scope {
        SnapshotScope::Function => of(case.name.split('[').next().unwrap_or_default()),
        // A twin may have a file of its own.
        SnapshotScope::Case if case.suite.snapshots.iter().any(|file| file.path == own) => own,
        SnapshotScope::Case => of(&case
            .name
            .replace(&format!("[{TWIN_LABEL}]"), "")
            .replace(&format!(",{TWIN_LABEL}]"), "]")),
    }
}
