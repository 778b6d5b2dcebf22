//! Tells the kind of a pause from the jvmstat counters, which can be read while it lasts.

use super::{PauseKind, UNPOISONED};
use jvm_conform_jvmti::{Error, Jni, Object, Result};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, Ordering};

// How the names of the young collectors begin.
const G1: &str = "G1 ";
const SERIAL_AND_PARALLEL: [&str; 4] = ["Serial ", "Copy\0", "Parallel ", "PSScavenge\0"];

// Offsets in the prologue of the counters' memory, and in each entry.
const FIRST_ENTRY: usize = 24;
const ENTRY_COUNT: usize = 28;
const ENTRY_LENGTH: usize = 0;
const NAME_OFFSET: usize = 4;
const DATA_OFFSET: usize = 16;

/// The JVM's counters, or their tail from some offset on.
#[derive(Clone, Copy)]
struct Memory(&'static [AtomicU8]);

impl Memory {
    fn of_this_jvm() -> Result<Self> {
        let class = Object::find_class("jdk/internal/perf/Perf")
            .or_else(|_| Object::find_class("sun/misc/Perf"))?;
        let perf: Object = class.get_static("instance")?;
        // 0 means this JVM. Newer releases have dropped the mode.
        let buffer: Object = match class.method("attach(I)") {
            Ok(attach) => attach.call_on(&perf, 0)?,
            Err(_) => perf.call("attach(ILjava/lang/String;)", (0, "r"))?,
        };
        let env = Jni::current()?.pointer();
        // SAFETY: the buffer is a direct one over the JVM's counters, which stay until it exits.
        unsafe {
            let start = ((**env).v1_6.GetDirectBufferAddress)(env, buffer.raw());
            match usize::try_from(((**env).v1_6.GetDirectBufferCapacity)(env, buffer.raw())) {
                Ok(length) if !start.is_null() => {
                    Ok(Self(std::slice::from_raw_parts(start.cast(), length)))
                }
                _ => Err(Error::Usage("AllocationContextStats needs -XX:+UsePerfData".into())),
            }
        }
    }

    fn bytes(self) -> impl Iterator<Item = u8> {
        self.0.iter().map(|byte| byte.load(Ordering::Relaxed))
    }

    fn first<const N: usize>(self) -> [u8; N] {
        std::array::from_fn(|index| self.0[index].load(Ordering::Relaxed))
    }

    fn starts_with(self, text: &str) -> bool {
        self.bytes().take(text.len()).eq(text.bytes())
    }

    fn number_at(self, offset: usize) -> usize {
        u32::from_ne_bytes(Self(&self.0[offset..]).first()) as usize
    }

    /// Skips as many bytes as the number at this offset says.
    fn follow(self, offset: usize) -> Self {
        Self(&self.0[self.number_at(offset)..])
    }

    fn counter(self, name: &str) -> Option<Self> {
        let terminated = format!("{name}\0");
        std::iter::successors(Some(self.follow(FIRST_ENTRY)), |e| Some(e.follow(ENTRY_LENGTH)))
            .take(self.number_at(ENTRY_COUNT))
            .find(|entry| entry.follow(NAME_OFFSET).starts_with(&terminated))
            .map(|entry| entry.follow(DATA_OFFSET))
    }
}

pub(super) struct PauseCounters {
    young: Memory,
    full: Memory,
    history: Mutex<History>,
}

impl PauseCounters {
    pub fn find() -> Result<Self> {
        let memory = Memory::of_this_jvm()?;
        let counter = |name| memory.counter(&format!("sun.gc.collector.{name}"));
        let is_named = |start| counter("0.name").is_some_and(|name| name.starts_with(start));
        let is_g1 = is_named(G1);
        let is_known = is_g1 || SERIAL_AND_PARALLEL.into_iter().any(is_named);
        let (true, Some(young), Some(full)) =
            (is_known, counter("0.invocations"), counter("1.invocations"))
        else {
            return Err(Error::Usage("AllocationContextStats needs G1, Serial or Parallel".into()));
        };
        // JDK 8 has no counter for the cycle's pauses, and no events for cleanup.
        let announces_cleanup = counter("2.invocations").is_some();
        let history = Mutex::new(History { is_g1, announces_cleanup, ..History::default() });
        let counters = Self { young, full, history };
        counters.start_pause();
        Ok(counters)
    }

    pub fn start_pause(&self) {
        self.history.lock().expect(UNPOISONED).at_start = self.counts();
    }

    /// The kind of the pause, or `None` if it has collected nothing.
    pub fn finish_pause(&self) -> Option<PauseKind> {
        self.history.lock().expect(UNPOISONED).classify(self.counts())
    }

    /// How many young and mixed pauses there have been, if the collector is G1.
    pub fn g1_count(&self) -> Option<u64> {
        self.history.lock().expect(UNPOISONED).is_g1.then(|| self.counts().young)
    }

    fn counts(&self) -> Counts {
        let [young, full] = [self.young, self.full].map(|count| u64::from_ne_bytes(count.first()));
        Counts { young, full }
    }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    young: u64,
    full: u64,
}

#[derive(Default)]
struct History {
    is_g1: bool,
    announces_cleanup: bool,
    at_start: Counts,
    cleanup_is_due: bool,
    after_full: bool,
}

impl History {
    /// A pause that neither collector counts belongs to G1's concurrent cycle. Under Serial and
    /// Parallel it is one that gave way to a JNI critical region.
    fn classify(&mut self, at_finish: Counts) -> Option<PauseKind> {
        if at_finish.full != self.at_start.full {
            self.after_full = true;
            Some(PauseKind::Full)
        } else if at_finish.young != self.at_start.young {
            // A full pause ends the cycle, but a cleanup that was already queued still runs.
            self.cleanup_is_due &= !std::mem::take(&mut self.after_full);
            Some(PauseKind::Young)
        } else if std::mem::take(&mut self.cleanup_is_due) {
            Some(PauseKind::Cleanup)
        } else {
            self.cleanup_is_due = self.is_g1 && self.announces_cleanup;
            self.is_g1.then_some(PauseKind::Remark)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PauseKind::{Cleanup, Full, Remark, Young};
    use super::*;

    /// A JVM cannot be made to run these orders on demand.
    #[test]
    fn cycles_that_other_pauses_interrupt() {
        for pauses in [
            &[Young, Remark, Young, Cleanup, Young, Remark, Cleanup][..],
            &[Young, Remark, Full, Young, Remark, Cleanup],
            &[Young, Remark, Full, Cleanup, Young, Remark, Cleanup],
            &[Young, Full, Remark, Young, Remark, Cleanup],
        ] {
            let mut history =
                History { is_g1: true, announces_cleanup: true, ..History::default() };
            for &pause in pauses {
                let counts =
                    Counts { young: (pause == Young).into(), full: (pause == Full).into() };
                assert_eq!(history.classify(counts), Some(pause), "in {pauses:?}");
            }
        }
    }
}
