//! Watches the agent for a given time: in the program under conditions, and in generated scenarios.

use super::cases::waive_assumptions;
use super::launcher::{Ending, Launcher, last_lines, suits_a_program};
use super::side::agent_file;
use super::watch::{Presence, Watch};
use anyhow::{Result, bail};
use jvm_conform_base::{Case, Condition, Family, Random, Suite};
use jvm_conform_core::{self as runner, Runner, Schedule, Settings};
use jvm_conform_jdk::watcher::{Focus, Record};
use jvm_conform_results::agent_check::{Finding, Rule};
use jvm_conform_results::{CaseResult, Verdict, counted};
use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Where agents go wrong most. Each trial has the next of them, so that a short check has all.
const MAIN_CONDITIONS: [&str; 6] = [
    "other-virtual-threads",
    "class-churn",
    "all-events",
    "retransform",
    "idle-transformer",
    "full-gc",
];
/// Each so many trials of the program attach the agent late.
const LATE_TRIALS: u64 = 3;
/// A failure is the agent's if it recurs this often with it, and as often does not without it.
const CONFIRMATIONS: usize = 3;
const CRASHED: &str = "the JVM crashed";

/// The trials on one JDK.
pub struct Stress<'a, 'b, 'c> {
    pub launcher: &'a Launcher<'a>,
    pub watch: &'a mut Watch<'b, 'c>,
    /// Makes the settings of a run of cases, without the agent or with it.
    pub settings: &'a dyn Fn(bool) -> Result<Settings>,
    /// From [`cases`].
    pub cases: Vec<Arc<Case>>,
}

/// The generated cases that concern agents, each with one scenario in a run.
pub fn cases(suites: &[&'static Suite], agents: &[String]) -> Vec<Arc<Case>> {
    let prepare = |mut case: Case| {
        case.setup.generator = Some(case.setup.generator?.with_seeds(1));
        waive_assumptions(&mut case, agents);
        (!case.name.starts_with("gc::")).then(|| Arc::new(case))
    };
    suites.iter().flat_map(|suite| suite.cases()).filter_map(prepare).collect()
}

/// What has really happened.
#[derive(Default)]
struct Done {
    runs: usize,
    attached: usize,
    scenarios: usize,
    /// The conditions that were in force, and did something.
    conditions: BTreeSet<&'static str>,
    refuses_attach: bool,
}

/// How a trial went wrong, and the lines that show it.
type Failure = (String, Vec<String>);

impl Stress<'_, '_, '_> {
    /// The program and the scenarios get half of the time each. A trial that has begun is finished,
    /// and however short the time, there is a late attach and a scenario.
    pub fn run(&mut self, time: Duration, seed: u64) -> Result<()> {
        self.launcher
            .program
            .progress
            .step(&format!("Stressing the agent for {} s", time.as_secs()));
        let (started, mut done) = (Instant::now(), Done::default());
        let (mut spent, mut trials) = ([Duration::ZERO; 2], [0; 2]);
        loop {
            let kind = match trials {
                [0 | 1, _] => 0,
                [_, 0] if !self.cases.is_empty() => 1,
                _ if started.elapsed() >= time => break,
                _ => usize::from(spent[1] < spent[0] && !self.cases.is_empty()),
            };
            let begun = Instant::now();
            match kind {
                0 => self.run_program(
                    seed.wrapping_add(trials[0]),
                    trials[0] % LATE_TRIALS == 1,
                    &mut done,
                )?,
                _ => self.play_scenario(seed.wrapping_add(trials[1]), &mut done)?,
            }
            spent[kind] += begun.elapsed();
            trials[kind] += 1;
        }
        let conditions = Vec::from_iter(done.conditions).join(", ");
        self.watch.check.checked.push(format!(
            "Under stress, the agent was watched in {} and in {} of the program. It was attached late in {} of these. The conditions were: {conditions}.",
            counted(done.scenarios, "generated scenario"), counted(done.runs, "run"), done.attached
        ));
        if done.runs == 0 {
            self.watch
                .check
                .doubts
                .push("no run of the program under stress came to its end".to_owned());
        }
        Ok(())
    }

    fn run_program(&mut self, seed: u64, is_late: bool, done: &mut Done) -> Result<()> {
        let mut random = Random::new(seed, "program");
        let main = Condition::named(MAIN_CONDITIONS[seed as usize % MAIN_CONDITIONS.len()]);
        let others = Condition::built_in()
            .filter(|it| suits_a_program(it) && it.family != Family::WhenTheAgentCame);
        // A condition that this JDK or this agent rules out is left out.
        let (mut launcher, mut conditions) = (self.launcher.clone(), Vec::new());
        for condition in main.into_iter().chain(random.some(&Vec::from_iter(others), 1..=3)) {
            if let Ok(staged) = launcher.also_under(condition, seed) {
                launcher = staged;
                conditions.push(condition.name);
            }
        }
        let is_late = is_late && !done.refuses_attach;
        let presence = if is_late { Presence::Attached } else { Presence::AtTheStart };
        let usage = &self.watch.check.usage;
        let focus = match random.percent(30) {
            is_rare if usage.has_java && (is_rare || !usage.has_native) => Focus::Transformers,
            true => Focus::JniWarnings,
            false => Focus::References,
        };
        let watched = launcher.exercise(Some(focus), presence)?;
        let idle = launcher.idle_conditions();
        if let Some(refusal) = watched.refusal {
            done.refuses_attach = true;
            self.watch.check.note(format!(
                "The agent cannot be attached to a running JVM: {}",
                refusal.trim_end()
            ));
            return Ok(());
        }
        let faults = self.watch.add(&watched.record, || {
            Ok(launcher.exercise(Some(focus), Presence::Absent)?.record)
        })?;
        if watched.ending == Ending::Success {
            done.runs += 1;
            done.attached += usize::from(is_late);
            done.conditions.extend(
                conditions.iter().filter(|it| idle.as_ref().is_ok_and(|idle| !idle.contains(it))),
            );
        } else if faults == 0 {
            conditions.extend(is_late.then_some("a late attach"));
            let failure = (watched.ending.to_string(), last_lines(&watched.run));
            self.confirm(
                &format!("the program under {}", conditions.join(", ")),
                failure,
                |has_agent| {
                    let presence = if has_agent { presence } else { Presence::Absent };
                    Ok(launcher.exercise(None, presence)?.ending != Ending::Success)
                },
            )?;
        }
        launcher.idle_conditions().ok();
        Ok(())
    }

    /// Only crashes count here. A scenario's own rules assume that it has the JVM to itself, and it
    /// suspends threads that may hold the agent's locks.
    fn play_scenario(&mut self, seed: u64, done: &mut Done) -> Result<()> {
        let count = self.cases.len() as u64;
        let (case, seed) = (&self.cases[(seed % count) as usize], seed / count);
        let (case, launcher, settings) = (Arc::clone(case), self.launcher, self.settings);
        let play = |has_agent: bool, is_watched: bool| -> Result<(CaseResult, Record)> {
            let (mut settings, side) =
                (settings(has_agent)?, &launcher.program.sides[usize::from(has_agent)]);
            settings.under.seed = seed;
            settings
                .planted_options
                .extend(is_watched.then(|| launcher.watcher(Focus::References)).transpose()?);
            let (cases, jdks) = (vec![Arc::clone(&case)], vec![Arc::clone(&side.jdk)]);
            let schedule = Schedule {
                cases,
                jdks,
                repeat: NonZero::<u32>::MIN,
                workers: NonZero::<usize>::MIN,
                stop_at: Vec::new(),
            };
            let (mut file, ending) =
                schedule.run(&Runner::new(settings, side.runner.cache().clone())?, |_| {})?;
            launcher.program.progress.advance();
            match file.results.pop().filter(|_| ending != runner::Ending::Interrupted) {
                Some(result) => Ok((result, Record::take_from(launcher.folder)?)),
                None => bail!(super::Interrupted),
            }
        };
        let has_crashed =
            |it: &CaseResult| it.verdict == Verdict::Fail && it.reason.contains(CRASHED);
        let (result, record) = play(true, true)?;
        done.scenarios += usize::from(!matches!(result.verdict, Verdict::Skip | Verdict::Error));
        if self.watch.add(&record, || Ok(play(false, true)?.1))? == 0 && has_crashed(&result) {
            let lines = result
                .stack
                .iter()
                .cloned()
                .chain(result.rerun.map(|it| format!("again: {it}")))
                .collect();
            self.confirm(&case.name, (result.reason, lines), |has_agent| {
                Ok(has_crashed(&play(has_agent, false)?.0))
            })?;
        }
        Ok(())
    }

    /// `fails` repeats the trial unwatched, with the agent or without.
    fn confirm(
        &mut self,
        trial: &str,
        (how, details): Failure,
        mut fails: impl FnMut(bool) -> Result<bool>,
    ) -> Result<()> {
        let (check, mut count) = (&mut *self.watch.check, 1);
        for _ in 0..CONFIRMATIONS {
            if fails(false)? {
                check.note(format!("This fails without the agent too: {trial}."));
                return Ok(());
            }
            count += usize::from(fails(true)?);
        }
        let runs = format!(
            "in {count} of {} runs with the agent, and in none without it",
            CONFIRMATIONS + 1
        );
        let is_in_the_agent = details.iter().any(|line| {
            let files = self
                .launcher
                .program
                .agents
                .iter()
                .filter_map(|it| agent_file(it).rsplit(['/', ':']).next());
            line.contains("C  [") && files.into_iter().any(|file| line.contains(file))
        });
        if count > CONFIRMATIONS || is_in_the_agent {
            let finding = Finding::new(Rule::Stress, trial, format!("{trial} fails {runs}: {how}"));
            check.add(Finding { count: count as u64, details, ..finding });
        } else {
            check
                .doubts
                .push(format!("{trial} failed {runs}, too rarely to prove the cause: {how}"));
        }
        Ok(())
    }
}
