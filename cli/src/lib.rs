//! The `jvm-conform` command: the commands of the harness on the four suites, and `scan`.

#[cfg(feature = "scan")]
mod scan;

use clap::Parser;
use jvm_conform_case::Suite;
use jvm_conform_commands::{self as commands, exit_code};
use std::process::ExitCode;

/// The suites that the command ships with.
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

/// Parses the process's arguments, runs the command and gives its exit code.
pub fn main() -> ExitCode {
    jvm_conform_core::serve_software_tsx();
    exit_code(match commands::parse::<CommandLine>() {
        CommandLine::OnCases(command) => command.execute(&SUITES),
        #[cfg(feature = "scan")]
        CommandLine::Scan(scan) => scan.execute(),
    })
}
