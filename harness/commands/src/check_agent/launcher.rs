//! Starts a user's program, with the agent or without.

use super::side::{SHUFFLE, Side, own_agent};
use anyhow::{Context, Result, anyhow, bail, ensure};
use jvm_conform_base::agent::journal::{self, Kind};
use jvm_conform_base::protocol::{BESIDE_OPTION, DID_FACT};
use jvm_conform_base::{Agent, Condition, Family, Setup, Suite};
use jvm_conform_core::gate::Circumstances;
use jvm_conform_core::runtime_agent;
use jvm_conform_jdk::crash;
use jvm_conform_jdk::crash_reports::printed;
use jvm_conform_jdk::process::{Command, Finished, IGNORED_VARIABLES};
use jvm_conform_report::Progress;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;
use std::{fmt, fs};

const LONGEST_RUN: Duration = Duration::from_secs(600);
/// With the agent, a run has a minute and this many times its longest time without.
const MOST_SLOWDOWN: u32 = 20;
/// Has all threads draw their identity hashes from one sequence, which `conform.Shuffle` shifts.
const SHARED_HASHES: [&str; 2] = ["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=0"];

/// For the runs in which transformed classes matter. The exercise does without it, since the flight
/// recorder then fails to start once a virtual thread has run.
pub const VERIFY_ALL: &str = "-Xverify:all";
/// How many of the last lines of each stream explain why a program fails.
const LAST_LINES: usize = 30;

/// What is run, without the agent and with it.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    /// Without the agent, and with it.
    pub sides: &'a [Side; 2],
    /// The options that load the agent.
    pub agents: &'a [String],
    /// One of them lends its agent to the conditions.
    pub suites: &'a [&'static Suite],
    /// What follows `java`.
    pub arguments: &'a [String],
    pub progress: &'a Progress,
}

/// How a run of the program ended.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Success,
    /// With this exit code or signal.
    Failure(String),
    /// With this headline.
    Crash(String),
    Hang,
}

/// The launches of a program under one set of conditions.
#[derive(Clone)]
pub struct Launcher<'a> {
    pub program: Program<'a>,
    under: Circumstances,
    /// Takes crash reports, and the files of the harness's own agents.
    pub folder: &'a Path,
    setup: Setup,
    /// The longest run without the agent.
    longest: Option<Duration>,
    /// Whether any run has printed more than was kept.
    pub has_cut_output: bool,
}

/// Whether a condition needs nothing that only a case has.
pub fn suits_a_program(condition: &Condition) -> bool {
    condition.provision.is_none() && condition.family != Family::WhoRuns
}

impl Program<'_> {
    /// The flags and variables of both sides.
    fn stage(&self, under: &Circumstances, folder: &Path) -> Result<Setup> {
        let Side { runner, jdk } = &self.sides[1];
        for condition in &under.conditions {
            ensure!(
                suits_a_program(condition),
                "the condition {} is only for cases",
                condition.name
            );
        }
        let staged = under.combine(&Setup::default(), runner.gate(jdk));
        let mut setup = staged.map_err(|it| anyhow!("a program cannot run {}", it.message))?.setup;
        setup.add_flags(jdk.kind().crash_folder_option(folder));
        if setup.suite_agent {
            let has_all = |suite: &&&Suite| {
                let own = Condition::built_in().chain(suite.manifest().conditions);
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
    pub fn new(program: Program<'a>, under: Circumstances, folder: &'a Path) -> Result<Self> {
        let setup = program.stage(&under, folder)?;
        Ok(Self { program, under, folder, setup, longest: None, has_cut_output: false })
    }

    /// Fails if the program cannot run under this condition too.
    pub fn also_under(&self, condition: &Condition, seed: u64) -> Result<Self> {
        let all = self.under.names().into_iter().chain([condition.name.to_owned()]);
        let under = Circumstances::named(&Vec::from_iter(all), seed)?;
        Ok(Self { setup: self.program.stage(&under, self.folder)?, under, ..self.clone() })
    }

    pub fn jdk(&self) -> &'a jvm_conform_jdk::Jdk {
        &self.program.sides[0].jdk
    }

    /// Those of these flags that the JDK has.
    pub fn flags_if_any(&self, flags: &[&str]) -> Vec<String> {
        let is_there = |flag: &&&str| {
            let name = flag.trim_start_matches("-XX:").trim_start_matches(['+', '-']);
            let name = name.split('=').next().unwrap_or_default();
            self.jdk().profile.capabilities.contains(&format!("flag.{name}"))
        };
        flags.iter().filter(is_there).map(ToString::to_string).collect()
    }

    /// What `java -version` writes to stdout and to stderr.
    pub fn banner(&self, has_agent: bool) -> Result<[String; 2]> {
        let command = self.command(has_agent, &[], &["-version".to_owned()]);
        let run = command.run(self.timeout(has_agent))?;
        Ok([run.stdout, run.stderr])
    }

    /// The options that give the run with this number identity hashes and thread ids of its own.
    pub fn shuffling(&self) -> Result<impl Fn(usize) -> Vec<String> + use<>> {
        let Side { runner, jdk } = &self.program.sides[0];
        let has_flag = runner.gate(jdk).profile().capabilities.contains("flag.hashCode");
        let agent = own_agent(SHUFFLE, jdk)?;
        Ok(move |number| {
            let flags = SHARED_HASHES.iter().filter(|_| has_flag).map(ToString::to_string);
            flags.chain([format!("{agent}={number}")]).collect()
        })
    }

    /// Runs the program with options that come before the user's, and others that come after.
    pub fn run(&mut self, has_agent: bool, first: &[String], last: &[String]) -> Result<Finished> {
        // A run with the agent may hang, and takes its time limit from one without.
        if has_agent && self.longest.is_none() {
            self.run(false, &[], &[])?;
        }
        let command = self.command(has_agent, first, &[last, self.program.arguments].concat());
        let run = command.run(self.timeout(has_agent))?;
        self.longest = self.longest.max((!has_agent).then_some(run.elapsed));
        self.has_cut_output |= run.output_cut;
        self.program.progress.advance();
        Ok(run)
    }

    /// In the user's folder and environment, which the program may need.
    fn command(&self, has_agent: bool, first: &[String], last: &[String]) -> Command {
        let Side { runner, jdk } = &self.program.sides[0];
        let agents = if has_agent { self.program.agents } else { &[] };
        let mut command = Command::in_user_environment(&jdk.tool("java"), Path::new("."));
        command.environment.retain(|(name, _)| !IGNORED_VARIABLES.contains(&name.as_str()));
        command.kind = jdk.kind();
        command.environment.extend(jdk.kind().environment());
        command.environment.extend(self.setup.environment.iter().cloned());
        command.arguments(
            [
                first,
                &runner.settings.vm_options.0,
                agents,
                &jdk.kind().translate(&self.setup.flags),
                last,
            ]
            .concat(),
        );
        command
    }

    fn timeout(&self, has_agent: bool) -> Duration {
        let longest = self.longest.filter(|_| has_agent);
        let time = longest.map_or(LONGEST_RUN, |it| it * MOST_SLOWDOWN + Duration::from_secs(60));
        self.program.sides[0].runner.settings.stretch(time, &self.program.sides[0].jdk)
    }

    /// The activities that have done nothing since the last call. Fails if one went wrong.
    pub fn idle_conditions(&self) -> Result<Vec<&'static str>> {
        let path = self.folder.join(journal::FILE_NAME);
        let text = fs::read_to_string(&path).unwrap_or_default();
        fs::write(path, "")?;
        let mut active = BTreeSet::new();
        for (kind, record) in journal::parse(&text) {
            ensure!(kind == Kind::Fact, "a condition went wrong beside the program: {record}");
            let did = record.strip_prefix(DID_FACT).and_then(|fact| fact.split_once(" = "));
            active.extend(did.filter(|(_, count)| *count != "0").map(|(name, _)| name));
        }
        let conditions = self.under.conditions.iter();
        let idle = conditions.filter(|it| it.activity.is_some() && !active.contains(it.name));
        Ok(idle.map(|it| it.name).collect())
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

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Success => f.write_str("it ends with exit code 0"),
            Self::Failure(status) => write!(f, "it ends with {status}"),
            Self::Crash(headline) => write!(f, "it crashes: {headline}"),
            Self::Hang => f.write_str("it hangs"),
        }
    }
}

pub fn last_lines(run: &Finished) -> Vec<String> {
    let streams = [&run.stdout, &run.stderr].into_iter();
    let last =
        streams.flat_map(|it| it.lines().skip(it.lines().count().saturating_sub(LAST_LINES)));
    last.map(str::to_owned).collect()
}
