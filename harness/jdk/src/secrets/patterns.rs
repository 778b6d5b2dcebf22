//! Finds secrets by what stands around them.

use super::names::{is_secret, is_secret_in_any_text};
use std::ops::Range;

/// These part the settings within one option or URL.
pub(super) const SEPARATORS: [char; 3] = [',', ';', '&'];
const QUOTES: [char; 3] = ['\'', '"', '`'];

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "._-".contains(c)
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || c.is_control() || QUOTES.contains(&c)
}

/// The name that a text ends with.
fn last_name(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_name).len()..]
}

/// Up to the next setting. A separator that no `name=` follows may be part of the secret.
fn setting_length(text: &str) -> usize {
    let starts_a_setting = |at: &usize| {
        let rest = text[at + 1..].trim_start();
        let after_name = rest.trim_start_matches(is_in_name);
        after_name.len() < rest.len() && after_name.starts_with('=')
    };
    text.match_indices(SEPARATORS).map(|(at, _)| at).find(starts_a_setting).unwrap_or(text.len())
}

/// What is between the quotes that open the text, if any do.
fn quoted(text: &str) -> Option<Range<usize>> {
    let quote = text.chars().next().filter(|c| QUOTES.contains(c))?;
    Some(1..1 + text[1..].lines().next()?.find(quote)?)
}

/// The secrets in one option, where a value may hold spaces and quotes.
pub(super) fn in_option(option: &str) -> Vec<Range<usize>> {
    let mut found = in_urls(option, |_| false);
    for (at, _) in option.match_indices(['=', ':']) {
        let (name, rest) = (last_name(&option[..at]), &option[at + 1..]);
        let is_host = option[..at - name.len()].ends_with(['/', '@']);
        let is_agent = option.starts_with("-javaagent:") || option.starts_with("-agent");
        // The name of an agent's file, or of a host before its port, is not that of a setting.
        if is_host || is_agent && !option[..at].contains('=') {
            continue;
        }
        if is_secret(name.strip_prefix("-D").unwrap_or(name)) {
            let is_property = name.len() == at;
            let start = at + 1 + rest.len() - rest.trim_start().len();
            let rest = &option[start..];
            found.push(match quoted(rest) {
                _ if is_property => start..option.len(),
                Some(inner) => start + inner.start..start + inner.end,
                None => start..start + setting_length(rest),
            });
        }
    }
    found.retain(|span| is_worth_masking(&option[span.clone()]));
    found
}

/// The secrets in one line of a file of settings, in the syntax of properties, YAML, JSON or XML.
pub(super) fn in_settings(line: &str) -> Vec<Range<usize>> {
    let mut found = in_urls(line, ends_word);
    for (at, separator) in line.match_indices(['=', ':', '>']) {
        let before = line[..at].trim_end().trim_end_matches(QUOTES);
        let name = last_name(before);
        if before[..before.len() - name.len()].ends_with(['/', '@']) || !is_secret_in_any_text(name)
        {
            continue;
        }
        let rest = line[at + 1..].trim_start();
        let value = match quoted(rest) {
            Some(inner) => inner,
            None if separator == ">" => 0..rest.find('<').unwrap_or(rest.len()),
            None => 0..rest.trim_end().len(),
        };
        let start = line.len() - rest.len();
        found.push(start + value.start..start + value.end);
    }
    // A bracket opens a group of settings.
    found.retain(|span| is_worth_masking(line[span.clone()].trim_start_matches(['{', '['])));
    found
}

/// The secrets in any text: `name=value`, `a.name = value` up to the end of its line, and URLs.
pub(super) fn in_text(text: &str) -> Vec<Range<usize>> {
    let mut found = in_urls(text, ends_word);
    for at in memchr::memchr_iter(b'=', text.as_bytes()) {
        let (before, rest) = (&text[..at], &text[at + 1..]);
        let name = last_name(before.strip_suffix(' ').unwrap_or(before));
        let is_spaced = before.ends_with(' ');
        let is_in_query = before[..before.len() - name.len()].ends_with(['?', '&']);
        let is_hit = match name.strip_prefix("-D") {
            _ if name.is_empty() || before[..at - name.len()].ends_with('/') => false,
            _ if is_spaced => name.contains('.') && rest.starts_with(' ') && is_secret(name),
            Some(property) => is_secret(property),
            None if is_in_query => is_secret(name),
            None => is_secret_in_any_text(name),
        };
        if !is_hit {
            continue;
        }
        let word = &rest[..rest.find(ends_word).unwrap_or(rest.len())];
        let is_in_quotes = before[..at - name.len()].ends_with(QUOTES);
        let value = match quoted(rest) {
            _ if is_spaced => 1..rest.lines().next().unwrap_or_default().len(),
            Some(inner) if !is_in_quotes && !rest[1..].starts_with(' ') => inner,
            _ if name.starts_with("-D") => 0..word.len(),
            _ => 0..setting_length(word),
        };
        found.push(at + 1 + value.start..at + 1 + value.end);
    }
    found.retain(|span| is_worth_masking(&text[span.clone()]));
    found
}

fn is_worth_masking(value: &str) -> bool {
    !matches!(value, "" | "true" | "false" | "null") && !value.starts_with(super::MASK)
}

/// The password of `//user:password@host` and of Oracle's `:user/password@host`, and the token of
/// `//token@host`.
fn in_urls(text: &str, ends_url: fn(char) -> bool) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (opening, separator) in [("://", ':'), (":thin:", '/'), (":oci:", '/')] {
        for start in text.match_indices(opening).map(|(at, _)| at + opening.len()) {
            let url = text[start..].split(ends_url).next().unwrap_or_default();
            let url = url.split("://").next().unwrap_or_default();
            let authority = url.split(['/', '?', '#']).next().unwrap_or_default();
            // People leave a slash in a password unescaped. Then what looks like a port is none.
            let has_false_port = authority.rsplit_once(':').is_some_and(|(_, port)| {
                port.split(SEPARATORS).next().is_none_or(|it| it.parse::<u16>().is_err())
            });
            let is_longer = separator == '/' || has_false_port;
            let end = authority.rfind('@').or_else(|| url.find('@').filter(|_| is_longer));
            let Some(end) = end else { continue };
            let user = url[..end].find(separator).map_or(0, |at| at + 1);
            found.push(start + user..start + end);
        }
    }
    found
}
