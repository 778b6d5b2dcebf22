//! Keeps the reports of JVMs that crash, also of one that crashes as the agent starts.

use crate::Runner;
use crate::jdk::Jdk;
use crate::launch::{Command, crash};
use crate::secrets::Secrets;
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

/// How often a JVM is started to get the report of a crash that was seen before.
const ATTEMPTS: usize = 20;
const TIMEOUT: Duration = Duration::from_secs(60);

/// A crash of `java -version` with the agent.
#[non_exhaustive]
pub struct StartCrash {
    /// The error and the frame in which it happened.
    pub headline: String,
    /// The innermost frames.
    pub stack: Vec<String>,
    /// The `hs_err` files.
    pub reports: Vec<PathBuf>,
}

impl StartCrash {
    /// Repeats the crash for which `runner` could not open this JDK, so as to keep its report.
    /// Gives none if the error has another cause.
    pub fn behind(error: &anyhow::Error, runner: &Runner, jdk: &Jdk) -> Result<Option<Self>> {
        if opening(&format!("{error:#}")).is_none() {
            return Ok(None);
        }
        let folder = runner.cache().new_run_folder("start")?;
        let mut command = Command::new(&jdk.tool("java"), Path::new("."));
        command.arguments(&runner.settings.vm_options.0);
        command.arguments([&error_file_option(folder.path()), "-version"]);
        for _ in 0..ATTEMPTS {
            let run = command.run(runner.settings.stretch(TIMEOUT, jdk))?;
            if let Some(opening) = opening(&run.stdout) {
                let reports = keep_if_any(folder, &runner.secrets);
                let whole = reports.first().map(fs::read).transpose()?;
                let whole = whole.as_deref().map_or(opening.into(), String::from_utf8_lossy);
                let (headline, stack) = (crash::headline(opening), crash::stack(&whole));
                return Ok(Some(Self { headline, stack, reports }));
            }
        }
        Ok(None)
    }
}

/// The part of a crash report that HotSpot also prints.
pub(super) fn opening(stdout: &str) -> Option<&str> {
    stdout.find("# A fatal error has been detected").map(|start| &stdout[start..])
}

/// Has HotSpot write its crash reports into the folder.
pub(super) fn error_file_option(folder: &Path) -> String {
    format!("-XX:ErrorFile={}/hs_err_pid%p.log", folder.display().to_string().replace('%', "%%"))
}

/// The crash reports in the folder, which is kept, without the secrets, if it has any.
pub(super) fn keep_if_any(folder: TempDir, secrets: &Secrets) -> Vec<PathBuf> {
    let is_report = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("hs_err") && name.ends_with(".log")
    };
    let paths = fs::read_dir(folder.path()).into_iter().flatten().flatten().map(|it| it.path());
    let mut reports = Vec::from_iter(paths.filter(|path| is_report(path)));
    reports.sort();
    if !reports.is_empty() {
        secrets.mask_folder(&folder.keep());
    }
    reports
}
