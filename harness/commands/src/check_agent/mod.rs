//! Finds the faults of a user's agent: it watches the agent's calls, and runs the same work without
//! it and with it.

mod cases;
mod frequency;
mod launcher;
mod outputs;
mod program;
mod report;
mod side;
mod stress;
mod watch;

use crate::arguments::ExecutionArguments;
use crate::{INTERRUPTED, JdkArguments, SelectionArguments, Suites, hunt};
use anyhow::{Result, bail, ensure};
use cases::CaseCheck;
use jvm_conform_core::{Runner, Settings};
use jvm_conform_jdk::crash_reports::{self, StartCrash};
use jvm_conform_jdk::secrets::Secrets;
use jvm_conform_jdk::usage::Agents;
use jvm_conform_report::{Progress, faults_on};
use jvm_conform_results::agent_check::{Accepted, AgentCheck, Finding, JdkCheck, Rule};
use jvm_conform_results::known_defects::{Catalogue, VmVariant};
use jvm_conform_results::printable;
use launcher::{Launcher, Program};
use outputs::Outputs;
use program::ProgramFindings;
use side::{Side, agent_option, own_agent};
use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};
use stress::Stress;
use watch::{EXERCISE, Watch};

#[derive(clap::Args)]
pub struct CheckAgent {
    /// -javaagent:JAR, -agentpath:LIBRARY or -agentlib:NAME, with its options (repeatable)
    #[arg(long = "agent", value_name = "OPTION", required = true, allow_hyphen_values = true, value_parser = agent_option)]
    agents: Vec<String>,
    #[command(flatten)]
    selection: SelectionArguments,
    #[command(flatten)]
    jdks: JdkArguments,
    #[command(flatten)]
    execution: ExecutionArguments,
    /// Look for differences in at least this many runs of the program with the agent
    /// [default: 30, or down to 10 if the program is slow]
    #[arg(long, value_name = "N", requires = "program")]
    runs: Option<NonZero<usize>>,
    /// Also watch the agent under stress for this long on each JDK, such as 90s or 10m
    #[arg(long, value_name = "TIME", value_parser = hunt::time)]
    time: Option<Duration>,
    /// Findings that do not fail the check: a file with one id on each line, or an earlier --json
    #[arg(long, value_name = "FILE")]
    accept: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// The `java` arguments that start your program; no cases run then, unless some are selected
    #[arg(value_name = "JAVA_ARGUMENTS", last = true)]
    program: Vec<String>,
}

/// The user has pressed Ctrl-C.
#[derive(Debug)]
struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the check was interrupted")
    }
}

/// The check on one JDK, as it goes on.
struct OnJdk<'a, 'b> {
    command: &'a CheckAgent,
    suites: Suites<'a>,
    secrets: &'a Secrets,
    progress: Progress,
    check: JdkCheck<'b>,
    /// What the comparisons have to say.
    text: String,
}

impl CheckAgent {
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        self.selection.clone().cases(suites)?;
        let settings = self.settings(suites)?;
        ensure!(
            self.has_cases() || settings.jars.is_empty(),
            "--jar is for the case own_jars_survive, which runs beside a program only if selected"
        );
        let options = [
            self.jdks.launch.words(),
            self.execution.words(),
            self.agents.clone(),
            self.program.clone(),
        ]
        .concat();
        self.outputs.check(self.accept.as_deref().as_slice(), &options)?;
        let accepted = self.accept.as_deref().map(Accepted::read).transpose()?.unwrap_or_default();
        let (runner, jdks) = self.jdks.clone().open(settings)?;
        let secrets =
            Secrets::of(&[&runner.settings.vm_options.0[..], &self.agents, &self.program].concat());
        let catalogue = Catalogue::of_suites(&runner.settings.known_defects, suites).with_history();
        let mut result =
            AgentCheck { agents: self.agents.clone(), jdks: Vec::new(), unused: Vec::new() };
        secrets.mask_each(&mut result.agents);
        for jdk in jdks {
            let usage = Agents::among(&self.agents);
            let check = JdkCheck { jdk: jdk.version.to_string(), usage, ..JdkCheck::default() };
            let progress = Progress::bar_only(0);
            let mut on = OnJdk {
                command: &self,
                suites,
                secrets: &secrets,
                progress,
                check,
                text: String::new(),
            };
            match on.run(Side { runner: Arc::clone(&runner), jdk: Arc::clone(&jdk) }) {
                Err(error) if error.is::<Interrupted>() => return Ok(INTERRUPTED.into()),
                Err(error) => on.check.doubts.push(format!("{error:#}")),
                Ok(()) => {}
            }
            let OnJdk { mut check, text, progress, .. } = on;
            drop(progress);
            check.expose(&catalogue, &jdk.version, VmVariant::named(&jdk.vm().to_string()));
            check.finish(&secrets, &accepted);
            // With the reader gone, the exit code and the files still count.
            let text = format!("{}\n{}", secrets.mask(&text), faults_on(&check));
            let _ = self.outputs.terminal().write_all(text.trim_start().as_bytes());
            result.jdks.push(check);
        }
        let is_unused = |id: &&String| result.findings().all(|(_, finding)| finding.id != **id);
        result.unused = accepted.0.iter().filter(is_unused).cloned().collect();
        result
            .unused
            .iter()
            .for_each(|id| eprintln!("note: accepted, but not found: {}", printable(id)));
        self.outputs.write(&result)?;
        let severity = if result.has_failed() { "warning" } else { "error" };
        result.doubts().iter().for_each(|doubt| eprintln!("{severity}: {}", printable(doubt)));
        Ok(result.exit_code().into())
    }

    fn has_cases(&self) -> bool {
        self.program.is_empty() || !self.selection.words().is_empty()
    }

    fn settings(&self, suites: Suites) -> Result<Settings> {
        self.execution.configure(Settings::new(suites)?, suites)
    }

    fn runner_with(&self, agents: &[String], suites: Suites) -> Result<Arc<Runner>> {
        let (mut launch, mut settings) = (self.jdks.launch.clone(), self.settings(suites)?);
        let program = [std::env::current_exe()?.display().to_string(), "check-agent".to_owned()];
        let options = agents.iter().map(|agent| format!("--agent={agent}"));
        let words = program.into_iter().chain(options).chain(launch.words());
        settings.rerun_command = Some(words.chain(self.execution.words()).collect());
        launch.vm_options.extend_from_slice(agents);
        launch.runner(settings)
    }
}

impl OnJdk<'_, '_> {
    fn side_with(&self, agents: &[String], without: &Side) -> Result<Side> {
        let runner = self.command.runner_with(agents, self.suites)?;
        Ok(Side { jdk: runner.open_jdk(&without.jdk.home)?, runner })
    }

    fn run(&mut self, without: Side) -> Result<()> {
        // If the JVM does not start, the watcher may still tell why.
        let with = match self
            .side_with(&self.command.agents, &without)
            .map_err(|it| it.downcast::<StartCrash>())
        {
            Ok(with) => Some(with),
            Err(Err(error)) => {
                self.check.doubts.push(format!("nothing was compared, since {error:#}"));
                None
            }
            Err(Ok(crash)) => {
                self.text += &report::start_crash(&crash, &self.check.jdk);
                let message =
                    format!("the JVM crashes as it starts with the agent: {}", crash.headline);
                self.check.add(Finding {
                    details: crash.stack,
                    ..Finding::new(Rule::Ending, "at the start", message)
                });
                None
            }
        };
        let does_start = with.is_some();
        let sides = &[without.clone(), with.unwrap_or(without)];
        if does_start && self.command.has_cases() {
            self.compare_cases(sides)?;
        }
        let folder = sides[0].runner.cache().new_run_folder("program")?;
        let outcome = self.run_program(sides, folder.path(), does_start);
        let reports = crash_reports::keep_if_any(folder, self.secrets);
        self.text += &report::crash_reports(&reports);
        match (outcome, reports.first()) {
            (Err(error), Some(path)) if !error.is::<Interrupted>() => {
                bail!("{error:#}\nthe crash report is {}", path.display())
            }
            (outcome, _) => outcome,
        }
    }

    fn compare_cases(&mut self, sides: &[Side; 2]) -> Result<()> {
        self.progress.step("Running the cases without and with the agent");
        let (command, suites) = (self.command, self.suites);
        let (repeat, workers) = command.execution.pace()?;
        let side_with = &|agent| self.side_with(&[agent], &sides[0]);
        let check = CaseCheck { sides, agents: &command.agents, side_with, repeat, workers };
        let mut cases = command.selection.clone().selection(suites, &[])?.cases(suites)?;
        // Two runs of a scenario differ by chance, so a comparison needs very many.
        if cases.iter().any(|case| case.setup.generator.is_none()) {
            cases.retain(|case| case.setup.generator.is_none());
        }
        let found =
            check.run(cases, |more| self.progress.plan(more), |it| self.progress.show(it))?;
        let Some(found) = found else { bail!(Interrupted) };
        self.text += &found.to_text(&self.check.jdk);
        found.findings().for_each(|it| self.check.add(it));
        self.check.doubts.extend(found.doubt());
        Ok(())
    }

    /// Without a program of the user's, the agent is watched in one that does nothing.
    fn run_program(
        &mut self,
        sides: &[Side; 2],
        folder: &std::path::Path,
        does_start: bool,
    ) -> Result<()> {
        let Self { command, suites, progress, check, .. } = self;
        let jar = own_agent(EXERCISE, &sides[0].jdk)?.replacen("-javaagent:", "", 1);
        let idle = ["-cp", &jar, EXERCISE].map(str::to_owned);
        let arguments = if command.program.is_empty() { &idle[..] } else { &command.program };
        let program = Program { sides, agents: &command.agents, suites, arguments, progress };
        // Without a program, the user's conditions may be some that only cases can have.
        let mut under = sides[0].runner.settings.under.clone();
        under.conditions.retain(|_| !command.program.is_empty());
        let mut launcher = Launcher::new(program, under, folder)?;
        if does_start && !command.program.is_empty() {
            progress.step("Running the program without and with the agent");
            let found = ProgramFindings::find(&mut launcher, command.runs, self.secrets)?;
            self.text += &format!("\n{}", found.to_text(&check.jdk));
            found.findings().for_each(|it| check.add(it));
            check.doubts.extend(found.doubt());
        }
        let mut watch = Watch::new(check, does_start);
        let has_ended = watch.calls(&mut launcher)?;
        if does_start && (has_ended || watch.check.usage.has_java) {
            watch.classes(&mut launcher)?;
        }
        let Some(time) = command.time.filter(|_| has_ended) else { return Ok(()) };
        let cases = stress::cases(suites, &command.agents);
        let settings = &|has_agent| {
            let mut settings = command.settings(suites)?;
            let own = &sides[usize::from(has_agent)].runner.settings;
            settings.vm_options = own.vm_options.clone();
            settings.rerun_command.clone_from(&own.rerun_command);
            settings.compile_jdk.clone_from(&own.compile_jdk);
            Ok(settings)
        };
        let seed = UNIX_EPOCH.elapsed()?.subsec_nanos().into();
        Stress { launcher: &launcher, watch: &mut watch, settings, cases }.run(time, seed)
    }
}
