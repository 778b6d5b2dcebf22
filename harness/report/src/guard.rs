//! Refuses, before any work, to write a report over a file that would be lost.

use anyhow::{Context, Result, ensure};
use jvm_conform_jdk::options::named_files;
use jvm_conform_jdk::text::without_bom;
use jvm_conform_results::{check_writable, is_stdout, is_stream, target_of};
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// How much of a file is read to tell its kind.
const OPENING: u64 = 64 << 10;

/// The kinds of report that commands write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportKind {
    /// A result file in JSON, which other commands can read again.
    Results,
    /// JUnit XML, for CI servers.
    Junit,
    /// TAP 13, for TRSS and Jenkins.
    Tap,
    /// One HTML page.
    Html,
    /// What `check-agent` has found, in JSON.
    AgentCheck,
    /// SARIF 2.1, for code scanning.
    Sarif,
}

impl ReportKind {
    fn name(self) -> &'static str {
        match self {
            Self::Results => "a result file",
            Self::Junit => "JUnit XML",
            Self::Tap => "TAP",
            Self::Html => "an HTML page",
            Self::AgentCheck => "a JSON report of check-agent",
            Self::Sarif => "SARIF",
        }
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Results | Self::AgentCheck => &["json"],
            Self::Sarif => &["sarif", "json"],
            Self::Junit => &["xml"],
            Self::Tap => &["tap"],
            Self::Html => &["html", "htm"],
        }
    }

    fn of(opening: &str) -> Option<Self> {
        let opening = opening.to_ascii_lowercase();
        let has = |part: &str| opening.contains(part);
        match opening.chars().next()? {
            '{' if has("sarif-2.1.0") => Some(Self::Sarif),
            '{' if has("\"command\": \"check-agent\"") => Some(Self::AgentCheck),
            '{' if has("\"format\"") && (has("\"results\"") || has("\"not_run\"")) => {
                Some(Self::Results)
            }
            '<' if opening.starts_with("<!doctype html") || opening.starts_with("<html") => {
                Some(Self::Html)
            }
            '<' if has("<testsuite") => Some(Self::Junit),
            _ if opening.starts_with("tap version") || opening.starts_with("1..") => {
                Some(Self::Tap)
            }
            _ => None,
        }
    }

    /// A report replaces one of its own kind, an empty file, or plain text that is named as one.
    fn check_replaces(self, path: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        File::open(path)?.take(OPENING).read_to_end(&mut bytes)?;
        let opening = String::from_utf8_lossy(without_bom(&bytes));
        let (opening, own) = (opening.trim(), self.name());
        if let Some(kind) = Self::of(opening) {
            ensure!(kind == self, "it is {}, which {own} would replace", kind.name());
            return Ok(());
        }
        let extension = target_of(path).extension().map(|it| it.to_ascii_lowercase());
        let is_named_so = self.extensions().iter().any(|own| extension == Some(own.into()));
        let is_data = opening.starts_with(['{', '[', '<']) || opening.contains('\0');
        ensure!(
            matches!(opening, "" | "{}") || is_named_so && !is_data,
            "it holds something other than {own}; remove it first if it may go"
        );
        Ok(())
    }
}

/// Equal for all names of one regular file.
fn identity(path: &Path) -> Option<(u64, u64)> {
    let file = if is_stdout(path) { "/dev/stdout".as_ref() } else { path }.metadata().ok()?;
    file.is_file().then(|| (file.dev(), file.ino()))
}

/// Makes sure that each report can be written, and that it would replace no input, no other report
/// and no file of another kind.
///
/// The inputs are `files`, and each file that one of `options` names. Those are as they would be
/// typed, such as `--jar=a.jar`, `--vm-option=@flags` and `-javaagent:a.jar=config=a.yaml`.
pub fn check_outputs(
    outputs: &[(ReportKind, &Path)],
    files: &[&Path],
    options: &[String],
) -> Result<()> {
    let mut inputs = Vec::from_iter(files.iter().map(PathBuf::from));
    for option in jvm_conform_jdk::secrets::with_those_in_files(options) {
        inputs.extend(named_files::existing(&option).into_iter().map(|span| option[span].into()));
    }
    for (index, &(kind, path)) in outputs.iter().enumerate() {
        // This comes first, since a path such as `new/../a.json` needs its folders to lead anywhere.
        check_writable(path)?;
        let own = identity(path);
        let is_the_same = |other: &Path| own.is_some() && identity(other) == own;
        let collides = |&(_, earlier): &(_, &Path)| {
            is_the_same(earlier)
                || is_stdout(earlier) && is_stdout(path)
                || target_of(earlier) == target_of(path)
        };
        ensure!(
            !outputs[..index].iter().any(collides),
            "two reports would go to {}",
            path.display()
        );
        let check = || {
            if let Some(input) = inputs.iter().find(|it| !is_stdout(it) && is_the_same(it)) {
                anyhow::bail!("it is the input {}; name another file", input.display());
            }
            let replaces = own.is_some() && !is_stdout(path) && !is_stream(path);
            if replaces { kind.check_replaces(path) } else { Ok(()) }
        };
        check().with_context(|| format!("will not write {}", path.display()))?;
    }
    Ok(())
}
