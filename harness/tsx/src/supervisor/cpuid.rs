//! Makes generated code see RTM in `cpuid`, which is where HotSpot looks for it.
//!
//! Many CPUs and virtual machines cannot make `cpuid` fault. So anonymous executable mappings lose
//! their execute permission instead, and code that runs in them is stepped until it has asked for
//! leaf 7. After that the program runs untouched. Libraries go on seeing the real CPU, which keeps
//! glibc from choosing string functions that execute `xtest`.

use super::decode::{Operation, TRAP_FLAG};
use super::thread::Thread;
use super::tracee::Tracee;
use libc::user_regs_struct;
use std::io;
use std::ops::Range;

const SYSCALL_LENGTH: u64 = 2;
/// HotSpot asks within a thousand steps. A program that never does is not slowed for ever.
const MAX_STEPS: usize = 50_000;

#[derive(Default)]
pub struct CpuidWatch {
    /// Each mapping with the protection that the program asked for.
    mappings: Vec<(Range<u64>, u64)>,
    /// The address of a `syscall` instruction that the supervisor can borrow.
    syscall: u64,
    steps: usize,
    answered: bool,
}

impl CpuidWatch {
    pub fn is_watching(&self) -> bool {
        !self.answered && self.steps < MAX_STEPS
    }

    fn covers(&self, address: u64) -> bool {
        self.mappings.iter().any(|(range, _)| range.contains(&address))
    }

    /// Looks at a thread that enters or leaves a system call.
    pub fn at_system_call(&mut self, tracee: &mut Tracee, thread: Thread) -> io::Result<()> {
        let call = thread.registers()?;
        // On entry RAX holds -ENOSYS, so this also picks the exit.
        let has_mapped = call.orig_rax == libc::SYS_mmap as u64 && call.rax as i64 > 0;
        let is_for_code =
            call.rdx & libc::PROT_EXEC as u64 != 0 && call.r10 & libc::MAP_ANONYMOUS as u64 != 0;
        if !(self.is_watching() && has_mapped && is_for_code) {
            return Ok(());
        }
        self.syscall = call.rip - SYSCALL_LENGTH;
        self.mappings.push((call.rax..call.rax + call.rsi, call.rdx));
        self.allow_execution(tracee, thread, false)
    }

    /// Whether a SIGSEGV of this thread comes from entering a watched mapping.
    pub fn has_caught(&self, thread: Thread) -> io::Result<bool> {
        Ok(self.is_watching() && self.covers(thread.registers()?.rip))
    }

    /// Steps the thread through the generated code. Returns the signal that it is to get, if any.
    pub fn follow(&mut self, tracee: &mut Tracee, thread: Thread) -> io::Result<Option<i32>> {
        let _core = thread.share_core();
        self.allow_execution(tracee, thread, true)?;
        let mut signal = None;
        while self.is_watching() {
            let before = thread.registers()?;
            if signal.is_some() || !self.covers(before.rip) {
                self.allow_execution(tracee, thread, false)?;
                break;
            }
            let operation = tracee.decode(&before).operation;
            signal = tracee.step(thread)?;
            self.steps += 1;
            // After a popf, the kernel takes the trap flag for the program's own.
            let mut after = thread.registers()?;
            after.eflags &= !TRAP_FLAG;
            match operation {
                _ if signal.is_some() => {}
                Operation::PushFlags(_) => tracee.mend_pushed_flags(thread)?,
                Operation::Cpuid if (before.rax as u32, before.rcx as u32) == (7, 0) => {
                    after = with_rtm(after);
                    self.answered = true;
                }
                _ => {}
            }
            thread.set_registers(&after)?;
        }
        Ok(signal)
    }

    /// Has the thread call `mprotect` on each mapping, and leaves its registers as they were.
    fn allow_execution(
        &self,
        tracee: &mut Tracee,
        thread: Thread,
        allowed: bool,
    ) -> io::Result<()> {
        let saved = thread.registers()?;
        let withheld = if allowed { 0 } else { libc::PROT_EXEC as u64 };
        for (range, protection) in &self.mappings {
            thread.set_registers(&user_regs_struct {
                rip: self.syscall,
                orig_rax: u64::MAX,
                rax: libc::SYS_mprotect as u64,
                rdi: range.start,
                rsi: range.end - range.start,
                rdx: protection & !withheld,
                ..saved
            })?;
            let mut held_signals = Vec::new();
            while thread.registers()?.rip == self.syscall {
                held_signals.extend(tracee.step(thread)?);
            }
            held_signals.into_iter().try_for_each(|signal| thread.send(signal))?;
        }
        thread.set_registers(&saved)
    }
}

fn with_rtm(answer: user_regs_struct) -> user_regs_struct {
    const RTM: u64 = 1 << 11;
    const RTM_ALWAYS_ABORT: u64 = 1 << 11;
    user_regs_struct { rbx: answer.rbx | RTM, rdx: answer.rdx & !RTM_ALWAYS_ABORT, ..answer }
}
