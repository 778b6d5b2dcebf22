//! A table of cases, such as that of the races.

/// A table that `coverage` shows. A case fills a cell by covering [`Grid::cell`].
#[non_exhaustive]
pub struct Grid {
    /// The table's heading.
    pub title: &'static str,
    /// Gives the names of the rows, from top to bottom.
    pub rows: fn() -> Vec<&'static str>,
    /// Gives the names of the columns, from left to right.
    pub columns: fn() -> Vec<&'static str>,
    /// Takes a row and a column.
    pub why_empty: fn(&str, &str) -> Option<&'static str>,
}

impl Grid {
    /// `why_empty` gives the reason for a cell that is meant to have no case.
    pub const fn new(
        title: &'static str,
        rows: fn() -> Vec<&'static str>,
        columns: fn() -> Vec<&'static str>,
        why_empty: fn(&str, &str) -> Option<&'static str>,
    ) -> Self {
        Self { title, rows, columns, why_empty }
    }

    /// The item that a case covers to fill this cell: `row/column`.
    pub fn cell(&self, row: &str, column: &str) -> String {
        format!("{row}/{column}")
    }
}
