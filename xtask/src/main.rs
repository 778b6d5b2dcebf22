//! `cargo xtask`: commands for people who work in the checkout.

mod bench;
mod bench_scan;
mod bench_watcher;
mod dist;
mod mutate;
mod sweep;
mod timing;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use jvm_conform::SUITES;
use jvm_conform_commands::{Command as Subcommand, Hunt, JdkArguments, Run, exit_code};
use jvm_conform_core::{PROGRAM_AIDS, Settings, lint_guests};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run cases on a JDK, as `jvm-conform run` does
    RunSuites(Run),
    /// Hunt on a JDK, as `jvm-conform hunt` does
    Hunt(Hunt),
    /// Run cases and write what they print as their snapshots
    Bless(Run),
    /// Plant defects in a JVM's JVMTI, and list those that the suite misses
    Mutate(mutate::Mutate),
    /// Run cases on all obtainable builds, and show where the known defects disagree
    Sweep(sweep::Sweep),
    /// Time the runner beside bare `java` and jtreg
    Bench(bench::Bench),
    /// Time `jvm-conform scan` beside ASM and unzip
    BenchScan(bench_scan::BenchScan),
    /// Time agents with the watcher of `check-agent` beside the same agents alone
    BenchWatcher(bench_watcher::BenchWatcher),
    /// Make archives of the binary, with checksums, in target/dist
    Dist(dist::Dist),
    /// Compile all guests with `-Xlint:all -Werror`
    LintGuests(JdkArguments),
}

fn main() -> ExitCode {
    jvm_conform_core::serve_software_tsx();
    exit_code(match Task::parse() {
        Task::RunSuites(run) => Subcommand::Run(run).execute(&SUITES),
        Task::Hunt(hunt) => hunt.execute(&SUITES),
        Task::Bless(run) => {
            checkout().and_then(|checkout| run.bless(&SUITES, &checkout.join("snapshots")))
        }
        Task::Mutate(mutate) => checkout().and_then(|checkout| mutate.execute(checkout)),
        Task::Sweep(sweep) => sweep.execute(),
        Task::Bench(bench) => checkout().and_then(|checkout| bench.execute(checkout)),
        Task::BenchScan(bench) => checkout().and_then(|checkout| bench.execute(checkout)),
        Task::BenchWatcher(bench) => checkout().and_then(|checkout| bench.execute(checkout)),
        Task::Dist(dist) => checkout().and_then(|checkout| dist.execute(checkout)),
        Task::LintGuests(jdks) => lint(jdks),
    })
}

fn checkout() -> Result<&'static Path> {
    let checkout =
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the checkout");
    ensure!(
        checkout.join("snapshots").is_dir(),
        "{} is no longer the checkout",
        checkout.display()
    );
    Ok(checkout)
}

/// Runs `cargo build` with these arguments, and returns the target folder.
fn build(checkout: &Path, arguments: &[&str]) -> Result<PathBuf> {
    let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    let built = Command::new(cargo)
        .args(["build", "--quiet"])
        .args(arguments)
        .current_dir(checkout)
        .status()?;
    ensure!(built.success(), "cargo build {} failed", arguments.join(" "));
    target_folder()
}

fn target_folder() -> Result<PathBuf> {
    let xtask = std::env::current_exe()?;
    Ok(xtask.ancestors().nth(2).context("xtask is not in a target folder")?.to_owned())
}

fn lint(jdks: JdkArguments) -> Result<ExitCode> {
    for jdk in jdks.open(Settings::new(&SUITES)?)?.1 {
        std::thread::scope(|scope| {
            let all = SUITES.into_iter().chain([&PROGRAM_AIDS]);
            let linting = Vec::from_iter(all.map(|suite| scope.spawn(|| lint_guests(suite, &jdk))));
            linting
                .into_iter()
                .try_for_each(|thread| thread.join().expect("linting does not panic"))
        })?;
        println!("the guests compile without warnings on {}", jdk.version);
    }
    Ok(ExitCode::SUCCESS)
}
