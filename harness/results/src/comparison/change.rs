//! How one case differs between two JDKs.

use crate::{CaseResult, Cell, Verdict};
use jvm_conform_jdk::crash;
use std::collections::BTreeSet;

/// From the gravest to the slightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Only the new JDK has a defect or a failure.
    Worse,
    /// Only the old one has.
    Better,
    /// What was observed differs, or how a failure of both shows.
    Behaviour,
    /// One side came to no verdict on the case.
    OneSided,
}

impl Change {
    /// From the gravest to the slightest.
    pub const ALL: [Self; 4] = [Self::Worse, Self::Better, Self::Behaviour, Self::OneSided];

    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Worse => "worse",
            Self::Better => "better",
            Self::Behaviour => "behaviour",
            Self::OneSided => "one_sided",
        }
    }

    /// The title of its section in a report.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Worse => "Worse",
            Self::Better => "Better",
            Self::Behaviour => "Different behaviour",
            Self::OneSided => "Run on one side only",
        }
    }
}

impl CaseResult {
    /// Whether the JVM crashed or hung, so that the case's later checks did not run.
    pub fn was_cut_short(&self) -> bool {
        let is_fatal = |it: &String| it.contains("the JVM crashed") || it.contains("the JVM hung");
        self.each_finding().iter().any(is_fatal)
    }

    /// What went wrong, without what differs between two crashes or hangs in one place.
    pub fn symptoms(&self) -> BTreeSet<String> {
        match self.findings.as_slice() {
            _ if self.was_cut_short() => {
                let frames = Vec::from_iter(crash::innermost_names(&self.stack).take(2));
                let rarity = self.reason.contains(crate::known_defects::TOO_OFTEN);
                BTreeSet::from([format!("{} {frames:?} {rarity}", self.origin())])
            }
            [] if self.verdict.rule_held() == Some(false) => BTreeSet::from([self.seen().into()]),
            findings => findings.iter().cloned().collect(),
        }
    }

    /// Those of a failure that no known defect describes, and that its reason so names.
    fn new_symptoms(&self) -> impl Iterator<Item = String> {
        let symptoms = self.symptoms().into_iter().filter(|_| self.verdict == Verdict::Fail);
        symptoms.filter(|symptom| self.defects.is_empty() || self.reason.contains(symptom))
    }
}

impl<'a> Cell<'a> {
    /// The gravest repetition that came to a verdict.
    pub fn judged(&self) -> Option<&'a CaseResult> {
        let judged = self.0.iter().rev().filter(|result| result.verdict.rule_held().is_some());
        judged
            .max_by_key(|result| (result.verdict.rule_held() == Some(false), result.verdict))
            .copied()
    }

    /// Its failures with a symptom that no known defect describes, and that the other has not.
    pub(super) fn failures_beyond(&self, other: &Cell) -> impl Iterator<Item = &'a CaseResult> {
        let is_new = |result: &&CaseResult| {
            result.new_symptoms().any(|it| other.0.iter().all(|to| !to.symptoms().contains(&it)))
        };
        self.0.iter().copied().filter(is_new)
    }
}

/// Each key whose value differs, with the old and the new value. A case that did not get as far
/// as a judgement has no behaviour to compare, and one that failed may have stopped before a key.
pub fn changed_observations<'a>(
    old: &'a CaseResult,
    new: &'a CaseResult,
) -> Vec<(&'a str, [&'a str; 2])> {
    if old.verdict.rule_held().and(new.verdict.rule_held()).is_none() {
        return Vec::new();
    }
    let keys: BTreeSet<&String> = old.observed.keys().chain(new.observed.keys()).collect();
    let values = |key: &'a String| {
        let [old, new] = [old, new].map(|result| match result.observed.get(key) {
            None => result.verdict.rule_held().filter(|held| *held).map(|_| ""),
            value => value.map(String::as_str),
        });
        Some((key.as_str(), [old?, new?]))
    };
    keys.into_iter().filter_map(values).filter(|(_, [old, new])| old != new).collect()
}
