//! Results as they come: a bar on a terminal, a line each in a pipe.

use crate::naming::verdict_style;
use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use jvm_conform_results::{CaseResult, Verdict, details, printable};
use std::io::Write;
use std::time::Duration;

const REDRAWS_PER_SECOND: u8 = 20;

/// Shows the results of a run as they come. Dropping it clears the bar.
pub struct Progress {
    bar: ProgressBar,
    names_jdk: bool,
    prints_results: bool,
    terminal: Term,
}

impl Progress {
    /// `names_jdk` puts the JDK's version on each line.
    pub fn new(planned: usize, names_jdk: bool) -> Self {
        Self::on(Term::stdout(), planned, names_jdk)
    }

    /// Like [`Progress::new`], on another stream than stdout.
    pub fn on(terminal: Term, planned: usize, names_jdk: bool) -> Self {
        let target = ProgressDrawTarget::term(terminal.clone(), REDRAWS_PER_SECOND);
        let style = ProgressStyle::with_template("{bar:30.cyan} {pos}/{len} {elapsed} {wide_msg}");
        let bar = ProgressBar::with_draw_target(Some(planned as u64), target)
            .with_style(style.expect("the template is valid"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Self { bar, names_jdk, prints_results: true, terminal }
    }

    /// On stderr, for a command that has its own way to show the results.
    pub fn bar_only(planned: usize) -> Self {
        let mut progress = Self::on(Term::stderr(), planned, false);
        progress.prints_results = false;
        progress
    }

    /// Adds to what was planned.
    pub fn plan(&self, more: usize) {
        self.bar.inc_length(more as u64);
    }

    /// Says what is done next: beside the bar on a terminal, and else in a line of its own.
    pub fn step(&self, text: &str) {
        self.bar.set_message(printable(text));
        if self.bar.is_hidden() {
            let _ = self.terminal.write_line(&printable(text));
        }
    }

    /// Advances the bar, which grows if that was not planned.
    pub fn advance(&self) {
        self.bar.inc(1);
        self.bar.set_length(self.bar.position().max(self.bar.length().unwrap_or(0)));
    }

    /// Advances the bar and prints the result. On a terminal, plain passes and skips are not printed.
    pub fn show(&self, result: &CaseResult) {
        self.bar.inc(1);
        let is_plain_pass = result.verdict == Verdict::Pass && result.reason.is_empty();
        let is_routine = is_plain_pass || result.verdict == Verdict::Skip;
        if !self.prints_results || is_routine && !self.bar.is_hidden() {
            return self.bar.set_message(result.case.clone());
        }
        let verdict = verdict_style(result.verdict).apply_to(result.verdict);
        let jdk =
            if self.names_jdk { format!(" on {}", result.jdk_version) } else { String::new() };
        let rest = match result.verdict {
            _ if is_plain_pass => format!(" ({:.2} s)\n", result.seconds),
            Verdict::Fail | Verdict::Error => format!("\n{}", details(result)),
            _ => format!(": {}\n", printable(&result.reason).replace('\n', " ")),
        };
        let line = format!("{verdict:<5} {}{jdk}{rest}", result.case);
        // With the reader gone, the run still has an exit code and a result file to give.
        let _ = self.bar.suspend(|| (&self.terminal).write_all(line.as_bytes()));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
