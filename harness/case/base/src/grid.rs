//! A table of cases, such as that of the races.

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
