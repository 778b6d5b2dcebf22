//! Timers, and the number of processors.

use crate::sys::{self, jvmtiTimerInfo};
use crate::{Error, Jvmti, Nullable, Result, boolean, output};

/// What a timer measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimerKind {
    /// CPU time in user mode only.
    UserCpu,
    /// CPU time in user and system mode.
    TotalCpu,
    /// Wall-clock time.
    Elapsed,
}

/// How a timer behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimerInfo {
    /// The highest reading, after which it wraps to 0.
    pub max_value: u64,
    /// Whether it can jump ahead, as when the clock is set.
    pub may_skip_forward: bool,
    /// Whether it can jump back, as when the clock is set.
    pub may_skip_backward: bool,
    /// What it measures.
    pub kind: TimerKind,
}

fn timer_info(call: impl FnOnce(&mut jvmtiTimerInfo) -> Result<()>) -> Result<TimerInfo> {
    let info = output(call)?;
    Ok(TimerInfo {
        max_value: info.max_value as u64,
        may_skip_forward: boolean(info.may_skip_forward)?,
        may_skip_backward: boolean(info.may_skip_backward)?,
        kind: match info.kind {
            sys::JVMTI_TIMER_USER_CPU => TimerKind::UserCpu,
            sys::JVMTI_TIMER_TOTAL_CPU => TimerKind::TotalCpu,
            sys::JVMTI_TIMER_ELAPSED => TimerKind::Elapsed,
            other => return Err(Error::Malformed(format!("the timer kind {other}"))),
        },
    })
}

/// Times are unsigned nanoseconds.
impl Jvmti {
    /// `GetCurrentThreadCpuTimerInfo`: describes the timer of `GetCurrentThreadCpuTime`.
    pub fn get_current_thread_cpu_timer_info(self) -> Result<TimerInfo> {
        // SAFETY: `timer_info` provides the place for the result.
        timer_info(|info| unsafe { self.raw.GetCurrentThreadCpuTimerInfo(info) })
    }

    /// `GetCurrentThreadCpuTime`: the CPU time that the calling thread has used.
    pub fn get_current_thread_cpu_time(self) -> Result<u64> {
        // SAFETY: `output` provides the place for the result.
        output(|nanos: &mut i64| unsafe { self.raw.GetCurrentThreadCpuTime(nanos) })
            .map(i64::cast_unsigned)
    }

    /// `GetThreadCpuTimerInfo`: describes the timer of `GetThreadCpuTime`.
    pub fn get_thread_cpu_timer_info(self) -> Result<TimerInfo> {
        // SAFETY: `timer_info` provides the place for the result.
        timer_info(|info| unsafe { self.raw.GetThreadCpuTimerInfo(info) })
    }

    /// `GetThreadCpuTime`: the CPU time that a thread has used.
    pub fn get_thread_cpu_time<'a>(self, thread: impl Nullable<'a>) -> Result<u64> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|nanos: &mut i64| unsafe { self.raw.GetThreadCpuTime(thread.or_null(), nanos) })
            .map(i64::cast_unsigned)
    }

    /// `GetTimerInfo`: describes the timer of `GetTime`.
    pub fn get_timer_info(self) -> Result<TimerInfo> {
        // SAFETY: `timer_info` provides the place for the result.
        timer_info(|info| unsafe { self.raw.GetTimerInfo(info) })
    }

    /// `GetTime`: the time since some fixed moment, so that only differences have a meaning.
    pub fn get_time(self) -> Result<u64> {
        // SAFETY: `output` provides the place for the result.
        output(|nanos: &mut i64| unsafe { self.raw.GetTime(nanos) }).map(i64::cast_unsigned)
    }

    /// `GetAvailableProcessors`: how many processors the JVM can use now.
    pub fn get_available_processors(self) -> Result<i32> {
        // SAFETY: `output` provides the place for the result.
        output(|count| unsafe { self.raw.GetAvailableProcessors(count) })
    }
}
