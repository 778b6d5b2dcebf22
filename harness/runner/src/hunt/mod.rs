//! Spends a given time on new scenarios, and on cases under combinations of conditions.

mod planner;
mod plans;
mod reduce;
mod state;

use crate::execute::generated::generate;
use crate::execute_under;
use crate::gate::Circumstances;
use crate::timings::Timings;
use crate::{Ending, Runner, interrupt};
use anyhow::{Result, ensure};
use jvm_conform_base::{Case, Condition, Setup};
use jvm_conform_jdk::Jdk;
use jvm_conform_results::HuntStatus;
use jvm_conform_results::{CaseResult, ResultFile, Shard};
use plans::Plans;
use state::HuntState;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// A launch counts as hung after this long, plus a multiple of the case's usual time.
const HANG_LIMIT: Duration = Duration::from_secs(20);
const SLOWDOWN: u32 = 20;
/// For a case that has not run on this machine yet.
const USUAL: Duration = Duration::from_millis(500);
/// No trial starts this close to the end.
const LAST_CALL: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(50);

/// What a hunt is to try, and for how long.
pub struct Hunt {
    /// The cases from which trials are drawn.
    pub cases: Vec<Arc<Case>>,
    /// The JDKs to hunt on, which share the time and the workers.
    pub jdks: Vec<Arc<Jdk>>,
    /// The conditions that trials combine.
    pub conditions: Vec<&'static Condition>,
    /// How long the whole hunt may take.
    pub time: Duration,
    /// Chooses the trials and their order.
    pub seed: u64,
    /// How many trials may run at once.
    pub workers: NonZero<usize>,
    /// The part of the trials that this machine takes. With `None`, it takes all.
    pub shard: Option<Shard>,
}

/// One run of a case.
#[derive(Clone)]
struct Trial {
    case: Arc<Case>,
    under: Circumstances,
}

/// The hunt on one JDK.
struct Ground {
    runner: Arc<Runner>,
    jdk: Arc<Jdk>,
    plans: Mutex<Plans>,
    state: Mutex<HuntState>,
    timings: Arc<Timings>,
    is_over: Arc<AtomicBool>,
}

impl Hunt {
    /// With all conditions, in one shard.
    pub fn new(
        cases: Vec<Arc<Case>>,
        jdks: Vec<Arc<Jdk>>,
        time: Duration,
        seed: u64,
        workers: NonZero<usize>,
    ) -> Self {
        Self {
            cases,
            jdks,
            conditions: Condition::all().collect(),
            time,
            seed,
            workers,
            shard: None,
        }
    }

    /// `show` gets the status several times a second, with the failures of a new cause since.
    /// It may end the hunt early. A hunt that has found nothing lets its last trials end, so that
    /// a JVM that hangs is not taken for a slow one.
    pub fn run(
        self,
        runner: &Arc<Runner>,
        mut show: impl FnMut(HuntStatus, &[CaseResult]) -> ControlFlow<()>,
    ) -> Result<(ResultFile, Ending)> {
        let (started, timings) = (Instant::now(), Arc::new(Timings::load(runner.cache())));
        let (is_over, is_interrupted) =
            (Arc::<AtomicBool>::default(), Arc::<AtomicBool>::default());
        let listener = Arc::downgrade(&is_interrupted);
        interrupt::listen(move || {
            listener.upgrade().inspect(|it| it.store(true, SeqCst)).is_some()
        });
        let mut grounds = Vec::new();
        for jdk in &self.jdks {
            let plans = Plans::new(&self, runner.gate(jdk))?;
            grounds.push(Ground {
                state: Mutex::new(HuntState::new(jdk, self.seed, plans.planners())),
                plans: Mutex::new(plans),
                runner: Arc::clone(runner),
                jdk: Arc::clone(jdk),
                timings: Arc::clone(&timings),
                is_over: Arc::clone(&is_over),
            });
        }
        let grounds: Arc<[Ground]> = grounds.into();
        let start_worker = |first: usize| {
            let grounds = Arc::clone(&grounds);
            std::thread::Builder::new().spawn(move || {
                let turns = grounds.iter().cycle().skip(first);
                turns.take_while(|ground| ground.goes_on()).for_each(Ground::try_next);
            })
        };
        let workers = (0..self.workers.get()).map(start_worker).collect::<Result<Vec<_>, _>>()?;
        let mut report = || {
            let mut status = HuntStatus { elapsed: started.elapsed(), ..HuntStatus::default() };
            let news: Vec<CaseResult> =
                grounds.iter().flat_map(|it| it.state().report(&mut status)).collect();
            show(status, &news)
        };
        let is_unfinished = || {
            started.elapsed() < self.time || grounds.iter().any(|it| it.state().awaits_verdict())
        };
        while is_unfinished() && !is_interrupted.load(SeqCst) {
            is_over.store(started.elapsed() + LAST_CALL.min(self.time / 10) >= self.time, SeqCst);
            if report().is_break() {
                break;
            }
            std::thread::sleep(TICK);
        }
        let is_cut_short = is_interrupted.load(SeqCst) || started.elapsed() < self.time;
        let has_lost_workers =
            !is_over.swap(true, SeqCst) && workers.iter().any(|it| it.is_finished());
        let _ = report();
        ensure!(!has_lost_workers, "a worker died");
        let mut file = ResultFile::new(Vec::new(), 0);
        file.ran_as(jvm_conform_results::RunRecord { is_hunt: true, ..runner.record() });
        grounds
            .iter()
            .for_each(|ground| ground.state().close(started.elapsed(), is_cut_short, &mut file));
        Ok((file, if is_interrupted.load(SeqCst) { Ending::Interrupted } else { Ending::Complete }))
    }
}

/// None for a case that asks for a long timeout. Its time may be unknown, or be that of other input.
fn hang_limit(setup: &Setup, usual: Option<Duration>, least: Duration) -> Option<Duration> {
    (setup.timeout <= Setup::default().timeout).then(|| least + usual.unwrap_or(USUAL) * SLOWDOWN)
}

impl Ground {
    fn goes_on(&self) -> bool {
        !self.is_over.load(SeqCst)
    }

    fn state(&self) -> MutexGuard<'_, HuntState> {
        self.state.lock().expect("nothing panics under this lock")
    }

    fn execute(&self, trial: &Trial, least_limit: Duration) -> CaseResult {
        // A generated case's usual time is that of several scenarios.
        let usual = self.timings.usual(&trial.case.name).filter(|_| trial.under.scenario.is_none());
        let mut under = trial.under.clone();
        under.hang_limit = hang_limit(&trial.case.setup, usual, least_limit);
        under.drops_idle = true;
        execute_under(&self.runner, &trial.case, &self.jdk, &under)
    }

    fn plans(&self) -> MutexGuard<'_, Plans> {
        self.plans.lock().expect("nothing panics under this lock")
    }

    /// Gives a generated case the scenario of the trial's seed, and the conditions that allow it.
    fn with_scenario(&self, Trial { case, under }: &Trial) -> Result<Trial, Box<CaseResult>> {
        let mut filled = under.clone();
        if case.setup.generator.is_some() {
            let scenario = generate(&self.runner, case, &self.jdk, under.seed)?;
            filled.scenario = Some(Arc::new(self.state().steering.steer(scenario)));
            while !filled.admits(case, self.runner.gate(&self.jdk))
                && filled.conditions.pop().is_some()
            {}
        }
        Ok(Trial { case: Arc::clone(case), under: filled })
    }

    fn try_next(&self) {
        let (gate, started) = (self.runner.gate(&self.jdk), Instant::now());
        let planned = self.plans().next(gate);
        if !self.state().begin(&planned) {
            self.plans().charge(&planned, Duration::ZERO);
            // Else a hunt in which each trial would hang spins.
            return std::thread::sleep(Duration::from_millis(1));
        }
        let due = hang_limit(&planned.case.setup, None, HANG_LIMIT).map(|_| Due::on(self));
        let (mut result, mut trial) = match self.with_scenario(&planned) {
            Ok(trial) => (self.execute(&trial, HANG_LIMIT), trial),
            Err(result) => (*result, planned),
        };
        let mut new = self.enter(&trial, result);
        // A known crash hides the rest of its scenario, which is therefore played again without it.
        while new.is_none()
            && let Some(steered) = self.steered(&trial)
            && self.goes_on()
            && self.state().begin(&steered)
        {
            (result, trial) = (self.execute(&steered, HANG_LIMIT), steered);
            new = self.enter(&trial, result);
        }
        self.plans().charge(&trial, started.elapsed());
        drop(due);
        if let Some((finding, result)) = new {
            self.look_into(finding, &trial, &result);
            self.state().settled += 1;
        }
    }

    /// Gives the index and the result of a finding that is new.
    fn enter(&self, trial: &Trial, result: CaseResult) -> Option<(usize, CaseResult)> {
        let facts = trial.under.narrow(self.runner.gate(&self.jdk));
        let listed =
            self.runner.settings.known_defects.listed_under(&result.case, &facts, &result.under);
        self.state().enter(trial, result, &listed)
    }

    /// The trial without the defects that have shown since it began, if it has any of them.
    fn steered(&self, trial: &Trial) -> Option<Trial> {
        let played = trial.under.scenario.as_deref()?;
        let scenario = self.state().steering.steer(played.clone());
        let mut steered = trial.clone();
        steered.under.scenario = Some(Arc::new((scenario != *played).then_some(scenario)?));
        Some(steered)
    }
}

/// Counts a trial that the hunt waits for, until it ends, even by a panic.
struct Due<'a>(&'a Ground);

impl<'a> Due<'a> {
    fn on(ground: &'a Ground) -> Self {
        ground.state().due += 1;
        Self(ground)
    }
}

impl Drop for Due<'_> {
    fn drop(&mut self) {
        self.0.state().due -= 1;
    }
}

#[test]
fn a_case_that_asks_for_a_long_timeout_keeps_it() {
    let (mut setup, seconds) = (Setup::default(), Duration::from_secs);
    assert_eq!(hang_limit(&setup, Some(seconds(1)), HANG_LIMIT), Some(seconds(40)));
    assert_eq!(hang_limit(&setup, None, HANG_LIMIT), Some(seconds(30)));
    setup.timeout += seconds(1);
    assert_eq!(hang_limit(&setup, Some(seconds(1)), HANG_LIMIT), None);
    assert_eq!(hang_limit(&setup, None, HANG_LIMIT), None);
}
