//! `scenario`: prints what a generated case plays for a seed.

use crate::arguments::one_case;
use crate::{JdkArguments, Suites};
use anyhow::{Result, anyhow, ensure};
use jvm_conform_core::{Settings, generate};
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct PrintScenario {
    /// A generated case's name, or a unique part of it
    case: String,
    /// The seed of the scenario
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    #[command(flatten)]
    jdks: JdkArguments,
}

impl PrintScenario {
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        let case = Arc::new(one_case(&self.case, suites)?);
        ensure!(case.setup.generator.is_some(), "{} is no generated case", case.name);
        ensure!(self.jdks.names.len() <= 1, "a scenario is made for one JDK; give --jdk once");
        let (runner, jdks) = self.jdks.open(Settings::new(suites)?)?;
        let scenario = generate(&runner, &case, &jdks[0], self.seed).map_err(|result| {
            anyhow!("{} has no scenario on this JDK: {}", case.name, result.reason)
        })?;
        write!(std::io::stdout(), "{scenario}")?;
        Ok(ExitCode::SUCCESS)
    }
}
