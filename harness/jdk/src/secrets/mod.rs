//! Masks passwords, tokens and keys, since results are made to be shared.

mod credentials;
mod machine;
mod names;
mod patterns;
mod places;
#[cfg(test)]
mod tests;

pub use credentials::is_credential;

use crate::options::{named_files, with_files_expanded};
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

/// What stands in place of a secret.
pub const MASK: &str = "***";

/// A shorter value would be found all over a text, so it is masked only after its name.
const SHORTEST_ALONE: usize = 4;
/// A shorter value, or one of mere letters, is masked only where it is a word of its own.
const SHORTEST_INSIDE_A_WORD: usize = 8;
const LONGEST_WORD: usize = 15;
/// How much of what precedes a value in its option identifies it there.
const CONTEXT: usize = 8;
/// A larger file holds no settings, and one larger than a page holds no mere token.
const LARGEST_SETTINGS: u64 = 1 << 20;
const LARGEST_TOKEN: usize = 4096;

/// The secrets of some options. The default knows none, and masks only what it can recognise.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Each value with what must precede it, which may be nothing.
    values: BTreeSet<(String, String)>,
}

/// The options, and those in the files of options that they name.
pub fn with_those_in_files(options: &[String]) -> Vec<String> {
    let mut all = Vec::new();
    for option in options.iter().map(|option| vec![unwrapped(option).to_owned()]) {
        let inside = Some(with_files_expanded(&option, Path::new(""))).filter(|it| *it != option);
        all.extend(option.into_iter().chain(inside.into_iter().flatten()));
    }
    all
}

/// The JVM's option in `--vm-option=OPTION` or `--agent=OPTION`.
fn unwrapped(option: &str) -> &str {
    ["--vm-option=", "--agent="].iter().find_map(|it| option.strip_prefix(it)).unwrap_or(option)
}

impl Secrets {
    /// Learns the secrets in these options of a JVM, a program or this tool, and in the files of
    /// options and of settings that they name.
    pub fn of(options: &[String]) -> Self {
        let options = with_those_in_files(options);
        let mut secrets = Self::in_words(&options);
        let has_settings =
            |it: &&String| ["-D", "-agent", "-javaagent"].iter().any(|start| it.starts_with(start));
        for option in options.iter().filter(has_settings) {
            for span in named_files::existing(option) {
                let setting = named_files::setting_before(&option[..span.start]);
                secrets.learn_from_file(setting, Path::new(&option[span]));
            }
        }
        secrets
    }

    fn learn_from_file(&mut self, setting: &str, path: &Path) {
        let is_small = path.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_SETTINGS);
        let Some(Ok(bytes)) = is_small.then(|| std::fs::read(path)) else { return };
        if !places::is_text(&bytes) {
            return;
        }
        let text = String::from_utf8_lossy(crate::text::without_bom(&bytes));
        if text.len() <= LARGEST_TOKEN && !text.trim().is_empty() && is_credential(setting, path) {
            text.lines().for_each(|line| self.learn_alone(line.trim()));
        }
        text.lines().for_each(|line| self.learn_in(line, patterns::in_settings(line)));
    }

    fn learn_in(&mut self, text: &str, spans: Vec<Range<usize>>) {
        for span in spans {
            let start = text.floor_char_boundary(span.start.saturating_sub(CONTEXT));
            self.learn(&text[start..span.start], &text[span]);
        }
    }

    /// Reads no file, since these words may come from another machine.
    pub fn in_words<'a>(words: impl IntoIterator<Item = &'a String>) -> Self {
        let (mut secrets, mut previous) = (Self::default(), "");
        for word in words.into_iter().map(|word| unwrapped(word)) {
            secrets.learn_in(word, patterns::in_option(word));
            let is_flag = previous.starts_with("--") && !previous.contains('=');
            if is_flag && names::is_secret(previous) && !word.starts_with('-') {
                secrets.learn(&format!("{previous} "), word);
            }
            previous = word;
        }
        secrets
    }

    fn learn(&mut self, before: &str, value: &str) {
        // As a shell line, a string literal, a file of properties and HotSpot's XML log spell it.
        let entities = [('&', "amp"), ('<', "lt"), ('>', "gt"), ('"', "quot"), ('\'', "apos")];
        let escape = |text: String, (c, name): (char, &str)| text.replace(c, &format!("&{name};"));
        let spellings = [
            value.to_owned(),
            value.replace('\'', r"'\''"),
            value.escape_debug().to_string().replace(r"\'", "'"),
            value.replace(':', r"\:").replace('=', r"\="),
            entities.into_iter().fold(value.to_owned(), escape),
        ];
        for spelling in spellings {
            self.learn_alone(&spelling);
            self.values.insert((before.to_owned(), spelling));
        }
    }

    /// For where the value stands without its name.
    fn learn_alone(&mut self, value: &str) {
        // A program may print just the token of `Bearer TOKEN`, or just the first item of a list.
        let items = value.split(patterns::SEPARATORS).take(1).chain(value.lines());
        let tokens = value.split([' ', '=', ',', '\'', '"']).filter(|it| !is_like_a_word(it));
        let alone = [value].into_iter().chain(items).chain(tokens);
        let is_telling = |it: &&str| {
            let is_number = it.chars().all(|c| c.is_ascii_digit());
            it.trim().len() >= if is_number { SHORTEST_INSIDE_A_WORD } else { SHORTEST_ALONE }
        };
        self.values.extend(alone.filter(is_telling).map(|it| (String::new(), it.to_owned())));
    }

    /// The text without these secrets, without any other that its name or a URL gives away, and
    /// without the user's `PATH`.
    pub fn mask(&self, text: &str) -> String {
        let mut spans = self.find(text.as_bytes());
        spans.extend(patterns::in_text(text));
        spans.sort_by_key(|span| span.start);
        let (mut masked, mut done) = (String::new(), 0);
        for span in spans {
            if span.start > done || masked.is_empty() {
                masked += &text[done..span.start];
                masked += MASK;
            }
            done = done.max(span.end);
        }
        machine::without_search_paths(&(masked + &text[done..]))
    }

    /// The places of the values that were learnt.
    fn find(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        for (before, value) in &self.values {
            let needle = format!("{before}{value}");
            let found = memchr::memmem::find_iter(bytes, &needle);
            let found = found.map(|at| at + before.len()..at + needle.len());
            let is_anywhere = !before.is_empty() || !is_like_a_word(value);
            spans.extend(found.filter(|span| is_anywhere || stands_alone(bytes, span)));
        }
        spans
    }
}

fn is_like_a_word(value: &str) -> bool {
    value.len() < SHORTEST_INSIDE_A_WORD
        || value.len() <= LONGEST_WORD && value.chars().all(|c| c.is_alphabetic() || c == '-')
}

/// With the password `root`, neither `/root/jdk` nor `a.root` nor `root=` is to change.
fn stands_alone(bytes: &[u8], span: &Range<usize>) -> bool {
    let joins = |byte: &u8| byte.is_ascii_alphanumeric() || b"/_-".contains(byte);
    let is_joined_before = matches!(&bytes[..span.start], [.., b'.'] | [.., b':', b':'])
        || bytes[..span.start].last().is_some_and(joins);
    let is_joined_after = match &bytes[span.end..] {
        [b'=', ..] | [b':', b':', ..] => true,
        [b'.', next, ..] | [next, ..] => joins(next),
        [] => false,
    };
    !is_joined_before && !is_joined_after
}
