//! Finds and keeps the reports of JVMs that crash: `hs_err` files and javacores.

use crate::crash::Crash;
use crate::process::Finished;
use crate::secrets::Secrets;
use crate::vm;
use std::path::{Path, PathBuf};
use std::{fmt, fs};
use tempfile::TempDir;

/// A crash of a JVM that was only asked about itself, with the user's options.
#[derive(Debug)]
pub struct StartCrash {
    /// The error and the frame in which it happened.
    pub headline: String,
    /// The innermost frames.
    pub stack: Vec<String>,
    /// The crash reports.
    pub reports: Vec<PathBuf>,
}

impl StartCrash {
    /// Keeps the folder if a JVM has crashed in it.
    pub(crate) fn in_folder(folder: TempDir, secrets: &Secrets) -> Option<Self> {
        let reports = keep_if_any(folder, secrets);
        let Crash { headline, stack } = Crash::read(&read(reports.first()?));
        Some(Self { headline, stack, reports })
    }
}

impl fmt::Display for StartCrash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the JVM crashed, and its report is {}", self.reports[0].display())
    }
}

/// What a JVM has printed about its own crash.
pub fn printed(finished: &Finished) -> Option<&str> {
    vm::ALL.iter().find_map(|kind| kind.printed_crash(finished))
}

/// The crash reports in the folder, by name.
pub fn all_in(folder: &Path) -> Vec<PathBuf> {
    let is_report = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        vm::ALL.iter().any(|kind| kind.is_crash_report(&name))
    };
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let mut reports = Vec::from_iter(paths.filter(is_report));
    reports.sort();
    reports
}

/// The text of a crash report, which is empty if the file cannot be read.
pub fn read(report: &Path) -> String {
    String::from_utf8_lossy(&fs::read(report).unwrap_or_default()).into_owned()
}

/// The crash reports in the folder, which is kept, without the secrets, if it has any.
pub fn keep_if_any(folder: TempDir, secrets: &Secrets) -> Vec<PathBuf> {
    let reports = all_in(folder.path());
    if !reports.is_empty() {
        secrets.mask_folder(&folder.keep());
    }
    reports
}
