use crate::{Jvmti, Nullable, Object, Result, Thread, boolean, output};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ThreadState: i32 {
        const ALIVE = 0x1;
        const TERMINATED = 0x2;
        const RUNNABLE = 0x4;
        const WAITING_INDEFINITELY = 0x10;
        const WAITING_WITH_TIMEOUT = 0x20;
        const SLEEPING = 0x40;
        const WAITING = 0x80;
        const IN_OBJECT_WAIT = 0x100;
        const PARKED = 0x200;
        const BLOCKED_ON_MONITOR_ENTER = 0x400;
        const SUSPENDED = 0x10_0000;
        const INTERRUPTED = 0x20_0000;
        const IN_NATIVE = 0x40_0000;
        const VENDOR = 0x7000_0000;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ThreadInfo {
    pub name: String,
    pub priority: i32,
    pub is_daemon: bool,
    pub thread_group: Option<Object>,
    pub context_class_loader: Option<Object>,
}

/// Wherever a thread may be `None`, that means the current thread.
impl Jvmti {
    pub fn get_thread_state<'a>(self, thread: impl Nullable<'a>) -> Result<ThreadState> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|state| unsafe { self.raw.GetThreadState(thread.or_null(), state) })
            .map(ThreadState::from_bits_retain)
    }

    pub fn get_current_thread(self) -> Result<Thread> {
        // SAFETY: the result is a fresh local reference.
        unsafe { Object::take_present(output(|thread| self.raw.GetCurrentThread(thread))?) }
    }

    pub fn get_all_threads(self) -> Result<Vec<Thread>> {
        // SAFETY: the result is a fresh array of local references.
        unsafe {
            let (count, threads) =
                output(|(count, threads): &mut (_, _)| self.raw.GetAllThreads(count, threads))?;
            self.take_objects(count, threads)
        }
    }

    pub fn suspend_thread<'a>(self, thread: impl Nullable<'a>) -> Result<()> {
        // SAFETY: the reference is null or valid.
        unsafe { self.raw.SuspendThread(thread.or_null()) }
    }

    pub fn resume_thread<'a>(self, thread: impl Nullable<'a>) -> Result<()> {
        // SAFETY: the reference is null or valid.
        unsafe { self.raw.ResumeThread(thread.or_null()) }
    }

    pub fn get_thread_info<'a>(self, thread: impl Nullable<'a>) -> Result<ThreadInfo> {
        // SAFETY: the result holds a fresh string and fresh local references.
        unsafe {
            let info = output(|info| self.raw.GetThreadInfo(thread.or_null(), info))?;
            Ok(ThreadInfo {
                name: self.take_text(info.name)?,
                priority: info.priority,
                is_daemon: boolean(info.is_daemon)?,
                thread_group: Object::take_local(info.thread_group)?,
                context_class_loader: Object::take_local(info.context_class_loader)?,
            })
        }
    }
}
