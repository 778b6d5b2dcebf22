//! What a defect's runs have shown, and what follows from that.

use super::{Bug, Way};
use jvm_conform_results::{CaseResult, Verdict};

/// A defect counts as absent once it would have stayed hidden with less than this chance.
const DOUBT: f64 = 0.01;

/// How many runs must miss a defect of this rate until it counts as absent.
pub fn runs_to_rule_out(rate: f64) -> u32 {
    (DOUBT.ln() / (1.0 - rate).ln()).ceil().max(1.0) as u32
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
    /// Whether the run that showed it was one of its plain reproducer.
    pub is_by_reproducer: bool,
    /// Why the measured rates do not hold for these runs.
    pub(super) handicap: Option<&'static str>,
    /// The logarithm of the chance that a rated way stays hidden in these runs.
    unseen: f64,
    is_ruled_out: bool,
    /// Why some run could not tell.
    pub(super) obstacle: Option<String>,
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
            _ if chance <= DOUBT => match self.handicap {
                Some(why) => Conclusion::Inconclusive(why.to_owned()),
                None => Conclusion::Absent(Some(chance)),
            },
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

    /// Whether more runs of a race would change nothing.
    pub(super) fn is_settled(&self) -> bool {
        self.hits > 0 || !self.is_ruled_out && !self.is_blocked && self.unseen.exp() <= DOUBT
    }

    pub(super) fn add_run_of_reproducer(&mut self, shows: bool, rate: Option<f64>) {
        match rate {
            _ if shows => {
                (self.runs, self.hits, self.is_by_reproducer) = (self.runs + 1, 1, true);
                self.sample.take().inspect(CaseResult::discard_files);
            }
            Some(rate) => {
                (self.runs, self.unseen) = (self.runs + 1, self.unseen + (1.0 - rate).ln())
            }
            None => {}
        }
    }

    pub(super) fn add(&mut self, bug: &Bug, way: &Way, result: CaseResult) {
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
