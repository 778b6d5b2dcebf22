//! Results arranged by case and JDK.

use super::{CaseResult, ResultFile, Verdict, Vm};
use std::collections::HashMap;

/// Cases and JDKs are in the order in which the file first names them.
pub struct Grid<'a> {
    pub jdks: Vec<Column<'a>>,
    pub rows: Vec<Row<'a>>,
}

pub struct Column<'a> {
    /// The version, with a number if two JDKs have the same.
    pub label: String,
    pub home: &'a str,
    pub version: &'a str,
    pub results: Vec<&'a CaseResult>,
}

pub struct Row<'a> {
    /// For what all the results of the case share, such as its name and rule.
    pub first: &'a CaseResult,
    /// One per JDK.
    pub cells: Vec<Cell<'a>>,
}

/// The repetitions of one case on one JDK.
#[derive(Clone, Default)]
pub struct Cell<'a>(pub Vec<&'a CaseResult>);

impl<'a> Grid<'a> {
    pub fn of(file: &'a ResultFile) -> Self {
        let (mut jdks, mut rows) = (Vec::<Column>::new(), Vec::<Row>::new());
        let (mut column_of, mut row_of) = (HashMap::new(), HashMap::new());
        for result in &file.results {
            let (home, version) = (result.jdk.as_str(), result.jdk_version.as_str());
            let column = *column_of.entry((home, version)).or_insert_with(|| {
                let label = if version.is_empty() { home } else { version }.to_owned();
                jdks.push(Column { label, home, version, results: Vec::new() });
                jdks.len() - 1
            });
            let row = *row_of.entry(&result.case).or_insert_with(|| {
                rows.push(Row { first: result, cells: Vec::new() });
                rows.len() - 1
            });
            jdks[column].results.push(result);
            rows[row].cells.resize(jdks.len(), Cell::default());
            rows[row].cells[column].0.push(result);
        }
        rows.iter_mut().for_each(|row| row.cells.resize(jdks.len(), Cell::default()));
        let labels: Vec<String> = jdks.iter().map(|jdk| jdk.label.clone()).collect();
        for (index, jdk) in jdks.iter_mut().enumerate() {
            if labels.iter().filter(|label| **label == jdk.label).count() > 1 {
                jdk.label += &format!(" #{}", index + 1);
            }
        }
        Self { jdks, rows }
    }
}

impl<'a> Column<'a> {
    /// Result files of older releases do not name it.
    pub fn vm(&self) -> Option<&'a Vm> {
        self.results.iter().find_map(|result| result.vm.as_ref())
    }

    /// Each suite's name with its results.
    pub fn suites(&self) -> Vec<(&'a str, Vec<&'a CaseResult>)> {
        let mut suites: Vec<(&str, Vec<&CaseResult>)> = Vec::new();
        for result in &self.results {
            match suites.iter_mut().find(|(name, _)| *name == result.suite()) {
                Some((_, results)) => results.push(result),
                None => suites.push((result.suite(), vec![result])),
            }
        }
        suites
    }
}

impl<'a> Cell<'a> {
    /// The repetition with the gravest verdict, or none if the case did not meet this JDK.
    pub fn worst(&self) -> Option<&'a CaseResult> {
        self.0.iter().rev().max_by_key(|result| result.verdict).copied()
    }

    /// Each verdict that occurs, in the order of their names: `fail, pass`.
    pub fn verdicts(&self) -> String {
        let mut names: Vec<&str> = self.0.iter().map(|result| result.verdict.name()).collect();
        names.sort_unstable();
        names.dedup();
        names.join(", ")
    }

    pub fn is_unstable(&self) -> bool {
        self.0.iter().any(|result| result.verdict != self.0[0].verdict)
    }
}

/// How many of the results have each of [`Verdict::ALL`].
pub fn verdict_counts(results: &[&CaseResult]) -> [(Verdict, usize); 6] {
    Verdict::ALL
        .map(|verdict| (verdict, results.iter().filter(|result| result.verdict == verdict).count()))
}
