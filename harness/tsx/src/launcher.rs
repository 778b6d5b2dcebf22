//! Starts programs under the supervisor, which is the running executable started again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

const ARGUMENT: &str = "__software-tsx";
const FAILURE_FILE: &str = "tsx-failure";
const FAILURE_EXIT_CODE: i32 = 125;

static EXECUTABLE: OnceLock<std::io::Result<PathBuf>> = OnceLock::new();

/// Call this first in `main`. If the process was started as a supervisor, it never returns.
pub fn serve_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_none_or(|first| first != ARGUMENT) {
        EXECUTABLE.get_or_init(std::env::current_exe);
        return;
    }
    let program: Vec<OsString> = arguments.collect();
    let error = match supervise(&program) {
        Ok(code) => std::process::exit(code),
        Err(error) => error,
    };
    eprintln!("{error}");
    if !program.is_empty() {
        // If this fails too, the exit code still fails the case.
        let _ = std::fs::write(FAILURE_FILE, error.to_string());
    }
    std::process::exit(FAILURE_EXIT_CODE)
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
use crate::supervisor::supervise;

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
fn supervise(_: &[OsString]) -> std::io::Result<i32> {
    Err(std::io::Error::other("it runs only on Linux on x86-64"))
}

/// What to put before a command line to supervise it, or why that cannot be done here.
pub fn prefix() -> Result<&'static [String; 2], &'static str> {
    static TRIED: OnceLock<Result<[String; 2], String>> = OnceLock::new();
    let trial = || {
        let executable =
            EXECUTABLE.get().ok_or("this program's main does not call serve_if_asked")?;
        let executable = executable.as_ref().map_err(ToString::to_string)?;
        // With no program, the supervisor only tries what it needs from the kernel.
        let trial =
            Command::new(executable).arg(ARGUMENT).output().map_err(|error| error.to_string())?;
        match String::from_utf8_lossy(&trial.stderr).trim() {
            _ if trial.status.success() => {
                Ok([executable.display().to_string(), ARGUMENT.to_owned()])
            }
            "" => Err(format!("its trial ended with {}", trial.status)),
            cause => Err(cause.to_owned()),
        }
    };
    TRIED.get_or_init(trial).as_ref().map_err(String::as_str)
}

/// What went wrong in the supervisor itself, if anything, during a launch in this folder.
pub fn failure(directory: &Path) -> Option<String> {
    std::fs::read_to_string(directory.join(FAILURE_FILE)).ok()
}
