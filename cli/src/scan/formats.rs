//! Writes a scan's rows.

use jvm_conform_classfile::modes::{Cell, Table};
use jvm_conform_results::printable;
use std::io::{Result, Write};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// JarScan's rows
    Csv,
    /// Aligned columns under a heading
    Table,
    /// An array with one object per row
    Json,
}

impl Format {
    pub fn write(self, table: &Table, out: &mut impl Write) -> Result<()> {
        match self {
            Self::Csv => write_csv(table, out),
            Self::Table => write_aligned(table, out),
            Self::Json => write_json(table, out),
        }
    }
}

fn write_csv(table: &Table, out: &mut impl Write) -> Result<()> {
    for row in &table.rows {
        for (index, cell) in row.iter().enumerate() {
            match cell {
                Cell::Text(text) => write!(out, "\"{}\"", text.replace('"', "\"\"")),
                Cell::Mnemonics(text) => write!(out, "{text}"),
                Cell::Number(number) => write!(out, "{number}"),
            }?;
            out.write_all(if index + 1 == row.len() { b"\n" } else { b"," })?;
        }
    }
    Ok(())
}

fn write_aligned(table: &Table, out: &mut impl Write) -> Result<()> {
    let shown = |cell: &Cell| match cell {
        Cell::Text(text) | Cell::Mnemonics(text) => printable(text).replace('\n', "\\n"),
        Cell::Number(number) => number.to_string(),
    };
    let heading: Vec<String> = table.columns.iter().map(ToString::to_string).collect();
    let lines: Vec<Vec<String>> = [heading]
        .into_iter()
        .chain(table.rows.iter().map(|row| row.iter().map(shown).collect()))
        .collect();
    let widest =
        |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table.columns.len()).map(widest).collect();
    for line in &lines {
        let cells = line.iter().zip(&widths).enumerate().map(|(column, (text, width))| {
            let padding = " ".repeat(width - text.chars().count());
            let is_number =
                table.rows.first().is_some_and(|row| matches!(row[column], Cell::Number(_)));
            if is_number { padding + text } else { format!("{text}{padding}") }
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  "))?;
    }
    Ok(())
}

fn write_json(table: &Table, out: &mut impl Write) -> Result<()> {
    let value = |cell: &Cell| match cell {
        Cell::Text(text) | Cell::Mnemonics(text) => serde_json::Value::from(text.as_str()),
        Cell::Number(number) => (*number).into(),
    };
    write!(out, "[")?;
    for (index, row) in table.rows.iter().enumerate() {
        let object: serde_json::Value =
            table.columns.iter().copied().zip(row.iter().map(value)).collect();
        write!(out, "{}\n  {object}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n]")
}
