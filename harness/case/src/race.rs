//! What the harness knows of races: how long they go on, and the grid that they fill.

use crate::conditions::stage;
use crate::{Outcome, Vm};

/// The variable that tells the agent what `--effort` says.
pub const EFFORT_VARIABLE: &str = "JVM_CONFORM_EFFORT";
/// Starts the fact that counts the rounds in which a race's actors overlapped.
pub const OVERLAPS_FACT: &str = "overlaps = ";
/// The key under which a result counts the rounds that its race began.
pub const ROUNDS: &str = "rounds";
/// The variable that has, a line each, the symptoms after which a race goes on.
pub const SYMPTOMS_VARIABLE: &str = "JVM_CONFORM_KNOWN_SYMPTOMS";

/// A finding that came in some of a race's rounds.
pub fn in_rounds(finding: &str, failed: u64, rounds: u64) -> String {
    format!("{finding}, in {failed} of {rounds} rounds")
}

/// In how many rounds, and out of how many, a finding of [`in_rounds`] came.
pub fn failed_rounds(finding: &str) -> Option<(u64, u64)> {
    let (failed, all) =
        finding.strip_suffix(" rounds")?.rsplit_once(", in ")?.1.split_once(" of ")?;
    Some((failed.parse().ok()?, all.parse().ok()?))
}

/// A table that `coverage` shows. A case fills a cell by covering [`Grid::cell`].
#[non_exhaustive]
pub struct Grid {
    pub title: &'static str,
    pub rows: fn() -> Vec<&'static str>,
    pub columns: fn() -> Vec<&'static str>,
    /// Takes a row and a column.
    pub why_empty: fn(&str, &str) -> Option<&'static str>,
}

impl Grid {
    pub const fn new(
        title: &'static str,
        rows: fn() -> Vec<&'static str>,
        columns: fn() -> Vec<&'static str>,
        why_empty: fn(&str, &str) -> Option<&'static str>,
    ) -> Self {
        Self { title, rows, columns, why_empty }
    }

    pub fn cell(&self, row: &str, column: &str) -> String {
        format!("{row}/{column}")
    }
}

impl Vm {
    /// What `--effort` says: how many times longer than in a default run a case may go on.
    pub fn effort(&self) -> u32 {
        std::env::var(EFFORT_VARIABLE).ok().and_then(|effort| effort.parse().ok()).unwrap_or(1)
    }
}

pub fn seed() -> Outcome<u64> {
    Ok(stage::conditions()?.0)
}
