//! A hunt's progress, and what it exercised and found.

use crate::naming::verdict_style;
use console::{Term, style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use jvm_conform_results::details;
use jvm_conform_results::{
    CaseResult, Finding, HuntRecord, HuntStatus, ResultFile, fields, printable,
};
use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

/// A pipe gets the status after 1 s, 2 s, 4 s and so on, but at least this often.
const PERIOD: Duration = Duration::from_secs(60);
const PAIRS_NAMED: usize = 10;

/// Shows a running hunt: a bar on a terminal, and a status line now and then in a pipe.
pub struct HuntProgress {
    bar: ProgressBar,
    terminal: Term,
    next_line: Duration,
}

impl HuntProgress {
    /// For a hunt that is to take `time`.
    pub fn on(terminal: Term, time: Duration) -> Self {
        let style = ProgressStyle::with_template("{bar:30.cyan} {elapsed} {wide_msg}");
        let bar = ProgressBar::with_draw_target(
            Some(time.as_secs()),
            ProgressDrawTarget::term(terminal.clone(), 10),
        );
        Self {
            bar: bar.with_style(style.expect("the template is valid")),
            terminal,
            next_line: Duration::from_secs(1),
        }
    }

    /// Updates the counts, and prints a line for each new finding.
    pub fn show(&mut self, status: HuntStatus, news: &[CaseResult]) {
        let HuntStatus { elapsed, trials, pairs_exercised, pairs, findings, .. } = status;
        let counts =
            format!("{trials} trials, {pairs_exercised} of {pairs} pairs, {findings} findings");
        let mut text: String = news.iter().map(|result| heading(result) + "\n").collect();
        if self.bar.is_hidden() && elapsed >= self.next_line {
            text += &format!("{} s: {counts}\n", elapsed.as_secs());
            self.next_line += self.next_line.min(PERIOD);
        }
        self.bar.set_position(elapsed.as_secs());
        self.bar.set_message(counts);
        if !text.is_empty() {
            // With the reader gone, the hunt still has an exit code and a result file to give.
            let _ = self.bar.suspend(|| self.terminal.write_all(text.as_bytes()));
        }
    }
}

impl Drop for HuntProgress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn heading(result: &CaseResult) -> String {
    let verdict = verdict_style(result.verdict).apply_to(result.verdict);
    format!("{verdict:<5} {}", printable(result.cause.as_deref().unwrap_or_default()))
}

pub(crate) fn hunt_summary(file: &ResultFile) -> String {
    Hunted::all(file).iter().map(Hunted::to_text).collect()
}

fn sum<'a>(maps: impl Iterator<Item = &'a BTreeMap<String, u64>>) -> BTreeMap<&'a str, u64> {
    let mut sums = BTreeMap::<_, u64>::new();
    for (key, count) in maps.flatten() {
        let sum = sums.entry(key.as_str()).or_default();
        *sum = sum.saturating_add(*count);
    }
    sums
}

/// The hunts on one JDK, such as the shards of one, added up.
pub(super) struct Hunted<'a> {
    records: Vec<&'a HuntRecord>,
    /// Each with the result that stands for it.
    pub findings: Vec<(Finding, &'a CaseResult)>,
}

impl<'a> Hunted<'a> {
    pub fn all(file: &'a ResultFile) -> Vec<Self> {
        let mut by_jdk: BTreeMap<&str, Vec<&HuntRecord>> = BTreeMap::new();
        file.hunts.iter().for_each(|hunt| by_jdk.entry(&hunt.jdk_version).or_default().push(hunt));
        by_jdk.into_values().map(|records| Self::of(records, file)).collect()
    }

    fn of(records: Vec<&'a HuntRecord>, file: &'a ResultFile) -> Self {
        let mut findings: Vec<(Finding, &CaseResult)> = Vec::new();
        for finding in records.iter().flat_map(|hunt| &hunt.findings) {
            let stands_for_it = |it: &&CaseResult| {
                *it.jdk_version == records[0].jdk_version
                    && it.verdict.went_wrong()
                    && it.cause.as_ref() == Some(&finding.cause)
            };
            match findings.iter_mut().find(|(earlier, _)| earlier.cause == finding.cause) {
                Some((earlier, _)) => earlier.seen = earlier.seen.saturating_add(finding.seen),
                None => findings.extend(
                    file.results.iter().find(stands_for_it).map(|it| (finding.clone(), it)),
                ),
            }
        }
        Self { records, findings }
    }

    pub fn jdk_version(&self) -> &str {
        &self.records[0].jdk_version
    }

    pub fn title(&self) -> String {
        format!("Hunt on JDK {} with seed {}", self.records[0].jdk_version, self.records[0].seed)
    }

    /// Its trials, and the pairs of conditions that they exercised.
    pub fn effort(&self) -> String {
        let total = |count: fn(&HuntRecord) -> u64| {
            self.records.iter().map(|it| count(it)).fold(0, u64::saturating_add)
        };
        let pairs = sum(self.records.iter().map(|hunt| &hunt.pairs));
        let missed =
            Vec::from_iter(pairs.iter().filter(|(_, count)| **count == 0).map(|(pair, _)| *pair));
        let mut text = format!(
            "{} trials in {} s; {} more were skipped, and {} were still running at the end.\n\
             {} ended in a known hang, and {} were left out since they would hang again.\n\
             {} of {} pairs of conditions were exercised.",
            total(|it| it.trials),
            total(|it| it.seconds.round() as u64),
            total(|it| it.skipped),
            total(|it| it.cut_off),
            total(|it| it.hung),
            total(|it| it.retired),
            pairs.len() - missed.len(),
            pairs.len()
        );
        if let scenarios @ 1.. = total(|it| it.scenarios) {
            text += &format!("\n{scenarios} of the trials played a generated scenario.");
        }
        if !missed.is_empty() {
            let named = missed[..missed.len().min(PAIRS_NAMED)].join(", ");
            let rest =
                if missed.len() > PAIRS_NAMED { "; the result file names the others" } else { "" };
            text += &format!("\nNot exercised: {named}{rest}.");
        }
        text
    }

    /// Its title and its effort, for a format that has no place for a hunt.
    pub fn account(&self) -> String {
        format!("{}\n{}", self.title(), self.effort())
    }

    /// What to say if it has no findings.
    pub fn conclusion(&self) -> &'static str {
        let cannot_tell = |hunt: &&HuntRecord| hunt.trials == 0 || hunt.is_inconclusive();
        if self.records.iter().any(cannot_tell) {
            "The hunt is inconclusive."
        } else {
            "No findings."
        }
    }

    /// How often each known defect showed.
    pub fn known(&self) -> BTreeMap<&'a str, u64> {
        sum(self.records.iter().map(|hunt| &hunt.known))
    }

    pub fn rate(finding: &Finding, result: &CaseResult) -> String {
        let Finding { seen, repeated, recurred, is_reduced, .. } = finding;
        let mut rate = format!("in {seen} of the trials");
        if *repeated > 0 {
            rate += &format!("; it recurred in {recurred} of {repeated} repeats");
        }
        if !is_reduced && result.scenario.is_some() {
            rate += "; its scenario is not fully shrunk";
        } else if !is_reduced && !result.under.is_empty() {
            rate += "; not each condition was tried for being needless";
        }
        rate
    }

    fn to_text(&self) -> String {
        let title = style(printable(&self.title())).bold();
        let mut text = format!("\n{title}\n{}\n", printable(&self.effort()));
        let known = self.known();
        if !known.is_empty() {
            text += "\nKnown defects:\n";
            text.extend(
                known.iter().map(|(what, count)| format!("  {count:>4}  {}\n", printable(what))),
            );
        }
        let opening = if self.findings.is_empty() { self.conclusion() } else { "Findings:" };
        text += &format!("\n{opening}\n");
        for (finding, result) in &self.findings {
            let rate = Self::rate(finding, result);
            let own = fields(&[("case", Some(&result.case)), ("seen", Some(&rate))]);
            text += &format!("{}\n{own}{}", heading(result), details(result));
        }
        text
    }
}
