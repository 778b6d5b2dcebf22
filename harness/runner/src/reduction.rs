//! Makes a failure as small as it can be: the fewest conditions, and the fewest steps.

use crate::execute::cause::is_hang;
use crate::gate::Circumstances;
use jvm_conform_base::{Generator, Scenario};
use jvm_conform_results::CaseResult;
use std::sync::Arc;

/// A failure with the rate r gets this many chances over r to show with less.
const CHANCES: u32 = 3;
/// The runs that one failure's scenario may cost. Those of a hang count as several each.
const MOST_RUNS: u32 = 400;
const RUNS_PER_HANG: u32 = 25;

/// Runs a failed case again, and keeps the results.
pub trait Repeater {
    /// Gives the result if the case fails as it did at first.
    fn again(&mut self, under: &Circumstances) -> Option<CaseResult>;
    /// Has this result stand for the failure.
    fn simplify(&mut self, result: CaseResult);
    /// Whether there is time for another run.
    fn goes_on(&self) -> bool;
}

/// The circumstances of one failure, as they become fewer.
pub struct Reduction<'a, R> {
    repeater: &'a mut R,
    under: Circumstances,
    /// How many runs it took to see the failure, and how often it was seen in them.
    rate: (u32, u32),
    runs: u32,
}

impl<'a, R: Repeater> Reduction<'a, R> {
    /// For a failure that recurred so often in so many runs.
    pub fn new(repeater: &'a mut R, under: Circumstances, recurred: u32, runs: u32) -> Self {
        Self { repeater, under, rate: (runs.max(1), recurred.max(1)), runs: 0 }
    }

    /// Gives what is left, and whether each part of it was tried for being needless.
    pub fn run(
        mut self,
        first: &CaseResult,
        generator: Option<Generator>,
    ) -> (Circumstances, bool) {
        let scenario = generator.zip(self.under.scenario.clone());
        if let Some((generator, scenario)) = &scenario {
            let narrow = narrowed(scenario, generator, first);
            _ = narrow != **scenario && self.fails_with(&narrow);
        }
        for condition in self.under.conditions.clone() {
            let mut fewer = self.under.clone();
            fewer.conditions.retain(|other| other.name != condition.name);
            self.fails_under(fewer);
        }
        if let Some(scenario) = scenario.and(self.under.scenario.clone()) {
            _ = Scenario::clone(&scenario).shrunk(|smaller| self.fails_with(smaller));
        }
        let is_complete = self.repeater.goes_on() && self.runs < MOST_RUNS;
        (self.under, is_complete)
    }

    fn fails_with(&mut self, scenario: &Scenario) -> bool {
        let scenario = Some(Arc::new(scenario.clone()));
        self.runs < MOST_RUNS && self.fails_under(Circumstances { scenario, ..self.under.clone() })
    }

    fn fails_under(&mut self, under: Circumstances) -> bool {
        let (runs, seen) = self.rate;
        // A failure that has come each time needs no third chance.
        let chances = if runs <= seen { 2 } else { (CHANCES * runs).div_ceil(seen) };
        for run in 1..=chances {
            if !self.repeater.goes_on() {
                break;
            }
            self.runs += 1;
            if let Some(result) = self.repeater.again(&under) {
                self.runs += if is_hang(&result) { RUNS_PER_HANG } else { 0 };
                // The rate changes as parts go, so the latest runs count most.
                self.rate = (runs.div_ceil(2) + run, seen.div_ceil(2) + 1);
                self.repeater.simplify(result);
                self.under = under;
                return true;
            }
        }
        false
    }
}

/// Without the operations that the failure does not mention. The others then run far more often.
fn narrowed(scenario: &Scenario, generator: &Generator, failure: &CaseResult) -> Scenario {
    let texts = || failure.stack.iter().chain([&failure.reason]);
    let mut steps = scenario.steps.clone();
    steps.retain(|step| !generator.is_operation(step) || texts().any(|it| it.contains(&step.name)));
    Scenario { steps }
}
