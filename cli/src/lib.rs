//! The `jvm-conform` command: the commands of the harness on the four suites, and `scan`.

#[cfg(feature = "scan")]
mod scan;

pub use jvm_conform_commands::{JdkArguments, exit_code};

use anyhow::Result;
use clap::{Args, Parser};
use jvm_conform_case::{Case, Suite};
use jvm_conform_commands as commands;
use jvm_conform_core::{Runner, Settings};
use std::process::ExitCode;
use std::sync::Arc;

pub static SUITES: [&Suite; 4] =
    [&suite_rtm::SUITE, &suite_instrumentation::SUITE, &suite_jvmti::SUITE, &suite_gc::SUITE];

/// Checks whether a JVM behaves right in RTM locking, instrumentation, JVMTI and garbage
/// collection.
#[derive(Parser)]
#[command(name = "jvm-conform", version)]
enum CommandLine {
    #[command(flatten)]
    OnCases(Box<commands::Command>),
    /// Count bytecode in jars and class files, as JarScan does
    #[cfg(feature = "scan")]
    Scan(scan::Scan),
}

pub fn main() -> ExitCode {
    jvm_conform_core::serve_software_tsx();
    exit_code(match commands::parse::<CommandLine>() {
        CommandLine::OnCases(command) => command.execute(&SUITES),
        #[cfg(feature = "scan")]
        CommandLine::Scan(scan) => scan.execute(),
    })
}

/// The arguments of `jvm-conform run`, for a program that has it as a subcommand.
#[derive(Args)]
#[group(skip)]
pub struct Run {
    #[command(flatten)]
    run: commands::Run,
}

impl Run {
    pub fn execute(self) -> Result<ExitCode> {
        Ok(self.execute_with(Settings::new(&SUITES)?)?.1.into())
    }

    /// Returns the runner that was used, and the exit code.
    pub fn execute_with(self, settings: Settings) -> Result<(Arc<Runner>, u8)> {
        self.run.execute(&SUITES, settings)
    }
}

/// The arguments that choose among the cases of [`SUITES`].
#[derive(Args)]
#[group(skip)]
pub struct SelectionArguments {
    #[command(flatten)]
    selection: commands::SelectionArguments,
}

impl SelectionArguments {
    pub fn cases(self) -> Result<Vec<Case>> {
        self.selection.cases(&SUITES)
    }
}
