//! `bisect`: finds the first release in which a case's outcome changes.

use crate::arguments::{ExecutionArguments, LaunchArguments, one_case};
use crate::bug::{Bug, Conclusion, Search};
use crate::{INTERRUPTED, Suites};
use anyhow::{Context, Result, bail, ensure};
use jvm_conform_base::{Case, Version};
use jvm_conform_core::{Ending, Runner, Settings};
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::install::{installed_versions, offered_versions};
use jvm_conform_report::DefectText;
use jvm_conform_report::difference;
use jvm_conform_results::known_defects::{Catalogue, Catalogued};
use jvm_conform_results::{CaseResult, Cell, Verdict, changed_observations, printable};
use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Bisect {
    /// A case's name, or a unique part of it
    #[arg(required_unless_present = "bug")]
    case: Option<String>,
    /// Follow this known defect instead, by its bug id or its id from `defects`
    #[arg(long, value_name = "ID", conflicts_with_all = ["case", "repeat", "scenario"])]
    bug: Option<String>,
    /// A JDK on which the case behaves as you want
    #[arg(long, value_name = "HOME|VERSION")]
    good: PathBuf,
    /// An older or a newer JDK on which it behaves differently
    #[arg(long, value_name = "HOME|VERSION")]
    bad: PathBuf,
    #[command(flatten)]
    launch: LaunchArguments,
    #[command(flatten)]
    execution: ExecutionArguments,
}

/// The case on one release. Of several repetitions, the worst counts.
struct Trial {
    version: Version,
    result: CaseResult,
}

/// What is tried on each release.
enum Subject {
    Case(Arc<Case>),
    Bug(Box<Bug>),
}

struct Bench {
    subject: Subject,
    runner: Arc<Runner>,
    execution: ExecutionArguments,
}

impl Bisect {
    pub fn execute(mut self, suites: Suites) -> Result<ExitCode> {
        if self.bug.is_some() {
            self.execution.judging.include_long_cases();
        }
        let settings = self.execution.configure(Settings::new(suites)?, suites)?;
        let subject = match &self.bug {
            Some(id) => Subject::Bug(Bug::named(id, &settings.known_defects, suites)?.into()),
            None => Subject::Case(one_case(&self.case.unwrap_or_default(), suites)?.into()),
        };
        let runner = self.launch.runner(settings)?;
        let mut ends = [runner.open_jdk(&self.good)?, runner.open_jdk(&self.bad)?];
        ends.sort_by_key(|jdk| jdk.version.with_update());
        let bench = Bench { subject, runner, execution: self.execution };
        let [older, newer] = ends.map(|jdk| bench.try_on(&jdk.version.with_update(), jdk));
        let mut ends = [older?, newer?];

        // Where the rule holds at one end only, other behaviour must not distract from that.
        let held = ends[0].result.verdict.rule_held();
        let by_rule = held != ends[1].result.verdict.rule_held();
        let start = ends[0].result.clone();
        let by_fault = !by_rule && faults(&start) != faults(&ends[1].result);
        let has_changed = |result: &CaseResult| match (by_rule, by_fault) {
            _ if result.verdict.rule_held() != held => true,
            (true, _) => false,
            (_, true) => faults(result) != faults(&start),
            _ => !changed_observations(&start, result).is_empty(),
        };
        ensure!(
            has_changed(&ends[1].result),
            "both ends have the same outcome, so there is no change to find"
        );

        let list = &bench.runner.settings.known_defects;
        let catalogue = Catalogue::of_suites(list, suites).with_history();
        let broken = ends.iter().filter(|_| by_rule || by_fault).flat_map(|end| end.result.known());
        let defects = Vec::from_iter(broken.filter_map(|mention| catalogue.find(&mention)));
        let oldest = ends[0].version.clone();
        let listed_fix =
            defects.iter().filter_map(|defect| defect.fix_for(&oldest)).map(|fix| &fix.build).max();
        let candidates = bench.releases_between(&ends);
        let first = first_try(&candidates, &oldest, listed_fix.filter(|_| held == Some(false)));
        let untested = narrow(candidates, first, |version| {
            let jdk = bench.runner.open_jdk(version.to_string().as_ref());
            let trial = jdk.and_then(|jdk| bench.try_on(version, jdk));
            let passed_over = |error: &_| eprintln!("note: {}", printable(&format!("{error:#}")));
            let trial = trial.inspect_err(passed_over).ok()?;
            let changed = has_changed(&trial.result);
            ends[usize::from(changed)] = trial;
            Some(changed)
        });
        conclude(&ends, &untested)?;
        defects.iter().try_for_each(|defect| name_fixes(defect, &oldest))?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Bench {
    /// Fails if the case comes to no judgement there.
    fn try_on(&self, version: &Version, jdk: Arc<Jdk>) -> Result<Trial> {
        let case = match &self.subject {
            Subject::Case(case) => Arc::clone(case),
            Subject::Bug(bug) => return self.search_on(bug, version, &jdk),
        };
        let schedule = self.execution.schedule(vec![case], vec![jdk])?;
        let (file, ending) = schedule.run(&self.runner, |_| ())?;
        if ending == Ending::Interrupted {
            std::process::exit(INTERRUPTED.into());
        }
        let cell = Cell(file.results.iter().collect());
        let result = cell.worst().expect("the case ran").clone();
        let _ = writeln!(std::io::stdout(), "{version:<10} {}", cell.verdicts());
        let CaseResult { verdict, reason, .. } = &result;
        verdict.rule_held().with_context(|| format!("JDK {version} gives {verdict}: {reason}"))?;
        Ok(Trial { version: version.clone(), result })
    }

    /// The trial's result tells only of this defect, so that others do not count as a change.
    fn search_on(&self, bug: &Bug, version: &Version, jdk: &Arc<Jdk>) -> Result<Trial> {
        let workers = self.execution.judging.workers()?;
        let evidence = Search { bug, runner: &self.runner, jdk, workers, runs: None }.run()?;
        let (word, verdict, defects) = match evidence.conclusion() {
            Conclusion::Present => {
                ("present", Verdict::KnownDefect, vec![bug.defect.about.clone()])
            }
            Conclusion::Absent(_) => ("absent", Verdict::Pass, Vec::new()),
            Conclusion::Inconclusive(why) => bail!("JDK {version} is inconclusive: {why}"),
        };
        let _ = writeln!(std::io::stdout(), "{version:<10} {word}");
        let (case, seen) = match &evidence.sample {
            Some(sample) => (sample.case.as_str(), sample.seen()),
            None => (bug.main_case(), "its plain reproducer showed it"),
        };
        let reason = defects.first().map(|it| format!("{seen} ({it})")).unwrap_or_default();
        let result =
            CaseResult { case: case.to_owned(), verdict, reason, defects, ..CaseResult::default() };
        Ok(Trial { version: version.clone(), result })
    }

    fn releases_between(&self, [older, newer]: &[Trial; 2]) -> Vec<Version> {
        let mut versions = installed_versions(self.runner.cache());
        match offered_versions(self.runner.cache()) {
            Ok(offered) => versions.extend(offered),
            Err(error) => {
                eprintln!(
                    "note: only installed JDKs are tried: {}",
                    printable(&format!("{error:#}"))
                );
            }
        }
        // conda-forge's 17.0.5.8 calls itself 17.0.5.
        let is_between = |version: &Version| {
            version.compare_with_bound(&older.version).is_gt()
                && version.compare_with_bound(&newer.version).is_lt()
        };
        versions.into_iter().filter(is_between).collect()
    }
}

/// The known defects that it showed, and the cause of any other failure.
fn faults(result: &CaseResult) -> BTreeSet<String> {
    let known = result.known().into_iter().map(|defect| defect.identity().to_owned());
    known.chain(result.verdict.went_wrong().then(|| result.origin().to_owned())).collect()
}

/// A backport makes several changes along the versions, and halving could find a later one. So
/// the search starts in the oldest end's own release: at the listed fix, or else at its last build.
fn first_try(candidates: &[Version], oldest: &Version, fix: Option<&Version>) -> Option<usize> {
    let own = candidates.iter().take_while(|it| it.release() == oldest.release()).count();
    let at_fix = fix.and_then(|fix| candidates[..own].iter().position(|it| it >= fix));
    at_fix.or(own.checked_sub(1).filter(|_| own < candidates.len()))
}

/// The lists know of updates that cannot be installed here.
fn name_fixes(defect: &Catalogued, oldest: &Version) -> Result<()> {
    let mut text = format!(
        "\nIt is a known defect: {}\nFixed in: {}.",
        defect.about,
        DefectText(defect).fixed_in()
    );
    if defect.affects(oldest) {
        text += &format!("\nFor {oldest}: {}.", DefectText(defect).remedy(oldest));
    }
    Ok(writeln!(std::io::stdout(), "{}", printable(&text))?)
}

/// Halves the candidates until none is left. Returns those around the change that gave no answer.
fn narrow<T>(
    candidates: Vec<T>,
    mut first: Option<usize>,
    mut has_changed: impl FnMut(&T) -> Option<bool>,
) -> Vec<T> {
    let mut range = 0..candidates.len();
    let mut open: Vec<usize> = range.clone().collect();
    while !open.is_empty() {
        let middle = open.remove(first.take().unwrap_or(open.len() / 2));
        match has_changed(&candidates[middle]) {
            Some(true) => range.end = middle,
            Some(false) => range.start = middle + 1,
            None => {}
        }
        open.retain(|index| range.contains(index));
    }
    candidates.into_iter().take(range.end).skip(range.start).collect()
}

fn conclude(ends: &[Trial; 2], untested: &[Version]) -> Result<()> {
    let [last, first] = ends.each_ref().map(|trial| trial.version.to_string());
    let cells = ends.each_ref().map(|trial| Cell(vec![&trial.result]));
    let mut out = std::io::stdout();
    writeln!(out, "\n{}", difference([&last, &first], &cells))?;
    writeln!(out, "The outcome first changes in {first}. The last release before that is {last}.")?;
    if !untested.is_empty() {
        let names: Vec<String> = untested.iter().map(Version::to_string).collect();
        writeln!(out, "It may change earlier, in {}, which could not be tried.", names.join(", "))?;
    }
    Ok(())
}

#[test]
fn narrowing_ends_beside_the_change_whichever_candidates_give_no_answer() {
    const COUNT: usize = 7;
    for (change, mute) in (0..=COUNT).flat_map(|change| (0..1 << COUNT).map(move |m| (change, m))) {
        let (mut tried, answers) = (Vec::new(), |index: &usize| mute >> index & 1 == 0);
        let untested = narrow((0..COUNT).collect(), None, |index| {
            tried.push(*index);
            answers(index).then_some(*index >= change)
        });
        let (last, first) = ((0..change).rfind(answers), (change..COUNT).find(answers));
        assert!(last.iter().chain(&first).all(|index| tried.contains(index)));
        let between = last.map_or(0, |last| last + 1)..first.unwrap_or(COUNT);
        assert_eq!(untested, between.collect::<Vec<_>>());
        assert!(mute != 0 || tried.len() == 3);
    }
}

#[test]
fn the_search_starts_in_the_oldest_ends_own_release() {
    let version = |text: &str| text.parse::<Version>().unwrap();
    let candidates = ["17.0.8", "17.0.9", "17.0.18", "20.0.0", "20.0.2"].map(version);
    let first = |oldest, fix: Option<&str>| {
        first_try(&candidates, &version(oldest), fix.map(version).as_ref())
    };
    assert_eq!(first("17.0.3", Some("17.0.9")), Some(1));
    assert_eq!(first("17.0.3", Some("17.0.21")), Some(2));
    assert_eq!(first("17.0.3", None), Some(2));
    assert_eq!(first("11.0.30", None), None);
}
