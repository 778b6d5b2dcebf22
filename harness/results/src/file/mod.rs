//! The result file, from which all reports are drawn.

mod hunt;
mod run;
mod shards;

pub use hunt::{Finding, HuntRecord, HuntStatus};
pub use run::RunRecord;
pub use shards::{Shard, ShardOfRun};

use crate::Interned;
use crate::{CaseResult, replace_file};
use anyhow::{Context, Result, anyhow, ensure};
use jvm_conform_jdk::secrets::Secrets;
use jvm_conform_jdk::text::skip_bom;
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

const FORMAT: u32 = 1;

const LARGEST_MIB: u64 = 512;

/// The results of one or more runs, as `--json` writes them.
#[derive(Debug, Serialize, Deserialize)]
pub struct ResultFile {
    /// The version of the format. It is written first, so that a newer one is refused as such.
    #[serde(deserialize_with = "known_format")]
    pub format: u32,
    /// How many planned results are missing, after `--fail-fast` or an interrupt.
    #[serde(default)]
    pub not_run: usize,
    /// Those of all its runs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vm_options: Vec<String>,
    /// How each run was set up. Files of older releases have none.
    #[serde(default, skip_serializing_if = "RunRecord::are_implied")]
    pub runs: Vec<RunRecord>,
    /// Whether this process has just run it, so that no other shard is due.
    #[serde(skip)]
    pub is_fresh: bool,
    /// The shards whose results are here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shards: Vec<ShardOfRun>,
    /// One per JDK and shard, if the results are a hunt's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hunts: Vec<HuntRecord>,
    /// In the order of the plan.
    pub results: Vec<CaseResult>,
}

impl ResultFile {
    /// A file that says nothing yet about its run.
    pub fn new(results: Vec<CaseResult>, not_run: usize) -> Self {
        Self {
            format: FORMAT,
            not_run,
            vm_options: Vec::new(),
            runs: Vec::new(),
            is_fresh: false,
            shards: Vec::new(),
            hunts: Vec::new(),
            results,
        }
    }

    /// Notes that all its results are of this run, which has just ended.
    pub fn ran_as(&mut self, run: RunRecord) {
        self.vm_options.clone_from(&run.vm_options);
        (self.runs, self.is_fresh) = (vec![RunRecord { not_run: self.not_run, ..run }], true);
    }

    /// Reads a file of this or an older release, and masks the secrets in it.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path).with_context(|| format!("cannot read the result file {}", path.display()))
    }

    fn parse(path: &Path) -> Result<Self> {
        let (input, limit) = (File::open(path)?, LARGEST_MIB << 20);
        let too_large = || anyhow!("it is larger than {LARGEST_MIB} MiB");
        ensure!(input.metadata()?.len() <= limit, too_large());
        // A pipe has no length to ask for.
        let mut input = input.take(limit + 1);
        let mut buffered = BufReader::with_capacity(1 << 16, &mut input);
        skip_bom(&mut buffered)?;
        // Only a `BufReader` that is passed by value is quick to read byte by byte.
        let parsed = serde_json::from_reader::<_, Self>(buffered);
        ensure!(input.limit() > 0, too_large());
        let mut file = parsed?;
        let nameless = file.results.iter().position(|result| result.case.is_empty());
        nameless.map_or(Ok(()), |index| Err(anyhow!("result {} names no case", index + 1)))?;
        let has_run = |result: &CaseResult| result.run < file.runs.len().max(1);
        ensure!(file.results.iter().all(has_run), "a result names a run that the file lacks");
        file.shards.iter().try_for_each(|shard| shard.shard.check())?;
        file.mask_secrets();
        Ok(file)
    }

    /// Writes it so that a failure leaves an earlier file whole.
    pub fn write(&self, path: &Path) -> Result<()> {
        replace_file(path, |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            Ok(writeln!(file)?)
        })
    }

    /// An older release has left the secrets in its files.
    fn mask_secrets(&mut self) {
        let options = self.runs.iter().flat_map(|run| &run.vm_options).chain(&self.vm_options);
        let launches = self.results.iter().flat_map(|result| &result.launches);
        let argv: HashSet<&Interned<String>> = launches.flat_map(|launch| &launch.argv).collect();
        let words = options.chain(argv.into_iter().map(|word| &**word));
        // Only here are the words out of their order, so none may be taken for another's value.
        let secrets = Secrets::in_words(words.filter(|word| word.contains(['=', '@'])));
        secrets.mask_each(&mut self.vm_options);
        secrets.mask_each(self.runs.iter_mut().flat_map(|run| &mut run.vm_options));
        secrets.mask_each(self.shards.iter_mut().flat_map(|it| it.options.iter_mut().flatten()));
        let findings = self.hunts.iter_mut().flat_map(|hunt| &mut hunt.findings);
        secrets.mask_each(findings.map(|finding| &mut finding.cause));
        CaseResult::mask_all(&mut self.results, &secrets);
    }
}

fn known_format<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    match u32::deserialize(input)? {
        FORMAT => Ok(FORMAT),
        other => Err(serde::de::Error::custom(format_args!(
            "it has format {other}, not {FORMAT}; upgrade jvm-conform"
        ))),
    }
}
