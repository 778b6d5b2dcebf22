//! What `diff` and `bisect` print.

use super::details::fields;
use super::printable;
use crate::results::{Cell, Change, Verdict, changed_observations};
use crate::snapshots;
use console::style;

const HEADINGS: [(Change, &str); 4] = [
    (Change::OneSided, "Run on one side only"),
    (Change::Behaviour, "Different behaviour"),
    (Change::Better, "Better"),
    (Change::Worse, "Worse"),
];

/// The cases that differ, with the gravest last, where a terminal still shows them.
/// Also returns their number.
pub fn differences(labels: [&str; 2], cases: &[[Cell; 2]]) -> (String, usize) {
    let changes: Vec<Option<Change>> =
        cases.iter().map(|[before, after]| Change::between(before, after)).collect();
    let (mut text, mut tally) = (String::new(), Vec::new());
    for (kind, heading) in HEADINGS {
        let of_kind = cases.iter().zip(&changes).filter(|(_, change)| **change == Some(kind));
        let entries: Vec<String> = of_kind.map(|(cells, _)| difference(labels, cells)).collect();
        if !entries.is_empty() {
            text += &format!("\n{}\n{}", style(heading).bold().underlined(), entries.concat());
            tally.insert(0, format!("\n  {:>4}  {}", entries.len(), heading.to_lowercase()));
        }
    }
    let ([from, to], count) = (labels.map(printable), changes.iter().flatten().count());
    let total = cases.len();
    (
        format!(
            "{text}\nFrom {from} to {to}, {count} of {total} cases differ.{}\n",
            tally.concat()
        ),
        count,
    )
}

/// One case with its rule, its two verdicts, their reasons and the behaviour that changed.
pub fn difference(labels: [&str; 2], cells: &[Cell; 2]) -> String {
    let results = cells.each_ref().map(Cell::worst);
    let Some(any) = results[1].or(results[0]) else { return String::new() };
    let [old, new] = cells
        .each_ref()
        .map(|cell| if cell.0.is_empty() { "no result".into() } else { cell.verdicts() });
    let reasons = labels.iter().zip(results).filter_map(|(label, result)| {
        let result = result.filter(|result| result.verdict != Verdict::Pass)?;
        Some(format!("on {label}: {}\n", result.reason))
    });
    let mut diff = String::new();
    if let [Some(old), Some(new)] = results {
        for (key, [old, new]) in changed_observations(old, new) {
            let hunks = snapshots::diff(old, new);
            let lines = hunks.lines().filter(|line| !line.starts_with("@@"));
            diff += &format!("{key}:\n{}\n", lines.collect::<Vec<_>>().join("\n"));
        }
    }
    let body = fields(&[
        ("rule", Some(&any.rule)),
        ("reason", Some(&reasons.collect::<String>())),
        ("diff", Some(&diff)),
    ]);
    format!("{}: {old} -> {new}\n{body}", style(printable(&any.case)).bold())
}
