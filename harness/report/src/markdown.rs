//! Keeps text from a JVM or a user text in Markdown.

use jvm_conform_results::printable;

/// For a paragraph or a table's cell.
pub fn text(raw: &str) -> String {
    let mut escaped = String::new();
    for c in printable(raw).chars() {
        match c {
            '\n' | '\t' => escaped.push(' '),
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', c]);
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

fn fence(raw: &str, least: usize) -> String {
    let longest = raw.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

/// For use outside a table.
pub fn code(raw: &str) -> String {
    let (fence, space) = (fence(raw, 1), if raw.contains('`') { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", printable(raw).replace('\n', " "))
}

/// A fenced code block that no text inside it can end.
pub fn block(language: &str, raw: &str) -> String {
    let fence = fence(raw, 3);
    format!("{fence}{language}\n{}\n{fence}\n", printable(raw.trim_end()))
}

/// A bug's id, as a link where it has one.
pub fn bug(id: &str) -> String {
    let link = jvm_conform_results::bug_link(id);
    link.map_or_else(|| text(id), |link| format!("[{}](<{link}>)", text(id)))
}

#[test]
fn markup_in_a_text_cannot_end_its_container() {
    assert_eq!(text("a|b\n<i>[x](y)"), r"a\|b &lt;i\>\[x\](y)");
    assert_eq!(code("a``b"), "``` a``b ```");
    assert_eq!(block("", "```\n# x"), "````\n```\n# x\n````\n");
}
