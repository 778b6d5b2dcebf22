//! Reads the GC log of any collector, in JDK 8's format, in unified logging or in OpenJ9's.

mod parse;
#[cfg(test)]
mod tests;
mod verbose;

use crate::assume;
use jvm_conform_case::prelude::*;
use std::fmt::Display;
use std::ops::Range;

pub const FILE: &str = "gc.log";

/// These would change the lines of JDK 8's log, or the name of its file.
const FORMAT_ON_8: [&str; 9] = [
    "VerifyBeforeGC",
    "VerifyAfterGC",
    "PrintGCDetails",
    "PrintGCDateStamps",
    "PrintGCID",
    "PrintTenuringDistribution",
    "PrintAdaptiveSizePolicy",
    "PrintReferenceGC",
    "UseGCLogFileRotation",
];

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
    /// The number of its collection. JDK 8 logs none.
    pub id: Option<u32>,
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

impl<Kind> Entry<Kind> {
    pub fn has_cause(&self, cause: &str) -> bool {
        self.cause.as_deref() == Some(cause)
    }
}

impl Log {
    /// Reads a log without `PrintGCDetails`, of unified logging, or of OpenJ9. A line that looks like a
    /// collection and is none that we know is a fault of the harness. Other lines are passed over,
    /// and so is an unfinished last one.
    pub fn parse(text: &str) -> Outcome<Self> {
        if text.starts_with(verbose::OPENING) {
            return verbose::log(text).map_err(|part| unreadable(format_args!("it has {part}")));
        }
        parse::log(text).map_err(|line| unreadable(format_args!("it has the line {line:?}")))
    }

    pub fn kinds(&self) -> Vec<Pause> {
        self.pauses.iter().map(|pause| pause.kind).collect()
    }

    /// Without what an earlier state of the same log already had.
    pub fn since(mut self, earlier: &Self) -> Self {
        self.pauses.drain(..earlier.pauses.len());
        self.cycles.drain(..earlier.cycles.len());
        self
    }

    /// The guest is known to have caused what the log must show. A log's wording is nobody's
    /// promise, so one that lacks it gives no verdict on the JVM.
    pub fn require(&self, is_shown: bool, what: impl Display) -> Outcome {
        if is_shown {
            return Ok(());
        }
        let cycles = self.cycles.iter().map(|it| (&it.title, &it.cause));
        let entries = self.pauses.iter().map(|it| (&it.title, &it.cause)).chain(cycles);
        let mut titles: Vec<String> = entries
            .map(|(title, cause)| match cause {
                Some(cause) if !title.contains(cause) => format!("{title} for {cause}"),
                _ => title.clone(),
            })
            .collect();
        titles.sort();
        titles.dedup();
        Err(unreadable(format_args!("it does not show {what}, but [{}]", titles.join(", "))))
    }
}

fn unreadable(reason: impl Display) -> Failure {
    Failure::harness(format!("cannot follow the GC log: {reason}"))
}

/// The JVM, logging its collections to a file.
pub fn logging(jvm: &Jvm) -> Jvm {
    let jvm = assume::plain_g1(jvm).with(|setup| {
        // The log's length places a moment among the collections.
        setup.assumes.push(Assumption::Unset("asynchronous logging"));
    });
    if jvm.has("vm.openj9") {
        jvm.flags(format!("-Xverbosegclog:{FILE}"))
    } else if jvm.release() == 8 {
        assume::defaults(&jvm, &FORMAT_ON_8).flags(format!("-Xloggc:{FILE}"))
    } else {
        // ZGC logs its pauses as phases.
        jvm.flags(format!("-Xlog:gc,gc+phases:file={FILE}"))
    }
}

/// The log of a JVM that was launched through [`logging`].
#[track_caller]
pub fn read(run: &Run) -> Outcome<Log> {
    Log::parse(&run.file(FILE)?)
}

/// The log as far as it had got when it had this length.
pub fn up_to(run: &Run, length: u64) -> Outcome<Log> {
    let text = run.file(FILE)?;
    match text.get(..length as usize) {
        Some(written) => Log::parse(written),
        None => Err(unreadable(format_args!("it shrank from {length} to {} bytes", text.len()))),
    }
}

/// The part of the file between the guest's two calls of `Provoke.mark`.
pub fn own_bytes(run: &Run) -> Outcome<Range<u64>> {
    let [start, end] = run.facts("mark")?[..] else {
        fail!("the guest did not mark the log twice")
    };
    Ok(start..end)
}

/// What the guest caused, without the collections of start-up and shutdown, where other Java code
/// may be at work.
pub fn own(run: &Run) -> Outcome<Log> {
    let bytes = own_bytes(run)?;
    Ok(up_to(run, bytes.end)?.since(&up_to(run, bytes.start)?))
}

/// The kinds of the [`own`] pauses of a guest that has caused some.
pub fn own_pauses(run: &Run) -> Outcome<Vec<Pause>> {
    let log = own(run)?;
    log.require(!log.pauses.is_empty(), "any pause")?;
    Ok(log.kinds())
}
