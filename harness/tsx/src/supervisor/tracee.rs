//! The traced process: which of its threads run, and its memory.

use super::decode::{self, Decoded, LONGEST_INSTRUCTION, TRAP_FLAG};
use super::thread::Thread;
use crate::model::Memory;
use nix::errno::Errno;
use nix::sys::ptrace;
use nix::unistd::Pid;
use std::collections::{BTreeSet, VecDeque};
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

/// Why a thread is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// This signal is about to be delivered.
    Signal(i32),
    Exec,
    /// It enters or leaves a system call.
    SystemCall,
    /// It was interrupted, is new, or has made a thread. It needs only to be resumed.
    Idle,
}

pub struct Tracee {
    leader: Pid,
    memory: File,
    running: BTreeSet<Thread>,
    /// The stops that have not been served, oldest first.
    stopped: VecDeque<(Thread, Stop)>,
    /// The leader's wait status, once the process has ended.
    ended: Option<i32>,
}

fn open_memory(process: Pid) -> io::Result<File> {
    File::options().read(true).write(true).open(format!("/proc/{process}/mem"))
}

fn gone() -> io::Error {
    Errno::ESRCH.into()
}

/// nix's wrappers cannot pass on real-time signals.
fn restart(request: ptrace::RequestType, thread: Thread, signal: i32) -> io::Result<()> {
    // SAFETY: these requests take no pointers.
    Errno::result(unsafe { libc::ptrace(request, thread.0.as_raw(), 0_usize, signal as usize) })?;
    Ok(())
}

impl Tracee {
    pub fn new(leader: Pid) -> io::Result<Self> {
        let running = BTreeSet::from([Thread(leader)]);
        Ok(Self {
            leader,
            memory: open_memory(leader)?,
            running,
            stopped: VecDeque::new(),
            ended: None,
        })
    }

    /// The exit code, with a signal as a shell would report it.
    pub fn exit_code(&self) -> i32 {
        let status = self.ended.expect("the process has ended");
        if libc::WIFEXITED(status) {
            libc::WEXITSTATUS(status)
        } else {
            128 + libc::WTERMSIG(status)
        }
    }

    /// Waits for one thing to happen to any thread, and notes it.
    fn wait(&mut self) -> io::Result<()> {
        let mut status = 0;
        // SAFETY: the status outlives the call.
        let id = Errno::result(unsafe { libc::waitpid(-1, &mut status, libc::__WALL) })?;
        let thread = Thread(Pid::from_raw(id));
        self.running.remove(&thread);
        self.stopped.retain(|(earlier, _)| *earlier != thread);
        if !libc::WIFSTOPPED(status) {
            self.ended = self.ended.or((thread.0 == self.leader).then_some(status));
            return Ok(());
        }
        let stop = match status >> 16 {
            0 if libc::WSTOPSIG(status) == libc::SIGTRAP | 0x80 => Stop::SystemCall,
            0 => Stop::Signal(libc::WSTOPSIG(status)),
            // It runs no more code, and a leader would not report again until all others are gone.
            libc::PTRACE_EVENT_EXIT => return restart(libc::PTRACE_CONT, thread, 0).or(Ok(())),
            libc::PTRACE_EVENT_EXEC => {
                self.memory = open_memory(self.leader)?;
                self.running.clear();
                self.stopped.clear();
                Stop::Exec
            }
            // A new thread stops before its first instruction, so it needs no entry until then.
            _ => Stop::Idle,
        };
        self.stopped.push_back((thread, stop));
        Ok(())
    }

    /// The next stop to serve, or `None` at the end of the process.
    pub fn next_stop(&mut self) -> io::Result<Option<(Thread, Stop)>> {
        while self.stopped.is_empty() && self.ended.is_none() {
            self.wait()?;
        }
        // Idle threads go first, or a run of transactions would keep them stopped.
        let index = self.stopped.iter().position(|(_, stop)| *stop == Stop::Idle).unwrap_or(0);
        Ok(self.stopped.remove(index).filter(|_| self.ended.is_none()))
    }

    pub fn resume(
        &mut self,
        thread: Thread,
        signal: Option<i32>,
        stop_at_calls: bool,
    ) -> io::Result<()> {
        restart(
            if stop_at_calls { libc::PTRACE_SYSCALL } else { libc::PTRACE_CONT },
            thread,
            signal.unwrap_or(0),
        )?;
        self.running.insert(thread);
        Ok(())
    }

    /// Stops all threads that run, and returns all that are stopped and not being served.
    pub fn stop_others(&mut self) -> io::Result<Vec<(Thread, Stop)>> {
        self.running.retain(|thread| ptrace::interrupt(thread.0).is_ok());
        while !self.running.is_empty() && self.ended.is_none() {
            self.wait()?;
        }
        Ok(self.stopped.iter().copied().collect())
    }

    /// Changes what is still to be served for a stopped thread.
    pub fn set_stop(&mut self, thread: Thread, stop: Stop) {
        self.stopped.retain(|(earlier, _)| *earlier != thread);
        self.stopped.push_back((thread, stop));
    }

    /// Executes one instruction. Returns the signal that came instead, if one did.
    pub fn step(&mut self, thread: Thread) -> io::Result<Option<i32>> {
        loop {
            restart(libc::PTRACE_SINGLESTEP, thread, 0)?;
            self.running.insert(thread);
            while self.running.contains(&thread) && self.ended.is_none() {
                self.wait()?;
            }
            match self.stopped.pop_back_if(|(stopped, _)| *stopped == thread).ok_or_else(gone)?.1 {
                Stop::Signal(libc::SIGTRAP) if thread.signal_code()? > 0 => return Ok(None),
                Stop::Signal(signal) => return Ok(Some(signal)),
                // An interrupt that an earlier stop overtook.
                Stop::Idle | Stop::SystemCall => {}
                Stop::Exec => {
                    self.stopped.push_back((thread, Stop::Exec));
                    return Err(gone());
                }
            }
        }
    }

    /// Takes the trap flag out of what a stepped `pushf` has just stored.
    pub fn mend_pushed_flags(&mut self, thread: Thread) -> io::Result<()> {
        let registers = thread.registers()?;
        self.write(registers.rsp, &((registers.eflags & !TRAP_FLAG) as u16).to_le_bytes())
    }

    /// The instruction at RIP. One that cannot be read whole is forbidden.
    pub fn decode(&self, registers: &libc::user_regs_struct) -> Decoded {
        let mut code = [0; LONGEST_INSTRUCTION];
        let length = self.memory.read_at(&mut code, registers.rip).unwrap_or(0);
        decode::decode(&mut code[..length], registers)
    }
}

/// `/proc/PID/mem` also reaches pages that the process itself may not write. It has no bytes to
/// give or take once the process is gone.
impl Memory for Tracee {
    fn read(&self, address: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.memory
            .read_exact_at(bytes, address)
            .map_err(|error| if error.raw_os_error().is_some() { error } else { gone() })
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> io::Result<()> {
        self.memory
            .write_all_at(bytes, address)
            .map_err(|error| if error.raw_os_error().is_some() { error } else { gone() })
    }
}
