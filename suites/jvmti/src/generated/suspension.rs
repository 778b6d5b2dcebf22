//! Suspends a thread for one call.
//!
//! Only one actor does so at a time, and it runs no Java code meanwhile. So the scenario has no
//! deadlock of its own.

use jvm_conform_case::agent::sys::{RawEnv, jthread};
use jvm_conform_case::agent::{Code, Result};
use std::ptr::null;
use std::str::FromStr;

/// The values of `while`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::enum_variant_names, reason = "they are the functions' names")]
pub enum Suspension {
    SuspendThread,
    SuspendThreadList,
    /// A platform thread goes on running.
    SuspendAllVirtualThreads,
}

impl FromStr for Suspension {
    type Err = ();

    fn from_str(name: &str) -> std::result::Result<Self, ()> {
        Self::ALL.into_iter().find(|it| format!("{it:?}") == name).ok_or(())
    }
}

impl Suspension {
    pub const ALL: [Self; 3] =
        [Self::SuspendThread, Self::SuspendThreadList, Self::SuspendAllVirtualThreads];

    pub fn capabilities(self) -> &'static [&'static str] {
        match self {
            Self::SuspendAllVirtualThreads => &["can_suspend", "can_support_virtual_threads"],
            _ => &["can_suspend"],
        }
    }

    /// Suspends the thread, or resumes it.
    ///
    /// # Safety
    ///
    /// `thread` is a valid reference to a thread, which is not the current one.
    pub unsafe fn set(self, env: RawEnv, thread: jthread, suspends: bool) -> Result<()> {
        let mut code = 0;
        // SAFETY: the caller's promise, and each list has as many elements as its count says.
        unsafe {
            match (self, suspends) {
                (Self::SuspendThread, true) => env.SuspendThread(thread),
                (Self::SuspendThread, false) => env.ResumeThread(thread),
                (Self::SuspendThreadList, true) => env.SuspendThreadList(1, &thread, &mut code),
                (Self::SuspendThreadList, false) => env.ResumeThreadList(1, &thread, &mut code),
                (Self::SuspendAllVirtualThreads, true) => env.SuspendAllVirtualThreads(0, null()),
                (Self::SuspendAllVirtualThreads, false) => env.ResumeAllVirtualThreads(0, null()),
            }?;
        }
        Code(code).into_result(if suspends { "SuspendThreadList" } else { "ResumeThreadList" })
    }
}
