//! Starts a user's program, with the agent or without.

use super::ProgramCheck;
use super::sampling::Ending;
use crate::check_agent::side::{SHUFFLE, Side, own_agent};
use anyhow::{Context, Result, anyhow, bail, ensure};
use jvm_conform_base::agent::journal::{self, Kind};
use jvm_conform_base::protocol::{BESIDE_OPTION, DID_FACT};
use jvm_conform_base::{Agent, Family, Setup, Suite};
use jvm_conform_core::runtime_agent;
use jvm_conform_jdk::crash;
use jvm_conform_jdk::crash_reports::printed;
use jvm_conform_jdk::process::{Command, Finished, IGNORED_VARIABLES};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

const LONGEST_RUN: Duration = Duration::from_secs(600);
/// With the agent, a run has a minute and this many times its longest time without.
const MOST_SLOWDOWN: u32 = 20;
/// Has all threads draw their identity hashes from one sequence, which `conform.Shuffle` shifts.
const SHARED_HASHES: [&str; 2] = ["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=0"];

/// The launches of one check.
pub struct Launcher<'a> {
    check: &'a ProgramCheck<'a>,
    /// Takes crash reports, and the files of the harness's own agents.
    pub folder: &'a Path,
    setup: Setup,
    /// The longest run without the agent.
    longest: Option<Duration>,
    /// Whether any run has printed more than was kept.
    pub has_cut_output: bool,
}

impl ProgramCheck<'_> {
    /// The flags and variables of both sides.
    fn stage(&self, folder: &Path) -> Result<Setup> {
        let Side { runner, jdk } = &self.sides[1];
        let under = &runner.settings.under;
        for condition in &under.conditions {
            let is_for_cases = condition.provision.is_some() || condition.family == Family::WhoRuns;
            ensure!(!is_for_cases, "the condition {} is only for cases", condition.name);
        }
        let staged = under.combine(&Setup::default(), runner.gate(jdk));
        let mut setup = staged.map_err(|it| anyhow!("a program cannot run {}", it.message))?.setup;
        setup.add_flags("-Xverify:all");
        setup.add_flags(jdk.kind().crash_folder_option(folder));
        if setup.suite_agent {
            let has_all = |suite: &&&Suite| {
                let own =
                    jvm_conform_base::Condition::built_in().chain(suite.manifest().conditions);
                let own = Vec::from_iter(own.map(|condition| condition.name));
                !suite.agent.is_empty() && under.conditions.iter().all(|it| own.contains(&it.name))
            };
            let suite = self
                .suites
                .iter()
                .find(has_all)
                .context("no suite has an agent for the conditions")?;
            let library = runner.agent_library(suite, jdk).map_err(|it| anyhow!(it.message))?;
            let release = jdk.version.release();
            setup.add_flags(format!("-agentpath:{}={BESIDE_OPTION}{release}", library.display()));
            setup.agents.push(Agent::java("conform.Beside"));
            let journal = folder.join(journal::FILE_NAME).display().to_string();
            setup.environment.push((journal::PATH_VARIABLE.to_owned(), journal));
        }
        for agent in std::mem::take(&mut setup.agents) {
            let Agent::Java(agent) = agent else { bail!("a program cannot run with {agent:?}") };
            setup.add_flags(format!("-javaagent:{}", runtime_agent(&agent, jdk)?.display()));
        }
        Ok(setup)
    }
}

impl<'a> Launcher<'a> {
    pub fn new(check: &'a ProgramCheck<'a>, folder: &'a Path) -> Result<Self> {
        let setup = check.stage(folder)?;
        Ok(Self { check, folder, setup, longest: None, has_cut_output: false })
    }

    /// What `java -version` writes to stderr.
    pub fn banner(&self, has_agent: bool) -> Result<String> {
        let command = self.command(has_agent, &[], &["-version".to_owned()]);
        Ok(command.run(self.timeout(has_agent))?.stderr)
    }

    /// The options that give the run with this number identity hashes and thread ids of its own.
    pub fn shuffling(&self) -> Result<impl Fn(usize) -> Vec<String> + use<>> {
        let Side { runner, jdk } = &self.check.sides[0];
        let has_flag = runner.gate(jdk).profile().capabilities.contains("flag.hashCode");
        let agent = own_agent(SHUFFLE, jdk)?;
        Ok(move |number| {
            let flags = SHARED_HASHES.iter().filter(|_| has_flag).map(ToString::to_string);
            flags.chain([format!("{agent}={number}")]).collect()
        })
    }

    /// Runs the program with options that come before the user's, and others that come after.
    pub fn run(&mut self, has_agent: bool, first: &[String], last: &[String]) -> Result<Finished> {
        let command = self.command(has_agent, first, &[last, self.check.arguments].concat());
        let run = command.run(self.timeout(has_agent))?;
        self.longest = self.longest.max((!has_agent).then_some(run.elapsed));
        self.has_cut_output |= run.output_cut;
        Ok(run)
    }

    /// In the user's folder and environment, which the program may need.
    fn command(&self, has_agent: bool, first: &[String], last: &[String]) -> Command {
        let Side { runner, jdk } = &self.check.sides[usize::from(has_agent)];
        let mut command = Command::in_user_environment(&jdk.tool("java"), Path::new("."));
        command.environment.retain(|(name, _)| !IGNORED_VARIABLES.contains(&name.as_str()));
        command.kind = jdk.kind();
        command.environment.extend(jdk.kind().environment());
        command.environment.extend(self.setup.environment.iter().cloned());
        command.arguments(
            [first, &runner.settings.vm_options.0, &jdk.kind().translate(&self.setup.flags), last]
                .concat(),
        );
        command
    }

    fn timeout(&self, has_agent: bool) -> Duration {
        let longest = self.longest.filter(|_| has_agent);
        let time = longest.map_or(LONGEST_RUN, |it| it * MOST_SLOWDOWN + Duration::from_secs(60));
        self.check.sides[0].runner.settings.stretch(time, &self.check.sides[0].jdk)
    }

    /// A line for each activity that did nothing. Fails if one went wrong.
    pub fn idle_conditions(&self) -> Result<Vec<String>> {
        let text = fs::read_to_string(self.folder.join(journal::FILE_NAME)).unwrap_or_default();
        let mut active = BTreeSet::new();
        for (kind, record) in journal::parse(&text) {
            ensure!(kind == Kind::Fact, "a condition went wrong beside the program: {record}");
            let did = record.strip_prefix(DID_FACT).and_then(|fact| fact.split_once(" = "));
            active.extend(did.filter(|(_, count)| *count != "0").map(|(name, _)| name));
        }
        let conditions = self.check.sides[0].runner.settings.under.conditions.iter();
        let idle = conditions.filter(|it| it.activity.is_some() && !active.contains(it.name));
        Ok(idle
            .map(|it| format!("the condition {} did nothing while the program ran", it.name))
            .collect())
    }
}

impl Ending {
    pub fn of(run: &Finished) -> Self {
        match (run.status, printed(run)) {
            _ if run.succeeded() => Self::Success,
            (_, Some(report)) => Self::Crash(crash::Crash::read(report).headline),
            (None, None) => Self::Hang,
            (Some(status), None) => match status.code() {
                Some(code) => Self::Failure(format!("exit code {code}")),
                None => Self::Failure(status.to_string()),
            },
        }
    }
}
