//! What `run` and `report` make of results: a summary, files and an exit code.

use crate::{Suites, one_of};
use anyhow::Result;
use console::Term;
use jvm_conform_report::guard::{ReportKind, check_outputs};
use jvm_conform_report::{summary, write_html, write_junit, write_tap};
use jvm_conform_results::known_defects::{Catalogue, KnownDefects};
use jvm_conform_results::{ResultFile, Verdict, is_stdout, replace_file};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Outputs {
    /// Exit 1 if a case has this verdict (repeatable)
    #[arg(long, value_name = "VERDICT", value_parser = one_of(Verdict::ALL.map(|verdict| (verdict.name(), verdict))))]
    pub deny: Vec<Verdict>,
    /// Write the result file here; - is standard output
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write JUnit XML here
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write TAP here
    #[arg(long, value_name = "FILE")]
    tap: Option<PathBuf>,
    /// Write an HTML page here
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// The stream that none of these reports goes to.
pub fn terminal_beside(reports: &[(ReportKind, &Path)]) -> Term {
    if reports.iter().any(|(_, path)| is_stdout(path)) { Term::stderr() } else { Term::stdout() }
}

impl Outputs {
    /// Finds out before any work that a report could not be written, or would cost a file. The
    /// inputs are `files` and those that `options` name.
    pub fn check(&self, files: &[&Path], options: &[String]) -> Result<()> {
        check_outputs(&self.reports(), files, options)
    }

    /// Where text for people goes, so that it does not end up in a report.
    pub fn terminal(&self) -> Term {
        terminal_beside(&self.reports())
    }

    fn reports(&self) -> Vec<(ReportKind, &Path)> {
        let all = [
            (ReportKind::Results, &self.json),
            (ReportKind::Junit, &self.junit),
            (ReportKind::Tap, &self.tap),
            (ReportKind::Html, &self.html),
        ];
        all.into_iter().filter_map(|(kind, path)| Some((kind, path.as_deref()?))).collect()
    }

    /// Returns the exit code. One file that cannot be written does not cost the others.
    pub fn publish(&self, file: &ResultFile, known: &KnownDefects, suites: Suites) -> Result<u8> {
        // With the reader gone, the exit code and the files still count.
        let _ = self.terminal().write_all(summary(file).as_bytes());
        let written = [
            self.json.as_ref().map(|path| file.write(path)),
            self.junit.as_ref().map(|path| replace_file(path, |out| write_junit(file, out))),
            self.tap.as_ref().map(|path| replace_file(path, |out| write_tap(file, out))),
            self.html.as_ref().map(|path| {
                replace_file(path, |out| {
                    write_html(file, &Catalogue::of_suites(known, suites), out)
                })
            }),
        ];
        written.into_iter().flatten().collect::<Result<()>>()?;
        Ok(file.exit_code(&self.deny))
    }
}
