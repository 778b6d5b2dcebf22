//! Runs cases on many builds, and holds the known-defect lists against the results.

mod bounds;
mod builds;
mod debian;
mod disputes;

use anyhow::{Context, Result, ensure};
use builds::Build;
use disputes::{Disputes, measurable};
use jvm_conform::SUITES;
use jvm_conform_base::Case;
use jvm_conform_commands::SelectionArguments;
use jvm_conform_core::{Ending, Schedule};
use jvm_conform_jdk::Cache;
use jvm_conform_report::Progress;
use jvm_conform_results::known_defects::KnownDefects;
use jvm_conform_results::{CaseResult, ResultFile};
use std::collections::HashSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

/// The builds against which the bounds of the entries were measured.
const MEASURED: &str = include_str!("../../../suites/measured-builds.txt");

#[derive(clap::Args)]
pub struct Sweep {
    #[command(flatten)]
    selection: SelectionArguments,
    /// Take only the cases that have a known-defect entry
    #[arg(long)]
    listed: bool,
    /// A JDK's home or version, debian-RELEASE or debian-newest, with -zero for its Zero VM
    /// (repeatable) [default: all of conda-forge's and Debian's, and each installed JDK]
    #[arg(long = "build", value_name = "NAME")]
    builds: Vec<String>,
    /// Where each build's results are kept, from which a sweep goes on
    #[arg(long, value_name = "FOLDER", default_value = "target/sweep")]
    folder: PathBuf,
    /// Which cases to run
    #[arg(long, value_name = "WHICH", default_value = "missing")]
    run: Which,
    /// How many cases run at once [default: 1.5 times the number of cores, plus 1]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Exit 0 whatever a build does that is not in suites/measured-builds.txt
    #[arg(long)]
    tolerate_new: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Which {
    /// None; only judge the kept results by today's entries
    None,
    /// Those with no kept result
    Missing,
    /// Also those whose kept result disagrees with the entries
    Disputed,
    /// All that are selected
    All,
}

/// A build with its results for the selected cases.
pub struct Swept {
    build: Build,
    results: Vec<CaseResult>,
}

struct Sweeper<'a> {
    cases: Vec<Arc<Case>>,
    defects: &'a KnownDefects,
    folder: &'a Path,
    which: Which,
    workers: NonZero<usize>,
}

impl Sweep {
    pub fn execute(self) -> Result<ExitCode> {
        let (cache, defects) = (Cache::from_environment()?, KnownDefects::of(&SUITES)?);
        let mut cases = self.selection.cases(&SUITES)?;
        cases.retain(|case| {
            !self.listed || measurable(&defects).any(|entry| entry.names(&case.name))
        });
        ensure!(!cases.is_empty(), "none of the selected cases has an entry");
        let sweeper = Sweeper {
            cases: cases.into_iter().map(Arc::new).collect(),
            defects: &defects,
            folder: &self.folder,
            which: self.run,
            workers: self.jobs.map_or_else(Schedule::default_workers, Ok)?,
        };
        let names = if self.builds.is_empty() { builds::obtainable(&cache)? } else { self.builds };
        let (mut all, mut code) = (Vec::new(), 0);
        for name in names {
            let build = match Build::open(&name, &cache) {
                Ok(build) => build,
                Err(error) => {
                    println!("{name} was not swept: {error:#}");
                    code = code.max(if self.tolerate_new { 0 } else { 2 });
                    continue;
                }
            };
            let Some(swept) = sweeper.sweep(build)? else { return Ok(ExitCode::from(130)) };
            let disputed = swept.results.iter().filter(|it| swept.disputes(it, &defects)).count();
            let ran = swept.results.iter().filter(|it| it.verdict.rule_held().is_some()).count();
            let (label, missing) = (swept.build.label(), sweeper.cases.len() - swept.results.len());
            println!("{label:<42}{ran:>5} ran{missing:>6} missing{disputed:>5} disputed");
            let counts = !self.tolerate_new || MEASURED.lines().any(|line| line == label);
            code = code.max(u8::from(counts && disputed > 0));
            all.push(swept);
        }
        all.sort_by_cached_key(|swept| swept.build.jdk.version.with_update());
        print!("{}", Disputes { sweep: &all, defects: &defects });
        Ok(code.into())
    }
}

impl Sweeper<'_> {
    /// Gives none after an interrupt, with the results so far kept.
    fn sweep(&self, build: Build) -> Result<Option<Swept>> {
        let path = self.folder.join(build.file_name());
        let results = if path.exists() { ResultFile::read(&path)?.results } else { Vec::new() };
        let mut swept = Swept { build, results };
        let stands = |result: &&CaseResult| match self.which {
            Which::Disputed => !swept.disputes(result, self.defects),
            which => which != Which::All,
        };
        let done: HashSet<&String> =
            swept.results.iter().filter(stands).map(|it| &it.case).collect();
        let due = self.cases.iter().filter(|case| !done.contains(&case.name));
        let cases: Vec<Arc<Case>> = due.cloned().collect();
        if self.which != Which::None && !cases.is_empty() {
            let progress = Progress::bar_only(cases.len());
            let (jdks, workers) = (vec![Arc::clone(&swept.build.jdk)], self.workers);
            let schedule =
                Schedule { cases, jdks, repeat: NonZero::<u32>::MIN, workers, stop_at: Vec::new() };
            let (mut file, ending) = schedule.run(&swept.build.runner, |it| progress.show(it))?;
            swept.results.retain(|old| file.results.iter().all(|new| new.case != old.case));
            file.results.append(&mut swept.results);
            file.write(&path).context("the results of this build are lost")?;
            if ending == Ending::Interrupted {
                return Ok(None);
            }
            swept.results = file.results;
        }
        let selected: HashSet<&String> = self.cases.iter().map(|case| &case.name).collect();
        swept.results.retain(|result| selected.contains(&result.case));
        Ok(Some(swept))
    }
}
