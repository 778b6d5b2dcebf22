//! Several checks, none of which hides another.

use crate::{Failure, FailureKind, Outcome};
use std::collections::BTreeSet;
use std::fmt::Display;

/// Collects failed checks instead of stopping at the first. A known defect excuses only the
/// findings that its symptoms match, so any other still fails the case.
#[derive(Default)]
#[must_use = "only `verdict` fails the case"]
pub struct Findings {
    failures: Vec<Failure>,
    broken_rules: BTreeSet<String>,
}

impl Findings {
    /// Runs each check, whatever the ones before it found.
    pub fn of<T>(items: impl IntoIterator<Item = T>, check: impl FnMut(T) -> Outcome) -> Outcome {
        let failures = items.into_iter().map(check).filter_map(Result::err).collect();
        Self { failures, ..Self::default() }.verdict()
    }

    /// Runs a check now, and keeps its failure for the verdict.
    pub fn check(&mut self, check: impl FnOnce() -> Outcome) {
        self.failures.extend(check().err());
    }

    /// For a rule that is checked many times. Only its first failure is kept, as `wrong {rule}: ...`.
    pub fn rule(&mut self, rule: &str, check: impl FnOnce() -> Outcome) {
        if let Err(failure) = check()
            && (failure.kind != FailureKind::Check || self.broken_rules.insert(rule.to_owned()))
        {
            self.failures.push(failure.within(format_args!("wrong {{{rule}}}")));
        }
    }

    /// Keeps a failed check at the caller's line.
    #[track_caller]
    pub fn add(&mut self, finding: impl Display) {
        self.failures.push(Failure::check(finding));
    }

    /// A fault of the harness outweighs the findings, and those outweigh a skip.
    pub fn verdict(self) -> Outcome {
        let (wrong, mut others): (Vec<_>, Vec<_>) =
            self.failures.into_iter().partition(|failure| failure.kind == FailureKind::Check);
        others.sort_by_key(|failure| failure.kind == FailureKind::Skip);
        match (others.into_iter().next(), wrong.first()) {
            (Some(other), None) => Err(other),
            (Some(other), _) if other.kind != FailureKind::Skip => Err(other),
            (_, Some(first)) => {
                let findings = wrong.iter().flat_map(Failure::findings).map(str::to_owned);
                Err(first.clone().with_findings(findings.collect()))
            }
            (None, None) => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(failures: &[Failure]) -> Failure {
        Findings::of(failures.iter().cloned(), Err).unwrap_err()
    }

    #[test]
    fn nested_findings_stay_apart_and_a_rule_counts_once() {
        let mut findings = Findings::default();
        for round in 1..3 {
            findings.rule("sum", || Findings::of(["a", "b"], |x| crate::fail!("{x}{round}")));
        }
        findings.check(|| Ok(()));
        findings.add("c");
        let failure = findings.verdict().unwrap_err();
        assert_eq!(failure.findings(), ["wrong {sum}: a1", "wrong {sum}: b1", "c"]);
        assert_eq!(Failure::from_record(&failure.to_record()).findings(), failure.findings());
    }

    #[test]
    fn a_skip_hides_no_finding_and_a_finding_no_fault() {
        let [skip, wrong, fault] = [Failure::skip("s"), Failure::check("w"), Failure::harness("h")];
        assert_eq!(verdict(&[skip.clone(), wrong.clone()]).message, "w");
        assert_eq!(verdict(&[skip.clone(), wrong, fault]).message, "h");
        assert_eq!(verdict(&[skip]).kind, FailureKind::Skip);
    }
}
