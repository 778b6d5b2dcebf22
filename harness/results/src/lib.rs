//! Verdicts, the result file, known defects, and comparisons of results.

pub mod agent_check;
mod comparison;
mod file;
mod gaps;
mod grid;
pub mod known_defects;
mod result;
mod text;
pub mod upgrade;
mod writing;

pub use comparison::{
    Change, Comparison, DefectRow, Group, OneSided, Presence, changed_observations,
};
pub use file::{Finding, HuntRecord, HuntStatus, ResultFile, RunRecord, Shard, ShardOfRun};
pub use grid::{Cell, Column, Grid, Row, verdict_counts};
pub use result::{CaseResult, Harm, Launch, Mention, SkipKind, Tsx, Verdict, bug_link};
pub use text::{counted, details, fields, line_diff, printable};
pub use writing::{check_writable, is_stdout, is_stream, replace_file, target_of};

/// A value that many results have in common, and that is held in memory once.
pub type Interned<T> = internment::ArcIntern<T>;
