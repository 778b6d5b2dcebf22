//! Puts the rows that went wrong first, together by cause.

use jvm_conform_results::{CaseResult, Grid, Row};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Section<'a> {
    /// One result with the cause of all. The last section, of all other rows, has none.
    pub failure: Option<&'a CaseResult>,
    /// The labels of the JDKs on which that cause showed.
    pub jdks: String,
    /// Their columns.
    pub columns: String,
    pub rows: Vec<&'a Row<'a>>,
}

impl<'a> Section<'a> {
    /// A row with several causes is under its first.
    pub fn all(grid: &'a Grid<'a>) -> Vec<Self> {
        let failures = |row: &'a Row<'a>| {
            let cells = row.cells.iter().enumerate();
            let results = cells.flat_map(|(jdk, cell)| cell.0.iter().map(move |it| (jdk, *it)));
            results.filter(|(_, result)| result.verdict.went_wrong())
        };
        let (mut causes, mut rest) = (BTreeMap::<_, (_, Vec<&Row>)>::new(), Vec::new());
        for row in &grid.rows {
            match failures(row).next() {
                Some((_, first)) => {
                    let key = (first.verdict, first.origin());
                    causes.entry(key).or_insert((first, Vec::new())).1.push(row);
                }
                None => rest.push(row),
            }
        }
        let section = |(first, rows): (&'a CaseResult, Vec<&'a Row<'a>>)| {
            let all = rows.iter().flat_map(|row| failures(row));
            let jdks = all.filter(|(_, it)| it.origin() == first.origin()).map(|(jdk, _)| jdk);
            let jdks = BTreeSet::from_iter(jdks);
            let labels = Vec::from_iter(jdks.iter().map(|it| grid.jdks[*it].label.as_str()));
            Self {
                failure: Some(first),
                jdks: labels.join(", "),
                columns: super::columns(&jdks),
                rows,
            }
        };
        let mut sections = Vec::from_iter(causes.into_values().map(section));
        sections.sort_by_key(|it| (it.failure.map(|it| it.verdict), Reverse(it.rows.len())));
        sections.push(Self {
            failure: None,
            jdks: String::new(),
            columns: String::new(),
            rows: rest,
        });
        sections
    }
}
