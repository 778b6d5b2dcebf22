//! How the reporters name and colour a result.

use console::Style;
use jvm_conform_results::{CaseResult, SkipKind, Verdict};

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => Style::new().green(),
        Verdict::Skip => Style::new().yellow(),
        Verdict::KnownDefect | Verdict::UnexpectedPass => Style::new().magenta(),
        Verdict::Fail | Verdict::Error => Style::new().red().bold(),
    }
}

/// For a format that has one kind of skip: which of ours it is, and why.
pub fn skip_message(result: &CaseResult) -> Option<String> {
    let kind = match result.skip_kind() {
        Some(SkipKind::Unchecked) => "could not be checked here",
        Some(SkipKind::Inapplicable) => "does not apply to this JVM",
        None => (result.verdict == Verdict::KnownDefect).then_some("known defect")?,
    };
    Some(format!("{kind}: {}", result.reason))
}

/// Tells a case's results on one JDK apart.
pub fn test_name(result: &CaseResult) -> String {
    let mut name = result.case.clone();
    if !result.under.is_empty() {
        name += &format!(" under {}", result.under.join(", "));
    }
    if result.repetition > 1 {
        name += &format!(" #{}", result.repetition);
    }
    name
}
