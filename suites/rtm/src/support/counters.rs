//! Reads the output of `-XX:+PrintPreciseRTMLockingStatistics`.

use super::Ledger;
use jvm_conform_case::prelude::*;
use std::fmt;

/// What HotSpot calls each bit of the abort status. Older releases print only its number.
const HEADINGS: [&str; 6] = [
    "abort instruction",
    "may succeed on retry",
    "thread conflict",
    "buffer overflow",
    "debug or trap hit",
    "maximum nested depth",
];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Counters {
    pub total: u64,
    pub aborts: u64,
    /// The aborts with each bit of the status.
    by_bit: [u64; 6],
}

impl Counters {
    pub fn parse(output: &str) -> Outcome<Self> {
        let mut counters = Self::default();
        for line in output.lines().filter_map(|line| line.strip_prefix("# rtm lock")) {
            let unreadable = || Failure::harness(format_args!("cannot read `# rtm lock{line}`"));
            let (label, count) = line.rsplit_once(": ").ok_or_else(unreadable)?;
            let bit =
                label.strip_prefix(" aborts ").and_then(|rest| rest.chars().next()?.to_digit(6));
            let counter = match bit.map(|bit| bit as usize) {
                Some(bit) => {
                    check!(
                        !label.contains('(') || label.contains(HEADINGS[bit]),
                        "the wrong heading: {line}"
                    );
                    &mut counters.by_bit[bit]
                }
                None if label.starts_with(" aborts") => &mut counters.aborts,
                None if label.starts_with("s total") => &mut counters.total,
                None => return Err(unreadable()),
            };
            *counter += count.parse::<u64>().map_err(|_| unreadable())?;
        }
        Ok(counters)
    }

    /// What HotSpot should have counted. It counts a nested lock inside the outer transaction,
    /// where an abort undoes the count.
    pub fn of(ledger: &Ledger) -> Self {
        Self {
            total: ledger.begins() + ledger.committed_inner(),
            aborts: ledger.aborts(),
            by_bit: std::array::from_fn(|bit| ledger.aborts_with(1 << bit)),
        }
    }

    /// A line for each counter, for a snapshot.
    pub fn table(&self) -> String {
        let by_bit =
            HEADINGS.iter().zip(self.by_bit).map(|(name, count)| format!("  {name}: {count}\n"));
        format!("attempts: {}\naborts: {}\n{}", self.total, self.aborts, String::from_iter(by_bit))
    }

    /// The aborts with this one bit of the status.
    pub fn aborts_with(&self, bit: u32) -> u64 {
        self.by_bit[bit.trailing_zeros() as usize]
    }
}

impl fmt::Display for Counters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} attempts and {} aborts", self.total, self.aborts)?;
        let mut counted = HEADINGS.iter().zip(self.by_bit).filter(|(_, count)| *count > 0);
        counted.try_for_each(|(heading, count)| write!(f, ", {count} as \"{heading}\""))
    }
}
