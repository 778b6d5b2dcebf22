//! Finds out what a JVM does with each option. A JVM stops at the first one that it refuses.

use super::{JavaOption, Launcher, NO_PRETOUCH};
use crate::options::{Relocated, flag_values};
use crate::process::Finished;
use crate::vm::FLAG_TABLE;
use anyhow::{Result, bail};
use std::collections::BTreeMap;

/// What the launcher adds to any refusal.
const BOILERPLATE: [&str; 4] = [
    "Error: Could not create the Java Virtual Machine.",
    "Error: A fatal exception has occurred. Program will exit.",
    "Error occurred during initialization of VM",
    "Error occurred during initialization of boot layer",
];
const MOST_LINES: usize = 3;

/// What becomes of an option, with the JVM's own words where it has any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It has its effect.
    Accepted,
    /// It still has its effect, and a later release will drop it.
    Deprecated(String),
    /// The JVM starts, but not as the option says.
    Ignored(String),
    /// The JVM does not start.
    Fatal(String),
}

impl Fate {
    /// One word for it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Deprecated(_) => "deprecated",
            Self::Ignored(_) => "ignored",
            Self::Fatal(_) => "fatal",
        }
    }

    /// The reason, unless the option is accepted.
    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Accepted => None,
            Self::Deprecated(text) | Self::Ignored(text) | Self::Fatal(text) => Some(text),
        }
    }

    pub(super) fn is_in_force(&self) -> bool {
        matches!(self, Self::Accepted | Self::Deprecated(_))
    }

    /// The refusal of a JVM that has not started.
    pub(super) fn refusal(launch: &Finished) -> Self {
        let lines = messages(launch).filter(|it| !BOILERPLATE.contains(it) && warned(it).is_none());
        let text = Relocated::with_given_paths(&Vec::from_iter(lines.take(MOST_LINES)).join(" "));
        let silence =
            launch.status.map_or("it hung".to_owned(), |it| format!("it ended with {it}"));
        Self::Fatal(if text.is_empty() { silence } else { text })
    }
}

/// All that a JVM has printed but its table of flags.
fn messages(launch: &Finished) -> impl Iterator<Item = &str> {
    let lines = launch
        .stderr
        .lines()
        .chain(launch.stdout.lines())
        .map(|it| it.trim_matches(['#', ' ', '\t']));
    lines.filter(|line| !line.is_empty() && *line != "[Global flags]" && !line.ends_with('}'))
}

/// What a line says about an option, if it is such a warning.
fn warned(line: &str) -> Option<Fate> {
    let lower = line.to_ascii_lowercase();
    let start = lower.find("warning")?;
    // The tags of unified logging, or the VM's name, come first.
    let text = line[start..].rsplit_once("] ").or_else(|| line[start..].split_once(": "))?.1;
    match () {
        () if lower.contains("ignor") || lower.contains("no effect") => {
            Some(Fate::Ignored(text.to_owned()))
        }
        () if lower.contains("deprecated") => Some(Fate::Deprecated(text.to_owned())),
        () => None,
    }
}

fn names(text: &str, option: &JavaOption) -> bool {
    let is_in_a_name = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(option.name()).any(|(at, name)| {
        !text[..at].ends_with(is_in_a_name) && !text[at + name.len()..].starts_with(is_in_a_name)
    })
}

/// The options that are still tried, by their places on the command line.
struct Search<'a> {
    launcher: &'a Launcher<'a>,
    options: &'a [JavaOption],
    left: Vec<usize>,
}

impl Search<'_> {
    fn launch(&self, count: usize) -> Result<Finished> {
        let options = Vec::from_iter(self.left[..count].iter().map(|index| &self.options[*index]));
        Ok(self.launcher.launch(&[], &options)?.0)
    }

    fn named_in(&self, text: &str) -> impl Iterator<Item = usize> {
        self.left.iter().copied().filter(move |index| names(text, &self.options[*index]))
    }

    /// The option with which a launch begins to show something that it shows with all of them.
    fn first_that(&self, shows: impl Fn(&Finished) -> bool) -> Result<Option<(usize, Finished)>> {
        let (mut without, mut with) = (0, self.left.len() + 1);
        let mut shown = None;
        while without < with {
            let middle = (without + with - 1) / 2;
            match self.launch(middle)? {
                launch if shows(&launch) => (with, shown) = (middle, Some(launch)),
                _ => without = middle + 1,
            }
        }
        Ok(with.checked_sub(1).and_then(|last| self.left.get(last).copied()).zip(shown))
    }

    fn culprit(&self, failed: &Finished) -> Result<(usize, Fate)> {
        let fate = Fate::refusal(failed);
        let text = fate.message().unwrap_or_default();
        // A hint such as "Did you mean" may name a sound option.
        let unknown = text.strip_prefix("Unrecognized ").and_then(|it| it.split(" Did you").next());
        if let Some(index) = unknown.and_then(|text| self.named_in(text).next()) {
            return Ok((index, fate));
        }
        match self.first_that(|launch| !launch.succeeded())? {
            Some((index, launch)) => Ok((index, Fate::refusal(&launch))),
            None => bail!("JDK {} does not start: {text}", self.launcher.jdk.version),
        }
    }
}

/// Gives the fates, and the JVM's table of flags. Agents count as accepted.
pub(super) fn find(launcher: &Launcher, options: &[JavaOption]) -> Result<(Vec<Fate>, String)> {
    let left = (0..options.len()).filter(|index| !options[*index].is_agent()).collect();
    let (mut search, mut fates) =
        (Search { launcher, options, left }, vec![Fate::Accepted; options.len()]);
    let started = loop {
        match search.launch(search.left.len())? {
            launch if launch.succeeded() => break launch,
            failed => {
                let (index, fate) = search.culprit(&failed)?;
                search.left.retain(|it| *it != index);
                fates[index] = fate;
            }
        }
    };
    for fate in messages(&started).filter_map(warned) {
        let text = fate.message().unwrap_or_default();
        // What follows may name the option that takes its place.
        let subject = text.split(". ").next().unwrap_or(text);
        let mut about = Vec::from_iter(search.named_in(subject));
        if about.is_empty() {
            about.extend(search.first_that(|launch| launch.says(text))?.map(|(index, _)| index));
        }
        about.into_iter().for_each(|index| fates[index] = fate.clone());
    }
    let flags = flag_values(&started.stdout);
    for &index in &search.left {
        if fates[index] == Fate::Accepted {
            fates[index] = silent_fate(&options[index], &options[index + 1..], &flags);
        }
    }
    Ok((fates, started.stdout))
}

fn silent_fate(option: &JavaOption, later: &[JavaOption], flags: &BTreeMap<&str, &str>) -> Fate {
    let is_ours = |name: &&str| FLAG_TABLE.iter().chain([&NO_PRETOUCH]).any(|it| it[5..] == **name);
    let is_tried = |name: &&str| !is_ours(name) && !option.harmless_words().is_empty();
    let Some(name) = option.flag().filter(is_tried) else { return Fate::Accepted };
    match (flags.get(name).copied(), option.words[0].get(4..5)) {
        (None, _) => Fate::Ignored("this JVM has no such flag".to_owned()),
        (Some(value @ "false"), Some("+")) | (Some(value @ "true"), Some("-")) => {
            Fate::Ignored(match later.iter().any(|it| it.flag() == Some(name)) {
                true => "a later option overrides it".to_owned(),
                false => format!("the JVM has set it to {value}"),
            })
        }
        _ => Fate::Accepted,
    }
}
