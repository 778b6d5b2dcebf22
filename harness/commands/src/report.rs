use crate::outputs::Outputs;
use anyhow::{Context, Result};
use jvm_conform_core::report::summary;
use jvm_conform_core::results::ResultFile;
use std::path::PathBuf;
use std::process::ExitCode;

/// The exit code for results that lack a part of their run.
const INCOMPLETE: u8 = 2;

#[derive(clap::Args)]
pub struct Report {
    /// Result files, such as those of all shards
    #[arg(value_name = "RESULTS", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Report {
    pub fn execute(self) -> Result<ExitCode> {
        self.outputs.check()?;
        let mut merged = ResultFile::new(Vec::new(), 0);
        for path in &self.files {
            (merged.merge(ResultFile::read(path)?))
                .with_context(|| format!("cannot merge {}", path.display()))?;
        }
        if merged.shards.len() > 1 {
            // Shards take the cases in turn, which scatters each topic.
            merged.results.sort_by(|a, b| a.case.cmp(&b.case));
        }
        let code = self.outputs.publish(&merged, &summary(&merged))?;
        // After --fail-fast, the failure is what counts.
        let is_incomplete = !merged.missing_shards().is_empty() || merged.not_run > 0 && code == 0;
        Ok(if is_incomplete { INCOMPLETE } else { code }.into())
    }
}
