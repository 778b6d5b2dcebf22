//! How a transaction ends, and the status that an abort leaves in EAX.

use std::fmt;
use std::str::FromStr;

/// The bits of the abort status in EAX, from Intel's manual.
pub mod status {
    /// An `xabort` ended the transaction, and its code is in the top byte.
    pub const EXPLICIT: u32 = 1 << 0;
    /// Trying again may work.
    pub const RETRY: u32 = 1 << 1;
    /// Another thread touched the transaction's memory.
    pub const CONFLICT: u32 = 1 << 2;
    /// The transaction touched more memory than the CPU can track.
    pub const OVERFLOW: u32 = 1 << 3;
    /// The transaction ran into a breakpoint.
    pub const DEBUG: u32 = 1 << 4;
    /// The abort struck inside an inner transaction.
    pub const NESTED: u32 = 1 << 5;
}

/// Why a transaction aborted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// `xabort` with this code.
    Explicit(u8),
    /// Another thread wrote to a line that the transaction had touched.
    Conflict,
    /// More lines written or read than the capacity.
    Overflow,
    /// A breakpoint.
    Debug,
    /// An `xbegin` past the deepest nesting.
    TooDeep,
    /// An instruction that cannot run in a transaction, such as a system call.
    Instruction,
    /// A fault, a signal, or the step limit that stands for the timer.
    Interrupt,
}

/// How one outermost transaction ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It reached its `xend`, and its writes stay.
    Committed {
        /// How many transactions were nested in it.
        inner: u32,
    },
    /// Its writes were undone.
    Aborted {
        /// What ended it.
        cause: Cause,
        /// Whether the abort struck inside an inner transaction.
        nested: bool,
    },
}

impl Ending {
    /// What the fallback path finds in EAX, or `None` after a commit.
    pub fn status(self) -> Option<u32> {
        let Self::Aborted { cause, nested } = self else { return None };
        let bits = match cause {
            Cause::Explicit(code) => status::EXPLICIT | u32::from(code) << 24,
            Cause::Conflict => status::CONFLICT | status::RETRY,
            Cause::Overflow => status::OVERFLOW,
            Cause::Debug => status::DEBUG,
            Cause::TooDeep | Cause::Instruction | Cause::Interrupt => 0,
        };
        Some(if nested { bits | status::NESTED } else { bits })
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl FromStr for Cause {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = [
            Self::Conflict,
            Self::Overflow,
            Self::Debug,
            Self::TooDeep,
            Self::Instruction,
            Self::Interrupt,
        ];
        let code =
            text.strip_prefix("Explicit(").and_then(|rest| rest.strip_suffix(')')?.parse().ok());
        (code.map(Self::Explicit).or(plain.into_iter().find(|cause| cause.to_string() == text)))
            .ok_or_else(|| format!("{text:?} is no cause of an abort"))
    }
}
