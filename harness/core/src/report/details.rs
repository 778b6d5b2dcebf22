//! All that a reader needs about one failure.

use super::printable;
use crate::results::CaseResult;
use console::style;

const MAX_LINES: usize = 80;

pub fn details(result: &CaseResult) -> String {
    let launch = result.launches.last();
    let cut = launch
        .filter(|launch| launch.output_cut)
        .map(|_| "output past the cap was omitted; head and tail are kept");
    let bless = result.diff.as_ref().map(|_| {
        let (case, jdk) = (shell_words::quote(&result.case), shell_words::quote(&result.jdk));
        format!("only if the new output is right: cargo xtask bless {case} --jdk {jdk}")
    });
    fields(&[
        ("rule", Some(result.rule.as_str())),
        ("reason", Some(result.reason.as_str())),
        ("at", Some(result.source.as_str())),
        ("under", Some(&result.under.join(", "))),
        ("after", Some(&result.after.join("\n"))),
        ("stack", Some(&result.stack.join("\n"))),
        ("bug", result.bug.as_deref()),
        ("diff", result.diff.as_deref()),
        (
            "output",
            launch.and_then(|launch| launch.output.as_deref()).filter(|_| result.diff.is_none()),
        ),
        ("note", cut),
        ("files", result.files.as_deref()),
        ("rerun", launch.and_then(|launch| launch.rerun.as_deref())),
        ("again", result.rerun.as_deref()),
        ("bless", bless.as_deref()),
    ])
}

/// Each value that is there, indented beside its name.
pub(super) fn fields(fields: &[(&str, Option<&str>)]) -> String {
    let mut text = String::new();
    for &(name, value) in fields {
        let value = printable(value.unwrap_or_default());
        for (index, line) in value.lines().take(MAX_LINES).enumerate() {
            let label = if index == 0 { format!("{name}:") } else { String::new() };
            let line = match (name, line.chars().next()) {
                ("diff", Some('-')) => style(line).red(),
                ("diff", Some('+')) => style(line).green(),
                _ => style(line),
            };
            text += &format!("  {:<8}{line}\n", style(label).bold());
        }
        if let omitted @ 1.. = value.lines().count().saturating_sub(MAX_LINES) {
            text += &format!("          [{omitted} more lines]\n");
        }
    }
    text
}
