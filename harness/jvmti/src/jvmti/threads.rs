//! Threads: their state, suspension, signals and storage, and threads that an agent starts.

use crate::jni::java_vm;
use crate::sys::{JNIEnv, jint, jthread, jvmtiEnv};
use crate::{
    Code, Error, Jni, Jvmti, Nullable, Object, Result, Thread, Unwritten, boolean, journal, output,
};
use std::ffi::c_void;
use std::ptr::null_mut;

bitflags::bitflags! {
    /// The `JVMTI_THREAD_STATE_` bits. A thread that has not started has none.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ThreadState: i32 {
        /// It has started and not ended.
        const ALIVE = 0x1;
        /// It has ended.
        const TERMINATED = 0x2;
        /// It neither waits nor is blocked.
        const RUNNABLE = 0x4;
        /// Its wait has no time limit.
        const WAITING_INDEFINITELY = 0x10;
        /// Its wait has a time limit.
        const WAITING_WITH_TIMEOUT = 0x20;
        /// It waits in `Thread.sleep`.
        const SLEEPING = 0x40;
        /// It waits in any way, with or without a time limit.
        const WAITING = 0x80;
        /// It waits in `Object.wait`.
        const IN_OBJECT_WAIT = 0x100;
        /// It waits in `LockSupport.park` or a variant of that.
        const PARKED = 0x200;
        /// It needs a monitor that another thread owns.
        const BLOCKED_ON_MONITOR_ENTER = 0x400;
        /// It is suspended, whatever else it was doing.
        const SUSPENDED = 0x10_0000;
        /// Its interrupt status is set.
        const INTERRUPTED = 0x20_0000;
        /// It runs native code.
        const IN_NATIVE = 0x40_0000;
        /// The three bits whose meaning is up to the JVM.
        const VENDOR = 0x7000_0000;
    }
}

impl ThreadState {
    /// Whether the bits keep the rules by which `GetThreadState` combines them.
    pub fn is_legal(self) -> bool {
        let count = |bits: Self| (self & bits).bits().count_ones();
        let waits = count(Self::WAITING);
        match self.contains(Self::ALIVE) {
            false => (self - Self::VENDOR - Self::TERMINATED).is_empty(),
            true => {
                count(Self::TERMINATED) == 0
                    && count(Self::RUNNABLE | Self::BLOCKED_ON_MONITOR_ENTER | Self::WAITING) == 1
                    && count(Self::WAITING_INDEFINITELY | Self::WAITING_WITH_TIMEOUT) == waits
                    && count(Self::IN_OBJECT_WAIT | Self::PARKED | Self::SLEEPING) <= waits
            }
        }
    }
}

/// What `GetThreadInfo` gives.
#[derive(Clone, Debug, PartialEq)]
pub struct ThreadInfo {
    /// As `Thread.getName` gives it.
    pub name: String,
    /// The Java priority, from 1 to 10.
    pub priority: i32,
    /// Whether the JVM may exit while the thread runs.
    pub is_daemon: bool,
    /// `None` once the thread has ended.
    pub thread_group: Option<Object>,
    /// `None` if the thread has none.
    pub context_class_loader: Option<Object>,
}

/// Wherever a thread may be `None`, that means the current thread.
impl Jvmti {
    /// `GetThreadState`: whether the thread is alive, and whether it runs, waits or is suspended.
    pub fn get_thread_state<'a>(self, thread: impl Nullable<'a>) -> Result<ThreadState> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|state| unsafe { self.raw.GetThreadState(thread.or_null(), state) })
            .map(ThreadState::from_bits_retain)
    }

    /// `GetCurrentThread`: the thread that makes this call.
    pub fn get_current_thread(self) -> Result<Thread> {
        // SAFETY: the result is a fresh local reference.
        unsafe { Object::take_present(output(|thread| self.raw.GetCurrentThread(thread))?) }
    }

    /// `GetAllThreads`: the live platform threads, without any virtual ones.
    pub fn get_all_threads(self) -> Result<Vec<Thread>> {
        // SAFETY: the result is a fresh array of local references.
        unsafe {
            let (count, threads) =
                output(|(count, threads): &mut (_, _)| self.raw.GetAllThreads(count, threads))?;
            self.take_objects(count, threads)
        }
    }

    /// `SuspendThread`: stops the thread until it is resumed. On the current thread, this blocks.
    pub fn suspend_thread<'a>(self, thread: impl Nullable<'a>) -> Result<()> {
        // SAFETY: the reference is null or valid.
        unsafe { self.raw.SuspendThread(thread.or_null()) }
    }

    /// `ResumeThread`: lets a suspended thread go on.
    pub fn resume_thread<'a>(self, thread: impl Nullable<'a>) -> Result<()> {
        // SAFETY: the reference is null or valid.
        unsafe { self.raw.ResumeThread(thread.or_null()) }
    }

    /// The result for each thread.
    pub fn suspend_thread_list(self, threads: &[Thread]) -> Result<Vec<Code>> {
        // SAFETY: both arrays have `count` elements.
        for_each_thread(threads, |count, list, results| unsafe {
            self.raw.SuspendThreadList(count, list, results)
        })
    }

    /// The result for each thread.
    pub fn resume_thread_list(self, threads: &[Thread]) -> Result<Vec<Code>> {
        // SAFETY: both arrays have `count` elements.
        for_each_thread(threads, |count, list, results| unsafe {
            self.raw.ResumeThreadList(count, list, results)
        })
    }

    /// `StopThread`: has the thread throw `exception`, which must be a `Throwable`.
    pub fn stop_thread(self, thread: &Thread, exception: &Object) -> Result<()> {
        exception.expect_instance_of("java/lang/Throwable")?;
        // SAFETY: both references are valid, and the second can be thrown.
        unsafe { self.raw.StopThread(thread.raw(), exception.raw()) }
    }

    /// `InterruptThread`: does what `Thread.interrupt` does.
    pub fn interrupt_thread(self, thread: &Thread) -> Result<()> {
        // SAFETY: the reference is valid.
        unsafe { self.raw.InterruptThread(thread.raw()) }
    }

    /// `GetThreadInfo`: the thread's name, priority, daemon flag, group and context class loader.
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

    /// Starts `thread` with `body` as its start function. An error that the body returns fails
    /// the case.
    pub fn run_agent_thread(
        self,
        thread: &Thread,
        priority: i32,
        body: impl FnOnce(Jvmti) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let task = Box::into_raw(Box::new(AgentTask { env: self, body: Box::new(body) }));
        // SAFETY: the task belongs to the new thread, or stays ours if none was started.
        unsafe {
            (self.raw.RunAgentThread(thread.raw(), Some(start_agent), task.cast(), priority))
                .inspect_err(|_| drop(Box::from_raw(task)))
        }
    }

    /// `SetThreadLocalStorage`: keeps a pointer-sized number for this thread and environment.
    pub fn set_thread_local_storage<'a>(
        self,
        thread: impl Nullable<'a>,
        data: usize,
    ) -> Result<()> {
        // SAFETY: the reference is null or valid, and the JVM never follows the pointer.
        unsafe { self.raw.SetThreadLocalStorage(thread.or_null(), data as *const c_void) }
    }

    /// `GetThreadLocalStorage`: the number that was stored, or 0 if none was.
    pub fn get_thread_local_storage<'a>(self, thread: impl Nullable<'a>) -> Result<usize> {
        // Null is a plausible answer here, so the place starts with something else.
        let mut data = i64::UNWRITTEN as *mut c_void;
        // SAFETY: the reference is null or valid, and the place outlives the call.
        unsafe { self.raw.GetThreadLocalStorage(thread.or_null(), &mut data) }?;
        Ok(data as usize)
    }
}

/// The count and the array that a function takes for a list of threads.
pub(crate) fn thread_list(threads: &[Thread]) -> Result<(jint, Vec<jthread>)> {
    let count = jint::try_from(threads.len()).map_err(|_| Error::Usage("too many threads".into()));
    Ok((count?, threads.iter().map(Object::raw).collect()))
}

fn for_each_thread(
    threads: &[Thread],
    call: impl FnOnce(jint, *const jthread, *mut jint) -> Result<()>,
) -> Result<Vec<Code>> {
    let (count, list) = thread_list(threads)?;
    // The spare element shows a JVM that writes one result too many.
    let mut results = vec![jint::UNWRITTEN; list.len() + 1];
    call(count, list.as_ptr(), results.as_mut_ptr())?;
    match results.pop() {
        Some(jint::UNWRITTEN) => Ok(results.into_iter().map(Code).collect()),
        _ => Err(Error::Malformed(format!("more than {count} results for {count} threads"))),
    }
}

struct AgentTask {
    env: Jvmti,
    body: Box<dyn FnOnce(Jvmti) -> Result<()> + Send>,
}

unsafe extern "C" fn start_agent(env: *mut jvmtiEnv, jni: *mut JNIEnv, task: *mut c_void) {
    journal::guard("an agent thread", || {
        if task.is_null() {
            return Err(Error::Malformed("no argument to the start function".into()));
        }
        // SAFETY: `run_agent_thread` handed the task over to this thread.
        let task = unsafe { Box::from_raw(task.cast::<AgentTask>()) };
        if env != task.env.raw.pointer() || jni != Jni::current()?.pointer() {
            return Err(Error::Malformed("a foreign environment to the start function".into()));
        }
        (task.body)(task.env)
    });
}

/// Runs `work` on a new native thread that JNI attaches before and detaches afterwards.
pub fn on_attached_thread<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let attached = || {
        let (java_vm, mut env) = (java_vm()?, null_mut());
        // SAFETY: the JVM is the one that loaded this library, and the arguments are optional.
        let status =
            unsafe { ((**java_vm).v1_2.AttachCurrentThread)(java_vm, &mut env, null_mut()) };
        jni_status("AttachCurrentThread", status)?;
        let result = work();
        // SAFETY: this thread is attached and has no Java frames.
        let status = unsafe { ((**java_vm).v1_2.DetachCurrentThread)(java_vm) };
        jni_status("DetachCurrentThread", status).and(result)
    };
    std::thread::scope(|scope| scope.spawn(attached).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

pub(crate) fn jni_status(function: &str, status: jint) -> Result<()> {
    match status {
        jni_sys::JNI_OK => Ok(()),
        _ => Err(Error::Usage(format!("{function} returned {status}"))),
    }
}
