//! Decides from a case's results on both sides what the agent does to it.

use super::symptom::{Kind, Symptom, symptoms};
use crate::check_agent::frequency::{Conclusion, Frequency};
use jvm_conform_base::{Assumption, Setup};
use jvm_conform_results::{CaseResult, Harm, Verdict};

/// A case that has no verdict with the agent gets this many runs to come to one.
const RUNS_FOR_A_VERDICT: usize = 8;
/// What the setup of a case names if it checks that memory is freed.
const FREEING: [&str; 2] = ["gc.reclaims", "ClassUnloading"];

/// What the agent does to a case, from the gravest to the slightest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// A rule no longer holds, for this cause.
    Breaks(String),
    /// The rule holds, but the JVM chooses otherwise in this function.
    Shifts(String),
    /// The agent can be neither blamed nor cleared, for this reason.
    Undecided(String),
    /// The case needs a capability that the agent holds, or another thing that it rules out.
    Takes(String),
    /// The case differs, but assumes what no such agent can grant.
    Intrudes(String),
    /// This showed with the agent, but no more often than chance explains.
    Chance(String),
    /// The case says nothing even without the agent, for this reason.
    NotCompared(&'static str),
}

impl Effect {
    /// Whether the agent is proven to be the cause.
    pub fn is_a_change(&self) -> bool {
        matches!(self, Self::Breaks(_) | Self::Shifts(_))
    }
}

/// One case in which an effect showed.
pub struct Instance {
    /// A result without the agent, and one with it.
    pub results: [CaseResult; 2],
    /// How often the effect showed, if it is a symptom.
    pub frequency: Option<Frequency>,
    /// The refusals of classes that the case observes only with the agent.
    pub refusals: Vec<String>,
}

impl Instance {
    /// The case's name.
    pub fn case(&self) -> &str {
        &self.results[0].case
    }
}

/// All that is known of one case.
pub struct CaseRuns {
    /// Its results without the agent, and with it.
    pub sides: [Vec<CaseResult>; 2],
    /// Its result with a Java agent that does nothing, if it has needed one.
    pub control: Vec<CaseResult>,
    /// Its assumptions that the agent may break.
    waived: Vec<Assumption>,
    is_about_memory: bool,
}

/// Whether the case got through its checks. A failure, a crash or a hang hides all that follows.
fn is_complete(result: &CaseResult) -> bool {
    let is_fatal = |harm| matches!(harm, Some(Harm::Crash | Harm::Hang));
    match result.verdict {
        Verdict::KnownDefect => {
            result.stack.is_empty() && !result.defects.iter().any(|it| is_fatal(it.harm))
        }
        verdict => verdict.rule_held() == Some(true),
    }
}

impl CaseRuns {
    pub fn new(setup: &Setup, waived: Vec<Assumption>) -> Self {
        let assumed = Vec::from_iter(setup.assumes.iter().map(ToString::to_string));
        let mut named =
            [&setup.requires, &setup.flags, &setup.covers, &assumed].into_iter().flatten();
        let is_about_memory = named.any(|text| FREEING.iter().any(|name| text.contains(name)));
        Self { sides: Default::default(), control: Vec::new(), waived, is_about_memory }
    }

    pub fn is_compared(&self) -> bool {
        self.sides.iter().all(|results| results.iter().any(is_complete))
    }

    /// `taken` are the capabilities that the agent holds.
    pub fn needs_more_runs(&self, taken: &[String]) -> bool {
        match self.effect(taken) {
            Some((Effect::Breaks(_), _)) => false,
            Some((Effect::Undecided(_), Instance { frequency: None, .. })) => {
                self.sides[1].len() < RUNS_FOR_A_VERDICT
            }
            _ => (symptoms(&self.sides).iter())
                .any(|it| self.excuse(it, taken).is_none() && it.needs_more_runs()),
        }
    }

    /// Whether it fails with the agent in a way that only a control can excuse.
    pub fn needs_control(&self, taken: &[String]) -> bool {
        let is_unexcused =
            |it: &Symptom| matches!(it.kind, Kind::Failure(_)) && self.excuse(it, taken).is_none();
        self.control.is_empty()
            && !self.waived.is_empty()
            && symptoms(&self.sides).iter().any(is_unexcused)
    }

    /// The gravest, if the case differs or was not compared.
    pub fn effect(&self, taken: &[String]) -> Option<(Effect, Instance)> {
        let symptoms = symptoms(&self.sides);
        let of_symptoms = symptoms.iter().map(|it| {
            let effect = self.excuse(it, taken).unwrap_or_else(|| match it.conclusion() {
                Conclusion::Proven if matches!(it.kind, Kind::Observation(_)) => {
                    Effect::Shifts(it.cause())
                }
                Conclusion::Proven => Effect::Breaks(it.cause()),
                Conclusion::Undecided => Effect::Undecided(it.cause()),
                Conclusion::Chance => Effect::Chance(it.cause()),
            });
            (effect, it.results[0], Some(it.frequency))
        });
        let lack = self.lack_of_verdict(taken).map(|effect| (effect, &self.sides[1][0], None));
        // Of equally grave effects, the first symptom's says most.
        let (effect, new, frequency) = of_symptoms.chain(lack).reduce(|first, next| {
            let is_alike = std::mem::discriminant(&first.0) == std::mem::discriminant(&next.0);
            if is_alike || first.0 < next.0 { first } else { next }
        })?;
        let refusals = symptoms.iter().filter_map(|it| match &it.kind {
            Kind::Refusal(line) => Some(line.clone()),
            _ => None,
        });
        let results = [self.usual().clone(), new.clone()];
        Some((effect, Instance { results, frequency, refusals: refusals.collect() }))
    }

    /// The most telling result without the agent.
    fn usual(&self) -> &CaseResult {
        let best =
            self.sides[0].iter().min_by_key(|it| (it.verdict.rule_held().is_none(), it.verdict));
        best.expect("each case has run")
    }

    /// Why the symptom is expected with any agent of this kind.
    fn excuse(&self, symptom: &Symptom, taken: &[String]) -> Option<Effect> {
        if self.control.iter().any(|control| symptom.is_shown_by(control)) {
            let why = "fails in the same way with a Java agent that does nothing";
            return Some(Effect::Intrudes(why.to_owned()));
        }
        if !symptom.is_only_a_value(self.is_about_memory) {
            return None;
        }
        let assumed = || Some(Effect::Intrudes(format!("assumes that {}", self.waived.first()?)));
        self.sees_taken(symptom.results[0], taken).or_else(assumed)
    }

    /// For a case that needs, or only lists, a capability that is no longer on offer.
    fn sees_taken(&self, new: &CaseResult, taken: &[String]) -> Option<Effect> {
        let names = |result: &CaseResult, can: &String| {
            result.observed.values().chain([&result.reason]).any(|text| text.contains(can))
        };
        let can = taken.iter().find(|can| names(new, can) && !names(self.usual(), can))?;
        Some(Effect::Takes(format!("cannot have {can}")))
    }

    fn lack_of_verdict(&self, taken: &[String]) -> Option<Effect> {
        let ([without, with], usual) = (&self.sides, self.usual());
        if !without.iter().any(is_complete) {
            return Some(Effect::NotCompared(match usual.verdict {
                Verdict::Skip if usual.unchecked => {
                    "cannot be checked here, even without the agent"
                }
                Verdict::Skip => "does not apply to this JVM",
                _ => "goes wrong without the agent too",
            }));
        }
        if with.iter().any(|it| it.verdict.rule_held().is_some()) {
            let is_cut_short = !self.is_compared() && symptoms(&self.sides).is_empty();
            return is_cut_short.then_some(Effect::NotCompared("goes wrong without the agent too"));
        }
        let new = &with[0];
        Some(if let Some(effect) = self.sees_taken(new, taken) {
            effect
        } else if new.verdict == Verdict::Skip && new.launches.is_empty() {
            Effect::Takes(new.reason.clone())
        } else if without.iter().all(|it| it.verdict.rule_held().is_some()) {
            Effect::Undecided(format!("no verdict with the agent: {}", new.reason))
        } else {
            Effect::NotCompared("cannot be checked here, even without the agent")
        })
    }
}
