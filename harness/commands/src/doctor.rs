//! `doctor`: shows what a JDK supports, and which cases it would skip.

use crate::{JdkArguments, SelectionArguments, Suites};
use anyhow::Result;
use jvm_conform_base::{Case, Condition, Failure};
use jvm_conform_core::Settings;
use jvm_conform_core::gate::{Circumstances, Gate};
use jvm_conform_report::counted;
use jvm_conform_requires::{CAPABILITIES, Facts, JVMTI_CAPABILITIES};
use jvm_conform_results::printable;
use std::io::Write;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Doctor {
    #[command(flatten)]
    selection: SelectionArguments,
    #[command(flatten)]
    jdks: JdkArguments,
    /// Also name each case that would be skipped
    #[arg(long)]
    verbose: bool,
    /// Also count the cases that can run under each condition
    #[arg(long)]
    conditions: bool,
}

impl Doctor {
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        let cases = self.selection.cases(suites)?;
        let (runner, jdks) = self.jdks.open(Settings::new(suites)?)?;
        let mut out = Vec::new();
        for jdk in &jdks {
            writeln!(
                out,
                "JDK {} at {}\n{}",
                jdk.version,
                jdk.home.display(),
                printable(&jdk.vm().to_string())
            )?;
            write_capabilities(&mut out, runner.gate(jdk))?;
            write_skips(&mut out, runner.gate(jdk), &cases, self.verbose)?;
            if self.conditions {
                write_shares(&mut out, runner.gate(jdk), &cases)?;
            }
        }
        writeln!(out, "Cache: {}", runner.cache().root().display())?;
        // A reason may quote an option.
        std::io::stdout().write_all(runner.secrets.mask(&String::from_utf8(out)?).as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn write_capabilities(out: &mut impl Write, gate: Gate) -> Result<()> {
    writeln!(out, "\nCapabilities:")?;
    for name in CAPABILITIES {
        let answer = gate.lacks(name).map_or("yes".to_owned(), |why| format!("no: {why}"));
        writeln!(out, "  {name:<16}{answer}")?;
    }
    for family in ["flag.", "module.", "tool.", "jvmti."] {
        let count =
            gate.profile().capabilities.iter().filter(|name| name.starts_with(family)).count();
        writeln!(out, "  {:<16}{count} found", format!("{family}*"))?;
    }
    for name in JVMTI_CAPABILITIES.iter().map(|can| format!("jvmti.{can}")) {
        if let Some(why) = gate.lacks(&name) {
            writeln!(out, "  {name}  no: {why}")?;
        }
    }
    Ok(())
}

fn write_skips(out: &mut impl Write, gate: Gate, cases: &[Case], verbose: bool) -> Result<()> {
    let skips: Vec<(&str, Failure)> = cases
        .iter()
        .filter_map(|case| Some((case.name.as_str(), gate.admit(&case.setup).err()?)))
        .collect();
    writeln!(
        out,
        "\n{} cases would run, {} would be skipped:",
        cases.len() - skips.len(),
        skips.len()
    )?;
    let (inapplicable, unchecked): (Vec<_>, Vec<_>) =
        skips.iter().partition(|(_, skip)| skip.is_inapplicable());
    let groups =
        [("Does not apply to this JVM", inapplicable), ("Could not be checked here", unchecked)];
    for (title, skips) in groups.iter().filter(|(_, skips)| !skips.is_empty()) {
        let reasons = counted(skips.iter().map(|(_, skip)| skip.message.as_str()));
        write!(out, "{title} ({}):\n{reasons}", skips.len())?;
        for (name, skip) in skips.iter().filter(|_| verbose) {
            writeln!(out, "skip  {name}: {}", printable(&skip.message))?;
        }
    }
    Ok(writeln!(out)?)
}

fn write_shares(out: &mut impl Write, gate: Gate, cases: &[Case]) -> Result<()> {
    let running = Vec::from_iter(cases.iter().filter(|case| gate.admit(&case.setup).is_ok()));
    writeln!(out, "Of those that would run, so many can under a condition:")?;
    for Condition { name, .. } in Condition::all() {
        let under = Circumstances::named(&[name.to_string()], 0)?;
        let count = running.iter().filter(|case| under.admits(case, gate)).count();
        writeln!(out, "  {name:<24}{count:>5} {:>3}%", 100 * count / running.len().max(1))?;
    }
    Ok(writeln!(out)?)
}
