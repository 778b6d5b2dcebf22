//! Executes one transaction, from its `xbegin` to its commit or its fallback.
//!
//! All other threads are stopped while it is stepped through. Then its writes are taken out, and
//! each thread that was running gets a turn. If none writes to its lines, it commits.

use super::Supervisor;
use super::decode::{Decoded, Operation, flags_after_xtest};
use super::hazards::Hazards;
use super::thread::Thread;
use super::tracee::Stop;
use crate::model::{Cause, Ending, Order, Transaction};
use std::io;

/// Stands for the timer interrupt, which ends any long transaction on hardware. It leaves a loop
/// the time to exhaust the capacity for reads.
const MAX_STEPS: usize = 20_000;
/// The length of each other thread's turn. Counting instructions, not time, makes conflicts
/// independent of the machine's load.
const RIVAL_STEPS: usize = 200;

/// Why a transaction stopped short, and the signal that the thread is still owed.
struct Abort(Cause, Option<i32>);

impl From<Cause> for Abort {
    fn from(cause: Cause) -> Self {
        Self(cause, None)
    }
}

struct Attempt {
    transaction: Transaction,
    ending: Ending,
    owed_signal: Option<i32>,
}

impl Supervisor {
    /// Serves an outermost `xbegin`. Returns the signal that the thread is to get, if any.
    pub(super) fn transact(
        &mut self,
        thread: Thread,
        body: u64,
        fallback: u64,
    ) -> io::Result<Option<i32>> {
        Ok(self.attempt(thread, body, fallback, true)?.owed_signal)
    }

    fn attempt(
        &mut self,
        thread: Thread,
        body: u64,
        fallback: u64,
        has_rivals: bool,
    ) -> io::Result<Attempt> {
        let mut checkpoint = thread.checkpoint()?;
        let mut transaction = Transaction::begin();
        let outcome = match self.orders.take() {
            Some(Order::Abort(cause)) => Err(cause.into()),
            order => {
                let others = self.tracee.stop_others()?;
                thread
                    .set_registers(&libc::user_regs_struct { rip: body, ..checkpoint.registers })?;
                let mut held_signals = order.map(|_| Vec::new());
                let stepped = self.step_to_end(thread, &mut transaction, &mut held_signals)?;
                held_signals.into_iter().flatten().try_for_each(|signal| thread.send(signal))?;
                if stepped.is_ok() && has_rivals && order.is_none() {
                    self.face(&others, &mut transaction)?
                } else {
                    stepped
                }
            }
        };
        let (ending, owed_signal) = match outcome {
            Ok(()) => (transaction.commit(&mut self.tracee)?, None),
            Err(Abort(cause, signal)) => (transaction.abort(cause, &mut self.tracee)?, signal),
        };
        if let Some(status) = ending.status() {
            (checkpoint.registers.rip, checkpoint.registers.rax) = (fallback, status.into());
            thread.restore(checkpoint)?;
        }
        self.ledger.endings.push(ending);
        Ok(Attempt { transaction, ending, owed_signal })
    }

    /// Runs the thread until it is past the outermost `xend`. A signal from outside aborts, unless
    /// there is a list to hold it in.
    fn step_to_end(
        &mut self,
        thread: Thread,
        transaction: &mut Transaction,
        held_signals: &mut Option<Vec<i32>>,
    ) -> io::Result<Result<(), Abort>> {
        let _core = thread.share_core();
        let mut hazards = Hazards::new(self.strictness);
        for _ in 0..MAX_STEPS {
            let mut registers = thread.registers()?;
            let Decoded { operation, instruction, next } = self.tracee.decode(&registers);
            let mut is_over = false;
            let allowed = match &operation {
                _ if hazards.aborts(&instruction, registers.eflags) => Err(Cause::Instruction),
                Operation::Plain(accesses) | Operation::PushFlags(accesses) => {
                    accesses.iter().try_for_each(|access| transaction.touch(*access, &self.tracee))
                }
                Operation::Begin { .. } => transaction.nest(),
                Operation::End => {
                    is_over = transaction.end();
                    Ok(())
                }
                Operation::Test => {
                    registers.eflags = flags_after_xtest(registers.eflags, true);
                    Ok(())
                }
                Operation::Abort(code) => Err(Cause::Explicit(*code)),
                Operation::Breakpoint => Err(Cause::Debug),
                Operation::Pause
                | Operation::Cpuid
                | Operation::Announce
                | Operation::Forbidden => Err(Cause::Instruction),
            };
            if let Err(cause) = allowed {
                return Ok(Err(cause.into()));
            }
            if !matches!(operation, Operation::Plain(_) | Operation::PushFlags(_)) {
                thread.set_registers(&libc::user_regs_struct { rip: next, ..registers })?;
            } else if let Some(signal) = self.tracee.step(thread)? {
                // The abort hides a fault of the transaction's own, but not a signal from outside.
                let is_fault =
                    matches!(signal, libc::SIGSEGV | libc::SIGBUS | libc::SIGFPE | libc::SIGILL)
                        && thread.signal_code()? > 0;
                match held_signals {
                    Some(held) if !is_fault => held.push(signal),
                    _ => return Ok(Err(Abort(Cause::Interrupt, (!is_fault).then_some(signal)))),
                }
            } else if matches!(operation, Operation::PushFlags(_)) {
                self.tracee.mend_pushed_flags(thread)?;
            }
            if is_over {
                return Ok(Ok(()));
            }
        }
        Ok(Err(Cause::Interrupt.into()))
    }

    /// Gives each other thread its turn, with the transaction's writes out of sight.
    fn face(
        &mut self,
        others: &[(Thread, Stop)],
        transaction: &mut Transaction,
    ) -> io::Result<Result<(), Abort>> {
        transaction.swap_writes(&mut self.tracee)?;
        for &(rival, stop) in others {
            // A thread in a system call is waiting, or has yet to come back.
            let is_in_kernel = rival.registers()?.orig_rax as i64 >= 0;
            if !is_in_kernel && self.take_turn(rival, stop, transaction)? {
                return Ok(Err(Cause::Conflict.into()));
            }
        }
        Ok(Ok(()))
    }

    /// Steps a rival, and returns whether it wrote to a line of the transaction.
    fn take_turn(
        &mut self,
        rival: Thread,
        mut stop: Stop,
        transaction: &Transaction,
    ) -> io::Result<bool> {
        let _core = rival.share_core();
        let mut conflicts = false;
        for _ in 0..RIVAL_STEPS {
            let Decoded { operation, next, .. } = self.tracee.decode(&rival.registers()?);
            match (operation, stop) {
                (Operation::Begin { fallback, announced: true }, Stop::Signal(libc::SIGILL)) => {
                    let own = self.attempt(rival, next, fallback, false)?;
                    let committed = own.ending.status().is_none();
                    conflicts = committed
                        && own.transaction.writes().any(|write| transaction.conflicts_with(write));
                    stop = own.owed_signal.map_or(Stop::Idle, Stop::Signal);
                    break;
                }
                // The step raises the trap, or delivers it if it was raised before the interrupt.
                (Operation::Begin { announced: true, .. }, Stop::Idle) => {
                    stop = self.step_rival(rival)?
                }
                (Operation::Plain(accesses), Stop::Idle) => {
                    stop = self.step_rival(rival)?;
                    conflicts = stop == Stop::Idle
                        && accesses.iter().any(|access| transaction.conflicts_with(*access));
                }
                _ => break,
            }
            if conflicts {
                break;
            }
        }
        self.tracee.set_stop(rival, stop);
        Ok(conflicts)
    }

    fn step_rival(&mut self, rival: Thread) -> io::Result<Stop> {
        Ok(self.tracee.step(rival)?.map_or(Stop::Idle, Stop::Signal))
    }
}
