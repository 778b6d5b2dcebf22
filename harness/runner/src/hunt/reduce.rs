//! Drops conditions from a failure until the fewest remain, and measures how often it recurs.

use super::state::is_hang;
use super::{Ground, HANG_LIMIT, Trial};
use jvm_conform_results::{CaseResult, Verdict};
use std::time::Duration;

/// How often a failure is repeated, first to learn its rate and then to report it.
const REPEATS: u32 = 10;
const REPEATS_OF_A_HANG: u32 = 2;
/// A failure with the rate r gets this many chances over r to show without a condition.
const CHANCES: u32 = 3;
/// The first hang had the whole limit. Those that follow only tell which conditions it needs.
const BRIEF_HANG_LIMIT: Duration = Duration::from_secs(3);

impl Ground {
    pub(super) fn look_into(&self, finding: usize, mut trial: Trial, first: &CaseResult) {
        // A hang and a wait in vain each take seconds.
        let is_slow = is_hang(first) || first.reason.contains("waited in vain");
        let (repeats, limit) =
            if is_slow { (REPEATS_OF_A_HANG, BRIEF_HANG_LIMIT) } else { (REPEATS, HANG_LIMIT) };
        let again = |trial: &Trial| {
            let result = self.execute(trial, limit);
            let is_same = result.verdict == first.verdict
                && (result.cause == first.cause || is_hang(first) && is_hang(&result));
            if !is_same {
                result.discard_files();
            }
            is_same.then_some(result)
        };
        let measure = |trial: &Trial| {
            for _ in (0..repeats).take_while(|_| self.goes_on()) {
                let recurred = again(trial).inspect(CaseResult::discard_files).is_some();
                let mut state = self.state();
                state.finding(finding).repeated += 1;
                state.finding(finding).recurred += u32::from(recurred);
            }
            self.state().finding(finding).recurred
        };
        if first.verdict == Verdict::Error {
            return;
        }
        // A hang that was seen once is taken to recur, since each try is dear.
        let recurred = if is_slow { repeats * CHANCES } else { measure(&trial) };
        let chances = (CHANCES * repeats).div_ceil(recurred.max(1));
        let mut is_simpler = false;
        for condition in trial.under.conditions.clone() {
            let mut fewer = trial.clone();
            fewer.under.conditions.retain(|other| other.name != condition.name);
            if let Some(result) =
                (0..chances).take_while(|_| self.goes_on()).find_map(|_| again(&fewer))
            {
                self.state().simplify(finding, result);
                (trial, is_simpler) = (fewer, true);
            }
        }
        self.state().finding(finding).is_reduced = self.goes_on();
        if is_hang(first) {
            self.state().retire(finding);
        }
        if is_simpler || is_slow {
            measure(&trial);
        }
    }
}
