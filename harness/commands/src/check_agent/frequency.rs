//! How often something showed on each side, and whether chance explains that.

use std::fmt;

/// A difference is proven if chance gives it with at most this probability.
pub(super) const PROOF: f64 = 1e-4;
/// One that is not proven is still not dismissed if chance gives it with at most this.
pub(super) const SUSPICION: f64 = 1e-2;

/// What the runs say about a difference, from the gravest to the slightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conclusion {
    /// The agent causes it.
    Proven,
    /// It is too rare to prove, and too suspicious to dismiss.
    Undecided,
    /// Chance explains it.
    Chance,
}

/// Each pair is for the runs without the agent, and for those with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frequency {
    /// In how many runs something showed.
    pub counts: [usize; 2],
    /// How many runs there were.
    pub runs: [usize; 2],
}

impl Frequency {
    /// The probability that at least as many of those runs have the agent, if the agent makes no
    /// difference. This is Fisher's exact test, one-sided.
    pub(super) fn chance(self) -> f64 {
        let ([without, with], all) = (self.runs, self.counts[0] + self.counts[1]);
        let ln_choose = |n: usize, k: usize| -> f64 {
            (0..k).map(|done| ((n - done) as f64 / (done + 1) as f64).ln()).sum()
        };
        let exactly = |count: usize| {
            let ways = ln_choose(with, count) + ln_choose(without, all - count);
            (ways - ln_choose(without + with, all)).exp()
        };
        (self.counts[1]..=all.min(with)).map(exactly).sum()
    }
}

impl fmt::Display for Frequency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { counts: [usual, count], runs: [without, with] } = self;
        write!(
            f,
            "in {count} of {with} runs with the agent, and in {usual} of {without} without it"
        )
    }
}

/// The lowest rate, in percent, at which a change shows in one of these runs with a probability
/// of 95%.
pub fn detectable_percentage(runs: usize) -> f64 {
    (100.0 * (1.0 - 0.05_f64.powf(1.0 / runs as f64))).ceil()
}

#[test]
fn probabilities_are_those_of_drawing_runs_at_random() {
    // There are 70 ways to choose four runs of eight. One has four with the agent, and 16 have three.
    for (counts, ways) in [([0, 4], 1.0), ([1, 3], 17.0), ([4, 0], 70.0)] {
        let chance = Frequency { counts, runs: [4, 4] }.chance();
        assert!((chance - ways / 70.0).abs() < 1e-12, "{counts:?}: {chance}");
    }
    // 0.9 to the power of 29 is the first below 0.05.
    assert_eq!([28, 29].map(detectable_percentage), [11.0, 10.0]);
}
