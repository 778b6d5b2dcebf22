//! Times `cargo xtask run-suites` beside that of an earlier commit, each from a fresh clone.

use super::REAL_CASE;
use crate::timing::{compare, output};
use anyhow::Result;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use std::num::NonZero;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub fn compare_with(
    commit: &str,
    checkout: &Path,
    folder: &Path,
    jdk: &Path,
    rounds: NonZero<usize>,
) -> Result<()> {
    let [then, now] = ["then", "now"].map(|name| folder.join(name));
    let in_clone = |clone: &Path, mut command: Command, arguments: &[&str]| {
        command.arg("run-suites").args(arguments).arg("--jdk").arg(jdk).current_dir(clone);
        command.env("JVM_CONFORM_CACHE", clone.join("cache")).env_remove("CARGO_TARGET_DIR");
        command
    };
    println!("from a fresh clone to the first verdict, with the crates downloaded");
    for (name, clone) in [(commit, &then), ("HEAD", &now)] {
        std::fs::create_dir(clone)?;
        let archive = duct::cmd!("git", "archive", name).dir(checkout);
        archive.pipe(duct::cmd!("tar", "-x").dir(clone)).run()?;
        output(Command::new("cargo").arg("fetch").current_dir(clone))?;
        let mut cargo = Command::new("cargo");
        cargo.arg("xtask");
        let (started, used) = (Instant::now(), cpu_seconds_of_children()?);
        output(&mut in_clone(clone, cargo, &[REAL_CASE]))?;
        let (clock, cpu) = (started.elapsed().as_secs(), cpu_seconds_of_children()? - used);
        println!("  {name:<16}{cpu:>6} s of CPU{clock:>6} s on the clock");
    }

    let run = |clone: &Path, options: &[&str]| {
        Ok(in_clone(clone, Command::new(clone.join("target/debug/xtask")), options))
    };
    let (earlier, shared) = (|| run(&then, &[]), || run(&now, &[]));
    output(&mut earlier()?).and_then(|_| output(&mut shared()?))?;
    println!("all suites, warm");
    let isolated = || run(&now, &["--isolate"]);
    compare(rounds, &[(commit, &earlier), ("HEAD", &shared), ("HEAD --isolate", &isolated)])
}

fn cpu_seconds_of_children() -> Result<i64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_seconds())
}
