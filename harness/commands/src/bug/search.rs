//! Runs a defect's cases until it shows, or until it is unlikely to be there.

use super::evidence::runs_to_rule_out;
use super::{Bug, Conclusion, Evidence, Way};
use crate::repro::Finding;
use anyhow::Result;
use jvm_conform_base::{Case, Scenario};
use jvm_conform_core::gate::Circumstances;
use jvm_conform_core::{Runner, execute_under, generate};
use jvm_conform_jdk::Jdk;
use jvm_conform_results::CaseResult;
use std::num::NonZero;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

/// For a defect whose rate is not known.
const UNRATED_RUNS: u32 = 40;
/// The effort at which the rates are measured.
const MEASURED_EFFORT: u32 = 2;
/// How many seeds are looked at for a scenario that has a defect's steps.
const SEEDS_PER_RUN: u64 = 5000;

/// How to look for a defect on one JDK.
pub struct Search<'a> {
    pub bug: &'a Bug,
    pub runner: &'a Arc<Runner>,
    pub jdk: &'a Arc<Jdk>,
    pub workers: NonZero<usize>,
    /// Makes just so many runs of the case that shows it best, also after it has shown.
    pub runs: Option<NonZero<u32>>,
}

/// A case, and the way of the defect for which it is run.
type Attempt<'a> = (&'a Way, &'a Arc<Case>);

impl Search<'_> {
    /// Tries the cases, and the plain reproducer, which may be sharper.
    pub fn run(&self) -> Result<Evidence> {
        let settings = &self.runner.settings;
        // A reproducer has its own options.
        let is_plain = self.runs.is_none()
            && settings.vm_options.0.is_empty()
            && settings.under.names().is_empty();
        let Some(finding) = self.bug.finding.as_ref().filter(|_| is_plain) else {
            return self.run_cases();
        };
        let is_as_sharp = |way: &Way| !way.entry.intermittent || way.entry.min_rate >= finding.rate;
        if self.bug.ways_for(&self.jdk.version).any(is_as_sharp) {
            return self.run_reproducer(finding, self.run_cases()?);
        }
        let evidence = self.run_reproducer(finding, self.no_evidence())?;
        // It may need a newer JDK than the cases do.
        if evidence.runs == 0 { self.run_cases() } else { Ok(evidence) }
    }

    fn run_reproducer(&self, finding: &Finding, mut evidence: Evidence) -> Result<Evidence> {
        for run in 0..finding.tries() {
            match evidence.conclusion() {
                Conclusion::Present | Conclusion::Absent(None) => break,
                Conclusion::Absent(Some(_)) if run > 0 => break,
                _ => {}
            }
            let Some(shows) = finding.shows_on(self.jdk)? else { break };
            evidence.add_run_of_reproducer(shows, finding.rate);
        }
        Ok(evidence)
    }

    fn no_evidence(&self) -> Evidence {
        let mut evidence = Evidence::default();
        if self.runner.settings.effort < MEASURED_EFFORT {
            evidence.handicap = Some("its rate holds only from --effort 2 on");
        }
        if std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1) {
            evidence.handicap = Some("its rate holds only with two cores or more");
        }
        evidence
    }

    pub fn run_cases(&self) -> Result<Evidence> {
        let (gate, mut attempts) = (self.runner.gate(self.jdk), Vec::<Attempt>::new());
        let mut evidence = self.no_evidence();
        for way in self.bug.ways_for(&self.jdk.version) {
            let under = self.circumstances(way)?;
            for case in &way.cases {
                let is_same = |(other, own): &Attempt| {
                    own.name == case.name
                        && (&other.entry.under, &other.entry.steps)
                            == (&way.entry.under, &way.entry.steps)
                };
                match gate.admit(&case.setup) {
                    Err(skip) => {
                        evidence.obstacle =
                            Some(format!("{} is skipped: {}", case.name, skip.message))
                    }
                    Ok(()) if attempts.iter().any(is_same) || !under.admits(case, gate) => {}
                    Ok(()) => attempts.push((way, case)),
                }
            }
        }
        let Some((best, _)) = attempts.first().copied() else { return Ok(evidence) };
        let count = match (best.entry.intermittent, best.entry.min_rate) {
            (false, _) => {
                attempts.retain(|(way, _)| !way.entry.intermittent);
                attempts.len() as u32
            }
            (true, rate) => {
                attempts.retain(|(way, _)| rate.is_none() || way.entry.min_rate.is_some());
                // Some runs may end in another defect.
                rate.map_or(UNRATED_RUNS, |rate| 2 * runs_to_rule_out(rate))
            }
        };
        let needed = best.entry.min_rate.map(runs_to_rule_out).filter(|it| *it > UNRATED_RUNS);
        if let (Some(needed), None) = (needed, self.runs) {
            eprintln!("note: this defect is rare, so it takes {needed} runs to rule it out");
        }
        if self.runs.is_some() {
            attempts.retain(|(way, _)| std::ptr::eq(*way, best));
        }
        let (count, next) = (self.runs.map_or(count, NonZero::get), AtomicU32::new(0));
        let evidence = Mutex::new(evidence);
        let lock = || evidence.lock().expect("nothing panics under this lock");
        let is_settled = || self.runs.is_none() && lock().is_settled();
        let work = || -> Result<()> {
            while let run = next.fetch_add(1, SeqCst)
                && run < count
                && !is_settled()
            {
                let (way, case) = attempts[run as usize % attempts.len()];
                let result = self.attempt(way, case, run)?;
                lock().add(self.bug, way, result);
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let workers = Vec::from_iter((0..self.workers.get()).map(|_| scope.spawn(work)));
            workers.into_iter().try_for_each(|it| it.join().expect("no worker panics"))
        })?;
        Ok(std::mem::take(&mut lock()))
    }

    /// The user's conditions, and those that the way needs.
    fn circumstances(&self, way: &Way) -> Result<Circumstances> {
        let own = &self.runner.settings.under;
        Circumstances::named(&[own.names(), way.entry.under.clone()].concat(), own.seed)
    }

    fn attempt(&self, way: &Way, case: &Arc<Case>, run: u32) -> Result<CaseResult> {
        let mut under = self.circumstances(way)?;
        under.seed = under.seed.wrapping_add(run.into());
        under.scenario = way.entry.scenario.clone().filter(|_| case.setup.generator.is_some());
        if case.setup.generator.is_some() && under.scenario.is_none() {
            match self.scenario(way, case, under.seed) {
                Ok(scenario) => under.scenario = Some(Arc::new(scenario)),
                Err(result) => return Ok(*result),
            }
        }
        Ok(execute_under(self.runner, case, self.jdk, &under))
    }

    /// A new scenario that has the defect's steps. Each other one has no further operations, which
    /// makes a race more frequent, but may lose a step that the entry does not name.
    fn scenario(
        &self,
        way: &Way,
        case: &Arc<Case>,
        seed: u64,
    ) -> Result<Scenario, Box<CaseResult>> {
        let (patterns, generator) =
            (&way.entry.steps, case.setup.generator.expect("it is generated"));
        let mut scenario = Scenario::default();
        for offset in 0..SEEDS_PER_RUN {
            scenario = generate(
                self.runner,
                case,
                self.jdk,
                seed.wrapping_mul(SEEDS_PER_RUN).wrapping_add(offset),
            )?;
            if scenario.has(patterns) {
                break;
            }
        }
        if seed.is_multiple_of(2) && !patterns.is_empty() {
            scenario.steps.retain(|step| {
                !generator.is_operation(step) || patterns.iter().any(|it| step.matches(it))
            });
        }
        Ok(scenario)
    }
}
