//! The `jvm-conform` command, as a library so that `cargo xtask` runs the same code.

mod arguments;
mod coverage;
mod doctor;
mod list;
mod run;
mod scan;

pub use arguments::{JdkArguments, SelectionArguments};
pub use run::Run;

use anyhow::Result;
use clap::{Parser, Subcommand};
use jvm_conform_case::Suite;
use std::process::ExitCode;

pub static SUITES: [&Suite; 4] =
    [&suite_rtm::SUITE, &suite_instrumentation::SUITE, &suite_jvmti::SUITE, &suite_gc::SUITE];

/// Checks whether a JVM behaves right in RTM locking, instrumentation, JVMTI and garbage
/// collection.
#[derive(Parser)]
#[command(name = "jvm-conform", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run cases on a JDK
    Run(run::Run),
    /// Name the cases, without starting a JVM
    List(list::List),
    /// Show what a JDK can do, and which cases would be skipped and why
    Doctor(doctor::Doctor),
    /// Show which cases cover each function, event and flag, and what has none
    Coverage(coverage::Coverage),
    /// Count bytecode in jars and class files, as JarScan does
    Scan(scan::Scan),
}

pub fn main() -> ExitCode {
    jvm_conform_core::serve_software_tsx();
    exit_code(match CommandLine::parse().command {
        Command::Run(run) => run.execute(),
        Command::List(list) => list.execute(),
        Command::Doctor(doctor) => doctor.execute(),
        Command::Coverage(coverage) => coverage.execute(),
        Command::Scan(scan) => scan.execute(),
    })
}

/// Prints an error, which exits 2. A reader that has left, as `head` does, is none.
pub fn exit_code(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| match error.downcast_ref::<std::io::Error>() {
        Some(io) if io.kind() == std::io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        _ => {
            eprintln!("error: {}", jvm_conform_core::report::printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    })
}
