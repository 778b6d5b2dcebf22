//! The result of one case. Fields may be added, with defaults, but never removed.

mod masking;
mod mention;

pub use mention::{Harm, Mention, bug_link};

use crate::Interned;
use jvm_conform_jdk::VmInfo;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// How a run of a case is graded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The case ran, and every check held.
    Pass,
    /// The rule does not apply to this JVM, or could not be checked here.
    Skip,
    /// The case failed just as a known defect of this build describes.
    KnownDefect,
    /// The case passed, although a known defect says that it fails on this build.
    UnexpectedPass,
    /// The JVM is wrong: a check failed, or it crashed, hung or exited early.
    Fail,
    /// The machine or the harness had a problem, so the case says nothing about the JVM.
    #[default]
    Error,
}

impl Verdict {
    /// From the best to the worst, as summaries list them.
    pub const ALL: [Self; 6] =
        [Self::Pass, Self::Skip, Self::KnownDefect, Self::UnexpectedPass, Self::Fail, Self::Error];

    /// As result files and the command line spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Skip => "skip",
            Self::KnownDefect => "known-defect",
            Self::UnexpectedPass => "unexpected-pass",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }

    /// Whether it is `fail` or `error`.
    pub fn went_wrong(self) -> bool {
        matches!(self, Self::Fail | Self::Error)
    }

    /// Whether the JVM kept the case's rule, if the case got as far as to tell.
    pub fn rule_held(self) -> Option<bool> {
        match self {
            Self::Pass | Self::UnexpectedPass => Some(true),
            Self::KnownDefect | Self::Fail => Some(false),
            Self::Skip | Self::Error => None,
        }
    }

    /// 1 for a failure or a `denied` verdict, else 2 for an error, and else 0.
    pub fn exit_code(self, denied: &[Self]) -> u8 {
        match self {
            _ if denied.contains(&self) => 1,
            Self::Fail => 1,
            Self::Error => 2,
            _ => 0,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What executed the transactions of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tsx {
    /// The CPU's own RTM instructions.
    Hardware,
    /// The harness's supervisor, which emulates them.
    Software,
}

impl fmt::Display for Tsx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Hardware { "hardware TSX" } else { "software TSX" })
    }
}

/// Why a case was skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipKind {
    /// Its rule does not apply to the JVM.
    Inapplicable,
    /// Its rule may apply, but could not be checked in this run.
    Unchecked,
}

/// One run of one case on one JDK.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseResult {
    /// The full name, such as `suite::topic::function[name=value]`.
    pub case: String,
    /// The JDK's home.
    pub jdk: Interned<String>,
    /// How the run is graded.
    pub verdict: Verdict,
    /// Why it has this verdict, which is empty for a plain pass.
    pub reason: String,
    /// Whether a skip means that the rule could not be checked here. Otherwise it does not apply to
    /// this JVM.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
    /// The functions, events, methods and flags that the case says it checks.
    pub covers: Interned<Vec<String>>,
    /// The JVMTI functions among those that it did not call, and the events that did not come.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unused: Vec<String>,
    /// Whether it tries what it covers for errors only.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub errors_only: bool,
    /// The wall-clock time of the whole case.
    pub seconds: f64,
    /// The JVMs that it ran in, in order.
    pub launches: Box<[Launch]>,
    /// The JDK's version, such as `17.0.18`.
    pub jdk_version: Interned<String>,
    /// The VM's name, vendor and full build string.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vm: Option<Interned<VmInfo>>,
    /// The rule that the case checks, which is its doc comment.
    pub rule: Interned<String>,
    /// `file:line` of the failed check, or else of the case.
    pub source: Interned<String>,
    /// Counts from 1 under `--repeat`.
    pub repetition: u32,
    /// Its place among the file's `runs`.
    #[serde(skip_serializing_if = "is_zero")]
    pub run: usize,
    /// The names of the conditions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub under: Vec<String>,
    /// The text of the scenario in which a generated case went wrong or met a known defect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    /// The seed of the conditions, if there were any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// How many times each condition did its thing while the case ran.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub did: BTreeMap<String, u64>,
    /// Equal for failures with one origin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// Whether `source` is that of a failed check.
    #[serde(skip)]
    pub has_own_place: bool,
    /// The bug that the case itself names. Those of known defects are in `defects`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bug: Option<String>,
    /// The known defects that it showed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defects: Vec<Mention>,
    /// How the output differs from the snapshot, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Each thing that was found wrong, if the reason is not just that one thing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<String>,
    /// The innermost frames of a crash, or where the threads of a hung JVM are stuck.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<String>,
    /// For a failure that shows only in a shared JVM, the cases that ran there first, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
    /// What executed the transactions of a case that requires RTM.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rtm: Option<Tsx>,
    /// Behaviour that the case noted, which may rightly differ between releases.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub observed: Interned<BTreeMap<String, String>>,
    /// The folder that was kept after a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    /// After a failure, a shell line that runs the case again, with its checks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// One JVM that a case started, or one turn in a shared JVM.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    /// The program and its arguments.
    pub argv: Box<[Interned<String>]>,
    /// The wall-clock time of this launch.
    pub seconds: f64,
    /// Whether stdout or stderr went past the cap.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub output_cut: bool,
    /// Whether this was a turn in a JVM that cases share.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
    /// After a failure, a shell line that repeats the launch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// After a failure, the start and the end of stdout and of stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// After a failure, what `rerun` spells out.
    #[serde(skip)]
    pub command: Option<Box<jvm_conform_jdk::process::Command>>,
}

impl Launch {
    /// Its command line, word by word.
    pub fn words(&self) -> Vec<String> {
        self.argv.iter().map(ToString::to_string).collect()
    }
}

impl CaseResult {
    /// The first part of the case's name.
    pub fn suite(&self) -> &str {
        self.case.split("::").next().unwrap_or_default()
    }

    /// Why it was skipped, if it was.
    pub fn skip_kind(&self) -> Option<SkipKind> {
        let kind = if self.unchecked { SkipKind::Unchecked } else { SkipKind::Inapplicable };
        (self.verdict == Verdict::Skip).then_some(kind)
    }

    /// Whether it was skipped because its rule does not apply to the JVM.
    pub fn is_inapplicable(&self) -> bool {
        self.skip_kind() == Some(SkipKind::Inapplicable)
    }

    /// Deletes the folder that was kept, for a result that nobody will see.
    pub fn discard_files(&self) {
        // What is left is pruned with the other runs.
        let _ = self.files.as_ref().map(std::fs::remove_dir_all);
    }

    /// Each thing that was found wrong.
    pub fn each_finding(&self) -> &[String] {
        match self.verdict.rule_held() {
            Some(false) if self.findings.is_empty() => std::slice::from_ref(&self.reason),
            _ => &self.findings,
        }
    }
}
