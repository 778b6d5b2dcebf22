//! Times some agents with the watcher of `check-agent` beside the same agents alone.

use crate::timing::{compare, output};
use anyhow::Result;
use jvm_conform_jdk::Cache;
use jvm_conform_jdk::install::{locate, locate_default};
use jvm_conform_jdk::watcher::{self, Focus, Options};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const JDWP: &str = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0";

#[derive(clap::Args)]
pub struct BenchWatcher {
    /// [default: JAVA_HOME, then the java on PATH]
    #[arg(long, value_name = "HOME|VERSION")]
    jdk: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value = "7")]
    rounds: NonZero<usize>,
    /// A further agent to time (repeatable)
    #[arg(long = "agent", value_name = "OPTION", allow_hyphen_values = true)]
    agents: Vec<String>,
}

impl BenchWatcher {
    pub fn execute(self, checkout: &Path) -> Result<ExitCode> {
        let (cache, folder) = (Cache::from_environment()?, tempfile::tempdir()?);
        let jdk = self.jdk.map_or_else(|| locate_default(&cache), |name| locate(&name, &cache))?;
        let library = folder.path().join("libtracer.so");
        let mut cc = Command::new("cc");
        cc.args(["include", "include/linux"].map(|it| format!("-I{}", jdk.join(it).display())));
        cc.args(["-shared", "-fPIC", "-O2", "-o"]).arg(&library);
        output(cc.arg(checkout.join("xtask/bench/tracer.c")))?;
        let own = ["classes", "names", "objects"]
            .map(|it| format!("-agentpath:{}={it}", library.display()));
        let watching = |focus| {
            let options =
                Options { focus, own_libraries: Vec::new(), folder: folder.path().to_owned() };
            watcher::option(&options, &cache)
        };
        let (references, jni) = (watching(Focus::References)?, watching(Focus::JniWarnings)?);
        for agent in own.into_iter().chain([JDWP.to_owned()]).chain(self.agents) {
            println!("javac, with {}", agent.replace(&format!("{}/", folder.path().display()), ""));
            let javac = |first: &[&str]| {
                let mut javac = Command::new(jdk.join("bin/javac"));
                javac.args(first.iter().chain([&agent.as_str()]).map(|it| format!("-J{it}")));
                javac.arg("-d").arg(folder.path());
                javac.arg(checkout.join("cli/tests/cli/check_agent/Program.java"));
                javac.arg(checkout.join("cli/tests/cli/check_agent/Meddler.java"));
                Ok(javac)
            };
            compare(
                self.rounds,
                &[
                    ("alone", &|| javac(&[])),
                    ("watched", &|| javac(&[&references])),
                    ("-Xcheck:jni", &|| javac(&[&jni, "-Xcheck:jni"])),
                ],
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
