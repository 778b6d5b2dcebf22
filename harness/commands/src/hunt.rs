//! `hunt`: plays new scenarios, and runs cases under combinations of conditions, for a given time.

use crate::arguments::JudgingArguments;
use crate::outputs::Outputs;
use crate::shard::{self, common_options};
use crate::{INTERRUPTED, JdkArguments, SelectionArguments, Suites};
use anyhow::Result;
use jvm_conform_core::gate::Circumstances;
use jvm_conform_core::{Ending, Settings, hunt};
use jvm_conform_report::HuntProgress;
use jvm_conform_results::Shard;
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

const LONGEST: Duration = Duration::from_secs(1000 * 60 * 60);
const EFFORT: u32 = 5;

/// The options of `hunt`.
#[derive(clap::Args)]
pub struct Hunt {
    #[command(flatten)]
    selection: SelectionArguments,
    #[command(flatten)]
    jdks: JdkArguments,
    /// How long to hunt, such as 90s, 10m or 2h
    #[arg(long, value_name = "TIME", value_parser = time)]
    time: Duration,
    /// The seed that chooses the trials and their order [default: a new seed, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Combine only the conditions named with this option (repeatable) [default: all]
    #[arg(long, value_name = "CONDITION")]
    among: Vec<String>,
    /// Run only part I of N of the trials; `report` merges the parts' result files
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
    #[command(flatten)]
    judging: JudgingArguments,
    #[command(flatten)]
    outputs: Outputs,
}

impl Hunt {
    /// Hunts among the cases of these suites, writes the reports and gives the exit code.
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        let selection = self.selection.words();
        let choice = self.selection.selection(suites, &self.judging.known_defects)?;
        let cases = Vec::from_iter(choice.cases_with_warnings(suites)?.into_iter().map(Arc::new));
        let among = Circumstances::named(&self.among, 0)?.conditions;
        let options = [self.jdks.launch.words(), self.judging.words()].concat();
        self.outputs.check(&[], &options)?;
        let mut settings = Settings::new(suites)?;
        (settings.effort, settings.selection) = (EFFORT, Some(selection));
        let mut settings = self.judging.configure(settings, suites)?;
        let run = vec![std::env::current_exe()?.display().to_string(), "run".to_owned()];
        settings.rerun_command = Some([run, options.clone()].concat());
        let (runner, jdks) = self.jdks.open(settings)?;
        let seed = self.seed.map_or_else(
            || SystemTime::UNIX_EPOCH.elapsed().map(|it| it.subsec_nanos().into()),
            Ok,
        )?;
        eprintln!("note: the seed is {seed}");
        let shard = self.shard.map(|shard| {
            let mut options = common_options(options, &runner.settings, EFFORT);
            options.extend(among.iter().map(|condition| format!("--among={}", condition.name)));
            options.push(format!("--seed={seed}"));
            shard::describe(shard, &cases, &jdks, &runner, options)
        });
        let mut hunt = hunt::Hunt::new(cases, jdks, self.time, seed, self.judging.workers()?);
        hunt.shard = self.shard;
        if !among.is_empty() {
            hunt.conditions = among;
        }
        let mut progress = HuntProgress::on(self.outputs.terminal(), self.time);
        let (mut file, ending) = hunt.run(&runner, |status, news| {
            progress.show(status, news);
            ControlFlow::Continue(())
        })?;
        drop(progress);
        file.shards.extend(shard);
        let code = self.outputs.publish(&file, &runner.settings.known_defects, suites)?;
        Ok(if ending == Ending::Interrupted { INTERRUPTED } else { code }.into())
    }
}

pub(crate) fn time(text: &str) -> Result<Duration, &'static str> {
    let unit = |(suffix, seconds)| Some(text.strip_suffix(suffix)?.parse::<f64>().ok()? * seconds);
    let seconds = [('s', 1.0), ('m', 60.0), ('h', 3600.0)].into_iter().find_map(unit);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero() && *time <= LONGEST)
        .ok_or("expected a time such as 90s, 10m or 2h, of 1000h at most")
}
