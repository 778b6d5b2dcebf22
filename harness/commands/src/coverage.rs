//! `coverage`: shows which cases cover each item of a specification.

use crate::{SelectionArguments, Suites};
use anyhow::Result;
use jvm_conform_base::Grid;
use jvm_conform_report::specifications;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufWriter, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Coverage {
    #[command(flatten)]
    selection: SelectionArguments,
}

impl Coverage {
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        let cases = self.selection.cases(suites)?;
        let mut covering: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        let (for_errors, cases): (Vec<_>, Vec<_>) =
            cases.iter().partition(|case| case.setup.checks_only_errors);
        let for_errors = BTreeSet::from_iter(
            for_errors.iter().flat_map(|it| &it.setup.covers).map(String::as_str),
        );
        for case in cases {
            for item in &case.setup.covers {
                covering.entry(item).or_default().insert(&case.name);
            }
        }
        let mut out = BufWriter::new(std::io::stdout());
        let mut totals = String::new();
        for (title, items) in specifications::all() {
            let rows: Vec<Row> = items
                .iter()
                .map(|item| (*item, covering.remove(item).unwrap_or_default()))
                .collect();
            let missing: Vec<&str> =
                rows.iter().filter(|(_, cases)| cases.is_empty()).map(|(item, _)| *item).collect();
            write_section(&mut out, title, rows)?;
            totals +=
                &format!("{title}: {} of {} covered\n", items.len() - missing.len(), items.len());
            totals.extend(missing.iter().map(|item| match for_errors.contains(item) {
                true => format!("  tried for errors only: {item}\n"),
                false => format!("  no case: {item}\n"),
            }));
        }
        for grid in specifications::grids() {
            totals += &table(grid, |cell| covering.remove(cell).map_or(0, |cases| cases.len()));
        }
        write_section(&mut out, specifications::OTHER_ITEMS, covering)?;
        write!(out, "{totals}")?;
        out.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The number of cases in each cell, and then the cells that have none.
fn table(grid: &Grid, mut count: impl FnMut(&str) -> usize) -> String {
    let (rows, columns) = ((grid.rows)(), (grid.columns)());
    let width = rows.iter().map(|row| row.len()).max().unwrap_or_default();
    let mut text = format!("  {:width$} {}\n", "", columns.join(" "));
    let mut empty = Vec::new();
    for row in &rows {
        text += &format!("  {row:width$}");
        for column in &columns {
            let cell = grid.cell(row, column);
            let cases = count(&cell);
            let shown = if cases == 0 { "-".to_owned() } else { cases.to_string() };
            text += &format!(" {shown:>0$}", column.len());
            if cases == 0 {
                let why = (grid.why_empty)(row, column).map(|why| format!(", since {why}"));
                empty.push(format!("  no case: {cell}{}\n", why.unwrap_or_default()));
            }
        }
        text += "\n";
    }
    let cells = rows.len() * columns.len();
    match cells - empty.len() {
        0 => format!("{}: 0 of {cells} covered\n", grid.title),
        filled => format!("{}: {filled} of {cells} covered\n{text}{}", grid.title, empty.concat()),
    }
}

/// An item and the names of the cases that cover it.
type Row<'a> = (&'a str, BTreeSet<&'a str>);

fn write_section<'a>(
    out: &mut impl Write,
    title: &str,
    rows: impl IntoIterator<Item = Row<'a>>,
) -> Result<()> {
    writeln!(out, "{title}")?;
    for (item, cases) in rows.into_iter().filter(|(_, cases)| !cases.is_empty()) {
        writeln!(out, "  {item} ({})", cases.len())?;
        cases.iter().try_for_each(|case| writeln!(out, "    {case}"))?;
    }
    Ok(writeln!(out)?)
}
