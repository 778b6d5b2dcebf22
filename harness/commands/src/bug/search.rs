//! Runs a defect's cases until it shows, or until it is unlikely to be there.

use super::{Bug, Way};
use anyhow::Result;
use jvm_conform_base::{Case, Scenario};
use jvm_conform_core::gate::Circumstances;
use jvm_conform_core::{Runner, execute_under, generate};
use jvm_conform_jdk::Jdk;
use jvm_conform_results::{CaseResult, Verdict};
use std::num::NonZero;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

/// A defect counts as absent once it would have stayed hidden with less than this chance.
const DOUBT: f64 = 0.01;
/// For a defect whose rate is not known.
const UNRATED_RUNS: u32 = 40;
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

pub enum Conclusion {
    Present,
    /// With the chance that it is there all the same, which is none if it would show each time.
    Absent(Option<f64>),
    Inconclusive(String),
}

/// What the runs have shown.
#[derive(Default)]
pub struct Evidence {
    /// The runs that showed the defect, or that would have if it had come.
    pub runs: u32,
    pub hits: u32,
    /// The first run that showed it, or else one that did not.
    pub sample: Option<CaseResult>,
    /// The logarithm of the chance that a rated way stays hidden in these runs.
    unseen: f64,
    is_ruled_out: bool,
    /// Why some run could not tell.
    obstacle: Option<String>,
    /// Whether such a run was of a case that would show the defect each time.
    is_blocked: bool,
}

impl Evidence {
    pub fn conclusion(&self) -> Conclusion {
        let chance = self.unseen.exp();
        match &self.obstacle {
            _ if self.hits > 0 => Conclusion::Present,
            Some(why) if self.is_blocked => Conclusion::Inconclusive(why.clone()),
            _ if self.is_ruled_out => Conclusion::Absent(None),
            _ if chance <= DOUBT => Conclusion::Absent(Some(chance)),
            Some(why) if self.runs == 0 => Conclusion::Inconclusive(why.clone()),
            _ if self.runs == 0 => Conclusion::Inconclusive("none of its cases can run".to_owned()),
            _ if self.unseen == 0.0 => Conclusion::Inconclusive(
                "it shows only at times, and its rate has not been measured".to_owned(),
            ),
            _ => Conclusion::Inconclusive(format!(
                "on a JDK with the defect, so few runs miss it with a chance of {:.0}%",
                chance * 100.0
            )),
        }
    }

    fn add(&mut self, bug: &Bug, way: &Way, result: CaseResult) {
        let shows =
            bug.ways.iter().any(|it| it.entry.names(&result.case) && it.entry.shows_in(&result));
        let shows = shows && result.verdict.rule_held() == Some(false);
        // Another failure may have ended the case early, but a known wrong answer does not.
        let went_on = result.verdict == Verdict::KnownDefect
            && result.stack.is_empty()
            && way.entry.intermittent;
        if shows {
            (self.runs, self.hits) = (self.runs + 1, self.hits + 1);
        } else if result.verdict.rule_held() == Some(true) || went_on {
            self.runs += 1;
            self.is_ruled_out |= !way.entry.intermittent;
            self.unseen += way.entry.min_rate.map_or(0.0, |rate| (1.0 - rate).ln());
        } else {
            let CaseResult { case, verdict, reason, .. } = &result;
            let is_blocked = !way.entry.intermittent && *verdict != Verdict::Skip;
            if is_blocked || self.obstacle.is_none() {
                self.obstacle = Some(format!("{case} gives {verdict}: {reason}"));
            }
            self.is_blocked |= is_blocked;
            return;
        }
        match self.sample.is_none() || shows && self.hits == 1 {
            true => self.sample.replace(result).inspect(CaseResult::discard_files),
            false => Some(result).inspect(CaseResult::discard_files),
        };
    }
}

/// A case, and the way of the defect for which it is run.
type Attempt<'a> = (&'a Way, &'a Arc<Case>);

impl Search<'_> {
    pub fn run(&self) -> Result<Evidence> {
        let (gate, mut attempts) = (self.runner.gate(self.jdk), Vec::<Attempt>::new());
        let mut evidence = Evidence::default();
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
                let needed =
                    rate.map(|rate| 2 * (DOUBT.ln() / (1.0 - rate).ln()).ceil().max(1.0) as u32);
                needed.unwrap_or(UNRATED_RUNS)
            }
        };
        if self.runs.is_some() {
            attempts.retain(|(way, _)| std::ptr::eq(*way, best));
        }
        let (count, next) = (self.runs.map_or(count, NonZero::get), AtomicU32::new(0));
        let evidence = Mutex::new(evidence);
        let lock = || evidence.lock().expect("nothing panics under this lock");
        let is_settled = || {
            self.runs.is_none()
                && matches!(lock().conclusion(), Conclusion::Present | Conclusion::Absent(Some(_)))
        };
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
