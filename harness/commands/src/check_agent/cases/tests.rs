//! Tests what is concluded from a case's results with and without an agent.

use super::effect::CaseRuns;
use super::{CaseFindings, Effect, FURTHER_RUNS};
use jvm_conform_base::{Assumption, Setup};
use jvm_conform_results::{CaseResult, Launch, Mention, Verdict};

fn result(verdict: Verdict, reason: &str) -> CaseResult {
    let (case, launches) = ("a::b".to_owned(), vec![Launch::default()]);
    CaseResult {
        case,
        verdict,
        reason: reason.to_owned(),
        launches: launches.into(),
        ..CaseResult::default()
    }
}

fn pass() -> CaseResult {
    result(Verdict::Pass, "")
}

fn failed_check(reason: &str) -> CaseResult {
    CaseResult { has_own_place: true, ..result(Verdict::Fail, reason) }
}

fn known(note: &str, intermittent: bool) -> CaseResult {
    let defects = vec![Mention { note: note.to_owned(), intermittent, ..Mention::default() }];
    CaseResult { defects, ..result(Verdict::KnownDefect, note) }
}

fn observing(value: &str) -> CaseResult {
    let observed = std::collections::BTreeMap::from([("key".to_owned(), value.to_owned())]);
    CaseResult { observed: observed.into(), ..pass() }
}

/// Each side repeats its results. The case assumes that there is no other agent.
fn findings_for(setup: &Setup, sides: [&[CaseResult]; 2]) -> CaseFindings {
    let mut runs = CaseRuns::new(setup, vec![Assumption::NoOtherAgent]);
    let mut sides = sides.map(|results| results.iter().cycle().cloned());
    for repeat in [1].into_iter().chain(FURTHER_RUNS) {
        for (all, side) in runs.sides.iter_mut().zip(&mut sides) {
            all.extend(side.take(repeat as usize));
        }
        if !runs.needs_more_runs(&[]) {
            break;
        }
    }
    let mut findings = CaseFindings::default();
    findings.add(&runs);
    findings
}

fn exit_code(without: &[CaseResult], with: &[CaseResult]) -> u8 {
    let findings = findings_for(&Setup::default(), [without, with]);
    if findings.changed() > 0 { 1 } else { findings.doubt().map_or(0, |_| 2) }
}

/// The result once, and then passes.
fn once(first: CaseResult) -> Vec<CaseResult> {
    [vec![first], vec![pass(); 99]].concat()
}

#[test]
fn a_waived_assumption_excuses_only_a_value_and_that_case_is_not_compared() {
    let value = [failed_check("the number of threads is 7, expected 6")];
    let findings = findings_for(&Setup::default(), [&[pass()], &value]);
    assert!(matches!(findings.effects.keys().next(), Some(Effect::Intrudes(_))));
    assert_eq!((findings.changed(), findings.compared), (0, 0));
    for grave in [
        result(Verdict::Fail, "the JVM hung: timed out after 60.0 s"),
        result(Verdict::Fail, "the JVM exited with 1, expected 0"),
        failed_check("waited in vain until the subject finished a lap"),
        failed_check("a class: native memory grows, by 4096 each time"),
        failed_check("installing threw java.lang.VerifyError"),
        known("a wrong value", false),
        known("a wrong value", true),
        observing("A: java.lang.VerifyError"),
        observing("crashes"),
    ] {
        assert_eq!(exit_code(&[observing("fine")], std::slice::from_ref(&grave)), 1, "{grave:?}");
    }
    let mut unloading = Setup::default();
    unloading.covers.push("ClassUnloading".to_owned());
    assert_eq!(findings_for(&unloading, [&[pass()], &value]).changed(), 1);
}

#[test]
fn a_known_defect_or_a_failure_hides_no_other() {
    assert_eq!(exit_code(&[known("old", false)], &[known("old", false)]), 0);
    assert_eq!(exit_code(&[known("old", false)], &[known("new", false)]), 1);
    let [old, new] =
        ["the JVM exited with 1", "the JVM hung"].map(|it| [result(Verdict::Fail, it)]);
    assert_eq!(exit_code(&old, &new), 1);
    assert_eq!(exit_code(&[result(Verdict::Skip, "too few overlaps")], &new), 1);
}

#[test]
fn an_intermittent_defect_counts_if_chance_does_not_explain_it() {
    let race = || known("a race", true);
    assert_eq!(exit_code(&[pass()], &once(race())), 0);
    assert_eq!(exit_code(&[pass(), race()], &[race(), pass()]), 0);
    assert_eq!(exit_code(&[pass(), pass(), race()], &[race()]), 1);
    assert_eq!(exit_code(&[pass()], &[race(), pass()]), 1);
}

#[test]
fn a_rare_failure_is_never_cleared() {
    let hang = result(Verdict::Fail, "the JVM hung");
    assert_eq!(exit_code(&[pass()], &once(hang.clone())), 2);
    assert_eq!(exit_code(&[pass()], &[vec![hang], vec![pass(); 9]].concat()), 1);
}

#[test]
fn a_case_without_a_verdict_clears_nothing() {
    let [skip, error, fail] =
        [Verdict::Skip, Verdict::Error, Verdict::Fail].map(|it| [result(it, "why")]);
    for (without, with) in [(&[pass()], &skip), (&[pass()], &error), (&skip, &skip), (&fail, &fail)]
    {
        assert_eq!(exit_code(without, with), 2, "{without:?} {with:?}");
    }
    let findings = findings_for(&Setup::default(), [&[pass()], &skip]);
    assert!(findings.doubt().unwrap().contains("no verdict with the agent: why"));
    assert_eq!(exit_code(&[pass()], &once(skip[0].clone())), 0);
}
