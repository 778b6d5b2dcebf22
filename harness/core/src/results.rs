//! Verdicts, results and the result file. Fields may be added, with defaults, but never removed.

use crate::gate::Tsx;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{fmt, fs};

pub const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Skip,
    KnownDefect,
    UnexpectedPass,
    Fail,
    #[default]
    Error,
}

impl Verdict {
    pub const ALL: [Self; 6] =
        [Self::Pass, Self::Skip, Self::KnownDefect, Self::UnexpectedPass, Self::Fail, Self::Error];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Skip => "skip",
            Self::KnownDefect => "known-defect",
            Self::UnexpectedPass => "unexpected-pass",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }

    pub fn exit_code(self, denied: &[Self]) -> u8 {
        match self {
            _ if denied.contains(&self) => 1,
            Self::Fail => 1,
            Self::Error => 2,
            _ => 0,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One run of one case on one JDK.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CaseResult {
    pub case: String,
    /// The JDK's home.
    pub jdk: String,
    pub verdict: Verdict,
    pub reason: String,
    pub covers: Vec<String>,
    pub seconds: f64,
    pub launches: Vec<Launch>,
    pub jdk_version: String,
    pub rule: String,
    /// `file:line` of the failed check, or else of the case.
    pub source: String,
    /// Counts from 1 under `--repeat`.
    pub repetition: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bug: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// What executed the transactions of a case that requires RTM.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rtm: Option<Tsx>,
    /// Behaviour that the case noted, which may rightly differ between releases.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub observed: BTreeMap<String, String>,
    /// The folder that was kept after a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Launch {
    pub argv: Vec<String>,
    pub seconds: f64,
    /// Whether stdout or stderr went past the cap.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub output_cut: bool,
    /// After a failure, a shell line that repeats the launch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// After a failure, the start and the end of stdout and of stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

impl CaseResult {
    pub fn suite(&self) -> &str {
        self.case.split("::").next().unwrap_or_default()
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResultFile {
    pub format: u32,
    /// How many planned results are missing, after `--fail-fast` or an interrupt.
    #[serde(default)]
    pub not_run: usize,
    pub results: Vec<CaseResult>,
}

impl ResultFile {
    pub fn new(results: Vec<CaseResult>, not_run: usize) -> Self {
        Self { format: FORMAT, not_run, results }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        replace_file(path, |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            Ok(writeln!(file)?)
        })
    }
}

fn draft_beside(path: &Path) -> Result<tempfile::NamedTempFile> {
    anyhow::ensure!(!path.is_dir(), "it is a folder");
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // The umask narrows this, as it would for a plain file.
    Ok(tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?)
}

/// A pipe or a device, such as `/dev/stdout`, is written to and never replaced.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
        || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Finds out before a long run that its report could not be written.
pub fn check_writable(path: &Path) -> Result<()> {
    if is_stream(path) {
        return Ok(());
    }
    draft_beside(path).map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file so that a failure leaves the earlier one whole.
pub fn replace_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fill = |file: &fs::File| -> Result<()> {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        Ok(writer.flush()?)
    };
    let write = || -> Result<()> {
        if is_stream(path) {
            return fill(&fs::File::options().append(true).open(path)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let draft = draft_beside(&target)?;
        fill(draft.as_file())?;
        Ok(draft.persist(target).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
