//! Decides whether a JVM ended as its case expects, before the case looks at its output.

use super::modules::excuse_missing_module;
use jvm_conform_base::SnapshotScope;
use jvm_conform_base::agent::journal::{self, Kind};
use jvm_conform_base::agent::usage::Calls;
use jvm_conform_base::protocol::RISK_FACT;
use jvm_conform_base::{Exit, Failure, FailureKind, Findings, Outcome, Run, Setup};
use jvm_conform_jdk::process::{Finished, hang};
use jvm_conform_jdk::{crash::Crash, crash_reports};
use jvm_conform_requires::Facts;
use nix::sys::signal::Signal;
use std::collections::HashSet;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};

const PLAIN_ABORT: &str = "ended by SIGABRT, with no hs_err file";
/// How the messages start with which OpenJ9 refuses an option.
const OPENJ9_MESSAGE: &str = "JVMJ9";
/// What glibc's allocator says before it aborts.
const HEAP_DAMAGE: [&str; 5] = ["malloc(): ", "free(): ", "realloc(): ", "corrupt", "double free"];

/// All that a launch left behind.
pub struct Observation {
    pub finished: Finished,
    directory: PathBuf,
    journal: String,
    /// The name and the text of the crash report, which what was printed of it follows.
    crash_file: Option<(String, String)>,
    /// What the suite's agent did, if there was one.
    pub calls: Option<Calls>,
}

fn wrong<T>(message: impl std::fmt::Display) -> Outcome<T> {
    Err(Failure::new(FailureKind::Check, message))
}

impl Observation {
    pub fn collect(finished: Finished, directory: &Path) -> Self {
        Self::collect_from(finished, directory, &mut 0)
    }

    /// Leaves out as much of the journal as `read` says, and moves that to its end.
    pub(super) fn collect_from(finished: Finished, directory: &Path, read: &mut usize) -> Self {
        let crash_file = crash_reports::all_in(directory).first().map(|path| {
            let printed = crash_reports::printed(&finished).unwrap_or_default();
            let text = format!("{}\n{printed}", crash_reports::read(path));
            (path.file_name().unwrap_or_default().display().to_string(), text)
        });
        let calls = Calls::read(directory);
        let whole = fs::read(directory.join(journal::FILE_NAME)).unwrap_or_default();
        let unread = whole.get(std::mem::replace(read, whole.len())..).unwrap_or_default();
        let journal = String::from_utf8_lossy(unread).into_owned();
        Self { finished, directory: directory.to_owned(), journal, crash_file, calls }
    }

    pub fn records(&self, wanted: Kind) -> impl Iterator<Item = &str> {
        journal::parse(&self.journal).filter(move |(kind, _)| *kind == wanted).map(|(_, text)| text)
    }

    /// What the body inside the JVM has offered for a snapshot.
    pub fn snapshots(&self) -> Vec<(String, SnapshotScope)> {
        let of = |kind, scope| self.records(kind).map(move |text| (text.to_owned(), scope));
        let common = of(Kind::CommonSnapshot, SnapshotScope::Function);
        of(Kind::Snapshot, SnapshotScope::Case).chain(common).collect()
    }

    /// Looks at the gravest signs first, so that a crash is never reported as its consequences.
    pub fn judge(&self, setup: &Setup, jdk: &dyn Facts) -> Outcome<Run> {
        let code = self.judge_ending(setup, jdk)?;
        self.judge_completeness(setup, code)?;
        let mut run = Run::default();
        run.exit_code = self.finished.status.and_then(|status| status.code());
        run.stdout.clone_from(&self.finished.stdout);
        run.stderr.clone_from(&self.finished.stderr);
        run.directory.clone_from(&self.directory);
        run.agent_facts = self.records(Kind::Fact).map(str::to_owned).collect();
        Ok(run)
    }

    /// Gives the exit code.
    pub fn judge_ending(&self, setup: &Setup, jdk: &dyn Facts) -> Outcome<i32> {
        if let Some(cause) = jvm_conform_tsx::launcher::failure(&self.directory) {
            return Err(Failure::harness(format_args!("software TSX failed: {cause}")));
        }
        let may_abort = matches!(setup.exit, Exit::NonzeroOrAbort | Exit::AnyOrAbort);
        let crash = self.crash().filter(|crash| !may_abort || !crash.starts_with(PLAIN_ABORT));
        if let Some(crash) = crash.as_ref().filter(|_| setup.exit != Exit::Crash) {
            let failure = Failure::new(FailureKind::Check, format!("the JVM crashed: {crash}"));
            let stack =
                self.crash_report().map_or_else(|| self.refusal(), |it| Crash::read(it).stack);
            return Err(failure.with_stack([stack, self.calls_in_progress()].concat()));
        }
        excuse_missing_module(jdk, &self.finished, &self.journal)?;
        self.judge_journal()?;
        let Some(status) = self.finished.status else {
            let stdout = &self.finished.stdout;
            let (dump, threads) = match hang::java_threads(stdout) {
                Some(threads) => ("its thread dump is in stdout", threads),
                None => ("it gave no thread dump", vec![hang::last_output(stdout)]),
            };
            let seconds = self.finished.elapsed.as_secs_f64();
            let message = format!("the JVM hung: timed out after {seconds:.1} s; {dump}");
            let stack = [self.finished.stuck.clone(), self.calls_in_progress(), threads].concat();
            return Err(Failure::new(FailureKind::Check, message).with_stack(stack));
        };
        let code = status.code().unwrap_or(-1);
        match setup.exit {
            Exit::Code(expected) if code != expected => {
                wrong(format_args!("the JVM exited with {code}, expected {expected}"))
            }
            Exit::Nonzero | Exit::NonzeroOrAbort if code == 0 => {
                wrong("the JVM exited with 0, expected a failure")
            }
            Exit::Crash if crash.is_none() => {
                wrong(format_args!("the JVM exited with {code}, expected a crash"))
            }
            _ => Ok(code),
        }
    }

    /// All that tells where a JVM crashed that had not started far enough to write a report.
    fn refusal(&self) -> Vec<String> {
        let message = self.finished.stderr.lines().find(|line| line.starts_with(OPENJ9_MESSAGE));
        Vec::from_iter(message.map(|line| format!("after the JVM printed: {line}")))
    }

    fn calls_in_progress(&self) -> Vec<String> {
        let calls = self.calls.iter().flat_map(Calls::in_progress);
        calls.map(|call| format!("during the JVMTI call {}()", call.function)).collect()
    }

    /// Whether the JVM ended with an error before its guest had finished.
    pub fn ended_early(&self) -> bool {
        !self.finished.succeeded() && self.records(Kind::Finished).next().is_none()
    }

    /// All text that the launch left, but for the crash report's long tail.
    pub fn texts(&self) -> [&str; 4] {
        let report = self.crash_report().unwrap_or_default();
        let opening = report.split("\n---").next().unwrap_or_default();
        [&self.finished.stdout, &self.finished.stderr, &self.journal, opening]
    }

    /// The call that the case made at its own risk, if the JVM crashed in it and nothing had gone
    /// wrong before.
    pub fn fatal_risk(&self) -> Option<&str> {
        let key =
            self.records(Kind::Fact).filter_map(|fact| fact.strip_prefix(RISK_FACT)).last()?;
        (!key.is_empty() && self.crash().is_some() && self.judge_journal().is_ok()).then_some(key)
    }

    /// Whether the case made a call that may have damaged the JVM.
    pub(super) fn took_a_risk(&self) -> bool {
        self.records(Kind::Fact).any(|fact| fact.starts_with(RISK_FACT))
    }

    fn judge_journal(&self) -> Outcome {
        // After a skip at a checkpoint, the body misses what was to be done there.
        let verdict = |(kind, text)| match kind {
            Kind::Failed => Some(Failure::from_record(text)),
            Kind::Skipped => Some(Failure::skip(text)),
            Kind::Inapplicable => Some(Failure::inapplicable(text)),
            _ => None,
        };
        let verdict = journal::parse(&self.journal).find_map(verdict);
        let mut seen = HashSet::new();
        let errors = self.records(Kind::Error).filter(|error| seen.insert(*error));
        let errors = Vec::from_iter(errors.map(|error| {
            Failure::new(FailureKind::Check, format!("unexpected error inside the JVM: {error}"))
        }));
        // Each is a finding, so that a known one hides no other.
        let verdict = verdict.filter(|it| errors.is_empty() || it.kind == FailureKind::Check);
        Findings::of(errors.into_iter().chain(verdict), Err)
    }

    /// An exit code proves nothing unless the guest and the agent say that they got to the end.
    fn judge_completeness(&self, setup: &Setup, code: i32) -> Outcome {
        let due = [
            (Kind::Loaded, setup.suite_agent && code == 0, "the agent never loaded"),
            (Kind::Passed, setup.checks_inside, "the checks inside it never finished"),
            (Kind::Finished, code == 0, "the guest never finished"),
        ];
        match due.iter().find(|(kind, is_due, _)| *is_due && self.records(*kind).next().is_none()) {
            Some((.., what)) => {
                wrong(format_args!("the JVM exited with {code} without running the checks: {what}"))
            }
            None => Ok(()),
        }
    }

    /// `-XX:ErrorFile` may have sent the report elsewhere, and then only its opening is at hand.
    fn crash_report(&self) -> Option<&str> {
        let opening = || crash_reports::printed(&self.finished);
        self.crash_file.as_ref().map(|(_, text)| text.as_str()).or_else(opening)
    }

    fn crash(&self) -> Option<String> {
        if let Some(report) = self.crash_report() {
            let file = self.crash_file.as_ref().map(|(name, _)| format!("; see {name}"));
            return Some(Crash::read(report).headline + &file.unwrap_or_default());
        }
        let status = self.finished.status?;
        // A wrapper script passes a signal on as 128 plus its number.
        let fatal = [Signal::SIGABRT, Signal::SIGSEGV, Signal::SIGBUS, Signal::SIGILL];
        let passed_on =
            fatal.into_iter().find(|signal| status.code() == Some(128 + *signal as i32));
        let number = status.signal().or(passed_on.map(|signal| signal as i32))?;
        let signal =
            Signal::try_from(number).map_or_else(|_| format!("signal {number}"), |s| s.to_string());
        // JNI's `FatalError` and `-Xcheck:jni` leave only this line.
        let last_words = self.finished.stdout.lines().find(|line| line.starts_with("FATAL ERROR"));
        let is_damage = |line: &&str| HEAP_DAMAGE.iter().any(|sign| line.contains(sign));
        let damage = self.finished.stderr.lines().find(is_damage);
        let last_words = (last_words.map(|line| format!("; {line}")))
            .or(damage.map(|line| format!("; the native heap is damaged: {line}")))
            .unwrap_or_default();
        Some(format!("ended by {signal}, with no hs_err file{last_words}"))
    }
}
