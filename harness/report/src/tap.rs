//! TAP 13, in the part of it that Adoptium's TRSS and Jenkins' tap4j both read.
//!
//! TRSS takes one word for a name, any word after that for a skip, and all lines up to the next
//! `duration_ms` for the same test. tap4j knows no escapes, and looks for tests inside YAML too.

use crate::hunt::Hunted;
use crate::naming::{skip_message, test_name};
use anyhow::Result;
use jvm_conform_results::{CaseResult, Grid, ResultFile, details, printable};
use std::collections::HashSet;
use std::io::Write;

const DURATION: &str = "duration_ms";

/// Writes each result as a test, and a failed test for each gap in an incomplete run.
pub fn write_tap(file: &ResultFile, out: &mut dyn Write) -> Result<()> {
    let (grid, gaps) = (Grid::of(file), file.gaps());
    writeln!(out, "TAP version 13\n1..{}", file.results.len() + gaps.len())?;
    for hunt in Hunted::all(file) {
        clean(&hunt.account()).lines().try_for_each(|line| writeln!(out, "# {line}"))?;
    }
    let mut tap = Tap { out, names: HashSet::new() };
    for jdk in &grid.jdks {
        jdk.results.iter().try_for_each(|result| tap.result(result, &jdk.label))?;
    }
    for gap in &gaps {
        tap.begin("not ok", gap, "")?;
        writeln!(tap.out, "  severity: error\n  message: {}", quoted(gap))?;
        tap.end(0.0)?;
    }
    Ok(())
}

struct Tap<'a> {
    out: &'a mut dyn Write,
    /// One for each test so far.
    names: HashSet<String>,
}

impl Tap<'_> {
    fn result(&mut self, result: &CaseResult, jdk: &str) -> Result<()> {
        let title = format!("{} on JDK {jdk}", test_name(result));
        let (skip, went_wrong) = (skip_message(result), result.verdict.went_wrong());
        // Jenkins counts a TODO as a failure, so a known defect is a skip too.
        let directive = skip.as_ref().map(|it| format!(" # SKIP {}", clean(it).replace('\n', " ")));
        self.begin(
            if went_wrong { "not ok" } else { "ok" },
            &title,
            &directive.unwrap_or_default(),
        )?;
        writeln!(self.out, "  name: {}", quoted(&title))?;
        if went_wrong {
            let message = quoted(&result.reason);
            writeln!(
                self.out,
                "  severity: {}\n  message: {message}\n  output: |",
                result.verdict
            )?;
            let details = clean(&console::strip_ansi_codes(&details(result)));
            details.lines().try_for_each(|line| writeln!(self.out, "    >{line}"))?;
        }
        self.end(result.seconds)
    }

    fn begin(&mut self, status: &str, title: &str, directive: &str) -> Result<()> {
        let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let mut name = clean(&Vec::from_iter(words).join("_"));
        let number = self.names.len() + 1;
        while !self.names.insert(name.clone()) {
            name += &format!("_{number}");
        }
        Ok(writeln!(self.out, "{status} {number} - {name}{directive}\n  ---")?)
    }

    fn end(&mut self, seconds: f64) -> Result<()> {
        Ok(writeln!(self.out, "  {DURATION}: {:.0}\n  ...", seconds * 1000.0)?)
    }
}

/// Without what would end a test for TRSS, or a line for Java.
fn clean(text: &str) -> String {
    printable(text).replace(DURATION, "duration__ms").replace(['\u{2028}', '\u{2029}'], " ")
}

/// YAML reads a string of JSON.
fn quoted(text: &str) -> serde_json::Value {
    clean(text).into()
}
