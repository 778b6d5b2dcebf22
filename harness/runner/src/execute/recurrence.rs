//! Keeps a rare defect from excusing a failure that comes far more often.

use jvm_conform_base::protocol::{ROUNDS, failed_rounds};
use jvm_conform_results::known_defects::{Defect, TOO_OFTEN};
use jvm_conform_results::{CaseResult, Verdict};

/// A failure is too frequent if its entry's highest rate would give it with less than this chance.
const CHANCE: f64 = 1e-4;
/// A rate that is still in doubt after so many launches is close to the entry's.
const MOST_LAUNCHES: u32 = 20;
/// Fewer rounds say too little about a rate to excuse a failure.
const FEWEST_ROUNDS: u64 = 30;

/// How often a defect has shown. A trial is a round of a race, or else a run of the case.
#[derive(Clone, Copy, Default)]
struct Tally {
    hits: u64,
    trials: u64,
}

impl Tally {
    fn add(&mut self, result: &CaseResult, symptoms: &[&Defect]) {
        let is_hit = |finding: &&String| symptoms.iter().any(|it| it.describes(finding, result));
        let all = result.did.get(ROUNDS).copied().unwrap_or(1);
        let counts = result.each_finding().iter().filter(is_hit).map(|it| failed_rounds(it));
        let counts = Vec::from_iter(counts.map(|count| count.unwrap_or((1, all))));
        let hits: u64 = counts.iter().map(|count| count.0).sum();
        let trials = counts.iter().map(|count| count.1).min().unwrap_or(all).max(1);
        (self.hits, self.trials) = (self.hits + hits.min(trials), self.trials + trials);
    }

    fn rate(self) -> f64 {
        self.hits as f64 / self.trials as f64
    }

    /// Chernoff's upper bound on the chance of this many hits or more at a lower rate.
    fn chance_at(self, rate: f64) -> f64 {
        let term = |seen: f64, due: f64| if seen > 0.0 { seen * (seen / due).ln() } else { 0.0 };
        let divergence = term(self.rate(), rate) + term(1.0 - self.rate(), 1.0 - rate);
        (-divergence * self.trials as f64).exp()
    }
}

/// Runs the case again for as long as a known defect has shown more often than its entry allows,
/// until that is put down to chance or proves to be another defect.
pub fn confirm(
    mut result: CaseResult,
    defects: &[&Defect],
    mut run_again: impl FnMut() -> CaseResult,
) -> CaseResult {
    // A condition that an entry does not name may make its defect more frequent.
    let rated = Vec::from_iter(defects.iter().copied().filter(|it| it.under == result.under));
    for symptoms in rated.chunk_by(|a, b| (a.identity(), a.max_rate) == (b.identity(), b.max_rate))
    {
        let Some(max_rate) = symptoms[0].max_rate else { continue };
        let (mut tally, mut launches) = (Tally::default(), 1);
        tally.add(&result, symptoms);
        // After a crash or a hang, another launch would cost too much.
        let went_on = result.each_finding().iter().any(|it| failed_rounds(it).is_some());
        let is_doubtful = |tally: Tally| {
            tally.rate() > max_rate || went_on && tally.hits > 0 && tally.trials < FEWEST_ROUNDS
        };
        while result.verdict == Verdict::KnownDefect && is_doubtful(tally) {
            if tally.rate() > max_rate && tally.chance_at(max_rate) < CHANCE {
                refuse(&mut result, symptoms, tally, max_rate);
            } else if launches == MOST_LAUNCHES {
                break;
            } else {
                let next = run_again();
                if next.verdict.went_wrong() {
                    result.discard_files();
                    return next;
                }
                tally.add(&next, symptoms);
                next.discard_files();
                launches += 1;
            }
        }
    }
    result
}

fn refuse(result: &mut CaseResult, symptoms: &[&Defect], tally: Tally, max_rate: f64) {
    let (identity, Tally { hits, trials }) = (symptoms[0].identity(), tally);
    let unit = if result.did.contains_key(ROUNDS) { "rounds" } else { "runs" };
    // Without findings of its own, its one finding is the reason, which ends with the excuse.
    result.reason = result.seen().to_owned();
    let mut findings = result.each_finding().to_vec();
    let mut refused = Vec::new();
    for finding in &mut findings {
        if symptoms.iter().any(|it| it.describes(finding, result)) {
            *finding += &format!(
                "; this came in {hits} of {trials} {unit}, {TOO_OFTEN} {identity}, which comes in \
                 at most {}%",
                max_rate * 100.0
            );
            refused.push(finding.clone());
        }
    }
    result.defects.retain(|defect| defect.identity() != identity);
    result.bug.take_if(|bug| Some(&*bug) == symptoms[0].bug.as_ref());
    (result.verdict, result.reason, result.findings) =
        (Verdict::Fail, refused.join("; "), findings);
}

#[test]
fn only_a_rate_far_above_the_limit_is_beyond_chance() {
    let is_beyond = |hits, trials, rate| Tally { hits, trials }.chance_at(rate) < CHANCE;
    // 0.5 to the 13th is 1.2e-4.
    assert!(!is_beyond(13, 13, 0.5) && is_beyond(14, 14, 0.5));
    assert!(!is_beyond(20, 150, 0.1) && is_beyond(50, 150, 0.1));
}
