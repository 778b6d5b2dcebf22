//! Turns an outcome into a verdict, in the light of the known defects.

use crate::known_defects::Defect;
use crate::results::{CaseResult, Verdict};
use crate::snapshots;
use jvm_conform_case::{FailureKind, Outcome};

pub fn decide(result: &mut CaseResult, outcome: Outcome, defects: &[&Defect]) {
    let failure = match (outcome, defects.iter().find(|defect| !defect.intermittent)) {
        (Err(failure), _) => failure,
        (Ok(()), None) => return result.verdict = Verdict::Pass,
        (Ok(()), Some(defect)) => {
            result.reason =
                format!("passed, although listed as a known defect ({})", defect.summary());
            return result.verdict = Verdict::UnexpectedPass;
        }
    };
    result.reason = failure.message;
    if let Some(place) = failure.place {
        result.source = place;
    }
    result.verdict = match &failure.kind {
        FailureKind::Skip => Verdict::Skip,
        FailureKind::Harness => Verdict::Error,
        _ => Verdict::Fail,
    };
    if let FailureKind::Snapshot { expected, actual } = &failure.kind {
        result.diff = Some(snapshots::diff(expected, actual));
    }
    let excuse = defects.iter().find(|defect| describes(defect, result));
    if let Some(defect) = excuse.filter(|_| result.verdict == Verdict::Fail) {
        result.verdict = Verdict::KnownDefect;
        result.reason = format!("{} ({})", result.reason, defect.summary());
        result.bug = defect.bug.clone().or(result.bug.take());
    }
}

/// A snapshot failure is excused only if the symptom holds every changed line, so that a second
/// difference cannot hide behind a known one.
fn describes(defect: &Defect, result: &CaseResult) -> bool {
    match &result.diff {
        Some(diff) => {
            let changed =
                diff.lines().filter(|line| line.starts_with(['-', '+'])).map(str::trim_end);
            changed.eq(defect.symptom.trim().lines().map(str::trim))
        }
        None => result.reason.contains(&defect.symptom),
    }
}
