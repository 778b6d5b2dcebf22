use crate::{SelectionArguments, Suites};
use anyhow::Result;
use std::io::{BufWriter, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    selection: SelectionArguments,
}

impl List {
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        let mut out = BufWriter::new(std::io::stdout());
        for case in self.selection.cases(suites)? {
            writeln!(out, "{}", case.name)?;
        }
        out.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}
