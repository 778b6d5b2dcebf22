//! The registers of one stopped thread.

use libc::user_regs_struct;
use nix::errno::Errno;
use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use nix::sys::ptrace;
use nix::unistd::Pid;
use std::io;

const NT_X86_XSTATE: usize = 0x202;
/// More than the largest XSAVE area, which is about 11 KiB with AMX.
const XSTATE_ROOM: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thread(pub Pid);

/// All architectural state, for an abort to restore.
pub struct Checkpoint {
    pub registers: user_regs_struct,
    extended: Vec<u8>,
}

impl Thread {
    pub fn registers(self) -> io::Result<user_regs_struct> {
        Ok(ptrace::getregs(self.0)?)
    }

    pub fn set_registers(self, registers: &user_regs_struct) -> io::Result<()> {
        Ok(ptrace::setregs(self.0, *registers)?)
    }

    /// The `si_code` of the signal at which the thread stopped: above 0 if the kernel raised it.
    pub fn signal_code(self) -> io::Result<i32> {
        Ok(ptrace::getsiginfo(self.0)?.si_code)
    }

    pub fn send(self, signal: i32) -> io::Result<()> {
        // SAFETY: the call takes no pointers, and a traced thread's id cannot be reused.
        Errno::result(unsafe { libc::syscall(libc::SYS_tkill, self.0.as_raw(), signal) })?;
        Ok(())
    }

    pub fn checkpoint(self) -> io::Result<Checkpoint> {
        let mut extended = vec![0; XSTATE_ROOM];
        self.transfer_extended(libc::PTRACE_GETREGSET, &mut extended)?;
        Ok(Checkpoint { registers: self.registers()?, extended })
    }

    pub fn restore(self, mut checkpoint: Checkpoint) -> io::Result<()> {
        self.transfer_extended(libc::PTRACE_SETREGSET, &mut checkpoint.extended)?;
        self.set_registers(&checkpoint.registers)
    }

    fn transfer_extended(self, request: ptrace::RequestType, area: &mut Vec<u8>) -> io::Result<()> {
        let mut vector = libc::iovec { iov_base: area.as_mut_ptr().cast(), iov_len: area.len() };
        // SAFETY: the vector describes `area`, which outlives the call.
        Errno::result(unsafe {
            libc::ptrace(request, self.0.as_raw(), NT_X86_XSTATE, &raw mut vector)
        })?;
        area.truncate(vector.iov_len);
        Ok(())
    }

    /// Keeps this thread and the supervisor on one core until the result is dropped. They take
    /// turns while stepping, and waking another core costs several times the step itself.
    pub fn share_core(self) -> Option<SharedCore> {
        let ids = [Pid::from_raw(0), self.0];
        let before = SharedCore([
            (ids[0], sched_getaffinity(ids[0]).ok()?),
            (ids[1], sched_getaffinity(ids[1]).ok()?),
        ]);
        let mut core = CpuSet::new();
        core.set(sched_getcpu().ok()?).ok()?;
        ids.iter().try_for_each(|id| sched_setaffinity(*id, &core)).ok()?;
        Some(before)
    }
}

pub struct SharedCore([(Pid, CpuSet); 2]);

impl Drop for SharedCore {
    fn drop(&mut self) {
        for (id, cores) in &self.0 {
            // The thread may be gone.
            let _ = sched_setaffinity(*id, cores);
        }
    }
}
