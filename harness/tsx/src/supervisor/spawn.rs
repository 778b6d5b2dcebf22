//! Starts the program traced.

use super::tracee::Tracee;
use crate::client::SUPERVISED;
use nix::sys::ptrace::{self, Options};
use nix::sys::signal::{SigHandler, Signal, kill, signal};
use nix::unistd::{ForkResult, fork};
use std::ffi::OsString;
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::Command;

pub fn traced(program: &[OsString]) -> io::Result<Tracee> {
    let (mut go, hold) = io::pipe()?;
    // SAFETY: the supervisor has one thread, so the child may do anything.
    let ForkResult::Parent { child } = (unsafe { fork() })? else {
        drop(hold);
        let _ = go.read(&mut [0]);
        let error = Command::new(&program[0]).args(&program[1..]).env(SUPERVISED, "1").exec();
        eprintln!("cannot start {}: {error}", program[0].display());
        std::process::exit(127);
    };
    let options = Options::PTRACE_O_TRACECLONE
        | Options::PTRACE_O_TRACEEXEC
        | Options::PTRACE_O_TRACEEXIT
        | Options::PTRACE_O_TRACESYSGOOD
        | Options::PTRACE_O_EXITKILL;
    let seized =
        ptrace::seize(child, options).map_err(io::Error::from).and_then(|()| Tracee::new(child));
    let tracee = seized.map_err(|error| {
        let _ = kill(child, Signal::SIGKILL);
        io::Error::other(format!("ptrace is refused: {error}"))
    })?;
    // SAFETY: this installs no handler. A timeout's SIGQUIT is meant for the JVM alone.
    unsafe { signal(Signal::SIGQUIT, SigHandler::SigIgn) }?;
    Ok(tracee)
}
