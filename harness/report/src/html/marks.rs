//! How each case differs between any two JDKs of a page, for `report.js` to show.

use jvm_conform_results::{Change, Comparison, DefectRow, Grid};
use std::collections::{BTreeSet, HashMap};

/// For each case, a letter for each JDK against each.
pub(super) struct Marks<'a>(HashMap<&'a str, Vec<char>>);

impl<'a> Marks<'a> {
    pub fn of(grid: &Grid<'a>, defects: &[DefectRow<'a>]) -> Self {
        let count = grid.jdks.len();
        let mut marks: HashMap<&str, Vec<char>> = HashMap::new();
        for place in (0..count * count).filter(|place| place / count != place % count) {
            let pair = [place / count, place % count];
            let defects = defects.iter().map(|row| row.between(pair)).collect();
            let comparison = Comparison::with_defects(pair.map(|it| &grid.jdks[it]), defects);
            for (case, changes) in comparison.changes_by_case() {
                marks.entry(case).or_insert_with(|| vec!['-'; count * count])[place] =
                    letter(&changes);
            }
        }
        Self(marks)
    }

    pub fn of_case(&self, case: &str) -> String {
        self.0.get(case).map(String::from_iter).unwrap_or_default()
    }
}

fn letter(changes: &BTreeSet<Change>) -> char {
    match changes.first() {
        Some(Change::Worse) if changes.contains(&Change::Better) => 'X',
        Some(Change::Worse) => 'W',
        Some(Change::Better) => 'B',
        Some(Change::Behaviour) => 'b',
        _ => 'o',
    }
}
