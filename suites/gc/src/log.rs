//! Reads the GC log of any collector, in JDK 8's format or in unified logging.

mod parse;
#[cfg(test)]
mod tests;

use jvm_conform_case::prelude::*;
use std::ops::Range;

pub const FILE: &str = "gc.log";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Young,
    Mixed,
    Remark,
    Cleanup,
    Full,
    /// A pause within a cycle of ZGC or Shenandoah, or CMS's initial mark.
    Phase,
    /// Shenandoah's finishing of a cycle in one pause.
    Degenerated,
}

impl Parameter for Pause {}

/// Concurrent work that ran to its end. That of CMS is not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cycle {
    /// G1's marking, which has neither cause nor sizes.
    Marking,
    /// Generational ZGC or Shenandoah, on the young generation.
    Minor,
    /// Any other cycle of ZGC or Shenandoah.
    Major,
}

/// A size as logged, which is rounded down to its unit: 1 MiB in unified logging.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub bytes: u64,
    pub unit: u64,
}

impl Size {
    /// The exact sizes that are logged as this one.
    pub fn range(self) -> Range<u64> {
        self.bytes..self.bytes + self.unit
    }
}

/// The whole heap's usage around a pause or a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    pub before: Size,
    pub after: Size,
    /// Afterwards. ZGC does not log it, nor Serial on 11 for a young pause that a full one follows.
    pub committed: Option<Size>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry<Kind> {
    pub kind: Kind,
    /// All that stands before the sizes, such as `Pause Young (Concurrent Start) (System.gc())`.
    pub title: String,
    /// Such as `System.gc()` or `Allocation Failure`. Pauses within a cycle have none.
    pub cause: Option<String>,
    pub sizes: Option<Sizes>,
    /// Each pause has it.
    pub milliseconds: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    pub pauses: Vec<Entry<Pause>>,
    pub cycles: Vec<Entry<Cycle>>,
}

impl Log {
    /// Reads a log without `PrintGCDetails`, or with any tags of unified logging. Other lines
    /// are passed over.
    pub fn parse(text: &str) -> Self {
        parse::log(text)
    }

    pub fn kinds(&self) -> Vec<Pause> {
        self.pauses.iter().map(|pause| pause.kind).collect()
    }
}

/// The JVM, logging its collections to a file.
pub fn logging(jvm: &Jvm) -> Jvm {
    jvm.flags(if jvm.release() == 8 {
        format!("-Xloggc:{FILE}")
    } else {
        // ZGC logs its pauses as phases.
        format!("-Xlog:gc,gc+phases:file={FILE}")
    })
}

/// The log of a JVM that was launched through [`logging`].
#[track_caller]
pub fn read(run: &Run) -> Outcome<Log> {
    Ok(Log::parse(&run.file(FILE)?))
}

/// The kinds of the pauses that [`read`] finds.
#[track_caller]
pub fn pauses(run: &Run) -> Outcome<Vec<Pause>> {
    Ok(read(run)?.kinds())
}
