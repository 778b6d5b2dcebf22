use crate::arguments::one_of;
use crate::{JdkArguments, SUITES, SelectionArguments};
use anyhow::Result;
use jvm_conform_core::report::{Progress, summary};
use jvm_conform_core::results::{Verdict, check_writable};
use jvm_conform_core::{Ending, Runner, Schedule, Settings};
use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    selection: SelectionArguments,
    #[command(flatten)]
    jdks: JdkArguments,
    /// How many cases run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Start no case after one has failed
    #[arg(long)]
    fail_fast: bool,
    /// Run each case this many times
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZero<u32>,
    /// Multiply each timeout by this
    #[arg(long, value_name = "F", default_value = "1", value_parser = factor, allow_negative_numbers = true)]
    timeout_factor: f64,
    /// Exit 1 if a case has this verdict (repeatable)
    #[arg(long, value_name = "VERDICT", value_parser = one_of(Verdict::ALL.map(|verdict| (verdict.name(), verdict))))]
    deny: Vec<Verdict>,
    /// More known defects, in addition to those built in (repeatable)
    #[arg(long, value_name = "FILE")]
    known_defects: Vec<PathBuf>,
    /// Write the result file here
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

fn factor(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|factor: &f64| factor.is_finite() && *factor > 0.0)
        .ok_or("expected a number above 0")
}

impl Run {
    pub fn execute(self) -> Result<ExitCode> {
        Ok(self.execute_with(Settings::new(&SUITES)?)?.1.into())
    }

    /// Returns the runner that was used, and the exit code.
    pub fn execute_with(self, mut settings: Settings) -> Result<(Arc<Runner>, u8)> {
        let cases = self.selection.cases()?.into_iter().map(Arc::new).collect();
        self.json.as_deref().map(check_writable).transpose()?;
        settings.timeout_factor = self.timeout_factor;
        for path in &self.known_defects {
            settings.known_defects.add_file(path)?;
        }
        if !self.known_defects.is_empty() {
            for stray in settings.known_defects.strays(&jvm_conform_core::plan::all_cases(&SUITES)?)
            {
                eprintln!("warning: {stray}");
            }
        }
        let (runner, jdks) = self.jdks.open(settings)?;
        let stops = |verdict: &Verdict| self.fail_fast && verdict.exit_code(&self.deny) != 0;
        let schedule = Schedule {
            cases,
            jdks,
            repeat: self.repeat,
            workers: self.jobs.map_or_else(std::thread::available_parallelism, Ok)?,
            stop_at: Verdict::ALL.into_iter().filter(stops).collect(),
        };
        let progress = Progress::new(schedule.planned(), schedule.jdks.len() > 1);
        let (file, ending) = schedule.run(&runner, |result| progress.show(result))?;
        drop(progress);
        // With the reader gone, the exit code and the result file still count.
        let _ = write!(std::io::stdout(), "{}", summary(&file));
        self.json.map(|path| file.write(&path)).transpose()?;
        let worst = file.results.iter().map(|result| result.verdict.exit_code(&self.deny)).max();
        Ok((runner, if ending == Ending::Interrupted { INTERRUPTED } else { worst.unwrap_or(0) }))
    }
}
