//! How a case launches its JVM.

use crate::{Agent, Assumption, Generator, Scenario, ThreadKind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// What a case needs and how it launches its JVM: the keys of `#[jvm_test]` as data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// Requirement expressions, all of which must hold.
    pub requires: Vec<String>,
    /// What the case takes for granted about the JVM around it.
    pub assumes: Vec<Assumption>,
    /// The class to run. With none, the JVM starts and ends.
    pub guest: Option<String>,
    /// The guest's arguments.
    pub args: Vec<String>,
    /// The JVM's options, which follow the user's.
    pub flags: Vec<String>,
    /// Flags that follow the others where their requirement, which comes first, holds.
    pub(crate) conditional_flags: Vec<(String, Vec<String>)>,
    /// The agents that the JVM starts with, beside that of the suite.
    pub agents: Vec<Agent>,
    /// Entries of the class path after the suite's guests.
    pub class_path: Vec<PathBuf>,
    /// The required libraries whose jars go on `--upgrade-module-path`, and not on the class path.
    pub upgrades: Vec<&'static str>,
    /// Variables added to the clean environment.
    pub environment: Vec<(String, String)>,
    /// The JVMTI capabilities that the suite's agent adds when it loads.
    pub capabilities: Vec<String>,
    /// Whether the JVM starts with the suite's agent.
    pub suite_agent: bool,
    /// Whether the case's body runs in place of the guest's `main`.
    pub checks_inside: bool,
    /// Whether the guests are compiled with `-g` or with `-g:none`.
    pub debug_info: bool,
    /// After this long the JVM counts as hung.
    pub timeout: Duration,
    /// How the JVM is expected to end.
    pub exit: Exit,
    /// The functions, events, methods and flags that the case checks.
    pub covers: Vec<String>,
    /// Whether the case is in one of its suite's `shared_topics`, and has no `on_load`.
    pub may_share_jvm: bool,
    /// Whether the case is in one of its suite's `thread_topics`, and its subjects may be virtual.
    pub is_about_threads: bool,
    /// Whether the case is in one of its suite's `error_topics`.
    pub checks_only_errors: bool,
    /// Whether the case plays rounds, which go on after one has met a known defect.
    pub is_race: bool,
    /// Whether the suite's agent is attached, and not named on the command line.
    pub agent_comes_late: bool,
    /// What makes the case's scenarios, if it is a generated one.
    pub generator: Option<Generator>,
    /// The one that this launch plays.
    pub scenario: Option<Arc<Scenario>>,
    pub(crate) caller: ThreadKind,
    pub(crate) subjects: ThreadKind,
}

/// How the JVM is expected to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Exactly this exit code.
    Code(i32),
    /// Any code but 0, without a crash.
    Nonzero,
    /// A fatal error or a signal.
    Crash,
    /// Any code, without a crash.
    Any,
    /// Any code but 0, or `abort()` without a crash report. That is one way in which a JVM refuses
    /// a Java agent.
    NonzeroOrAbort,
    /// Any code, or `abort()` without a crash report.
    AnyOrAbort,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            requires: Vec::new(),
            assumes: Vec::new(),
            guest: None,
            args: Vec::new(),
            flags: Vec::new(),
            conditional_flags: Vec::new(),
            agents: Vec::new(),
            class_path: Vec::new(),
            upgrades: Vec::new(),
            environment: Vec::new(),
            capabilities: Vec::new(),
            suite_agent: false,
            checks_inside: false,
            debug_info: true,
            timeout: DEFAULT_TIMEOUT,
            exit: Exit::Code(0),
            covers: Vec::new(),
            may_share_jvm: false,
            is_about_threads: false,
            checks_only_errors: false,
            is_race: false,
            agent_comes_late: false,
            generator: None,
            scenario: None,
            caller: ThreadKind::Platform,
            subjects: ThreadKind::Platform,
        }
    }
}

impl Setup {
    /// Adds a requirement, such as `jdk >= 17`.
    pub fn require(&mut self, requirement: impl Into<String>) {
        self.requires.push(requirement.into());
    }

    /// Adds options for the JVM, after those so far.
    pub fn add_flags(&mut self, flags: impl Words) {
        self.flags.extend(flags.words());
    }

    /// Adds flags on those JVMs that meet the requirement. The case runs on the others too.
    pub fn add_flags_where(&mut self, requirement: impl Into<String>, flags: impl Words) {
        self.conditional_flags.push((requirement.into(), flags.words()));
    }

    /// Turns the flags that depend on a requirement into plain ones, or drops them.
    pub fn settle_flags(&mut self, holds: impl Fn(&str) -> bool) {
        for (requirement, flags) in std::mem::take(&mut self.conditional_flags) {
            self.add_flags(holds(&requirement).then_some(flags));
        }
    }

    /// Sets a switch that `conform.Under` reads.
    pub(crate) fn switch_on(&mut self, name: &str) {
        self.add_flags(["-Dconform.under=true".to_owned(), format!("-Dconform.under.{name}=true")]);
    }

    /// Has the suite's agent add a JVMTI capability, and requires that the JVM offers it.
    pub fn add_capability(&mut self, name: &str) {
        self.load_suite_agent();
        if name == "can_support_virtual_threads" {
            self.allow_virtual_threads();
        }
        self.require(format!("jvmti.{name}"));
        self.capabilities.push(name.to_owned());
    }

    /// Requires virtual threads, which are a preview feature in JDK 19 and 20.
    pub fn allow_virtual_threads(&mut self) {
        // The preview cannot change the course of a virtual thread.
        let redirects = |it: &String| {
            ["PopFrame", "ForceEarlyReturn", "StopThread"].iter().any(|name| it.starts_with(name))
        };
        self.require(if self.covers.iter().any(redirects) { "jdk >= 21" } else { "jdk >= 19" });
        let preview = ("jdk < 21".to_owned(), vec!["--enable-preview".to_owned()]);
        if !self.conditional_flags.contains(&preview) {
            self.conditional_flags.push(preview);
        }
    }

    /// Has the JVM start with the suite's agent, and requires JVMTI.
    pub fn load_suite_agent(&mut self) {
        if !std::mem::replace(&mut self.suite_agent, true) {
            self.require("jvmti");
        }
    }
}

/// One string or several, wherever flags or arguments are given.
pub trait Words {
    /// The strings, in order.
    fn words(&self) -> Vec<String>;
}

impl Words for str {
    fn words(&self) -> Vec<String> {
        vec![self.to_owned()]
    }
}

impl Words for String {
    fn words(&self) -> Vec<String> {
        vec![self.clone()]
    }
}

impl<T: Words + ?Sized> Words for &T {
    fn words(&self) -> Vec<String> {
        (**self).words()
    }
}

impl<T: Words> Words for [T] {
    fn words(&self) -> Vec<String> {
        self.iter().flat_map(Words::words).collect()
    }
}

impl<T: Words, const N: usize> Words for [T; N] {
    fn words(&self) -> Vec<String> {
        self.as_slice().words()
    }
}

impl<T: Words> Words for Vec<T> {
    fn words(&self) -> Vec<String> {
        self.as_slice().words()
    }
}

impl<T: Words> Words for Option<T> {
    fn words(&self) -> Vec<String> {
        self.as_slice().words()
    }
}
