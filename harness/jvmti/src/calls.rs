//! The file that tells the harness which JVMTI functions were called, which events came, and which
//! calls are in progress.
//!
//! The agent maps it into memory. So a note costs no system call, and is there after a crash and
//! during a hang, whether or not the JVM has symbols.

use std::cell::Cell;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Its name in the launch's directory.
pub const FILE_NAME: &str = "calls";

/// The file's content.
pub type Words = [AtomicU32; 1024];

/// The word that counts the rounds which a race has begun.
pub(crate) const ROUNDS: usize = 0;
/// A flag for each function, by its position in the table.
pub(crate) const CALLED: usize = 256;
/// A flag for each event, by its number.
pub(crate) const RECEIVED: usize = 512;
/// Each is 0, or a thread's id above a function's position. Further calls go unrecorded.
pub(crate) const IN_PROGRESS: Range<usize> = 768..800;
pub(crate) const POSITION_BITS: u32 = 8;

struct Recording {
    words: &'static Words,
    thread_id: fn() -> u32,
}

static RECORDING: OnceLock<Recording> = OnceLock::new();

thread_local!(static THREAD: Cell<Option<u32>> = const { Cell::new(None) });

/// Starts to record, or forgets what an earlier case in this JVM has used.
pub fn record(map: impl FnOnce() -> std::io::Result<&'static Words>, thread_id: fn() -> u32) {
    if let Some(Recording { words, .. }) = RECORDING.get() {
        return words[..IN_PROGRESS.start].iter().for_each(|word| word.store(0, Relaxed));
    }
    match map() {
        Ok(words) => _ = RECORDING.set(Recording { words, thread_id }),
        Err(error) => crate::journal::record_error(format_args!("in {FILE_NAME}: {error}")),
    }
}

/// Counts a round of a race.
pub fn begin_round() {
    RECORDING.get().inspect(|it| _ = it.words[ROUNDS].fetch_add(1, Relaxed));
}

pub(crate) fn note_event(number: i32) {
    RECORDING.get().inspect(|it| it.words[RECEIVED + number as usize].store(1, Relaxed));
}

/// Makes the call of the function at this position in the table.
pub(crate) fn note_call<T>(position: usize, call: impl FnOnce() -> T) -> T {
    let slot = RECORDING.get().and_then(|Recording { words, thread_id }| {
        words[CALLED + position].store(1, Relaxed);
        let thread = THREAD.get().unwrap_or_else(thread_id);
        THREAD.set(Some(thread));
        let entry = thread << POSITION_BITS | position as u32;
        words[IN_PROGRESS].iter().find(|it| it.compare_exchange(0, entry, Relaxed, Relaxed).is_ok())
    });
    let result = call();
    slot.inspect(|slot| slot.store(0, Relaxed));
    result
}
