//! Real instructions under the supervisor, with no JVM. This program is the test, the supervisor
//! and the subject in turn.

#[cfg(target_arch = "x86_64")]
mod instructions;
#[cfg(target_arch = "x86_64")]
mod subjects;
#[cfg(not(target_arch = "x86_64"))]
mod subjects {
    pub const ALL: &[super::Subject] = &[];
}

use jvm_conform_tsx::launcher;
use jvm_conform_tsx::model::{Ledger, Orders, Strictness};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use std::process::{Command, ExitCode};

/// A piece of code to run under the supervisor, and how it has to end.
pub struct Subject {
    name: &'static str,
    /// Runs supervised, and panics if it sees something wrong.
    run: fn(),
    orders: &'static str,
    strictness: Strictness,
    exit_code: i32,
    accepts: fn(&Ledger) -> bool,
}

fn main() -> ExitCode {
    launcher::serve_if_asked();
    if let Ok(name) = std::env::var("SUBJECT") {
        (subjects::ALL.iter().find(|subject| subject.name == name).unwrap().run)();
        return ExitCode::SUCCESS;
    }
    let arguments = Arguments::from_args();
    let trial = |subject: &'static Subject| {
        Trial::ignorable_test(subject.name, || check(subject))
            .with_ignored_flag(arguments.list && launcher::prefix().is_err())
    };
    libtest_mimic::run(&arguments, subjects::ALL.iter().map(trial).collect()).exit_code()
}

fn check(subject: &Subject) -> Result<Completion, Failed> {
    let [supervisor, argument] = match launcher::prefix() {
        Ok(prefix) => prefix,
        Err(reason) => return Ok(Completion::ignored_with(reason)),
    };
    let folder = tempfile::tempdir()?;
    // The shell adds a second exec, as the java launcher may.
    let output = Command::new(supervisor)
        .args([argument, "/bin/sh", "-c", r#"ulimit -c 0; exec "$0""#, supervisor])
        .envs([("SUBJECT", subject.name), (Orders::VARIABLE, subject.orders)])
        .env(Strictness::VARIABLE, subject.strictness.name())
        .current_dir(&folder)
        .output()?;
    assert_eq!(
        output.status.code(),
        Some(subject.exit_code),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let ledger: Ledger = std::fs::read_to_string(folder.path().join(Ledger::FILE_NAME))?.parse()?;
    assert!((subject.accepts)(&ledger), "{ledger}");
    Ok(Completion::Completed)
}
