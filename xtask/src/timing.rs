//! Times commands in turn, so that a drift of the machine hits all alike.

use anyhow::{Context, Result, ensure};
use std::num::NonZero;
use std::process::{Command, Output};
use std::time::Instant;

/// Prepares a round, untimed, and gives the command to time.
pub type Contender<'a> = &'a dyn Fn() -> Result<Command>;

/// Prints each contender's median and its ratio to the first.
pub fn compare(rounds: NonZero<usize>, contenders: &[(&str, Contender)]) -> Result<()> {
    let mut seconds = vec![Vec::new(); contenders.len()];
    for _ in 0..rounds.get() {
        for ((_, contender), seconds) in contenders.iter().zip(&mut seconds) {
            let (mut command, started) = (contender()?, Instant::now());
            output(&mut command)?;
            seconds.push(started.elapsed().as_secs_f64());
        }
    }
    seconds.iter_mut().for_each(|seconds| seconds.sort_by(f64::total_cmp));
    let medians: Vec<f64> = seconds.iter().map(|sorted| sorted[sorted.len() / 2]).collect();
    for ((name, _), median) in contenders.iter().zip(&medians) {
        println!("  {name:<16}{:>9.1} ms {:>7.2}x", 1000.0 * median, median / medians[0]);
    }
    Ok(())
}

pub fn output(command: &mut Command) -> Result<Output> {
    let output = command
        .output()
        .with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    ensure!(output.status.success(), "{command:?} failed:\n{stdout}{stderr}");
    Ok(output)
}
