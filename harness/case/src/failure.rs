use std::fmt::Display;
use std::panic::Location;

/// What a case's body returns.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a case did not pass. Any error becomes a failed check through `?`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    /// `file:line` of the check.
    pub place: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// The JVM did something wrong.
    Check,
    /// The text differs from the snapshot, which is `expected`.
    Snapshot { expected: String, actual: String },
    /// The case cannot be run here.
    Skip,
    /// The harness could not do its part.
    Harness,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), place: None }
    }

    /// A failed check at the caller's line.
    #[track_caller]
    pub fn check(message: impl Display) -> Self {
        let caller = Location::caller();
        let place = Some(format!("{}:{}", caller.file(), caller.line()));
        Self { place, ..Self::new(FailureKind::Check, message) }
    }

    pub fn skip(reason: impl Display) -> Self {
        Self::new(FailureKind::Skip, reason)
    }

    pub fn harness(message: impl Display) -> Self {
        Self::new(FailureKind::Harness, format_args!("{message:#}"))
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
        Self::check(error)
    }
}
