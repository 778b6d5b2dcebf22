//! The files that `check-agent` writes.

use super::side::agent_file;
use crate::outputs::terminal_beside;
use anyhow::Result;
use console::Term;
use jvm_conform_report::AgentText;
use jvm_conform_report::guard::{ReportKind, check_outputs};
use jvm_conform_results::agent_check::AgentCheck;
use jvm_conform_results::replace_file;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Outputs {
    /// Write the findings as JSON here; - is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML here
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write SARIF here, for code scanning
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    /// Write an HTML page here
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Outputs {
    fn reports(&self) -> Vec<(ReportKind, &Path)> {
        let all = [
            (ReportKind::AgentCheck, &self.json),
            (ReportKind::Junit, &self.junit),
            (ReportKind::Sarif, &self.sarif),
            (ReportKind::Html, &self.html),
        ];
        all.into_iter().filter_map(|(kind, path)| Some((kind, path.as_deref()?))).collect()
    }

    /// Finds out before any work that a report could not be written, or would cost a file.
    pub fn check(&self, files: &[&Path], options: &[String]) -> Result<()> {
        check_outputs(&self.reports(), files, options)
    }

    /// Where text for people goes, so that it does not end up in a report.
    pub fn terminal(&self) -> Term {
        terminal_beside(&self.reports())
    }

    /// One file that cannot be written does not cost the others.
    pub fn write(&self, check: &AgentCheck) -> Result<()> {
        let (text, root) = (AgentText(check), std::env::current_dir()?);
        let agent = agent_file(&check.agents[0]);
        let write = |(kind, path)| {
            replace_file(path, |out| match kind {
                ReportKind::Junit => text.write_junit(out),
                ReportKind::Html => Ok(out.write_all(text.to_document().to_html()?.as_bytes())?),
                ReportKind::Sarif => Ok(writeln!(out, "{:#}", text.to_sarif(&root, agent))?),
                _ => Ok(writeln!(out, "{:#}", text.to_json())?),
            })
        };
        Vec::from_iter(self.reports().into_iter().map(write)).into_iter().collect()
    }
}
