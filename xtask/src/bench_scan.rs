//! Times `scan --mode=allocationCount` beside a counter on ASM and beside `unzip -tq`.

use crate::timing::{compare, output};
use anyhow::{Result, ensure};
use jvm_conform_jdk::install::{default_home, find_home};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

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
            let asm = || {
                let mut command = Command::new(bin.join("java"));
                command.arg("-cp").arg(&class_path).arg("AsmCounter").arg(jar);
                Ok(command)
            };
            let unzip = || {
                let mut command = Command::new("unzip");
                command.arg("-tq").arg(jar);
                Ok(command)
            };
            ensure!(
                sorted_rows(&mut scan(1))? == sorted_rows(&mut asm()?)?,
                "scan and ASM disagree on {}",
                jar.display()
            );
            println!("{}", jar.display());
            compare(
                self.rounds,
                &[
                    ("scan", &|| Ok(scan(1))),
                    ("ASM", &asm),
                    ("unzip -tq", &unzip),
                    ("scan, 10 copies", &|| Ok(scan(10))),
                ],
            )?;
            let [one, ten] = [peak_kib(&scan(1))?, peak_kib(&scan(10))?];
            println!("  peak memory of scan: {one} KiB; of 10 copies: {ten} KiB");
        }
        Ok(ExitCode::SUCCESS)
    }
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
