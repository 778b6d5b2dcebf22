//! Why a case did not pass.

use std::fmt::Display;
use std::io;
use std::panic::Location;

/// What a case's body returns.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Parts the findings in a record of the journal.
const SEPARATOR: &str = "\u{1e}";
/// Stands for the place in a record of a fault of the harness.
const HARNESS: &str = "harness";

/// Why a case did not pass. Through `?`, an I/O error becomes a fault of the harness, and any
/// other error a failed check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Decides whether the verdict is a failure, a skip or an error.
    pub kind: FailureKind,
    /// The reason that reports show.
    pub message: String,
    /// `file:line` of the check.
    pub place: Option<String>,
    /// Boxed, since each function of a case returns this.
    detail: Box<Detail>,
}

#[derive(Clone, Debug, Default)]
struct Detail {
    stack: Vec<String>,
    /// The parts of the message, if it has several.
    findings: Vec<String>,
    is_inapplicable: bool,
}

/// The ways in which a case can fall short of a pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// The JVM did something wrong.
    Check,
    /// The text differs from the snapshot.
    Snapshot {
        /// The text of the snapshot.
        expected: String,
        /// The text that this run gave.
        actual: String,
    },
    /// The case cannot be run here.
    Skip,
    /// The harness could not do its part.
    Harness,
}

impl Failure {
    /// A failure without a place in the source.
    pub fn new(kind: FailureKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self { kind, message, place: None, detail: Box::default() }
    }

    /// A failed check at the caller's line.
    #[track_caller]
    pub fn check(message: impl Display) -> Self {
        let caller = Location::caller();
        let place = Some(format!("{}:{}", caller.file(), caller.line()));
        Self { place, ..Self::new(FailureKind::Check, message) }
    }

    /// A skip because the rule could not be checked here, although it may apply to this JVM.
    pub fn skip(reason: impl Display) -> Self {
        Self::new(FailureKind::Skip, reason)
    }

    /// A skip because the rule does not apply to this JVM, on any machine and with any options.
    pub fn inapplicable(reason: impl Display) -> Self {
        let mut failure = Self::skip(reason);
        failure.detail.is_inapplicable = true;
        failure
    }

    /// Whether it came from [`inapplicable`](Self::inapplicable).
    pub fn is_inapplicable(&self) -> bool {
        self.detail.is_inapplicable
    }

    /// A fault of the harness or the machine, which says nothing about the JVM.
    pub fn harness(message: impl Display) -> Self {
        Self::new(FailureKind::Harness, format_args!("{message:#}"))
    }

    /// Each thing that was found wrong. Only [`Findings`](crate::Findings) gives several.
    pub fn findings(&self) -> Vec<&str> {
        // A case may have rewritten the message.
        match self.detail.findings.len() > 1 && self.detail.findings.join("; ") == self.message {
            true => self.detail.findings.iter().map(String::as_str).collect(),
            false => vec![&self.message],
        }
    }

    pub(crate) fn with_findings(mut self, findings: Vec<String>) -> Self {
        (self.message, self.detail.findings) = (findings.join("; "), findings);
        self
    }

    /// The innermost frames of a crash, as its report names them.
    pub fn stack(&self) -> &[String] {
        &self.detail.stack
    }

    /// Attaches the innermost frames of a crash or a hang.
    #[must_use]
    pub fn with_stack(mut self, stack: Vec<String>) -> Self {
        self.detail.stack = stack;
        self
    }

    /// Puts `subject: ` before each finding of a failed check.
    #[must_use]
    pub fn within(self, subject: impl Display) -> Self {
        if self.kind != FailureKind::Check {
            return self;
        }
        let findings = self.findings().iter().map(|text| format!("{subject}: {text}")).collect();
        self.with_findings(findings)
    }

    /// The text of a `Failed` record of the journal.
    pub(crate) fn to_record(&self) -> String {
        let place = match self.kind {
            FailureKind::Harness => HARNESS,
            _ => self.place.as_deref().unwrap_or_default(),
        };
        format!("{place}\n{}", self.findings().join(SEPARATOR))
    }

    #[doc(hidden)]
    pub fn from_record(record: &str) -> Self {
        match record.split_once('\n').unwrap_or(("", record)) {
            (HARNESS, message) => Self::harness(message),
            (place, findings) => Self {
                place: (!place.is_empty()).then(|| place.to_owned()),
                ..Self::new(FailureKind::Check, "")
                    .with_findings(findings.split(SEPARATOR).map(str::to_owned).collect())
            },
        }
    }

    /// Runs a body, and takes a panic in it as a failed check.
    pub fn catching_panics(body: impl FnOnce() -> Outcome) -> Outcome {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(body)).unwrap_or_else(|panic| {
            let text = crate::agent::journal::panic_text(&*panic);
            Err(Self::new(FailureKind::Check, format_args!("the case panicked: {text}")))
        })
    }
}

impl<E: std::error::Error> From<E> for Failure {
    #[track_caller]
    fn from(error: E) -> Self {
        // `TypeId::of` would ask for `'static`, which this impl has never done.
        let is_io = typeid::of::<E>() == typeid::of::<io::Error>()
            || std::iter::successors(error.source(), |cause| cause.source())
                .any(|cause| cause.is::<io::Error>());
        let failure = Self::check(error);
        if is_io { Self { kind: FailureKind::Harness, ..failure } } else { failure }
    }
}
