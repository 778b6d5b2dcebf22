//! The functions that act on all virtual threads at once.

use super::threads::thread_list;
use crate::{Jvmti, Result, Thread};

impl Jvmti {
    /// `SuspendAllVirtualThreads`: suspends each virtual thread that is not in `except`.
    pub fn suspend_all_virtual_threads(self, except: &[Thread]) -> Result<()> {
        let (count, list) = thread_list(except)?;
        // SAFETY: the list has `count` valid references.
        unsafe { self.raw.SuspendAllVirtualThreads(count, list.as_ptr()) }
    }

    /// `ResumeAllVirtualThreads`: resumes each virtual thread that is not in `except`.
    pub fn resume_all_virtual_threads(self, except: &[Thread]) -> Result<()> {
        let (count, list) = thread_list(except)?;
        // SAFETY: the list has `count` valid references.
        unsafe { self.raw.ResumeAllVirtualThreads(count, list.as_ptr()) }
    }
}
