//! Runs suites as libtest-mimic trials, for `cargo test` and cargo-nextest.

use crate::execute;
use crate::{Runner, Settings, plan};
use anyhow::{Context, Result};
use jvm_conform_base::{FailureKind, Suite};
use jvm_conform_jdk::Cache;
use jvm_conform_jdk::install::{locate, locate_default};
use jvm_conform_results::{CaseResult, Verdict};
use jvm_conform_results::{details, printable};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

/// The `main` of a test target with `harness = false`.
pub fn main(suites: &[&'static Suite]) -> ExitCode {
    crate::serve_software_tsx();
    let arguments = Arguments::from_args();
    match trials(suites, &arguments) {
        Ok(trials) => libtest_mimic::run(&arguments, trials).exit_code(),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// The JDK that `JVM_CONFORM_JDK` names by path or version, or else the default one.
pub fn jdk_for_tests() -> Result<PathBuf> {
    let cache = Cache::from_environment()?;
    match std::env::var_os("JVM_CONFORM_JDK").filter(|name| !name.is_empty()) {
        Some(name) => locate(name.as_ref(), &cache).context("JVM_CONFORM_JDK names no JDK"),
        None => locate_default(&cache).context("JVM_CONFORM_JDK is not set"),
    }
}

fn trials(suites: &[&'static Suite], arguments: &Arguments) -> Result<Vec<Trial>> {
    let mut settings = Settings::new(suites)?;
    settings
        .review_folders
        .extend(suites.iter().filter_map(|it| Some((it.name, review_folder(it)?))));
    let runner = Runner::new(settings, Cache::from_environment()?)?;
    let jdk = runner.open_jdk(&jdk_for_tests()?)?;
    if let Some(note) = Runner::environment_note().filter(|_| !arguments.list) {
        eprintln!("{note}");
    }
    let trials = plan::all_cases(suites)?.into_iter().map(|case| {
        // nextest knows a skip only from the listing. `cargo test` prints a reason only for a
        // trial that it ran.
        let gate = runner.gate(&jdk);
        let listed_as_ignored = arguments.list
            && gate.admit(&case.setup).is_err_and(|failure| failure.kind == FailureKind::Skip);
        let (runner, case, jdk) = (Arc::clone(&runner), Arc::new(case), Arc::clone(&jdk));
        Trial::ignorable_test(case.name.clone(), move || completion(&execute(&runner, &case, &jdk)))
            .with_ignored_flag(listed_as_ignored)
    });
    Ok(trials.collect())
}

/// The suite's snapshots in the package that cargo is testing, if that is the suite's own.
fn review_folder(suite: &Suite) -> Option<PathBuf> {
    let variable = |name| std::env::var(name).ok();
    let is_own = variable("CARGO_PKG_NAME")?.replace('-', "_") == suite.crate_name;
    let folder = PathBuf::from(variable("CARGO_MANIFEST_DIR")?).join(suite.snapshot_folder?);
    (is_own && folder.is_dir() && variable("INSTA_UPDATE").is_none_or(|it| it != "no"))
        .then_some(folder)
}

fn completion(result: &CaseResult) -> Result<Completion, Failed> {
    let reason = printable(&result.reason);
    match result.verdict {
        Verdict::Pass | Verdict::UnexpectedPass => Ok(Completion::Completed),
        Verdict::Skip => Ok(Completion::ignored_with(reason)),
        Verdict::KnownDefect => {
            Ok(Completion::ignored_with(format_args!("known defect: {reason}")))
        }
        Verdict::Fail | Verdict::Error => {
            Err(format!("{}\n{}", result.verdict, details(result)).into())
        }
    }
}
