//! Results arranged by case and JDK.

use crate::SkipKind;
use crate::{CaseResult, ResultFile, RunRecord, Verdict};
use jvm_conform_jdk::VmInfo;
use std::collections::{HashMap, HashSet};

/// Cases and JDKs are in the order in which the file first names them.
pub struct Grid<'a> {
    /// The columns.
    pub jdks: Vec<Column<'a>>,
    /// One per case.
    pub rows: Vec<Row<'a>>,
}

/// A JDK with one set of options and conditions.
pub struct Column<'a> {
    /// The version, with a number if two columns have the same.
    pub label: String,
    /// The JDK's folder.
    pub home: &'a str,
    /// The JDK's version, which is empty if the results do not tell.
    pub version: &'a str,
    /// All its results, in the order of the file.
    pub results: Vec<&'a CaseResult>,
    /// The runs that they come from.
    pub runs: Vec<&'a RunRecord>,
}

/// One case on all JDKs.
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
    /// Arranges a file's results. A JDK that ran with different settings gets a column for each.
    pub fn of(file: &'a ResultFile) -> Self {
        let (mut jdks, mut rows) = (Vec::<Column>::new(), Vec::<Row>::new());
        let (mut column_of, mut row_of) = (HashMap::new(), HashMap::new());
        for result in &file.results {
            let (home, version) = (result.jdk.as_str(), result.jdk_version.as_str());
            let run = file.run_of(result);
            let setting = run.map(|run| (&run.label, &run.vm_options, &run.under));
            let column = *column_of.entry((home, version, setting)).or_insert_with(|| {
                let label = if version.is_empty() { home } else { version }.to_owned();
                let side = run.filter(|run| !run.label.is_empty());
                let label = side.map_or(label.clone(), |run| format!("{label} ({})", run.label));
                jdks.push(Column { label, home, version, results: Vec::new(), runs: Vec::new() });
                jdks.len() - 1
            });
            let row = *row_of.entry(&result.case).or_insert_with(|| {
                rows.push(Row { first: result, cells: Vec::new() });
                rows.len() - 1
            });
            jdks[column].results.push(result);
            let runs = &mut jdks[column].runs;
            runs.extend(run.filter(|run| !runs.contains(run)));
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
    /// How many cases apply to this JVM and were skipped all the same.
    pub fn unchecked(&self) -> usize {
        self.results.iter().filter(|it| it.skip_kind() == Some(SkipKind::Unchecked)).count()
    }

    /// Result files of older releases do not name it.
    pub fn vm(&self) -> Option<&'a VmInfo> {
        self.results.iter().find_map(|result| result.vm.as_deref())
    }

    /// Its options and conditions, such as `with -Xint`.
    pub fn setting(&self) -> String {
        self.runs.first().map(|run| run.setting()).unwrap_or_default()
    }

    /// A line for its options and conditions, and one for each run, unless one run had all cases.
    pub fn as_it_ran(&self) -> Vec<String> {
        let extent = |run: &&RunRecord| match run.extent() {
            none if none.is_empty() && self.runs.len() > 1 && run.selection.is_some() => {
                "all cases".to_owned()
            }
            extent => extent,
        };
        let lines = [self.setting()].into_iter().chain(self.runs.iter().map(extent));
        lines.filter(|line| !line.is_empty()).collect()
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
    /// The worst result if it has anything to tell, and one for each other cause of a failure.
    pub fn telling(&self) -> Vec<&'a CaseResult> {
        let worst =
            self.worst().filter(|it| it.verdict != Verdict::Pass || !it.observed.is_empty());
        let failures = self.0.iter().copied().filter(|it| it.verdict.rule_held() == Some(false));
        let mut origins = HashSet::new();
        worst.into_iter().chain(failures).filter(|result| origins.insert(result.origin())).collect()
    }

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

    /// Whether the repetitions came to different verdicts.
    pub fn is_unstable(&self) -> bool {
        self.0.iter().any(|result| result.verdict != self.0[0].verdict)
    }
}

/// How many of the results have each of [`Verdict::ALL`].
pub fn verdict_counts(results: &[&CaseResult]) -> [(Verdict, usize); 6] {
    Verdict::ALL
        .map(|verdict| (verdict, results.iter().filter(|result| result.verdict == verdict).count()))
}
