//! Shows results to people. Reporters only read results; they decide nothing.

mod details;
mod progress;
mod summary;

pub use details::details;
pub use progress::Progress;
pub use summary::{counted, summary};

use crate::results::Verdict;
use console::Style;

fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => Style::new().green(),
        Verdict::Skip => Style::new().yellow(),
        Verdict::KnownDefect | Verdict::UnexpectedPass => Style::new().magenta(),
        Verdict::Fail | Verdict::Error => Style::new().red().bold(),
    }
}

/// Text from a JVM must not steer the terminal.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' => printable.push(c),
            _ if c.is_control() => printable.extend(c.escape_default()),
            _ => printable.push(c),
        }
    }
    printable
}
