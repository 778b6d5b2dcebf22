//! Finds local references that are used after their end, or on another thread.
//!
//! A JVM gives the next callback the same handles as the last, so a stale one looks like a valid
//! one, also to `-Xcheck:jni`. So the agent gets a proxy in place of each local reference: a weak
//! global reference to the same object, which the JVM accepts everywhere. A proxy is never deleted,
//! so its handle stays unique, and the local reference behind it keeps the object alive.

use super::scope::{Origin, Scope};
use super::{jni, locked};
use crate::Kind;
use foldhash::HashMap;
use jvm_conform_jvmti::sys::JNIEnv;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

/// So many runs of each callback get proxies. After that, run n does with a chance of this over n.
const RUNS_WITH_PROXIES: u64 = 2000;
/// The first run of a callback gets so many, and run n this number over n,
const MOST_IN_THE_FIRST_RUN: u64 = 20_000;
/// but at least so many.
const MOST_IN_ANY_RUN: u64 = 256;
/// Each slows the collections down a little.
const MOST_PROXIES: usize = 200_000;

#[derive(Clone, Copy)]
struct Proxy {
    local: usize,
    thread: libc::pthread_t,
    /// The callback that got it.
    callback: &'static str,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Valid,
    Deleted,
    Popped,
    Returned,
}

/// The proxies of one run of a callback.
#[derive(Default)]
pub struct Locals {
    /// The thread's JNI environment, if this run gets proxies.
    jni: Option<*mut JNIEnv>,
    proxies: Vec<usize>,
    /// How many proxies there were at each `PushLocalFrame`.
    frames: Vec<usize>,
    /// How many more it may get.
    left: u64,
}

static PROXIES: LazyLock<Mutex<HashMap<usize, Proxy>>> = LazyLock::new(Mutex::default);
static MADE: AtomicUsize = AtomicUsize::new(0);
/// A bit for the address of each proxy, so that nearly all other handles pass without the lock.
static FILTER: [AtomicU8; 1 << 20] = [const { AtomicU8::new(0) }; _];

fn filter_bit(handle: usize) -> (&'static AtomicU8, u8) {
    (&FILTER[(handle >> 6) % FILTER.len()], 1 << ((handle >> 3) % 8))
}

fn find(handle: usize) -> Option<Proxy> {
    let (byte, bit) = filter_bit(handle);
    (byte.load(Relaxed) & bit != 0).then(|| locked(&PROXIES).get(&handle).copied())?
}

fn end(handles: impl IntoIterator<Item = usize>, state: State) {
    let mut proxies = locked(&PROXIES);
    for handle in handles {
        let proxy = proxies.get_mut(&handle).filter(|it| it.state == State::Valid);
        proxy.into_iter().for_each(|it| it.state = state);
    }
}

fn this_thread() -> libc::pthread_t {
    // SAFETY: it cannot fail.
    unsafe { libc::pthread_self() }
}

impl Locals {
    /// Decides whether this run gets proxies. `runs` counts those of its callback.
    pub fn begin(&mut self, jni: *mut JNIEnv, runs: &AtomicU64) {
        // A shared counter need not be exact, and must not slow the threads down.
        let run = runs.load(Relaxed) + 1;
        runs.store(run, Relaxed);
        let scattered = run.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let is_chosen = (scattered * run) >> 32 < RUNS_WITH_PROXIES;
        self.jni = (is_chosen && !jni.is_null() && jni::has_proxies()).then_some(jni);
        self.left = if is_chosen { MOST_IN_ANY_RUN.max(MOST_IN_THE_FIRST_RUN / run) } else { 0 };
    }

    pub fn end(&mut self) {
        if !self.proxies.is_empty() {
            end(self.proxies.drain(..), State::Returned);
        }
    }

    pub fn push_frame(&mut self) {
        self.frames.extend(self.jni.map(|_| self.proxies.len()));
    }

    pub fn pop_frame(&mut self) {
        if let Some(first) = self.frames.pop() {
            end(self.proxies.drain(first..), State::Popped);
        }
    }
}

impl Scope {
    pub fn has_proxies(&self) -> bool {
        self.locals.borrow().jni.is_some()
    }

    /// What the agent gets in place of a new local reference.
    ///
    /// # Safety
    ///
    /// It is null or a local reference of this thread.
    pub unsafe fn lend(&self, local: usize) -> usize {
        let mut locals = self.locals.borrow_mut();
        let has_room = locals.left > 0 && MADE.load(Relaxed) < MOST_PROXIES;
        let Some(jni) = locals.jni.filter(|_| local != 0 && has_room) else { return local };
        // SAFETY: the caller's promise, and the environment is this thread's.
        let handle = unsafe { (jni::original().v1_2.NewWeakGlobalRef)(jni, local as _) }.addr();
        if handle == 0 {
            return local;
        }
        let proxy =
            Proxy { local, thread: this_thread(), callback: self.name, state: State::Valid };
        locked(&PROXIES).insert(handle, proxy);
        let (byte, bit) = filter_bit(handle);
        byte.fetch_or(bit, Relaxed);
        MADE.fetch_add(1, Relaxed);
        locals.left -= 1;
        locals.proxies.push(handle);
        handle
    }
}

/// What a handle is.
#[derive(Clone, Copy)]
pub enum Handle {
    /// No proxy.
    Other,
    /// A proxy for this local reference.
    Local(usize),
    /// A proxy that must not be used here. That has been recorded.
    Invalid,
}

/// Looks at a reference that the agent passes.
pub fn check(handle: usize, origin: &Origin) -> Handle {
    let Some(Proxy { local, thread, callback, state }) = find(handle) else { return Handle::Other };
    let (kind, how) = match state {
        State::Valid if thread == this_thread() => return Handle::Local(local),
        State::Valid => (Kind::ForeignReference, "on another thread"),
        State::Deleted => (Kind::StaleReference, "after DeleteLocalRef"),
        State::Popped => (Kind::StaleReference, "after PopLocalFrame"),
        State::Returned => (Kind::StaleReference, "after that callback has returned"),
    };
    origin.report(kind, &format!("a local reference from {callback} is used {how}"));
    Handle::Invalid
}

pub fn delete(handle: usize) {
    end([handle], State::Deleted);
}
