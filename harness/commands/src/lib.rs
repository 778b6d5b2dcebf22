//! The commands that work on cases, for jvm-conform's suites or for [one's own](main).

mod arguments;
mod bisect;
mod bug;
mod check_agent;
mod coverage;
mod defects;
mod diff;
mod doctor;
mod hunt;
mod list;
mod outputs;
mod report;
mod repro;
mod rerun;
mod run;
mod scenario;
mod shard;
mod upgrade;
mod verify;

pub use arguments::{JdkArguments, SelectionArguments, one_of};
pub use hunt::Hunt;
pub use run::Run;

use anyhow::Result;
use clap::{Parser, Subcommand};
use jvm_conform_base::Suite;
use jvm_conform_core::Settings;
use jvm_conform_jdk::secrets::Secrets;
use jvm_conform_results::printable;
use std::path::Path;
use std::process::ExitCode;

/// The suites that a binary holds.
pub type Suites<'a> = &'a [&'static Suite];

/// The exit code after Ctrl-C or SIGTERM.
const INTERRUPTED: u8 = 130;

/// A subcommand with its options.
#[derive(Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// Run cases on one or more JDKs
    Run(Run),
    /// Look for new defects for a given time, with new scenarios and combinations of conditions
    Hunt(Hunt),
    /// List the cases or the conditions, without starting a JVM
    List(list::List),
    /// Print the scenario that a generated case plays for a seed
    Scenario(scenario::PrintScenario),
    /// Show what a JDK supports, and which cases would be skipped and why
    Doctor(doctor::Doctor),
    /// Show which cases cover each function, event, method and flag, and which are not covered
    Coverage(coverage::Coverage),
    /// Merge result files, and write reports from them
    Report(report::Report),
    /// Show which defects and which behaviour differ between two JDKs or result files
    Diff(diff::Diff),
    /// Find the first release in which a case's outcome changes
    Bisect(bisect::Bisect),
    /// Look up known defects, or a crash report among them, without starting a JVM
    Defects(defects::Defects),
    /// Show what another JDK would do to your program: its flags, its defaults and its defects
    Upgrade(upgrade::Upgrade),
    /// Find out whether a JDK has one known defect
    Verify(verify::Verify),
    /// Write a reproducer for a bug report, which needs only a JDK and a shell
    Repro(repro::Repro),
    /// What a reproducer's run.sh calls
    #[command(hide = true)]
    Replay(repro::Replay),
    /// Find the faults of your agent: its misuse of JVMTI and JNI, and what it changes in a program
    CheckAgent(check_agent::CheckAgent),
}

impl Command {
    /// Carries the command out on the cases of these suites, and gives the exit code.
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        match self {
            Self::Run(run) => Ok(run.execute(suites, Settings::new(suites)?)?.1.into()),
            Self::Hunt(hunt) => hunt.execute(suites),
            Self::List(list) => list.execute(suites),
            Self::Scenario(scenario) => scenario.execute(suites),
            Self::Doctor(doctor) => doctor.execute(suites),
            Self::Coverage(coverage) => coverage.execute(suites),
            Self::Report(report) => report.execute(suites),
            Self::Diff(diff) => diff.execute(suites),
            Self::Bisect(bisect) => bisect.execute(suites),
            Self::Defects(defects) => defects.execute(suites),
            Self::Upgrade(upgrade) => upgrade.execute(suites),
            Self::Verify(verify) => verify.execute(suites),
            Self::Repro(repro) => repro.execute(suites),
            Self::Replay(replay) => replay.execute(suites),
            Self::CheckAgent(check) => check.execute(suites),
        }
    }
}

/// Runs this crate's cases on real JDKs.
#[derive(Parser)]
enum OwnCommandLine {
    #[command(flatten)]
    Common(Command),
    /// Run cases and write what they print as their snapshots
    Bless(Run),
}

/// The `main` of a binary for one's own suites. `bless` writes to a folder per suite in
/// `snapshots`.
pub fn main(suites: Suites, snapshots: impl AsRef<Path>) -> ExitCode {
    jvm_conform_core::serve_software_tsx();
    exit_code(match parse::<OwnCommandLine>() {
        OwnCommandLine::Common(command) => command.execute(suites),
        OwnCommandLine::Bless(run) => run.bless(suites, snapshots.as_ref()),
    })
}

/// As [`Parser::parse`], but a message about a wrong argument repeats no secret.
pub fn parse<T: Parser>() -> T {
    T::try_parse().unwrap_or_else(|error| {
        let message = error.to_string();
        if !error.use_stderr() || masked(&message) == message {
            error.exit();
        }
        eprint!("{}", masked(&message));
        std::process::exit(error.exit_code())
    })
}

/// Without the secrets of this process's arguments.
fn masked(text: &str) -> String {
    let arguments = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    Secrets::of(&Vec::from_iter(arguments)).mask(text)
}

/// Prints an error, which exits 2. A reader that has left, as `head` does, is none.
pub fn exit_code(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| match error.downcast_ref::<std::io::Error>() {
        Some(io) if io.kind() == std::io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        _ => {
            eprintln!("error: {}", printable(&masked(&format!("{error:#}"))));
            ExitCode::from(2)
        }
    })
}
