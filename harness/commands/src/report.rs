//! `report`: merges result files, and writes reports from them.

use crate::Suites;
use crate::outputs::Outputs;
use anyhow::{Context, Result, ensure};
use jvm_conform_results::ResultFile;
use jvm_conform_results::known_defects::KnownDefects;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Report {
    /// Result files, such as those of all shards
    #[arg(value_name = "RESULTS", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Report {
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        self.outputs.check(&Vec::from_iter(self.files.iter().map(PathBuf::as_path)), &[])?;
        let mut merged = ResultFile::new(Vec::new(), 0);
        for path in &self.files {
            (merged.merge(ResultFile::read(path)?))
                .with_context(|| format!("cannot merge {}", path.display()))?;
        }
        self.check_pattern(&merged)?;
        if merged.shards.len() > 1 {
            // Shards take the cases in turn, which scatters each topic.
            merged.results.sort_by_cached_key(|result| result.case.clone());
        }
        Ok(self.outputs.publish(&merged, &KnownDefects::of(suites)?, suites)?.into())
    }

    /// In `--json results/*.json`, the shell makes the first result file the output. An earlier
    /// merge of the same files differs from that in having all that they have.
    fn check_pattern(&self, merged: &ResultFile) -> Result<()> {
        let Some(output) = self.outputs.json.as_ref().filter(|it| it.is_file()) else {
            return Ok(());
        };
        let words = Vec::from_iter(std::env::args_os());
        let is_first = words.windows(2).any(|pair| *output == pair[0] && self.files[0] == pair[1]);
        let Some(Ok(earlier)) = is_first.then(|| ResultFile::read(output)) else { return Ok(()) };
        let [had, has] = [&earlier, merged].map(|file| {
            BTreeSet::from_iter(file.results.iter().map(|it| (&it.case, &it.jdk_version)))
        });
        ensure!(
            self.files.len() > 1
                && had.is_superset(&has)
                && earlier.results.len() >= merged.results.len(),
            "will not write {0}: it is a result file that stands first among the inputs, as after \
             `--json *.json`; to replace it, write --json={0}",
            output.display()
        );
        Ok(())
    }
}
