//! The end of a run: counts per suite, skips by reason, and what went wrong.

use super::{printable, verdict_style};
use crate::results::{CaseResult, ResultFile, Verdict};
use console::style;
use std::collections::{BTreeMap, BTreeSet};

pub fn summary(file: &ResultFile) -> String {
    let mut text = String::new();
    for (_, results) in grouped(&file.results, |result| &result.jdk) {
        let heading = format!("JDK {} at {}", results[0].jdk_version, results[0].jdk);
        text += &format!("\n{}\n{}", style(heading).bold(), table(&results));
        if let Some(tsx) = results.iter().find_map(|result| result.rtm) {
            text += &format!("RTM ran on {tsx}.\n");
        }
        let skips = results.iter().filter(|result| result.verdict == Verdict::Skip);
        text += &section("Skipped", counted(skips.map(|result| result.reason.as_str())));
        text += &section("Unstable across repetitions", unstable(&results));
        let wrong = results
            .iter()
            .filter(|result| matches!(result.verdict, Verdict::Fail | Verdict::Error));
        let wrong: BTreeSet<String> =
            wrong.map(|result| format!("  {:<5} {}\n", result.verdict, result.case)).collect();
        text += &section("Went wrong", wrong.into_iter().collect());
    }
    if file.not_run > 0 {
        text += &format!("\n{} not run\n", file.not_run);
    }
    text
}

/// A line per distinct reason with its count, the most frequent first.
pub fn counted<'a>(reasons: impl IntoIterator<Item = &'a str>) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    reasons.into_iter().for_each(|reason| *counts.entry(reason).or_default() += 1);
    let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts.iter().map(|(reason, count)| format!("  {count:>4}  {}\n", printable(reason))).collect()
}

fn section(heading: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("{heading}:\n{body}") }
}

/// Groups in the order of their first member.
fn grouped<'a>(
    results: impl IntoIterator<Item = &'a CaseResult>,
    key: impl Fn(&'a CaseResult) -> &'a str,
) -> Vec<(&'a str, Vec<&'a CaseResult>)> {
    let mut groups: Vec<(&str, Vec<&CaseResult>)> = Vec::new();
    for result in results {
        match groups.iter_mut().find(|(name, _)| *name == key(result)) {
            Some((_, group)) => group.push(result),
            None => groups.push((key(result), vec![result])),
        }
    }
    groups
}

fn table(results: &[&CaseResult]) -> String {
    let width = |verdict: Verdict| verdict.name().len().max(5) + 2;
    let header: String =
        Verdict::ALL.map(|verdict| format!("{verdict:>0$}", width(verdict))).concat();
    let mut text = format!("  {:<16}{header}\n", "suite");
    let suites = grouped(results.iter().copied(), CaseResult::suite);
    for (name, results) in suites.into_iter().chain([("total", results.to_vec())]) {
        let cells = Verdict::ALL.map(|verdict| {
            let count = results.iter().filter(|result| result.verdict == verdict).count();
            let cell = if count == 0 {
                style(count).dim()
            } else {
                verdict_style(verdict).apply_to(count)
            };
            format!("{cell:>0$}", width(verdict))
        });
        text += &format!("  {name:<16}{}\n", cells.concat());
    }
    text
}

fn unstable(results: &[&CaseResult]) -> String {
    let mut verdicts: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for result in results {
        verdicts.entry(&result.case).or_default().insert(result.verdict.name());
    }
    let mixed = verdicts.into_iter().filter(|(_, verdicts)| verdicts.len() > 1);
    mixed
        .map(|(case, verdicts)| format!("  {case}: {}\n", Vec::from_iter(verdicts).join(", ")))
        .collect()
}
