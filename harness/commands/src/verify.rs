//! `verify`: whether a JDK has one known defect.

use crate::arguments::JudgingArguments;
use crate::bug::{Bug, Conclusion, Evidence, Search};
use crate::{JdkArguments, Suites};
use anyhow::{Result, ensure};
use jvm_conform_core::Settings;
use jvm_conform_results::known_defects::VmVariant;
use jvm_conform_results::{counted, fields, printable};
use std::io::Write;
use std::num::NonZero;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Verify {
    /// A bug id such as JDK-8277444, or an id from `defects`
    #[arg(value_name = "ID")]
    id: String,
    #[command(flatten)]
    jdks: JdkArguments,
    /// Make exactly this many runs, and count those that show the defect [default: until it shows,
    /// or is absent with 99% certainty]
    #[arg(long, value_name = "N")]
    runs: Option<NonZero<u32>>,
    #[command(flatten)]
    judging: JudgingArguments,
}

impl Verify {
    pub fn execute(mut self, suites: Suites) -> Result<ExitCode> {
        self.judging.include_long_cases();
        ensure!(self.jdks.names.len() <= 1, "a defect is verified on one JDK; give --jdk once");
        let settings = self.judging.configure(Settings::new(suites)?, suites)?;
        let bug = Bug::named(&self.id, &settings.known_defects, suites)?;
        let (runner, jdks) = self.jdks.open(settings)?;
        let (jdk, about) = (&jdks[0], &bug.defect.about);
        // With the reader gone, the exit code still counts.
        let say = |text: &str| _ = writeln!(std::io::stdout(), "{}", printable(text));
        say(&format!("{}: {}", about.bug.as_deref().unwrap_or(about.identity()), bug.defect.title));
        let variant = VmVariant::named(&jdk.vm().to_string());
        let listed = if bug.defect.affects_variant(&jdk.version.update(), variant) {
            "with"
        } else {
            "without"
        };
        say(&format!("JDK {} is listed {listed} this defect. Trying {}.", jdk.version, jdk.vm()));
        let search = Search {
            bug: &bug,
            runner: &runner,
            jdk,
            workers: self.judging.workers()?,
            runs: self.runs,
        };
        let evidence = search.run()?;
        let Evidence { runs, hits, sample, .. } = &evidence;
        let tried = counted(*runs as usize, "run");
        let (code, answer) = match evidence.conclusion() {
            Conclusion::Present if evidence.is_by_reproducer => {
                (1, "present: its plain reproducer showed it.".to_owned())
            }
            Conclusion::Present => (1, format!("present: it showed in {hits} of {tried}.")),
            Conclusion::Absent(None) => {
                (0, format!("absent: it would show each time, and did not in {tried}."))
            }
            Conclusion::Absent(Some(chance)) => (
                0,
                format!(
                    "absent: it did not show in {tried}. At its measured rate, they would all miss it with a chance of {:.1}% or less.",
                    (chance * 100.0).max(0.1)
                ),
            ),
            Conclusion::Inconclusive(why) if *runs == 0 => (2, format!("inconclusive: {why}")),
            Conclusion::Inconclusive(why) => {
                (2, format!("inconclusive: it did not show in {tried}, but {why}"))
            }
        };
        if let Some(result) = sample.as_ref().filter(|_| *hits > 0) {
            let seen = [
                ("case", Some(result.case.as_str())),
                ("under", Some(&result.under.join(", "))),
                ("seen", Some(result.seen())),
                ("files", result.files.as_deref()),
            ];
            let _ = write!(std::io::stdout(), "{}", fields(&seen));
        }
        say(&answer);
        Ok(code.into())
    }
}
