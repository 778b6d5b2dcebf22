//! What was checked on each JDK, and why the rest was not.

use crate::specifications;
use crate::summary::tally;
use jvm_conform_results::SkipKind;
use jvm_conform_results::{CaseResult, Column, Grid, Verdict};
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Coverage<'a> {
    pub jdk: &'a Column<'a>,
    pub specifications: Vec<Specification>,
    pub tables: Vec<Table>,
    pub skips: Vec<Skips<'a>>,
}

/// The cases that do not apply, or those that could not be checked.
pub(super) struct Skips<'a> {
    pub title: &'static str,
    pub count: usize,
    /// Each reason with its number of cases.
    pub reasons: Vec<(&'a str, usize)>,
}

pub(super) struct Specification {
    pub title: &'static str,
    /// Whether the items are a complete list, so that a share of them means something.
    pub is_closed: bool,
    pub items: Vec<Item>,
}

/// A grid such as that of the races.
pub(super) struct Table {
    pub title: &'static str,
    pub columns: Vec<&'static str>,
    pub rows: Vec<(&'static str, Vec<Item>)>,
}

pub(super) struct Item {
    pub name: String,
    /// The gravest verdict of the cases that checked it.
    pub verdict: Option<Verdict>,
    pub why_not: String,
}

impl<'a> Coverage<'a> {
    /// Each has the specifications that any JDK's results touch.
    pub fn of_each(grid: &'a Grid<'a>) -> Vec<Self> {
        let results = grid.jdks.iter().flat_map(|jdk| &jdk.results);
        let touched = BTreeSet::from_iter(results.flat_map(|it| &*it.covers).map(String::as_str));
        grid.jdks.iter().map(|jdk| Self::of(jdk, touched.clone())).collect()
    }

    fn of(jdk: &'a Column<'a>, mut touched: BTreeSet<&str>) -> Self {
        let mut covering: BTreeMap<&str, Vec<&CaseResult>> = BTreeMap::new();
        for result in &jdk.results {
            result.covers.iter().for_each(|item| covering.entry(item).or_default().push(result));
        }
        let item = |name: &str, why_empty: Option<&str>| {
            let results = covering.get(name).map(Vec::as_slice).unwrap_or_default();
            let judged = results.iter().filter(|it| it.verdict.rule_held().is_some());
            let used = judged.clone().filter(|it| it.unused.iter().all(|item| item != name));
            let verdict = used.clone().filter(|it| !it.errors_only).map(|it| it.verdict).max();
            let unjudged = results.iter().filter(|it| it.verdict.rule_held().is_none());
            let why_not = match tally(unjudged.map(|it| it.reason.as_str())).first() {
                Some((reason, _)) => reason,
                None if used.count() > 0 => "it was tried for errors only",
                None if judged.count() > 0 => "the cases that cover it did not get to use it",
                None => why_empty.unwrap_or("no case of this run covers it"),
            };
            Item { name: name.to_owned(), verdict, why_not: why_not.to_owned() }
        };
        let mut take = |items: &[Item]| items.iter().filter(|it| touched.remove(&*it.name)).count();
        let (mut specifications, mut tables) = (Vec::new(), Vec::new());
        for (title, names) in specifications::all() {
            let items = Vec::from_iter(names.iter().map(|name| item(name, None)));
            if take(&items) > 0 {
                specifications.push(Specification { title, is_closed: true, items });
            }
        }
        for grid in specifications::grids() {
            let columns = (grid.columns)();
            let cell = |row, column| item(&grid.cell(row, column), (grid.why_empty)(row, column));
            let row = |row| (row, Vec::from_iter(columns.iter().map(|column| cell(row, column))));
            let rows = Vec::from_iter((grid.rows)().into_iter().map(row));
            if rows.iter().map(|(_, items)| take(items)).sum::<usize>() > 0 {
                tables.push(Table { title: grid.title, columns, rows });
            }
        }
        if !touched.is_empty() {
            let items = touched.into_iter().map(|name| item(name, None)).collect();
            let title = specifications::OTHER_ITEMS;
            specifications.push(Specification { title, is_closed: false, items });
        }
        Self { jdk, specifications, tables, skips: skips(&jdk.results) }
    }

    pub fn items(&self) -> impl Iterator<Item = &str> {
        let listed = self.specifications.iter().flat_map(|it| &it.items);
        listed.chain(self.tables.iter().flat_map(Table::cells)).map(|item| item.name.as_str())
    }
}

fn skips<'a>(results: &[&'a CaseResult]) -> Vec<Skips<'a>> {
    let kinds = [
        ("could not be checked here", SkipKind::Unchecked),
        ("do not apply to this JVM", SkipKind::Inapplicable),
    ];
    let skips = kinds.map(|(title, kind)| {
        let own = results.iter().filter(|it| it.skip_kind() == Some(kind));
        Skips {
            title,
            count: own.clone().count(),
            reasons: tally(own.map(|it| it.reason.as_str())),
        }
    });
    skips.into_iter().filter(|skips| skips.count > 0).collect()
}

fn unchecked<'a>(items: impl Iterator<Item = &'a Item>) -> BTreeMap<&'a str, Vec<&'a Item>> {
    let mut by_reason: BTreeMap<&str, Vec<&Item>> = BTreeMap::new();
    for item in items.filter(|item| item.verdict.is_none()) {
        by_reason.entry(&item.why_not).or_default().push(item);
    }
    by_reason
}

impl Specification {
    pub fn checked(&self) -> Vec<&Item> {
        self.items.iter().filter(|item| item.verdict.is_some()).collect()
    }

    /// The other items, by reason.
    pub fn unchecked(&self) -> BTreeMap<&str, Vec<&Item>> {
        unchecked(self.items.iter())
    }
}

impl Table {
    pub fn cells(&self) -> impl Iterator<Item = &Item> {
        self.rows.iter().flat_map(|(_, items)| items)
    }

    /// The cells that were not checked, by reason.
    pub fn unchecked(&self) -> BTreeMap<&str, Vec<&Item>> {
        unchecked(self.cells())
    }

    pub fn checked(&self) -> usize {
        self.cells().filter(|item| item.verdict.is_some()).count()
    }
}

impl Item {
    pub fn class(&self) -> &'static str {
        self.verdict.map_or("unchecked", Verdict::name)
    }

    pub fn hint(&self) -> &str {
        self.verdict.map_or(&self.why_not, |verdict| verdict.name())
    }
}
