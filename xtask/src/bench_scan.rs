//! Times `scan --mode=allocationCount` beside a counter on ASM and beside `unzip -tq`.

use anyhow::{Context, Result, ensure};
use jvm_conform_core::jdk::{default_home, find_home};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

#[derive(clap::Args)]
pub struct BenchScan {
    /// Jars without nested jars or versioned classes
    #[arg(value_name = "JAR", required = true)]
    jars: Vec<PathBuf>,
    /// The JDK that runs ASM [default: JAVA_HOME, then the java on PATH]
    #[arg(long, value_name = "HOME")]
    jdk: Option<PathBuf>,
    /// The default is from Debian's libasm-java
    #[arg(long, value_name = "JAR", default_value = "/usr/share/java/asm.jar")]
    asm: PathBuf,
    #[arg(long, value_name = "N", default_value = "11")]
    rounds: std::num::NonZero<usize>,
}

impl BenchScan {
    pub fn execute(self, checkout: &Path) -> Result<ExitCode> {
        let bin = self.jdk.as_deref().map_or_else(default_home, find_home)?.join("bin");
        let binary = crate::build(checkout, &["--release", "--package", "jvm-conform"])?
            .join("release/jvm-conform");
        let classes = tempfile::tempdir()?;
        let class_path = std::env::join_paths([&self.asm, classes.path()])?;
        let source = checkout.join("xtask/bench/AsmCounter.java");
        output(
            Command::new(bin.join("javac"))
                .arg("-cp")
                .arg(&class_path)
                .arg("-d")
                .arg(classes.path())
                .arg(source),
        )?;
        for jar in &self.jars {
            let scan = |copies| {
                let mut command = Command::new(&binary);
                command.args(["scan", "--mode=allocationCount"]).args(vec![jar; copies]);
                command
            };
            let (mut asm, mut unzip) = (Command::new(bin.join("java")), Command::new("unzip"));
            asm.arg("-cp").arg(&class_path).arg("AsmCounter").arg(jar);
            unzip.arg("-tq").arg(jar);
            ensure!(
                sorted_rows(&mut scan(1))? == sorted_rows(&mut asm)?,
                "scan and ASM disagree on {}",
                jar.display()
            );
            println!("{}", jar.display());
            self.compare([
                ("scan", scan(1)),
                ("ASM", asm),
                ("unzip -tq", unzip),
                ("scan, 10 copies", scan(10)),
            ])?;
            let [one, ten] = [peak_kib(&scan(1))?, peak_kib(&scan(10))?];
            println!("  peak memory of scan: {one} KiB; of 10 copies: {ten} KiB");
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Runs the contenders in turn, and prints each one's median and its ratio to the first.
    fn compare<const N: usize>(&self, mut contenders: [(&str, Command); N]) -> Result<()> {
        let mut seconds = [(); N].map(|()| Vec::new());
        for _ in 0..self.rounds.get() {
            for ((_, command), seconds) in contenders.iter_mut().zip(&mut seconds) {
                let started = Instant::now();
                output(command)?;
                seconds.push(started.elapsed().as_secs_f64());
            }
        }
        let medians = seconds.map(|mut seconds| {
            seconds.sort_by(f64::total_cmp);
            seconds[seconds.len() / 2]
        });
        for ((name, _), median) in contenders.iter().zip(medians) {
            println!("  {name:<16}{:>8.1} ms {:>6.1}x", 1000.0 * median, median / medians[0]);
        }
        Ok(())
    }
}

fn output(command: &mut Command) -> Result<std::process::Output> {
    let output = command
        .output()
        .with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output)
}

fn sorted_rows(command: &mut Command) -> Result<Vec<String>> {
    let mut rows: Vec<String> =
        String::from_utf8_lossy(&output(command)?.stdout).lines().map(str::to_owned).collect();
    rows.sort_unstable();
    Ok(rows)
}

/// By GNU time.
fn peak_kib(command: &Command) -> Result<u64> {
    let timed = output(
        Command::new("time").args(["-f", "%M"]).arg(command.get_program()).args(command.get_args()),
    )?;
    Ok(String::from_utf8_lossy(&timed.stderr).lines().last().unwrap_or_default().parse()?)
}
