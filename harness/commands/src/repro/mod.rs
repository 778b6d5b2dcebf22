//! `repro`, and the command that the folder which it writes calls.

mod finding;
mod folder;
mod identity;
mod needs;
mod paths;
mod plain;
mod report;
mod reproducer;
mod scripts;

pub use finding::Finding;

use crate::arguments::{ExecutionArguments, LaunchArguments, one_case};
use crate::bug::{Bug, Search};
use crate::{INTERRUPTED, JdkArguments, Suites};
use anyhow::{Context, Result, ensure};
use jvm_conform_base::{Case, Scenario};
use jvm_conform_core::{Ending, Runner, Settings};
use jvm_conform_jdk::install::find_home;
use jvm_conform_jdk::{Cache, Jdk};
use jvm_conform_results::{CaseResult, Cell, Mention, Verdict, details, printable};
use needs::{JAR, Needs};
use reproducer::Reproducer;
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

/// For what may not show each time: a race, a scenario, a case under conditions, an intermittent defect.
const CHANCY_TRIES: u32 = 20;

#[derive(clap::Args)]
pub struct Repro {
    #[command(flatten)]
    subject: Subject,
    /// Reproduce this known defect, by its bug id or its id from `defects`, with whichever case shows it
    #[arg(long, value_name = "ID", conflicts_with_all = ["cases", "scenario"], required_unless_present = "cases")]
    bug: Option<String>,
    #[command(flatten)]
    jdks: JdkArguments,
    /// The folder to write, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct Replay {
    #[command(flatten)]
    subject: Subject,
    #[arg(long)]
    jdk: PathBuf,
    #[command(flatten)]
    launch: LaunchArguments,
    #[arg(long)]
    libraries: PathBuf,
    /// The known defects that the reproducer is for
    #[arg(long = "defect")]
    defects: Vec<String>,
    #[arg(long)]
    cause: Option<String>,
}

#[derive(clap::Args)]
struct Subject {
    /// A case's name or a unique part of it, preceded by any cases that must run first in its JVM
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Run the case up to this many times, until it fails [default: 20 for a race, a generated case,
    /// an intermittent defect or a case under conditions, otherwise 1]
    #[arg(long, value_name = "N")]
    tries: Option<NonZero<u32>>,
    #[command(flatten)]
    execution: ExecutionArguments,
}

impl Subject {
    fn cases(&self, suites: Suites) -> Result<Vec<Arc<Case>>> {
        self.cases.iter().map(|name| one_case(name, suites).map(Arc::new)).collect()
    }

    /// Takes the case, the conditions and the scenario of a run that shows the defect.
    fn aim_at(
        &mut self,
        bug: &Bug,
        runner: &Arc<Runner>,
        jdk: &Arc<Jdk>,
        scratch: &Path,
    ) -> Result<()> {
        let workers = self.execution.judging.workers()?;
        let evidence = Search { bug, runner, jdk, workers, runs: None }.run_cases()?;
        let result = evidence.sample.filter(|_| evidence.hits > 0).with_context(|| {
            format!("there is nothing to reproduce: the defect did not show on JDK {}", jdk.version)
        })?;
        if let Some(scenario) = &result.scenario {
            let path = scratch.join(Scenario::FILE_NAME);
            std::fs::write(self.execution.scenario.insert(path), scenario)?;
        }
        self.execution.seed = result.seed.unwrap_or(self.execution.seed);
        (self.cases, self.execution.under) = (vec![result.case], result.under);
        Ok(())
    }

    /// The last case's result. Of several repetitions, the worst counts.
    fn run(&self, cases: &[Arc<Case>], runner: &Arc<Runner>, jdk: &Arc<Jdk>) -> Result<CaseResult> {
        let schedule = self.execution.schedule(cases.to_vec(), vec![Arc::clone(jdk)])?;
        let (file, ending) = schedule.run(runner, |_| ())?;
        if ending == Ending::Interrupted {
            std::process::exit(INTERRUPTED.into());
        }
        let own =
            file.results.iter().filter(|it| cases.last().is_some_and(|last| last.name == it.case));
        Cell(own.collect()).worst().cloned().context("the case has no result")
    }
}

/// The case as it came out with some of the user's options.
struct Attempt {
    runner: Arc<Runner>,
    jdk: Arc<Jdk>,
    result: CaseResult,
    runs: u32,
}

impl Attempt {
    fn first(
        subject: &Subject,
        cases: &[Arc<Case>],
        runner: Arc<Runner>,
        jdk: Arc<Jdk>,
    ) -> Result<Self> {
        Ok(Self { result: subject.run(cases, &runner, &jdk)?, runner, jdk, runs: 1 })
    }

    /// Runs the case again until it is as wanted, or has had its tries.
    fn repeat(
        &mut self,
        subject: &Subject,
        cases: &[Arc<Case>],
        tries: u32,
        is_wanted: impl Fn(&CaseResult) -> bool,
    ) -> Result<()> {
        while self.runs < tries && !is_wanted(&self.result) && !self.result.launches.is_empty() {
            let next = subject.run(cases, &self.runner, &self.jdk)?;
            if next.verdict != Verdict::Skip {
                self.result = next;
            }
            self.runs += 1;
        }
        Ok(())
    }
}

/// Whether the second shows the defect of the first, or holds the rule as that did.
fn is_alike(first: &CaseResult, second: &CaseResult) -> bool {
    let has = |defect: &Mention| second.defects.iter().any(|it| it.identity() == defect.identity());
    match first.verdict {
        Verdict::KnownDefect => first.defects.iter().all(has),
        Verdict::Fail => second.verdict == Verdict::Fail && first.cause == second.cause,
        _ => second.verdict.rule_held() == Some(true),
    }
}

impl Repro {
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        let Self { mut subject, bug, jdks, out } = self;
        ensure!(jdks.names.len() <= 1, "a reproducer is made on one JDK; give --jdk once");
        Reproducer::check_target(&out)?;
        // It holds the scenario that a search has found.
        let scratch = tempfile::tempdir()?;
        if let Some(id) = bug {
            subject.execution.judging.include_long_cases();
            let settings = subject.execution.configure(Settings::new(suites)?, suites)?;
            let bug = Bug::named(&id, &settings.known_defects, suites)?;
            let (runner, jdks) = jdks.clone().open(settings)?;
            if let Some(finding) = &bug.finding
                && finding.ever_shows_on(&jdks[0])?
            {
                return hand_over(finding, &bug.defect.about, &jdks[0], &out);
            }
            subject.aim_at(&bug, &runner, &jdks[0], scratch.path())?;
        }
        let (cases, launch) = (subject.cases(suites)?, jdks.launch.clone());
        let settings = || subject.execution.configure(Settings::new(suites)?, suites);
        let (runner, jdks) = jdks.open(settings()?)?;
        let (jdk, case) = (&jdks[0], cases.last().context("name a case")?);

        let mut best = Attempt::first(&subject, &cases, Arc::clone(&runner), Arc::clone(jdk))?;
        let entries = runner.settings.known_defects.listed_for(&case.name, &runner.gate(jdk));
        let is_chancy = !best.result.under.is_empty()
            || case.setup.generator.is_some()
            || case.setup.covers.iter().any(|item| is_in_a_grid(item))
            || entries.iter().any(|entry| entry.intermittent);
        let tries = subject.tries.map_or(if is_chancy { CHANCY_TRIES } else { 1 }, NonZero::get);
        best.repeat(&subject, &cases, tries, |it| it.verdict.rule_held() == Some(false))?;
        let first = best.result.clone();
        let (version, CaseResult { verdict, reason, .. }) = (&jdk.version, &first);
        let held = verdict.rule_held().with_context(|| {
            format!("there is nothing to reproduce: JDK {version} gives {verdict}: {reason}")
        })?;
        if held {
            eprintln!("warning: the rule held on JDK {version}, so the report shows no defect");
        }

        // With a scenario of their own, or a further failure, users want more than the known defect.
        if let ([defect], Verdict::KnownDefect, None) =
            (&*first.defects, verdict, &subject.execution.scenario)
            && let Some(finding) = Finding::of(defect, &runner.settings.known_defects, suites)
            && finding.ever_shows_on(jdk)?
        {
            return hand_over(&finding, defect, jdk, &out);
        }

        let jars = runner.settings.jars.iter().map(|jar| format!("{JAR}{}", jar.display()));
        let own = Vec::from_iter(launch.vm_options.iter().cloned().chain(jars));
        let needs = Needs::find(&own, jdk, !held, &mut |options| {
            let (mut launch, mut settings) = (launch.clone(), settings()?);
            launch.vm_options = options.iter().filter(|it| !it.starts_with(JAR)).cloned().collect();
            settings.jars =
                options.iter().filter_map(|it| it.strip_prefix(JAR)).map(PathBuf::from).collect();
            let runner = launch.runner(settings)?;
            // The JVM may not start without an option or a file.
            let Ok(jdk) = runner.open_jdk(&jdk.home) else { return Ok(false) };
            let mut attempt = Attempt::first(&subject, &cases, runner, jdk)?;
            attempt.repeat(&subject, &cases, tries, |it| is_alike(&first, it))?;
            let stands = is_alike(&first, &attempt.result);
            if stands {
                best = attempt;
            }
            Ok(stands)
        })?;

        let mut options =
            [launch.words(), subject.execution.portable_words(&runner.settings)].concat();
        options.retain(|it| {
            !["--compile-jdk", "--vm-option", JAR].iter().any(|own| it.starts_with(own))
        });
        let Attempt { runner, jdk, result, runs } = &best;
        let result = &plain::shrink(runner, case, jdk, result.clone())?;
        options.retain(|it| {
            it.strip_prefix("--under=")
                .is_none_or(|name| result.under.iter().any(|own| own == name))
        });
        let unused =
            suites.iter().filter(|suite| cases.iter().all(|it| it.suite.name != suite.name));
        let unused_agents = unused.map(|suite| suite.agent).collect();
        let inventory = Reproducer {
            runner,
            case,
            jdk,
            result,
            unused_agents,
            needs: &needs,
            options,
            runs: *runs,
            tries,
        }
        .write(&out)?;
        let lines = [format!("{} {}", result.verdict, case.name)].into_iter().chain(inventory);
        let last = format!("Wrote {}; report.md tells what is in it.", out.display());
        writeln!(
            std::io::stdout(),
            "{}",
            printable(&Vec::from_iter(lines.chain([last])).join("\n"))
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

fn hand_over(finding: &Finding, defect: &Mention, jdk: &Jdk, out: &Path) -> Result<ExitCode> {
    finding.write(out, jdk)?;
    let text = format!(
        "known-defect {}\nWrote {}, which has only sources, run.sh and report.md.",
        defect.identity(),
        out.display()
    );
    writeln!(std::io::stdout(), "{}", printable(&text))?;
    Ok(ExitCode::SUCCESS)
}

fn is_in_a_grid(item: &str) -> bool {
    jvm_conform_report::specifications::grids().iter().any(|grid| {
        let columns = (grid.columns)();
        (grid.rows)().iter().any(|row| columns.iter().any(|column| grid.cell(row, column) == item))
    })
}

impl Replay {
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        let (cases, home) = (self.subject.cases(suites)?, find_home(&self.jdk)?);
        let work = tempfile::Builder::new().prefix("jvm-conform-repro.").tempdir()?;
        let cache = Cache::at(work.path())?;
        jvm_conform_jdk::maven::take_jars_from(&cache, &self.libraries)?;
        let settings = self.subject.execution.configure(Settings::new(suites)?, suites)?;
        let runner = self.launch.clone().runner_in(settings, cache)?;
        let jdk = runner.open_jdk(&home)?;
        let (mut out, mut was_judged) = (std::io::stdout(), false);
        writeln!(out, "{}", printable(&jdk.vm().to_string()))?;
        for _ in 0..self.subject.tries.map_or(1, NonZero::get) {
            let result = self.subject.run(&cases, &runner, &jdk)?;
            let shows = self.is_shown_by(&result);
            if shows == Some(true) {
                let _kept = work.keep();
                // With the reader gone, the exit code still counts.
                let _ = writeln!(out, "{}The defect is there.", details(&result));
                return Ok(ExitCode::FAILURE);
            }
            let _ = writeln!(out, "{} {}", result.verdict, printable(&result.reason));
            was_judged |= shows.is_some();
            if result.launches.is_empty() {
                break;
            }
        }
        ensure!(was_judged, "this JDK gives no verdict");
        let _ = writeln!(out, "The defect did not show.");
        Ok(ExitCode::SUCCESS)
    }

    /// Another known defect does not count, but its crash may have come first.
    fn is_shown_by(&self, result: &CaseResult) -> Option<bool> {
        if result.verdict != Verdict::KnownDefect {
            return result.verdict.rule_held().map(|held| !held);
        }
        let is_the_same = match self.defects.as_slice() {
            [] => self.cause.is_none() || self.cause == result.cause,
            own => result.defects.iter().any(|it| own.iter().any(|id| id == it.identity())),
        };
        (is_the_same || result.stack.is_empty()).then_some(is_the_same)
    }
}
