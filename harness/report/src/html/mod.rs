//! One page that needs no other file. The template escapes all text; its script only filters.

mod causes;
mod coverage;
mod marks;
mod observation;

use crate::ComparisonText;
use crate::hunt::Hunted;
use anyhow::Result;
use askama::Template;
use causes::Section;
use coverage::Coverage;
use jvm_conform_results::known_defects::Catalogue;
use jvm_conform_results::{
    CaseResult, Change, Comparison, DefectRow, Grid, Mention, ResultFile, Row, Verdict, printable,
};
use marks::Marks;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

/// How many cases of one cause the overview names.
const CASES_NAMED: usize = 3;

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    grid: &'a Grid<'a>,
    gaps: Vec<String>,
    comparisons: Vec<ComparisonText<'a>>,
    defects: Vec<DefectRow<'a>>,
    marks: Marks<'a>,
    sections: Vec<Section<'a>>,
    hunts: Vec<Hunted<'a>>,
    coverage: Vec<Coverage<'a>>,
    suites: BTreeSet<&'a str>,
    items: BTreeSet<String>,
}

/// The page for the results of a file.
pub fn write_html(file: &ResultFile, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
    write_page(file, catalogue, false, out)
}

/// The page leads with how each odd JDK differs from the next one.
pub fn write_html_comparing(
    file: &ResultFile,
    catalogue: &Catalogue,
    out: &mut dyn Write,
) -> Result<()> {
    write_page(file, catalogue, true, out)
}

fn write_page(
    file: &ResultFile,
    catalogue: &Catalogue,
    compares: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let grid = Grid::of(file);
    let pairs = grid.jdks.chunks_exact(2).filter(|_| compares);
    let comparisons =
        Vec::from_iter(pairs.map(|pair| Comparison::of([&pair[0], &pair[1]], catalogue)));
    let coverage = Coverage::of_each(&grid);
    let defects = DefectRow::all(&Vec::from_iter(&grid.jdks), catalogue);
    let page = Page {
        grid: &grid,
        gaps: file.gaps(),
        comparisons: comparisons.iter().map(ComparisonText).collect(),
        marks: Marks::of(&grid, &defects),
        defects,
        sections: Section::all(&grid),
        hunts: Hunted::all(file),
        suites: file.results.iter().map(CaseResult::suite).collect(),
        items: coverage.iter().take(1).flat_map(Coverage::items).map(str::to_owned).collect(),
        coverage,
    };
    Ok(page.write_into(&mut Printable(out))?)
}

/// Passes on each piece of the page as [`printable`] has it, so that the page is never held whole.
struct Printable<'a>(&'a mut dyn Write);

impl Write for Printable<'_> {
    fn write(&mut self, piece: &[u8]) -> std::io::Result<usize> {
        self.0
            .write_all(printable(&String::from_utf8_lossy(piece)).as_bytes())
            .map(|()| piece.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.0.flush()
    }
}

/// Each known defect that a case showed, with the columns in which it did.
fn known(row: &Row) -> Vec<(Mention, String)> {
    let mut known: BTreeMap<String, (Mention, BTreeSet<usize>)> = BTreeMap::new();
    for (column, cell) in row.cells.iter().enumerate() {
        for mention in cell.0.iter().flat_map(|result| result.known()) {
            let entry = known.entry(mention.identity().to_owned());
            entry.or_insert((mention, BTreeSet::new())).1.insert(column);
        }
    }
    known.into_values().map(|(mention, set)| (mention, columns(&set))).collect()
}

/// As `report.js` reads them.
fn columns(set: &BTreeSet<usize>) -> String {
    Vec::from_iter(set.iter().map(usize::to_string)).join(" ")
}

/// The releases of a file may differ in what a case covers.
fn covers(row: &Row) -> String {
    let results = row.cells.iter().flat_map(|cell| &cell.0);
    serde_json::json!(BTreeSet::from_iter(results.flat_map(|result| &*result.covers))).to_string()
}

fn diff_class(line: &str) -> &'static str {
    match line.chars().next() {
        Some('-') => "expected",
        Some('+') => "actual",
        _ => "context",
    }
}
