//! What the harness knows of races: how long they go on, and the grid that they fill.

use crate::Outcome;
use crate::conditions::stage;

/// The variable that multiplies the rounds of a race.
pub const RACE_FACTOR_VARIABLE: &str = "JVM_CONFORM_RACE_FACTOR";
/// Starts the fact that counts the rounds in which a race's actors overlapped.
pub const OVERLAPS_FACT: &str = "overlaps = ";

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

pub fn race_factor() -> u64 {
    std::env::var(RACE_FACTOR_VARIABLE).ok().and_then(|factor| factor.parse().ok()).unwrap_or(1)
}

pub fn seed() -> Outcome<u64> {
    Ok(stage::conditions()?.0)
}
