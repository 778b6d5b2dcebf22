//! What `check-agent` prints about its comparisons.

use crate::check_agent::cases::{CaseFindings, Effect, Instance};
use crate::check_agent::frequency::{Conclusion, detectable_percentage};
use crate::check_agent::program::{Difference, ProgramFindings};
use console::style;
use jvm_conform_jdk::crash_reports::StartCrash;
use jvm_conform_report::difference;
use jvm_conform_results::{Cell, fields, printable};
use std::path::PathBuf;

const LABELS: [&str; 2] = ["the JDK alone", "the JDK with the agent"];
const NAMES_SHOWN: usize = 20;
/// Enough for a `VerifyError` with its frames and bytecodes.
const LINES_SHOWN: usize = 60;
const UNDECIDED: &str = "Undecided";
const CHANCE: &str = "Seen with the agent, but no more often than chance explains";

fn headline(text: &str) -> String {
    format!("{}\n", style(printable(text)).bold())
}

fn heading(text: &str) -> String {
    format!("\n{}\n", style(text).bold().underlined())
}

fn listed(lines: impl ExactSizeIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let omitted = lines.len().saturating_sub(most);
    let shown = lines.take(most).map(|line| format!("    {}\n", printable(line.as_ref())));
    shown.chain((omitted > 0).then(|| format!("    and {omitted} more\n"))).collect()
}

/// Nothing if there are no lines.
fn section(title: &str, lines: impl ExactSizeIterator<Item = impl AsRef<str>>) -> String {
    if lines.len() == 0 { String::new() } else { heading(title) + &listed(lines, NAMES_SHOWN) }
}

pub fn crash_reports(paths: &[PathBuf]) -> String {
    section("Crash reports", paths.iter().map(|path| path.display().to_string()))
}

impl Effect {
    fn heading(&self) -> &'static str {
        match self {
            Self::Breaks(_) => "Rules that break with the agent",
            Self::Shifts(_) => "Behaviour that differs with the agent",
            Self::Undecided(_) => UNDECIDED,
            Self::Takes(_) | Self::Intrudes(_) => "Expected with any agent of this kind",
            Self::Chance(_) => CHANCE,
            Self::NotCompared(_) => "Not compared",
        }
    }

    fn to_text(&self, cases: &[Instance]) -> String {
        let what = match self {
            Self::Breaks(what)
            | Self::Shifts(what)
            | Self::Undecided(what)
            | Self::Takes(what)
            | Self::Intrudes(what)
            | Self::Chance(what) => what.as_str(),
            Self::NotCompared(why) => why,
        };
        let title = printable(&format!("{:>4}  {}\n", cases.len(), what.replace('\n', " ")));
        let names = |cases: &[Instance]| listed(cases.iter().map(Instance::case), NAMES_SHOWN);
        match self {
            Self::Takes(_) | Self::NotCompared(_) => title,
            Self::Intrudes(_) | Self::Chance(_) => title + &names(cases),
            _ => {
                let Instance { results, frequency, refusals } = &cases[0];
                let first = difference(LABELS, &results.each_ref().map(|it| Cell(vec![it])));
                let more = fields(&[
                    ("class", Some(&refusals.join("\n"))),
                    ("seen", frequency.map(|it| it.to_string()).as_deref()),
                    ("stack", Some(&results[1].stack.join("\n"))),
                    ("files", results[1].files.as_deref()),
                    ("again", results[1].rerun.as_deref()),
                ]);
                format!("\n{}{first}{more}{}", style(title).bold(), names(&cases[1..]))
            }
        }
    }
}

impl CaseFindings {
    /// The report for the JDK of this version.
    pub fn to_text(&self, jdk: &str) -> String {
        let (compared, selected) = (self.compared, self.selected);
        let mut text = headline(&match (self.changed(), self.doubt()) {
            (0, Some(_)) => format!("On JDK {jdk}, the agent could not be cleared on the cases."),
            (0, None) => format!("On JDK {jdk}, the agent changes none of {compared} cases."),
            (count, _) => format!("On JDK {jdk}, the agent changes {count} of {compared} cases."),
        });
        if compared < selected {
            text += &format!("Cases compared: {compared} of the {selected} that are selected.\n");
        }
        let mut last = "";
        for (effect, cases) in &self.effects {
            if std::mem::replace(&mut last, effect.heading()) != effect.heading() {
                text += &heading(last);
            }
            text += &effect.to_text(cases);
        }
        let taken = "Capabilities that the agent holds, and that no other can then have";
        text + &section(taken, self.taken.iter())
    }
}

impl Difference {
    fn to_text(&self) -> String {
        let title = style(format!("{} {}", self.title(), self.frequency)).bold();
        // Many missing lines must not crowd out the new ones, which tell the cause.
        let (missing, new) = self.lines.iter().partition::<Vec<_>, _>(|it| it.starts_with('-'));
        let lines = listed(missing.iter(), NAMES_SHOWN) + &listed(new.iter(), LINES_SHOWN);
        format!("\n* {title}\n{lines}")
    }
}

impl ProgramFindings {
    /// The report for the JDK of this version.
    pub fn to_text(&self, jdk: &str) -> String {
        let is_clean = !self.has_changes() && self.doubt().is_none();
        let verdict = match self.has_changes() {
            true => "changes",
            false if is_clean => "does not change",
            false => "could not be cleared on",
        };
        let ([without, with], [compared, all]) = (self.runs, self.lines);
        let mut text = headline(&format!("On JDK {jdk}, the agent {verdict} the program."));
        text += &format!("Runs compared: {without} without the agent, {with} with it.\n");
        if is_clean {
            text += &format!(
                "A change of its output or its ending that comes in at least {}% of the runs \
                 would have shown, with a probability of 95%.\n",
                detectable_percentage(self.searched)
            );
        }
        text += &format!("Lines compared, without what varies by itself: {compared} of {all}.\n");
        for (conclusion, title) in [
            (Conclusion::Proven, None),
            (Conclusion::Undecided, Some(UNDECIDED)),
            (Conclusion::Chance, Some(CHANCE)),
        ] {
            let own = self.differences.iter().filter(|it| it.conclusion == conclusion);
            let own = String::from_iter(own.map(Difference::to_text));
            text.extend(title.filter(|_| !own.is_empty()).map(heading));
            text += &own;
        }
        text += &section("What the agent writes with any program", self.own_output.iter());
        text +=
            &section("Warnings that come or go with it, which is no fault", self.warnings.iter());
        text + &section("Not checked", self.gaps.iter())
    }
}

/// The report for the JDK of this version.
pub fn start_crash(crash: &StartCrash, jdk: &str) -> String {
    headline(&format!("On JDK {jdk}, the JVM crashes as it starts with the agent."))
        + &fields(&[("reason", Some(&crash.headline)), ("stack", Some(&crash.stack.join("\n")))])
        + &crash_reports(&crash.reports)
}
