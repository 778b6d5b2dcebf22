//! What `--rerun-failed` takes from a result file.

use crate::Suites;
use anyhow::{Context, Result, anyhow, ensure};
use jvm_conform_base::{Case, Scenario};
use jvm_conform_core::{Job, Runner, plan};
use jvm_conform_jdk::Cache;
use jvm_conform_jdk::install::{find_home, locate};
use jvm_conform_results::{Grid, ResultFile, printable};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A result file with only `fail` and `error` left in it.
pub struct Failures(ResultFile);

pub struct FailingJdk {
    pub home: PathBuf,
    cases: BTreeSet<String>,
}

impl Failures {
    pub fn read(path: &Path) -> Result<Self> {
        let mut file = ResultFile::read(path)?;
        file.results.retain(|result| result.verdict.went_wrong());
        if file.results.is_empty() {
            eprintln!("note: nothing failed in {}", path.display());
        }
        if file.not_run > 0 {
            eprintln!("note: that run left out {} cases, which this one does too", file.not_run);
        }
        Ok(Self(file))
    }

    /// Keeps the cases that failed anywhere.
    pub fn narrow(&self, cases: &mut Vec<Arc<Case>>, suites: Suites) -> Result<()> {
        let mut failed: BTreeSet<&String> =
            self.0.results.iter().map(|result| &result.case).collect();
        cases.retain(|case| failed.contains(&case.name));
        let has_work = failed.is_empty() || !cases.is_empty();
        for case in plan::all_cases(suites)? {
            failed.remove(&case.name);
        }
        for unknown in failed {
            eprintln!("warning: {} failed, but is no case here", printable(unknown));
        }
        ensure!(has_work, "the selection matches no case that failed");
        Ok(())
    }

    /// The scenarios in which generated cases failed. Their seeds would not give a shrunk one again.
    pub fn scenarios(&self) -> Result<HashMap<String, Vec<Scenario>>> {
        let mut scenarios = HashMap::<_, Vec<_>>::new();
        for result in &self.0.results {
            let scenario = result.scenario.as_deref().map(str::parse).transpose();
            let scenario = scenario
                .map_err(|why| anyhow!("the scenario of {} is damaged: {why}", result.case))?;
            scenarios.entry(result.case.clone()).or_default().extend(scenario);
        }
        Ok(scenarios)
    }

    /// Each JDK on which a case failed. One that was on another machine is found by its version.
    pub fn jdks(&self) -> Result<Vec<FailingJdk>> {
        let cache = Cache::from_environment()?;
        let mut jdks = Vec::new();
        for jdk in Grid::of(&self.0).jdks {
            let home = find_home(jdk.home.as_ref()).or_else(|_| {
                let note = format!("{} is not here; looking for JDK {}", jdk.home, jdk.version);
                eprintln!("note: {}", printable(&note));
                let version = jdk.version.parse::<jvm_conform_base::Version>()?;
                locate(version.with_update().to_string().as_ref(), &cache)
            });
            jdks.push(FailingJdk {
                home: home.context("pass --jdk to run the failed cases on another JDK")?,
                cases: jdk.results.iter().map(|result| result.case.clone()).collect(),
            });
        }
        Ok(jdks)
    }

    /// A case may pass merely because an option is gone.
    pub fn mention_other_options(&self, runner: &Runner) {
        let now = runner.settings.vm_options.0.iter().map(|option| runner.secrets.mask(option));
        let now = Vec::from_iter(now);
        for option in self.0.vm_options.iter().filter(|option| !now.contains(option)) {
            eprintln!("note: that run had --vm-option {}, and this one has not", printable(option));
        }
        let now = runner.settings.under.names();
        let then: BTreeSet<&String> = self.0.results.iter().flat_map(|it| &it.under).collect();
        for name in then.into_iter().filter(|name| !now.contains(name)) {
            eprintln!("note: that run had --under {}, and this one has not", printable(name));
        }
    }
}

impl FailingJdk {
    pub fn failed(&self, job: &Job) -> bool {
        job.jdk.home == self.home && self.cases.contains(&job.case.name)
    }
}
