use crate::SelectionArguments;
use anyhow::Result;
use std::io::{BufWriter, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    selection: SelectionArguments,
}

impl List {
    pub fn execute(self) -> Result<ExitCode> {
        let mut out = BufWriter::new(std::io::stdout());
        for case in self.selection.cases()? {
            writeln!(out, "{}", case.name)?;
        }
        out.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}
