//! Reads G1's pauses from a GC log, in JDK 8's format or in unified logging.

use jvm_conform_case::prelude::*;

const FILE: &str = "gc.log";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Young,
    Remark,
    Cleanup,
    Full,
}

impl Parameter for Pause {}

/// The JVM, logging its collections to a file.
pub fn logging(jvm: &Jvm) -> Jvm {
    jvm.flags(if jvm.release() == 8 {
        format!("-Xloggc:{FILE}")
    } else {
        format!("-Xlog:gc:file={FILE}")
    })
}

pub fn pauses(run: &Run) -> Outcome<Vec<Pause>> {
    const MARKS: [(Pause, [&str; 2]); 4] = [
        (Pause::Young, ["[GC pause", "Pause Young"]),
        (Pause::Remark, ["[GC remark", "Pause Remark"]),
        (Pause::Cleanup, ["[GC cleanup", "Pause Cleanup"]),
        (Pause::Full, ["[Full GC", "Pause Full"]),
    ];
    let pause_in = |line: &str| {
        MARKS.into_iter().find(|(_, marks)| marks.iter().any(|mark| line.contains(mark)))
    };
    Ok(run.file(FILE)?.lines().filter_map(pause_in).map(|(pause, _)| pause).collect())
}
