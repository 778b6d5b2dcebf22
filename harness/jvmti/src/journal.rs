//! The file through which code inside the JVM tells the harness how far it got.
//!
//! It lies in the launch's directory, apart from the JVM's output, which may be cut or may lie.
//! A record is a kind, a space and a text, ended by NUL and a newline. `conform.Report` writes
//! the same format.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

/// The journal's name in the JVM's working directory.
pub const FILE_NAME: &str = "journal";
/// The variable with another path for it, where the directory is a user's.
pub const PATH_VARIABLE: &str = "JVM_CONFORM_JOURNAL";
const TERMINATOR: &str = "\0\n";
/// A broken callback may fail on each of millions of events.
const MAX_ERRORS: usize = 20;

/// What a record reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The agent has loaded.
    Loaded,
    /// The checks inside the JVM ran to their end.
    Passed,
    /// The guest ran to its end.
    Finished,
    /// A check inside the JVM failed: its place, a newline and the message.
    Failed,
    /// The rule could not be checked.
    Skipped,
    /// The rule does not apply to this JVM.
    Inapplicable,
    /// Something went wrong that no check expected.
    Error,
    /// `key = value`, for the case's body.
    Fact,
    /// `key = value`, for the result file.
    Observed,
    /// A text for the snapshot of the case.
    Snapshot,
    /// A text for the snapshot that all cases of the function share.
    CommonSnapshot,
}

impl Kind {
    const ALL: [Self; 11] = [
        Self::Loaded,
        Self::Passed,
        Self::Finished,
        Self::Failed,
        Self::Skipped,
        Self::Inapplicable,
        Self::Error,
        Self::Fact,
        Self::Observed,
        Self::Snapshot,
        Self::CommonSnapshot,
    ];
}

/// Appends a record. Aborts the process if the journal cannot be written.
pub fn record(kind: Kind, text: impl Display) {
    let text = text.to_string().replace('\0', "\\0");
    let path = std::env::var_os(PATH_VARIABLE).unwrap_or_else(|| FILE_NAME.into());
    // One appending write per record keeps the records of several threads apart.
    let written = (File::options().append(true).create(true).open(path))
        .and_then(|mut file| file.write_all(format!("{kind:?} {text}{TERMINATOR}").as_bytes()));
    if let Err(error) = written {
        // A lost record could turn a failure into a pass.
        let _ = writeln!(std::io::stderr(), "cannot write the journal: {error}");
        std::process::abort();
    }
    if matches!(kind, Kind::Failed | Kind::Error) {
        let _ = writeln!(std::io::stderr(), "{kind:?}: {text}");
    }
}

/// Records an unexpected error, unless this process has recorded too many already.
pub fn record_error(error: impl Display) {
    static RECORDED: AtomicUsize = AtomicUsize::new(0);
    if RECORDED.fetch_add(1, Ordering::Relaxed) < MAX_ERRORS {
        record(Kind::Error, error);
    }
}

/// The complete records of a journal.
pub fn parse(journal: &str) -> impl Iterator<Item = (Kind, &str)> {
    journal.split_inclusive(TERMINATOR).filter_map(|record| {
        let (kind, text) = record.strip_suffix(TERMINATOR)?.split_once(' ')?;
        Some((Kind::ALL.into_iter().find(|known| format!("{known:?}") == kind)?, text))
    })
}

/// Runs code that the JVM called. An error or a panic is recorded, and gives `None`.
pub fn guard<T, E: Display>(place: &str, work: impl FnOnce() -> Result<T, E>) -> Option<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => return Some(value),
        Ok(Err(error)) => record_error(format_args!("in {place}: {error}")),
        Err(panic) => record_error(format_args!("in {place}: panic: {}", panic_text(&*panic))),
    }
    None
}

/// The message of a caught panic.
pub fn panic_text(panic: &(dyn std::any::Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
