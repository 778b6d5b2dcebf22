//! What a hunt keeps: a result per case and per cause, and counts. So its memory and its files do
//! not grow with its time.

use super::Trial;
use super::planner::Planner;
use crate::execute::cause::is_hang;
use crate::execute::generated::Steering;
use jvm_conform_base::{Scenario, Step};
use jvm_conform_jdk::Jdk;
use jvm_conform_results::known_defects::Defect;
use jvm_conform_results::{CaseResult, Finding, HuntRecord, HuntStatus, ResultFile, Verdict};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// A JVM with more is beyond a hunt. Further causes are counted as one.
const MOST_CAUSES: usize = 200;
const OTHER_CAUSES: &str = "further causes";
/// Each costs a reduction, and damaged memory can be reached in very many ways.
const MOST_WAYS_TO_A_CAUSE: usize = 3;
/// Scenarios avoid the operations of a finding that has been seen so often.
const SEEN_ENOUGH: u64 = 3;

/// A finding whose scenario has been shrunk. A failure with the same cause is another finding if
/// its scenario lacks any of the operations.
struct Way {
    finding: usize,
    cause: String,
    operations: Vec<Step>,
}

pub struct HuntState {
    record: HuntRecord,
    /// The result that stands for each finding, at the same index.
    failures: Vec<CaseResult>,
    /// How many of them were reported.
    reported: usize,
    pub settled: usize,
    /// The trials that are running, and would soon count as hung.
    pub due: usize,
    /// Each case's gravest result that is no failure.
    others: BTreeMap<String, CaseResult>,
    cases_under: BTreeMap<&'static str, BTreeSet<String>>,
    /// Each would only hang again: a case, or any, under at least these conditions.
    retired: BTreeSet<(Option<String>, Vec<String>)>,
    ways: Vec<Way>,
    pub steering: Steering,
}

fn pair(first: &str, second: &str) -> String {
    format!("{first} + {second}")
}

impl HuntState {
    pub fn new<'a>(
        jdk: &Jdk,
        seed: u64,
        planners: impl Iterator<Item = &'a Planner> + Clone,
    ) -> Self {
        let pairs = planners
            .clone()
            .flat_map(Planner::pairs)
            .map(|(first, second)| (pair(first, second), 0))
            .collect();
        Self {
            record: HuntRecord {
                jdk_version: jdk.version.to_string(),
                seed,
                pairs,
                ..HuntRecord::default()
            },
            failures: Vec::new(),
            reported: 0,
            settled: 0,
            due: 0,
            others: BTreeMap::new(),
            cases_under: planners
                .flat_map(Planner::conditions)
                .map(|name| (name, BTreeSet::new()))
                .collect(),
            retired: BTreeSet::new(),
            ways: Vec::new(),
            steering: Steering::default(),
        }
    }

    /// Gives whether the trial is to run.
    pub(super) fn begin(&mut self, trial: &Trial) -> bool {
        let names = trial.under.names();
        let is_retired = self.retired.iter().any(|(case, under)| {
            case.as_ref().is_none_or(|case| *case == trial.case.name)
                && under.iter().all(|it| names.contains(it))
        });
        self.record.cut_off += u64::from(!is_retired);
        self.record.retired += u64::from(is_retired);
        !is_retired
    }

    /// Whether the hunt would be green if it ended now, although a trial that is running may hang.
    pub fn awaits_verdict(&self) -> bool {
        self.due > 0 && self.record.trials > 0 && self.failures.is_empty()
    }

    /// Gives the index and the result of a finding that is new.
    pub(super) fn enter(
        &mut self,
        trial: &Trial,
        result: CaseResult,
        listed: &[&Defect],
    ) -> Option<(usize, CaseResult)> {
        self.record.cut_off -= 1;
        if result.verdict == Verdict::Skip {
            self.record.skipped += 1;
            return None;
        }
        self.record.trials += 1;
        self.record.scenarios += u64::from(trial.under.scenario.is_some());
        self.count_conditions(&result);
        self.steering.learn(&result, listed);
        if result.verdict.went_wrong() {
            return self.enter_failure(result);
        }
        self.record.hung += u64::from(is_hang(&result));
        for entry in listed.iter().filter(|entry| entry.shows_in(&result)) {
            *self.record.known.entry(entry.summary()).or_default() += 1;
            // A generator goes on with other scenarios.
            if is_hang(&result) && (result.scenario.is_none() || !entry.under.is_empty()) {
                let is_common = entry.case == "*" && !entry.under.is_empty();
                let case = (!is_common).then(|| result.case.clone());
                self.retired.insert((case, entry.under.clone()));
            }
        }
        match self.others.get(&result.case) {
            Some(kept) if kept.verdict >= result.verdict => result.discard_files(),
            _ => {
                _ = self
                    .others
                    .insert(result.case.clone(), result)
                    .inspect(CaseResult::discard_files)
            }
        }
        None
    }

    fn count_conditions(&mut self, result: &CaseResult) {
        let acted = |name: &&String| result.did.get(*name).is_some_and(|count| *count > 0);
        let names = Vec::from_iter(result.under.iter().filter(acted));
        for (rank, first) in names.iter().enumerate() {
            if let Some(cases) = self.cases_under.get_mut(first.as_str()) {
                cases.insert(result.case.clone());
            }
            for second in &names[rank + 1..] {
                *self.record.pairs.entry(pair(first, second)).or_default() += 1;
            }
        }
    }

    fn enter_failure(&mut self, mut result: CaseResult) -> Option<(usize, CaseResult)> {
        let known =
            self.record.findings.iter().position(|it| Some(&it.cause) == result.cause.as_ref());
        let is_full = self.failures.len() > MOST_CAUSES;
        if let Some(index) = self.way_of(&result).or(known).or(is_full.then_some(MOST_CAUSES)) {
            self.record.findings[index].seen += 1;
            if self.record.findings[index].seen >= SEEN_ENOUGH {
                let ways = self.ways.iter().filter(|way| way.finding == index);
                ways.for_each(|way| self.steering.avoid(&way.operations));
            }
            result.discard_files();
            return None;
        }
        if self.failures.len() == MOST_CAUSES {
            result.cause = Some(OTHER_CAUSES.to_owned());
        }
        let cause = result.cause.clone().unwrap_or_default();
        self.record.findings.push(Finding { cause, seen: 1, ..Finding::default() });
        self.failures.push(result.clone());
        Some((self.failures.len() - 1, result))
    }

    fn way_of(&self, result: &CaseResult) -> Option<usize> {
        let scenario: Scenario = result.scenario.as_ref()?.parse().ok()?;
        let ways =
            Vec::from_iter(self.ways.iter().filter(|it| Some(&it.cause) == result.cause.as_ref()));
        let own = ways.iter().find(|way| scenario.has(&way.operations));
        own.or(ways.get(MOST_WAYS_TO_A_CAUSE - 1)).map(|way| way.finding)
    }

    /// Adds to a finding's cause the operations that are left in its scenario.
    pub fn tell_apart(&mut self, finding: usize, operations: BTreeSet<String>) {
        let cause = self.record.findings[finding].cause.clone();
        if !operations.is_empty() {
            let names = Vec::from_iter(operations.iter().map(String::as_str)).join(", ");
            self.record.findings[finding].cause = format!("{cause}, with {names}");
            self.failures[finding].cause = Some(self.record.findings[finding].cause.clone());
        }
        self.ways.push(Way {
            finding,
            cause,
            operations: operations.iter().map(Step::new).collect(),
        });
    }

    /// Has a failure with fewer conditions or steps stand for the finding.
    pub fn simplify(&mut self, index: usize, result: CaseResult) {
        let finding = &mut self.record.findings[index];
        (finding.cause, finding.repeated, finding.recurred) =
            (result.cause.clone().unwrap_or_default(), 0, 0);
        std::mem::replace(&mut self.failures[index], result).discard_files();
    }

    pub fn finding(&mut self, index: usize) -> &mut Finding {
        &mut self.record.findings[index]
    }

    /// Spares the hunt this hang. Once its conditions have hung two cases, it spares all.
    pub fn retire(&mut self, index: usize) {
        let CaseResult { case, under, cause, .. } = &self.failures[index];
        let is_common =
            self.failures.iter().any(|other| other.cause == *cause && other.case != *case);
        self.retired
            .insert(((!is_common || under.is_empty()).then(|| case.clone()), under.clone()));
    }

    /// Adds to the status, and gives the failures that are new since the last call.
    pub fn report(&mut self, status: &mut HuntStatus) -> Vec<CaseResult> {
        status.trials += self.record.trials;
        status.pairs += self.record.pairs.len();
        status.pairs_exercised += self.record.pairs.values().filter(|count| **count > 0).count();
        status.settled += self.settled;
        status.findings += self.failures.len();
        self.failures[std::mem::replace(&mut self.reported, self.failures.len())..].to_vec()
    }

    pub fn close(&self, elapsed: Duration, is_cut_short: bool, file: &mut ResultFile) {
        let mut record = HuntRecord {
            seconds: elapsed.as_secs_f64(),
            is_cut_short,
            findings: Vec::new(),
            ..self.record.clone()
        };
        let counts =
            self.cases_under.iter().map(|(name, cases)| (name.to_string(), cases.len() as u64));
        record.cases_under = counts.collect();
        // Two hangs may turn out to be one as their conditions are dropped.
        for (finding, result) in self.record.findings.iter().zip(&self.failures) {
            match record.findings.iter_mut().find(|earlier| earlier.cause == finding.cause) {
                Some(earlier) => earlier.seen += finding.seen,
                None => {
                    record.findings.push(finding.clone());
                    file.results.push(result.clone());
                }
            }
        }
        file.results.extend(self.others.values().cloned());
        file.hunts.push(record);
    }
}
