//! Finds the files that an option names, whatever its own syntax is.

use std::ops::Range;
use std::path::Path;

/// What may stand before and after a path, as in `-javaagent:a.jar=config=b,c` and `@d`.
const SEPARATORS: [char; 6] = ['=', ':', ',', ';', '@', '?'];
/// A path may have separators of its own, but hardly more than this.
const MOST_PARTS: usize = 8;

/// The place of each text between two separators. What follows `//` in a URL is left out, unless
/// that is a `file:` URL.
pub fn parts(option: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut is_in_url) = (Vec::new(), 0, false);
    for (end, separator) in option.match_indices(SEPARATORS).chain([(option.len(), "")]) {
        let (before, mut part) = (&option[..start], start..end);
        if before.ends_with(':') && option[start..].starts_with("//") {
            is_in_url = !before.ends_with("file:");
            part.start += 2;
        }
        if !is_in_url && !part.is_empty() {
            parts.push(part);
        }
        is_in_url &= !matches!(separator, "," | ";");
        start = end + 1;
    }
    parts
}

/// The place of each path in the option that leads to a file or a folder.
pub fn existing(option: &str) -> Vec<Range<usize>> {
    let (parts, mut found) = (parts(option), Vec::<Range<usize>>::new());
    for (index, first) in parts.iter().enumerate() {
        if found.last().is_none_or(|earlier| earlier.end < first.start) {
            let spans = parts[index..].iter().take(MOST_PARTS).map(|last| first.start..last.end);
            found.extend(spans.rev().find(|span| Path::new(&option[span.clone()]).exists()));
        }
    }
    found
}

/// As [`existing`], and also each absolute path at which a file could be made.
pub fn readable_or_writable(option: &str) -> Vec<Range<usize>> {
    let mut found = existing(option);
    for part in parts(option) {
        let folder = Path::new(&option[part.clone()]).parent();
        // `/orders` is more likely a path of a web server.
        let is_in_a_folder =
            folder.is_some_and(|it| it.is_absolute() && it.parent().is_some() && it.is_dir());
        if is_in_a_folder && found.iter().all(|span| !span.contains(&part.start)) {
            found.push(part);
        }
    }
    found.sort_by_key(|span| span.start);
    found
}

/// The name of the setting whose value follows this start of an option, or nothing.
pub fn setting_before(start: &str) -> &str {
    let start = start.trim_end_matches('/').trim_end_matches("file:");
    let name = start.strip_suffix('=').unwrap_or_default().rsplit(SEPARATORS).next();
    name.map_or("", |name| name.trim_start_matches("-D"))
}

#[test]
fn a_path_may_hold_separators_and_a_url_is_none() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, odd] = ["a.jar", "b=1,c@2"].map(|name| {
        std::fs::write(folder.path().join(name), "").unwrap();
        format!("{}/{name}", folder.path().display())
    });
    let named = |option: String| {
        Vec::from_iter(existing(&option).into_iter().map(|span| option[span].to_owned()))
    };
    assert_eq!(named(format!("-javaagent:{plain}=x={odd},y=1")), [&*plain, &odd]);
    assert_eq!(named(format!("-Dx=file://{plain}")), [&*plain]);
    assert_eq!(named(format!("-Dx=https:/{plain},y={odd}")), [&*odd]);
}
