//! Keeps the user's search paths out of what is written.

use crate::process::INHERITED_VARIABLES;

/// Has a shell line take the variables that it inherits from the shell that runs it, and drops
/// their values from a listing of the environment, such as a crash report has.
pub(super) fn without_search_paths(text: &str) -> String {
    let mut text = text.to_owned();
    let mut opening = "env -i ".to_owned();
    for name in INHERITED_VARIABLES {
        let (assignment, variable) = (format!("{name}="), format!("\"${name}\""));
        let is_named = text.contains(&assignment);
        if is_named && text.contains(&format!("{opening}{assignment}")) {
            opening += &assignment;
            text = replace_after(&text, &opening, shell_word_length, &variable);
            opening += &format!("{variable} ");
        }
        for line_start in ["\n", "stdout: ", "stderr: "].into_iter().filter(|_| is_named) {
            let line_length = |rest: &str| rest.find('\n').unwrap_or(rest.len());
            text = replace_after(&text, &format!("{line_start}{assignment}"), line_length, "...");
        }
        // A lone folder, such as /usr/bin, is also the start of other paths.
        if let Some(value) =
            std::env::var(name).ok().filter(|it| it.trim_matches(':').contains(':'))
        {
            text = text.replace(&value, &format!("${name}"));
        }
    }
    text
}

fn replace_after(text: &str, opening: &str, length: fn(&str) -> usize, with: &str) -> String {
    let mut parts = text.split(opening);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, rest| done + opening + with + &rest[length(rest)..])
}

fn shell_word_length(text: &str) -> usize {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_end = |c: char| {
        let is_end = c == ' ' && !is_quoted;
        is_quoted ^= c == '\'' && !is_escaped;
        is_escaped = c == '\\' && !is_quoted;
        is_end
    };
    text.find(is_end).unwrap_or(text.len())
}
