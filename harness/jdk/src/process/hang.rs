//! Finds out where the threads of a hung JVM are stuck.

use super::stream::{GRACE, Stream};
use crate::crash::{self, Crash, symbols};
use crate::crash_reports;
use crate::vm::{self, Implementation};
use jvm_conform_base::agent::usage::Calls;
use jvm_conform_base::platform;
use jvm_conform_base::protocol::{GUEST_PREFIX, STACK_END, STACK_FILE, STACK_SIGNAL};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::{Pid, getpgid};
use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

/// How long a JVM on a busy machine gets to finish a thread dump or a stack.
const PATIENCE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(10);
/// How much counts as the place of a hang.
const CALLS: usize = 3;
const THREADS: usize = 16;
const JAVA_FRAMES: usize = 24;
/// The threads that a JVM starts for itself, and that always wait.
const SYSTEM_THREADS: [&str; 7] = [
    "Attach API update file access time",
    "Attach API wait loop",
    "Reference Handler",
    "Finalizer",
    "Common-Cleaner",
    "VirtualThread-unblocker",
    "VirtualThread-unparker",
];

/// Has the JVMs of a process group write their thread dumps to `stdout`. Gives whether one did.
pub(super) fn dump_threads(group: Pid, stdout: &Stream, kind: &dyn Implementation) -> bool {
    // The group may be empty.
    let _ = killpg(group, Signal::SIGQUIT);
    let [start, end] = kind.dump_marks();
    let has_begun = stdout.wait_for(start, GRACE);
    if has_begun {
        stdout.wait_for(end, PATIENCE);
    }
    has_begun
}

/// The frames and the operation of the thread that runs HotSpot's safepoints, for a JVM that is stuck
/// in one. Only a crash report has them, so this ends the JVM, and removes that report again.
pub(super) fn vm_thread(jvm: &duct::Handle, directory: &Path) -> Vec<String> {
    let thread = platform::thread_named(jvm.pids()[0], "VM Thread");
    let Some(thread) = thread.filter(|_| crash_reports::all_in(directory).is_empty()) else {
        return Vec::new();
    };
    if kill(Pid::from_raw(thread as i32), Signal::SIGILL).is_ok() {
        // The report's start has what is wanted, even if the JVM does not finish it.
        _ = jvm.wait_timeout(GRACE);
        _ = jvm.kill().and_then(|()| jvm.wait());
    }
    let mut stack = Vec::new();
    for report in crash_reports::all_in(directory) {
        stack.extend(Crash::read(&crash_reports::read(&report)).stack);
        _ = fs::remove_file(report);
    }
    stack.retain(|frame| !crash::is_of_the_system(frame));
    stack
}

/// How far the guest got, which is all that is known of its threads without a thread dump.
pub fn last_output(stdout: &str) -> String {
    match stdout.lines().rev().find_map(|line| line.strip_prefix(GUEST_PREFIX)) {
        Some(last) => format!("after the guest printed: {last:.200}"),
        None => "before the guest printed anything".to_owned(),
    }
}

/// The native frames of the JVMTI calls that have not returned. A thread dump has none, and does
/// not come at all if the JVM cannot reach a safepoint.
pub(super) fn native_frames(group: Pid, directory: &Path) -> Vec<String> {
    let calls = Calls::read(directory);
    let mut seen = HashSet::new();
    let threads = (calls.iter().flat_map(Calls::in_progress))
        .filter(|call| call.thread != 0 && seen.insert(call.thread))
        .map(|call| Pid::from_raw(call.thread as i32))
        .filter(|thread| getpgid(Some(*thread)) == Ok(group));
    let file = directory.join(&*STACK_FILE.to_string_lossy());
    threads
        .take(CALLS)
        .filter_map(|thread| ask(thread, &file))
        .flat_map(|stack| frames(&stack))
        .collect()
}

fn ask(thread: Pid, file: &Path) -> Option<String> {
    // Linux delivers a signal to the thread whose id it is sent to.
    kill(thread, Signal::try_from(STACK_SIGNAL).ok()).ok()?;
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline && getpgid(Some(thread)).is_ok() {
        if let Some(stack) = fs::read_to_string(file).ok().filter(|it| it.ends_with(STACK_END)) {
            return fs::remove_file(file).ok().map(|()| stack);
        }
        std::thread::sleep(POLL);
    }
    None
}

/// Takes glibc's lines, such as `/lib/libjvm.so(+0x8d1c2f)[0x7f…]`, and writes those between the
/// C library and the agent's call as a crash report would.
fn frames(stack: &str) -> Vec<String> {
    let mut frames = stack.lines().map_while(|line| line.rsplit_once(')')?.0.rsplit_once('('));
    let agent = frames.next().map(|(library, _)| library);
    let frame = |(path, place): (&str, &str)| {
        let (exported, offset) = place.rsplit_once("+0x").unwrap_or_default();
        let name = match exported {
            "" => u64::from_str_radix(offset, 16)
                .ok()
                .and_then(|at| symbols::function_at(path.as_ref(), at)),
            name => Some(symbols::demangled(name)),
        };
        let library = path.rsplit('/').next().unwrap_or(path);
        let kind = if library == platform::library_file("jvm") { 'V' } else { 'C' };
        let name = name.map(|name| format!("  {name}")).unwrap_or_default();
        format!("{kind}  [{library}+0x{offset}]{name}")
    };
    let frames = frames.take_while(|(library, _)| Some(*library) != agent).map(frame);
    frames.skip_while(|frame| crash::is_of_the_system(frame)).collect()
}

/// A line for each distinct stack of a thread dump: a thread's name, and its innermost methods.
/// Gives none if the output has no dump.
pub fn java_threads(stdout: &str) -> Option<Vec<String>> {
    let threads = (vm::ALL.iter())
        .find_map(|kind| Some(kind.threads_in(stdout.rsplit_once(kind.dump_marks()[0])?.1)))?;
    let mut seen = HashSet::new();
    let lines = threads.into_iter().filter_map(|(name, methods)| {
        let methods = methods[..methods.len().min(JAVA_FRAMES)].join(" < ");
        (!methods.is_empty() && !SYSTEM_THREADS.contains(&&*name) && seen.insert(methods.clone()))
            .then(|| format!("thread \"{name}\" in {methods}"))
    });
    Some(lines.take(THREADS).collect())
}
