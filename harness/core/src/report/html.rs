//! One page that needs no other file. The template escapes all text; its script only filters.

use super::printable;
use super::summary::gaps;
use crate::results::{CaseResult, Cell, Change, Grid, ResultFile, Row, Verdict};
use crate::specifications;
use anyhow::Result;
use askama::Template;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    grid: &'a Grid<'a>,
    gaps: Vec<String>,
    vm_options: &'a [String],
    suites: BTreeSet<&'a str>,
    coverage: Vec<Specification<'a>>,
}

struct Specification<'a> {
    title: &'static str,
    /// Whether the items are a complete list, so that a share of them means something.
    is_closed: bool,
    items: Vec<Item<'a>>,
}

struct Item<'a> {
    name: &'a str,
    /// The gravest verdict of the cases that cover it and ran.
    verdict: Option<Verdict>,
}

pub fn write_html(file: &ResultFile, out: &mut dyn Write) -> Result<()> {
    let page = Page {
        grid: &Grid::of(file),
        gaps: gaps(file),
        vm_options: &file.vm_options,
        suites: file.results.iter().map(CaseResult::suite).collect(),
        coverage: coverage(&file.results),
    };
    Ok(out.write_all(printable(&page.render()?).as_bytes())?)
}

/// The specifications that the results touch.
fn coverage(results: &[CaseResult]) -> Vec<Specification<'_>> {
    let mut covered: BTreeMap<&str, Option<Verdict>> = BTreeMap::new();
    for result in results {
        for item in &result.covers {
            let worst = covered.entry(item).or_default();
            *worst = (*worst).max(Some(result.verdict).filter(|verdict| *verdict != Verdict::Skip));
        }
    }
    let mut sections = Vec::new();
    for (title, names) in specifications::all() {
        if names.iter().any(|name| covered.contains_key(name)) {
            let items =
                names.iter().map(|name| Item { name, verdict: covered.remove(name).flatten() });
            sections.push(Specification { title, is_closed: true, items: items.collect() });
        }
    }
    if !covered.is_empty() {
        let items = covered.into_iter().map(|(name, verdict)| Item { name, verdict }).collect();
        sections.push(Specification {
            title: specifications::OTHER_ITEMS,
            is_closed: false,
            items,
        });
    }
    sections
}

impl Specification<'_> {
    fn checked(&self) -> usize {
        self.items.iter().filter(|item| item.verdict.is_some()).count()
    }
}

/// Whether two JDKs that both ran the case differ in it.
fn differs(row: &Row) -> bool {
    let ran = |cell: &&Cell| cell.worst().is_some_and(|worst| worst.verdict != Verdict::Skip);
    let cells: Vec<_> = row.cells.iter().filter(ran).collect();
    cells.windows(2).any(|pair| Change::between(pair[0], pair[1]).is_some())
}

fn diff_class(line: &str) -> &'static str {
    match line.chars().next() {
        Some('-') => "expected",
        Some('+') => "actual",
        _ => "context",
    }
}
