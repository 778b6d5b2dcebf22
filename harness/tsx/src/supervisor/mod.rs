//! Runs a program under ptrace, and serves the instructions that trap.

mod cpuid;
mod decode;
mod execute;
mod hazards;
mod spawn;
mod thread;
mod tracee;

use crate::model::Strictness;
use crate::model::{Ledger, Memory, Orders};
use cpuid::CpuidWatch;
use decode::Operation;
use std::ffi::OsString;
use std::io;
use thread::Thread;
use tracee::{Stop, Tracee};

struct Supervisor {
    tracee: Tracee,
    cpuid: CpuidWatch,
    strictness: Strictness,
    orders: Orders,
    ledger: Ledger,
}

/// Runs the program to its end, writes its ledger, and returns its exit code. With no program,
/// only finds out whether the kernel allows this.
pub fn supervise(program: &[OsString]) -> io::Result<i32> {
    let orders =
        std::env::var(Orders::VARIABLE).unwrap_or_default().parse().map_err(io::Error::other)?;
    let trial = ["/bin/sh", "-c", ":"].map(OsString::from);
    let tracee = spawn::traced(if program.is_empty() { &trial } else { program })?;
    let mut supervisor = Supervisor {
        tracee,
        cpuid: CpuidWatch::default(),
        strictness: Strictness::from_environment(),
        orders,
        ledger: Ledger::default(),
    };
    while let Some((thread, stop)) = supervisor.tracee.next_stop()? {
        let signal = supervisor.serve(thread, stop);
        match signal.and_then(|signal| {
            supervisor.tracee.resume(thread, signal, supervisor.cpuid.is_watching())
        }) {
            // A kill or another thread's exit can take any thread away at any moment.
            Err(error) if error.raw_os_error() == Some(libc::ESRCH) => {}
            served => served?,
        }
    }
    if !program.is_empty() {
        std::fs::write(Ledger::FILE_NAME, supervisor.ledger.to_string())?;
    }
    Ok(supervisor.tracee.exit_code())
}

impl Supervisor {
    /// Returns the signal that the thread is to get, if any.
    fn serve(&mut self, thread: Thread, stop: Stop) -> io::Result<Option<i32>> {
        match stop {
            Stop::Exec => self.cpuid = CpuidWatch::default(),
            Stop::SystemCall => self.cpuid.at_system_call(&mut self.tracee, thread)?,
            Stop::Signal(libc::SIGSEGV) if self.cpuid.has_caught(thread)? => {
                return self.cpuid.follow(&mut self.tracee, thread);
            }
            Stop::Signal(libc::SIGILL) if thread.signal_code()? > 0 => return self.emulate(thread),
            // HotSpot lives on signals.
            Stop::Signal(signal) => return Ok(Some(signal)),
            Stop::Idle => {}
        }
        Ok(None)
    }

    /// Executes an instruction that trapped outside a transaction.
    fn emulate(&mut self, thread: Thread) -> io::Result<Option<i32>> {
        let mut registers = thread.registers()?;
        let instruction = self.tracee.decode(&registers);
        registers.rip = instruction.next;
        match instruction.operation {
            Operation::Begin { fallback, announced: true } => {
                return self.transact(thread, instruction.next, fallback);
            }
            // This is what an Intel CPU does unseen, so both kinds behave alike.
            Operation::Begin { fallback, announced: false } => {
                self.ledger.unannounced += 1;
                (registers.rip, registers.rax) = (fallback, 0);
            }
            Operation::End => return Ok(Some(libc::SIGSEGV)),
            Operation::Abort(_) => {}
            Operation::Test => {
                registers.eflags = decode::flags_after_xtest(registers.eflags, false)
            }
            Operation::Pause => self.ledger.pauses += 1,
            Operation::Announce => self.patch(registers.rsi, registers.rdi)?,
            _ => return Ok(Some(libc::SIGILL)),
        }
        thread.set_registers(&registers).map(|()| None)
    }

    /// Makes each `xbegin` and `pause` in announced code trap.
    fn patch(&mut self, address: u64, length: u64) -> io::Result<()> {
        const LONGEST_CODE: u64 = 64 << 20;
        let mut code = vec![0; length.min(LONGEST_CODE) as usize];
        // Code that has been freed since it was announced needs no traps.
        if self.tracee.read(address, &mut code).is_ok() {
            for site in decode::sites_to_patch(&mut code, address) {
                self.tracee.write(site, &[decode::TRAP])?;
            }
        }
        Ok(())
    }
}
