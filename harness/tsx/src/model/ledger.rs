//! The record of a process's transactions, which the supervisor writes and a case reads.

use super::{Cause, Ending};
use std::fmt;
use std::str::FromStr;

/// What became of each transaction of a process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ledger {
    /// One entry per outermost `xbegin`, in the order of their ends.
    pub endings: Vec<Ending>,
    /// How often announced code executed `pause` outside a transaction.
    pub pauses: u64,
    /// How often an `xbegin` ran before its code was announced, and so aborted with status 0.
    /// Only a CPU on which `xbegin` faults lets these be counted.
    pub unannounced: u64,
}

impl Ledger {
    /// The file that the supervisor writes to the working directory.
    pub const FILE_NAME: &str = "tsx-ledger";

    /// The outermost transactions.
    pub fn begins(&self) -> u64 {
        self.endings.len() as u64
    }

    /// The outermost transactions that committed.
    pub fn commits(&self) -> u64 {
        self.begins() - self.aborts()
    }

    /// The outermost transactions that aborted, for whatever cause.
    pub fn aborts(&self) -> u64 {
        self.aborts_with(0)
    }

    /// The aborts whose status has all of these bits.
    pub fn aborts_with(&self, bits: u32) -> u64 {
        self.endings
            .iter()
            .filter_map(|ending| ending.status())
            .filter(|status| status & bits == bits)
            .count() as u64
    }

    /// The aborts with exactly this cause.
    pub fn aborts_by(&self, wanted: Cause) -> u64 {
        let matches =
            |ending: &&Ending| matches!(ending, Ending::Aborted { cause, .. } if *cause == wanted);
        self.endings.iter().filter(matches).count() as u64
    }

    /// The transactions that were nested in one that committed.
    pub fn committed_inner(&self) -> u64 {
        let inner = |ending: &Ending| {
            if let Ending::Committed { inner } = ending { u64::from(*inner) } else { 0 }
        };
        self.endings.iter().map(inner).sum()
    }
}

impl fmt::Display for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "pauses {}\nunannounced {}", self.pauses, self.unannounced)?;
        self.endings.iter().try_for_each(|ending| match ending {
            Ending::Committed { inner } => writeln!(f, "commit {inner}"),
            Ending::Aborted { cause, nested: false } => writeln!(f, "abort {cause}"),
            Ending::Aborted { cause, nested: true } => writeln!(f, "nested-abort {cause}"),
        })
    }
}

impl FromStr for Ledger {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut ledger = Self::default();
        for line in text.lines() {
            let malformed = || format!("{line:?} is no line of a ledger");
            let (word, value) = line.split_once(' ').ok_or_else(malformed)?;
            match word {
                "pauses" => ledger.pauses = value.parse().map_err(|_| malformed())?,
                "unannounced" => ledger.unannounced = value.parse().map_err(|_| malformed())?,
                "commit" => ledger
                    .endings
                    .push(Ending::Committed { inner: value.parse().map_err(|_| malformed())? }),
                "abort" | "nested-abort" => {
                    ledger
                        .endings
                        .push(Ending::Aborted { cause: value.parse()?, nested: word != "abort" });
                }
                _ => return Err(malformed()),
            }
        }
        Ok(ledger)
    }
}
