//! What a case shows more often with the agent than without it.

use crate::check_agent::frequency::{Conclusion, Frequency, PROOF, SUSPICION};
use crate::check_agent::program::shape;
use jvm_conform_results::{CaseResult, Verdict};
use std::collections::{BTreeMap, BTreeSet};

/// How a JVM starts to say that it will not take a class.
const REFUSALS: [&str; 11] = [
    "class redefinition failed",
    "JVMTI_ERROR_UNSUPPORTED_REDEFINITION",
    "JVMTI_ERROR_FAILS_VERIFICATION",
    "JVMTI_ERROR_INVALID_CLASS_FORMAT",
    "java.lang.VerifyError",
    "java.lang.ClassFormatError",
    "java.lang.UnsupportedClassVersionError",
    "java.lang.NoClassDefFoundError",
    "java.lang.ClassCircularityError",
    "java.lang.IncompatibleClassChangeError",
    "java.lang.LinkageError",
];
/// What a failed check says of a deadlock or a leak.
const GRAVE_FINDINGS: [&str; 6] = [
    "waited in vain",
    "OutOfMemoryError",
    "StackOverflowError",
    " grows",
    "growing",
    "keeps gaining",
];
/// A symptom that chance gives with a higher probability is not followed up.
const WORTH_MORE_RUNS: f64 = 0.25;

/// From the gravest to the slightest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The case fails. If it also fails without the agent, this is the shape of a finding.
    Failure(String),
    /// It observes this line, which says that a class was refused.
    Refusal(String),
    /// It meets the known defect with this identity.
    Defect { identity: String, is_intermittent: bool },
    /// It observes another value than the usual one for this key.
    Observation(String),
}

pub struct Symptom<'a> {
    pub kind: Kind,
    pub frequency: Frequency,
    /// The results with the agent that have it.
    pub results: Vec<&'a CaseResult>,
}

/// Takes the results without the agent, and those with it.
pub fn symptoms([without, with]: &[Vec<CaseResult>; 2]) -> Vec<Symptom<'_>> {
    let fails_anyway = without.iter().any(|it| it.verdict == Verdict::Fail);
    let mut judged = without.iter().filter(|it| it.verdict.rule_held().is_some());
    let mut usual = judged.next().map(|it| (*it.observed).clone()).unwrap_or_default();
    judged.for_each(|it| usual.retain(|key, value| it.observed.get(key) == Some(value)));
    let mut all = BTreeMap::<Kind, [Vec<&CaseResult>; 2]>::new();
    for (side, results) in [without, with].into_iter().enumerate() {
        for result in results {
            for kind in kinds(result, fails_anyway, &usual) {
                all.entry(kind).or_default()[side].push(result);
            }
        }
    }
    let symptom = |(kind, [usual, results]): (Kind, [Vec<_>; 2])| {
        let (counts, runs) = ([usual.len(), results.len()], [without.len(), with.len()]);
        let symptom = Symptom { kind, frequency: Frequency { counts, runs }, results };
        let is_new = counts[0] == 0 || symptom.comes_by_chance() && counts[1] > counts[0];
        is_new.then_some(symptom)
    };
    all.into_iter().filter_map(symptom).collect()
}

fn kinds(
    result: &CaseResult,
    fails_anyway: bool,
    usual: &BTreeMap<String, String>,
) -> BTreeSet<Kind> {
    let mut kinds = BTreeSet::new();
    if result.verdict == Verdict::Fail {
        let own =
            |finding: &String| if fails_anyway { shape(finding).join(" ") } else { String::new() };
        kinds.extend(result.each_finding().iter().map(own).map(Kind::Failure));
    }
    for defect in &result.defects {
        let identity = defect.identity().to_owned();
        kinds.insert(Kind::Defect { identity, is_intermittent: defect.intermittent });
    }
    for (key, value) in result.observed.iter() {
        let refusals = value.lines().filter(|line| refusal(line).is_some());
        kinds.extend(refusals.map(|line| Kind::Refusal(line.to_owned())));
        if result.verdict.rule_held().is_some() && usual.get(key).is_some_and(|it| it != value) {
            kinds.insert(Kind::Observation(key.clone()));
        }
    }
    kinds
}

/// The JVM's own words, which unite the cases that one refusal breaks.
fn refusal(text: &str) -> Option<&str> {
    let actual = text.split(", expected ").next()?;
    let start = REFUSALS.iter().filter_map(|sign| actual.find(sign)).min()?;
    actual[start..].split(['\n', ';', '(', '"']).next().map(str::trim_end)
}

impl Symptom<'_> {
    /// Whether a JVM without any agent may show it now and then.
    fn comes_by_chance(&self) -> bool {
        matches!(self.kind, Kind::Defect { is_intermittent: true, .. } | Kind::Observation(_))
    }

    pub fn conclusion(&self) -> Conclusion {
        match (self.comes_by_chance(), self.frequency.counts, self.frequency.chance()) {
            (false, [_, (2..)], _) | (true, _, ..=PROOF) => Conclusion::Proven,
            (false, ..) | (true, [0, (3..)], _) | (true, _, ..=SUSPICION) => Conclusion::Undecided,
            _ => Conclusion::Chance,
        }
    }

    pub fn needs_more_runs(&self) -> bool {
        match self.conclusion() {
            Conclusion::Proven => false,
            Conclusion::Undecided => true,
            _ => self.frequency.runs[1] < 4 || self.frequency.chance() <= WORTH_MORE_RUNS,
        }
    }

    /// Whether it is only another value, such as other bytecodes or one more thread. That is all
    /// which the mere presence of an agent can explain. Where a case checks that memory is freed,
    /// a wrong value is a leak.
    pub fn is_only_a_value(&self, is_about_memory: bool) -> bool {
        let is_grave = |finding: &String| {
            refusal(finding).is_some() || GRAVE_FINDINGS.iter().any(|sign| finding.contains(sign))
        };
        self.results.iter().all(|result| match &self.kind {
            // A crash, a hang and an uncaught exception have neither a check's place nor a diff.
            Kind::Failure(_) => {
                let new =
                    result.diff.iter().flat_map(|it| it.lines()).filter(|it| it.starts_with('+'));
                (result.has_own_place || result.diff.is_some())
                    && !is_about_memory
                    && !result.each_finding().iter().any(is_grave)
                    && !new.map(str::to_owned).any(|line| is_grave(&line))
            }
            Kind::Refusal(_) | Kind::Defect { .. } => false,
            Kind::Observation(key) => result.observed[key] != "crashes",
        })
    }

    /// Whether it is a failure of which the other result has each finding too.
    pub fn is_shown_by(&self, other: &CaseResult) -> bool {
        let others = Vec::from_iter(other.each_finding().iter().map(|finding| shape(finding)));
        let mut own = self.results.iter().flat_map(|result| result.each_finding());
        matches!(self.kind, Kind::Failure(_)) && own.all(|it| others.contains(&shape(it)))
    }

    /// A text that is equal for the cases that go wrong in the same way.
    pub fn cause(&self) -> String {
        let result = self.results[0];
        match &self.kind {
            Kind::Failure(_) => {
                let refusal = result.each_finding().iter().find_map(|finding| refusal(finding));
                refusal.unwrap_or(result.origin()).to_owned()
            }
            Kind::Refusal(line) => refusal(line).unwrap_or(line).to_owned(),
            Kind::Defect { identity, .. } => {
                let defect = result.defects.iter().find(|it| it.identity() == identity);
                format!("a known defect shows: {}", defect.expect("the symptom came from it"))
            }
            Kind::Observation(_) => result.case.split('[').next().unwrap_or_default().to_owned(),
        }
    }
}
