//! The known defects that a result names.

use super::{CaseResult, Verdict};
use serde::{Deserialize, Serialize};
use std::fmt;

/// What a result file keeps of a known defect, so that reports need no catalogue.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mention {
    /// The defect's stable name. Older files and some lists have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The entry's note, or else its symptom.
    pub note: String,
    /// Its id in a bug tracker, such as OpenJDK's, or the address of its report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bug: Option<String>,
    /// The rule of the specification that the JVM breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breaks: Option<String>,
    /// What it does to a program, if the entry says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harm: Option<Harm>,
    /// Whether it shows only in some runs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub intermittent: bool,
}

impl Mention {
    /// The bug id and the note.
    pub fn summary(&self) -> String {
        self.bug.as_ref().map_or_else(|| self.note.clone(), |bug| format!("{bug}: {}", self.note))
    }

    /// Equal for all entries of one defect.
    pub fn identity(&self) -> &str {
        self.id.as_ref().or(self.bug.as_ref()).unwrap_or(&self.note)
    }

    /// The address of the bug's page, if it has one.
    pub fn link(&self) -> Option<String> {
        bug_link(self.bug.as_ref()?)
    }
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bug.iter().try_for_each(|bug| write!(f, "{bug}: "))?;
        f.write_str(&self.note)
    }
}

impl CaseResult {
    /// The defects that it showed. Older files have them only at the end of the reason.
    pub fn known(&self) -> Vec<Mention> {
        if !self.defects.is_empty() {
            return self.defects.clone();
        }
        let mention = |(_, summary): (&str, &str)| {
            let note = self.bug.as_ref().and_then(|bug| summary.strip_prefix(&format!("{bug}: ")));
            let note = note.unwrap_or(summary).to_owned();
            Mention { note, bug: self.bug.clone(), ..Mention::default() }
        };
        Vec::from_iter(self.split_reason().map(mention))
    }

    /// The reason without the known defects that it ends with.
    pub fn seen(&self) -> &str {
        self.split_reason().map_or(&self.reason, |(seen, _)| seen)
    }

    fn split_reason(&self) -> Option<(&str, &str)> {
        let text =
            self.reason.strip_suffix(')').filter(|_| self.verdict == Verdict::KnownDefect)?;
        let mut depth = 1;
        let opening = text.bytes().rposition(|byte| {
            depth += i32::from(byte == b')') - i32::from(byte == b'(');
            depth == 0
        })?;
        Some((text[..opening].trim_end(), &text[opening + 1..]))
    }

    /// Equal for failures with one origin, also in a file from before `cause`.
    pub fn origin(&self) -> &str {
        self.cause.as_deref().unwrap_or_else(|| self.reason.lines().next().unwrap_or_default())
    }
}

/// From the gravest to the slightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Harm {
    /// The JVM dies.
    Crash,
    /// The JVM or one of its threads stops making progress.
    Hang,
    /// Memory or another resource is never freed.
    Leak,
    /// The JVM goes on, but answers or behaves wrongly.
    WrongResult,
    /// The JVM answers rightly, but spends far more collections, safepoints or time than it needs.
    Waste,
}

impl Harm {
    /// As known-defect files and result files spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Leak => "leak",
            Self::WrongResult => "wrong-result",
            Self::Waste => "waste",
        }
    }
}

/// The page of an id of OpenJDK's, or the id itself if that is an address on the web.
pub fn bug_link(bug: &str) -> Option<String> {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    if bug.strip_prefix("JDK-").is_some_and(is_number) {
        return Some(format!("https://bugs.openjdk.org/browse/{bug}"));
    }
    if let Some(number) = bug.strip_prefix("openj9#").filter(|it| is_number(it)) {
        return Some(format!("https://github.com/eclipse-openj9/openj9/issues/{number}"));
    }
    let is_plain = |c: char| c.is_ascii_graphic() && !"<>\"|\\`".contains(c);
    let is_address = bug.starts_with("https://") || bug.starts_with("http://");
    (is_address && bug.chars().all(is_plain)).then(|| bug.to_owned())
}
