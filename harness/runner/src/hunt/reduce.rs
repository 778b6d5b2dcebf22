//! Looks into a new finding: reduces it, and measures how often it recurs.

use super::{Ground, HANG_LIMIT, Trial};
use crate::execute::cause::is_hang;
use crate::gate::Circumstances;
use crate::reduction::{Reduction, Repeater};
use jvm_conform_results::{CaseResult, Verdict};
use std::time::Duration;

/// How often a failure is repeated, first to learn its rate and then to report it.
const REPEATS: u32 = 10;
const REPEATS_OF_A_HANG: u32 = 2;
/// The first hang had the whole limit. Those that follow only tell what it needs.
const BRIEF_HANG_LIMIT: Duration = Duration::from_secs(3);

struct Inquiry<'a> {
    ground: &'a Ground,
    finding: usize,
    trial: &'a Trial,
    first: &'a CaseResult,
    limit: Duration,
    is_simpler: bool,
}

impl Repeater for Inquiry<'_> {
    fn again(&mut self, under: &Circumstances) -> Option<CaseResult> {
        let (first, trial) = (self.first, Trial { under: under.clone(), ..self.trial.clone() });
        let result = self.ground.execute(&trial, self.limit);
        let is_same = result.verdict == first.verdict
            && (result.cause == first.cause || is_hang(first) && is_hang(&result));
        if !is_same {
            result.discard_files();
        }
        is_same.then_some(result)
    }

    fn simplify(&mut self, result: CaseResult) {
        self.ground.state().simplify(self.finding, result);
        self.is_simpler = true;
    }

    fn goes_on(&self) -> bool {
        self.ground.goes_on()
    }
}

impl Inquiry<'_> {
    fn measure(&mut self, under: &Circumstances, repeats: u32) -> u32 {
        let ground = self.ground;
        for _ in (0..repeats).take_while(|_| ground.goes_on()) {
            let recurred = self.again(under).inspect(CaseResult::discard_files).is_some();
            let mut state = ground.state();
            state.finding(self.finding).repeated += 1;
            state.finding(self.finding).recurred += u32::from(recurred);
        }
        ground.state().finding(self.finding).recurred
    }
}

impl Ground {
    pub(super) fn look_into(&self, finding: usize, trial: &Trial, first: &CaseResult) {
        if first.verdict == Verdict::Error {
            return;
        }
        // A hang and a wait in vain each take seconds.
        let is_slow = is_hang(first) || first.reason.contains("waited in vain");
        let (repeats, limit) =
            if is_slow { (REPEATS_OF_A_HANG, BRIEF_HANG_LIMIT) } else { (REPEATS, HANG_LIMIT) };
        let mut inquiry = Inquiry { ground: self, finding, trial, first, limit, is_simpler: false };
        // A hang that was seen once is taken to recur, since each try is dear.
        let recurred = if is_slow { repeats } else { inquiry.measure(&trial.under, repeats) };
        let generator = trial.case.setup.generator;
        let (under, is_reduced) =
            Reduction::new(&mut inquiry, trial.under.clone(), recurred, repeats)
                .run(first, generator);
        self.state().finding(finding).is_reduced = is_reduced;
        if inquiry.is_simpler || is_slow {
            inquiry.measure(&under, repeats);
        }
        match generator.zip(under.scenario) {
            Some((generator, scenario)) if is_reduced => {
                let operations = scenario.steps.iter().filter(|step| generator.is_operation(step));
                self.state().tell_apart(finding, operations.map(|it| it.name.clone()).collect());
            }
            None if is_hang(first) => self.state().retire(finding),
            _ => {}
        }
    }
}
