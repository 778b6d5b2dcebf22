//! Splits a run between machines, and puts the parts together again.

use crate::ResultFile;
use anyhow::{Context, Result, ensure};
use jvm_conform_base::Case;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

const MOST_SHARDS: usize = 10_000;

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: usize,
    /// Into how many parts the run is split.
    pub count: usize,
}

impl Shard {
    pub(super) fn check(self) -> Result<()> {
        ensure!(self.count <= MOST_SHARDS, "there can be at most {MOST_SHARDS} shards");
        ensure!((1..=self.count).contains(&self.index), "in the shard I/N, I must be from 1 to N");
        Ok(())
    }

    /// Whether the thing at this place, from 0, is dealt to this shard.
    pub fn has(self, place: u64) -> bool {
        place % self.count as u64 == self.index as u64 - 1
    }

    /// Deals the cases out in turn, so that a slow topic is spread over all shards.
    pub fn take(self, cases: Vec<Arc<Case>>) -> Vec<Arc<Case>> {
        cases.into_iter().skip(self.index - 1).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        let (index, count) = numbers.context("expected I/N, such as 2/4")?;
        let shard = Self { index, count };
        shard.check().map(|()| shard)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Which part of which run a result file holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardOfRun {
    /// The part's number, and the number of parts.
    #[serde(flatten)]
    pub shard: Shard,
    /// The same for all shards of one selection on the same builds, wherever those are installed.
    pub run: String,
    /// The homes of the JDKs, in the order given.
    pub jdks: Vec<String>,
    /// The version of each of `jdks`.
    pub jdk_versions: Vec<String>,
    /// Those that bear on a verdict, in which the shards of one run agree. Older files do not tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub options: Option<Vec<String>>,
    /// The homes of the JDKs on which another shard has a case to check.
    #[serde(skip)]
    pub checked_elsewhere: Vec<String>,
}

impl ShardOfRun {
    /// Equal for the shards of one run.
    fn identity(&self) -> (&str, &[String]) {
        (&self.run, self.options.as_deref().unwrap_or_default())
    }

    fn describe(&self, index: usize) -> String {
        let shard = Shard { index, ..self.shard };
        format!("shard {shard} on JDK {}", self.jdk_versions.join(", "))
    }
}

impl ResultFile {
    /// Adds another file's results. A JDK keeps the home that it has in its run's first shard.
    pub fn merge(&mut self, mut other: Self) -> Result<()> {
        if !self.runs.is_empty() || !self.shards.is_empty() {
            self.imply_shard_options();
            other.imply_shard_options();
        }
        self.adopt_runs(&mut other);
        for mut shard in other.shards {
            let mut siblings =
                self.shards.iter().filter(|earlier| earlier.identity() == shard.identity());
            ensure!(
                siblings.clone().all(|earlier| earlier.shard != shard.shard),
                "{} is given twice",
                shard.describe(shard.shard.index)
            );
            if let Some(first) = siblings.next() {
                let homes: BTreeMap<&String, &String> =
                    shard.jdks.iter().zip(&first.jdks).collect();
                for result in &mut other.results {
                    if let Some(home) = homes.get(&*result.jdk) {
                        result.jdk = String::clone(home).into();
                    }
                }
                shard.jdks.clone_from(&first.jdks);
            }
            self.shards.push(shard);
        }
        other.vm_options.retain(|option| !self.vm_options.contains(option));
        self.vm_options.append(&mut other.vm_options);
        self.hunts.append(&mut other.hunts);
        if self.results.is_empty() {
            // Appending would hold a large file twice.
            self.results = other.results;
        } else {
            self.results.append(&mut other.results);
        }
        self.not_run = self.not_run.saturating_add(other.not_run);
        Ok(())
    }

    /// Gives the shards of an older release the options that the rest of their file has.
    fn imply_shard_options(&mut self) {
        self.imply_run();
        let under = self.runs.iter().flat_map(|run| &run.under).map(|it| format!("--under={it}"));
        let seeds = self.hunts.iter().map(|hunt| hunt.seed);
        let seed = seeds.chain(self.results.iter().filter_map(|result| result.seed)).next();
        let mut options = self.vm_options.clone();
        options.extend(BTreeSet::from_iter(under));
        options.extend(seed.map(|seed| format!("--seed={seed}")));
        for shard in &mut self.shards {
            shard.options.get_or_insert_with(|| options.clone());
        }
    }

    /// Names each shard that is absent although another of its run is here.
    pub fn missing_shards(&self) -> Vec<String> {
        let mut runs: BTreeMap<_, (&ShardOfRun, BTreeSet<usize>)> = BTreeMap::new();
        for shard in &self.shards {
            let (_, present) = runs.entry(shard.identity()).or_insert((shard, BTreeSet::new()));
            present.insert(shard.shard.index);
        }
        let missing = runs.iter().flat_map(|((run, options), (any, present))| {
            let setting = match options {
                _ if runs.keys().filter(|(other, _)| other == run).count() == 1 => String::new(),
                [] => " with no options".to_owned(),
                options => format!(" with {}", options.join(" ")),
            };
            let absent = (1..=any.shard.count).filter(move |index| !present.contains(index));
            absent.map(move |index| any.describe(index) + &setting)
        });
        missing.collect()
    }
}
