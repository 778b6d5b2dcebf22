//! Shows results to people. Reporters only read results; they decide nothing.

mod agent;
mod defects;
mod details;
mod differences;
mod html;
mod hunt;
mod junit;
pub(crate) mod markdown;
mod progress;
mod summary;
mod tap;

pub use defects::Answer;
pub use details::details;
pub use differences::difference;
pub use html::{write_html, write_html_comparing};
pub use hunt::{HuntProgress, hunt_summary};
pub use junit::write_junit;
pub use progress::Progress;
pub use summary::{counted, summary};
pub use tap::write_tap;

use crate::results::{CaseResult, ResultFile, Verdict};
use console::Style;

fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => Style::new().green(),
        Verdict::Skip => Style::new().yellow(),
        Verdict::KnownDefect | Verdict::UnexpectedPass => Style::new().magenta(),
        Verdict::Fail | Verdict::Error => Style::new().red().bold(),
    }
}

/// What the file lacks: cases that did not run, a shard, or any verdict on one of its JDKs.
pub fn gaps(file: &ResultFile) -> Vec<String> {
    file.gaps().into_iter().map(|gap| gap.text).collect()
}

/// For a format that has one kind of skip: which of ours it is, and why.
fn skip_message(result: &CaseResult) -> Option<String> {
    let kind = match result.verdict {
        Verdict::KnownDefect => "known defect",
        Verdict::Skip if result.unchecked => "could not be checked here",
        Verdict::Skip => "does not apply to this JVM",
        _ => return None,
    };
    Some(format!("{kind}: {}", result.reason))
}

/// Tells a case's results on one JDK apart.
fn test_name(result: &CaseResult) -> String {
    let mut name = result.case.clone();
    if !result.under.is_empty() {
        name += &format!(" under {}", result.under.join(", "));
    }
    if result.repetition > 1 {
        name += &format!(" #{}", result.repetition);
    }
    name
}

/// Text from a JVM must not steer the terminal, nor hold what XML forbids.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' => printable.push(c),
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                printable.extend(c.escape_default())
            }
            _ => printable.push(c),
        }
    }
    printable
}
