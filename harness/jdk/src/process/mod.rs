//! Runs one process so that nothing of it outlives the launch or the harness.

mod capture;
pub mod hang;
mod starvation;
mod stream;

use crate::vm::{self, HotSpot, Implementation};
use anyhow::{Context, Result, ensure};
use jvm_conform_base::platform;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use starvation::ThreadTimes;
use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};
use stream::Stream;

/// Variables that would add options to the JVM, and that users may expect to.
pub const IGNORED_VARIABLES: [&str; 5] = [
    "JAVA_TOOL_OPTIONS",
    "_JAVA_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "OPENJ9_JAVA_OPTIONS",
    "IBM_JAVA_OPTIONS",
];
/// Variables that a launcher may need in order to start at all.
pub const INHERITED_VARIABLES: [&str; 2] = ["PATH", platform::LIBRARY_PATH];

/// A process that the machine has starved gets its timeout again, up to this many in all.
const MOST_TIMEOUTS: u32 = 5;
const SAMPLING_INTERVAL: Duration = Duration::from_secs(1);
/// For how many such intervals a crashed JVM may write its report, which takes a fraction of one.
const REPORT_INTERVALS: u32 = 5;

/// A crash that a case provokes must not write gigabytes. Children inherit the limit.
pub fn forbid_core_dumps() -> Result<()> {
    let (_, hard) = getrlimit(Resource::RLIMIT_CORE)?;
    Ok(setrlimit(Resource::RLIMIT_CORE, 0, hard)?)
}

/// All that is needed to start a process, or to print a shell line that does.
#[derive(Clone, Debug)]
pub struct Command {
    /// The program, and then its arguments.
    pub argv: Vec<String>,
    /// The whole environment of the process, which inherits nothing else.
    pub environment: Vec<(String, String)>,
    /// The working directory.
    pub directory: PathBuf,
    /// A file in the directory with what the process was given on stdin.
    pub input: Option<&'static str>,
    /// Whether it is a JVM that may be made to crash if it hangs, to learn where it is stuck.
    pub is_expendable: bool,
    /// The kind of JVM that it starts, which says how to read a thread dump.
    pub kind: &'static dyn Implementation,
}

/// How a process ended, and what it printed.
pub struct Finished {
    /// `None` if the process was still running at the timeout.
    pub status: Option<ExitStatus>,
    /// The standard output, as far as the cap allows.
    pub stdout: String,
    /// The standard error, as far as the cap allows.
    pub stderr: String,
    /// Whether either stream went past the cap.
    pub output_cut: bool,
    /// The wall-clock time for which it ran.
    pub elapsed: Duration,
    /// After a timeout, the native frames of the JVMTI calls that had not returned.
    pub stuck: Vec<String>,
}

impl Command {
    /// For a JVM whose kind is not known yet, so it has the variables that any kind needs.
    pub fn new(program: &Path, directory: &Path) -> Self {
        let mut command = Self::of_kind(&HotSpot, program, directory);
        command.environment.extend(vm::ALL.iter().flat_map(|kind| kind.environment()));
        command
    }

    /// A command with a fixed locale, and only a few of the user's environment variables.
    pub fn of_kind(kind: &'static dyn Implementation, program: &Path, directory: &Path) -> Self {
        let inherited = INHERITED_VARIABLES
            .iter()
            .filter_map(|name| Some((name.to_string(), std::env::var(name).ok()?)));
        // Plain C would keep decimal points too, but make paths with accents unreadable.
        let locale = ("LC_ALL".to_owned(), platform::LOCALE.to_owned());
        Self {
            argv: vec![program.display().to_string()],
            environment: inherited.chain([locale]).chain(kind.environment()).collect(),
            directory: directory.to_owned(),
            input: None,
            is_expendable: false,
            kind,
        }
    }

    /// For a tool that has to see the user's settings, such as a package manager.
    pub fn in_user_environment(program: &Path, directory: &Path) -> Self {
        let text = |text: OsString| text.to_string_lossy().into_owned();
        let environment = std::env::vars_os().map(|(name, value)| (text(name), text(value)));
        Self { environment: environment.collect(), ..Self::new(program, directory) }
    }

    /// Appends to the arguments.
    pub fn arguments(&mut self, arguments: impl IntoIterator<Item = impl ToString>) {
        self.argv.extend(arguments.into_iter().map(|argument| argument.to_string()));
    }

    /// A line for a POSIX shell that runs the same.
    pub fn shell_line(&self) -> String {
        let variables = self
            .environment
            .iter()
            .map(|(name, value)| format!("{name}={}", shell_words::quote(value)));
        let directory = self.directory.to_string_lossy();
        let variables = variables.collect::<Vec<_>>().join(" ");
        format!(
            "(cd {} && env -i {variables} {}{})",
            shell_words::quote(&directory),
            shell_words::join(&self.argv),
            self.input.map(|file| format!(" < {file}")).unwrap_or_default()
        )
    }

    /// Starts the process without input, and waits for its end or the timeout.
    pub fn run(&self, timeout: Duration) -> Result<Finished> {
        let started = Instant::now();
        self.start(None)?.finish(started, timeout)
    }

    /// Starts the process in a group of its own. With `None`, its input is empty.
    pub fn start(&self, stdin: Option<PipeReader>) -> Result<Running> {
        let group = ProcessGroup::new().context("cannot start the watchdog shell")?;
        let ((stdout, stdout_writer), (stderr, stderr_writer)) = (Stream::new()?, Stream::new()?);
        let (program, leader) = (duct::cmd(&self.argv[0], &self.argv[1..]), group.id.as_raw());
        let child = stdin
            .map_or_else(|| program.stdin_null(), |pipe| program.stdin_file(pipe))
            .dir(&self.directory)
            .full_env(self.environment.iter().cloned())
            .stdout_file(stdout_writer)
            .stderr_file(stderr_writer)
            .unchecked()
            .before_spawn(move |command| {
                command.process_group(leader);
                Ok(())
            })
            .start()
            .with_context(|| format!("cannot start {}", self.argv[0]))?;
        let (directory, is_expendable) = (self.directory.clone(), self.is_expendable);
        Ok(Running { group, child, directory, is_expendable, kind: self.kind, stdout, stderr })
    }
}

/// A started process. Dropping this kills its whole process group.
pub struct Running {
    group: ProcessGroup,
    child: duct::Handle,
    directory: PathBuf,
    is_expendable: bool,
    kind: &'static dyn Implementation,
    /// Its standard output, which is collected while it runs.
    pub stdout: Stream,
    /// Its standard error, which is collected while it runs.
    pub stderr: Stream,
}

impl Running {
    /// Waits for the end, for as long as is left of the timeout.
    pub fn finish(self, started: Instant, timeout: Duration) -> Result<Finished> {
        let Self { group, child, directory, is_expendable, kind, stdout, stderr } = self;
        let (mut status, mut times) = (None, ThreadTimes::default());
        let (crash_mark, mut since_crash) = (kind.crash_mark().filter(|_| is_expendable), 0);
        'waiting: for round in 1..=MOST_TIMEOUTS {
            let deadline = started + timeout * round;
            while status.is_none() {
                let next = deadline.min(Instant::now() + SAMPLING_INTERVAL);
                status = child.wait_deadline(next)?.map(|output| output.status);
                if status.is_none() {
                    times.sample(child.pids()[0]);
                    since_crash +=
                        u32::from(crash_mark.is_some_and(|it| stderr.wait_for(it, Duration::ZERO)));
                    if since_crash > REPORT_INTERVALS {
                        break 'waiting;
                    }
                }
                if next == deadline {
                    break;
                }
            }
            if status.is_some() || !times.is_starved(timeout * round) {
                break;
            }
        }
        let elapsed = started.elapsed();
        let (mut stuck, mut own_output) = (Vec::new(), None);
        if status.is_none() && since_crash == 0 {
            let has_dumped = hang::dump_threads(group.id, &stdout, kind);
            stuck = hang::native_frames(group.id, &directory);
            if is_expendable && !has_dumped {
                own_output = Some((stdout.take(), stderr.take()));
                stuck.extend(hang::vm_thread(&child, &directory));
            }
        }
        drop(group);
        child.kill()?;
        child.wait()?;
        let ((stdout, stdout_cut), (stderr, stderr_cut)) =
            own_output.unwrap_or_else(|| (stdout.finish(), stderr.finish()));
        Ok(Finished {
            status,
            stdout,
            stderr,
            output_cut: stdout_cut || stderr_cut,
            elapsed,
            stuck,
        })
    }
}

impl Finished {
    /// Whether it exited with 0 before the timeout.
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// Whether stdout or stderr contains the text.
    pub fn says(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    /// For the harness's own uses of a JDK, where any failure is an error.
    pub fn into_success(self, what: &str) -> Result<Self> {
        let ending = self.status.map_or("a timeout".to_owned(), |status| status.to_string());
        let output: Vec<&str> = self.stdout.lines().chain(self.stderr.lines()).take(60).collect();
        ensure!(self.succeeded(), "{what} ended with {ending}\n{}", output.join("\n"));
        Ok(self)
    }
}

/// A process group led by a shell that kills it when a pipe from the harness closes, which
/// happens even if the harness dies of SIGKILL.
struct ProcessGroup {
    id: Pid,
    watchdog: duct::Handle,
    _lifeline: PipeWriter,
}

impl ProcessGroup {
    fn new() -> io::Result<Self> {
        let (reader, lifeline) = io::pipe()?;
        let watchdog =
            duct::cmd!("/bin/sh", "-c", "trap '' QUIT HUP INT TERM; read _; kill -s KILL 0")
                .stdin_file(reader)
                .stdout_null()
                .stderr_null()
                .unchecked()
                .before_spawn(|command| {
                    command.process_group(0);
                    Ok(())
                })
                .start()?;
        Ok(Self { id: Pid::from_raw(watchdog.pids()[0] as i32), watchdog, _lifeline: lifeline })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // The leader is not reaped before this, so the id is still this group's. It may be empty.
        let _ = killpg(self.id, Signal::SIGKILL);
        let _ = self.watchdog.wait();
    }
}
