//! The end of a run: skips by reason, what went wrong, and one table of counts.

use crate::hunt::hunt_summary;
use crate::naming::verdict_style;
use console::{style, truncate_str};
use jvm_conform_results::SkipKind;
use jvm_conform_results::{
    CaseResult, Column, Grid, ResultFile, Tsx, Verdict, printable, verdict_counts,
};
use std::collections::BTreeMap;

const REASON_WIDTH: usize = 300;

/// The text that ends a run or a hunt, with a note on anything that is missing from it.
pub fn summary(file: &ResultFile) -> String {
    let text = if file.hunts.is_empty() { of_a_run(file) } else { hunt_summary(file) };
    let own = file.shards.iter().filter(|_| file.is_fresh);
    let notes = own.map(|own| format!("This was shard {}.", own.shard)).chain(file.gaps());
    notes.fold(text, |text, note| format!("{text}\n{}\n", printable(&note)))
}

fn of_a_run(file: &ResultFile) -> String {
    let grid = Grid::of(file);
    let mut text = String::new();
    for (index, jdk) in grid.jdks.iter().enumerate() {
        let heading = printable(&format!("JDK {} at {}", jdk.label, jdk.home));
        text += &format!("\n{}\n", style(heading).bold());
        text.extend(jdk.vm().map(|vm| printable(&format!("{vm}\n"))));
        text.extend(jdk.as_it_ran().iter().map(|line| printable(&format!("Run: {line}\n"))));
        for tsx in [Tsx::Hardware, Tsx::Software] {
            if let count @ 1.. = jdk.results.iter().filter(|result| result.rtm == Some(tsx)).count()
            {
                text += &format!("RTM ran on {tsx} in {count} cases.\n");
            }
        }
        for (heading, kind) in [
            ("Skipped, since they do not apply to this JVM", SkipKind::Inapplicable),
            ("Skipped, since they could not be checked here", SkipKind::Unchecked),
        ] {
            let skips = jdk.results.iter().filter(|result| result.skip_kind() == Some(kind));
            text += &section(heading, counted(skips.map(|result| result.reason.as_str())));
        }
        text += &section("Unstable across repetitions", unstable(&grid, index));
    }
    text += &section("\nWent wrong", went_wrong(&grid));
    if !grid.jdks.is_empty() {
        text += &format!("\n{}", table(&grid.jdks));
    }
    text
}

/// A line per distinct reason with its count, the most frequent first.
pub fn counted<'a>(reasons: impl IntoIterator<Item = &'a str>) -> String {
    let line = |(reason, count): (&str, usize)| format!("  {count:>4}  {}\n", printable(reason));
    tally(reasons).into_iter().map(line).collect()
}

pub(super) fn tally<'a>(reasons: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    reasons.into_iter().for_each(|reason| *counts.entry(reason).or_default() += 1);
    let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

fn section(heading: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("{heading}:\n{body}") }
}

fn unstable(grid: &Grid, jdk: usize) -> String {
    let mixed = grid.rows.iter().filter(|row| row.cells[jdk].is_unstable());
    mixed
        .map(|row| format!("  {}: {}\n", printable(&row.first.case), row.cells[jdk].verdicts()))
        .collect()
}

/// With the first reason, because the end of a long log is often all that is read or kept.
fn went_wrong(grid: &Grid) -> String {
    let mut text = String::new();
    for verdict in [Verdict::Fail, Verdict::Error] {
        for row in &grid.rows {
            let hits = row.cells.iter().zip(&grid.jdks).filter_map(|(cell, jdk)| {
                let result = cell.0.iter().find(|result| result.verdict == verdict)?;
                Some((jdk.label.as_str(), result.reason.as_str()))
            });
            let (labels, reasons): (Vec<&str>, Vec<&str>) = hits.unzip();
            let Some(reason) = reasons.first() else { continue };
            let place = match grid.jdks.len() {
                1 => String::new(),
                _ => format!(" on {}", labels.join(", ")),
            };
            let reason = printable(reason.lines().next().unwrap_or_default());
            text += &printable(&format!("  {verdict:<5} {}{place}\n", row.first.case));
            text += &format!("        {}\n", truncate_str(&reason, REASON_WIDTH, "..."));
        }
    }
    text
}

/// A line per suite and one for the total, for each JDK.
fn table(jdks: &[Column]) -> String {
    let width = |verdict: Verdict| verdict.name().len().max(5) + 2;
    let label_width = jdks.iter().map(|jdk| jdk.label.len()).max().unwrap_or(0).clamp(3, 80) + 2;
    let header = Verdict::ALL.map(|verdict| format!("{verdict:>0$}", width(verdict))).concat();
    let mut text = format!("  {:<label_width$}{:<16}{header}\n", "JDK", "suite");
    let counts = |results: &[&CaseResult]| {
        let cells = verdict_counts(results).map(|(verdict, count)| {
            let cell = if count == 0 {
                style(count).dim()
            } else {
                verdict_style(verdict).apply_to(count)
            };
            format!("{cell:>0$}", width(verdict))
        });
        cells.concat()
    };
    for jdk in jdks {
        let mut lines = jdk.suites();
        if lines.len() > 1 || jdks.len() == 1 {
            lines.push(("total", jdk.results.clone()));
        }
        for (index, (suite, results)) in lines.iter().enumerate() {
            let [label, suite] = [if index == 0 { &jdk.label } else { "" }, suite].map(printable);
            text += &format!("  {label:<label_width$}{suite:<16}{}\n", counts(results));
        }
    }
    text
}
