//! The JVM as a body outside it sees it.

use crate::{Agent, Exit, Failure, Outcome, Program, Run, Scenario, Setup, Version, Words};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Which cases are compared with one snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnapshotScope {
    /// One case, and its twin on virtual threads.
    Case,
    /// All cases of a function, whatever their parameters.
    Function,
}

/// What the harness does for a running case. Each method serves the one of [`Jvm`] that it names.
pub trait Host: Send + Sync {
    /// [`Jvm::run`]
    fn launch(&self, setup: &Setup) -> Outcome<Run>;
    /// [`Jvm::snapshot`] and [`Jvm::common_snapshot`]
    fn compare_with_snapshot(&self, text: &str, scope: SnapshotScope) -> Outcome;
    /// [`Jvm::observe`]
    fn observe(&self, key: &str, value: String);
    /// [`Jvm::has`]
    fn holds(&self, requirement: &str) -> bool;
    /// [`Jvm::version`]
    fn version(&self) -> &Version;
    /// [`Jvm::home`]
    fn home(&self) -> &Path;
    /// [`Jvm::guest_classes`]
    fn guest_classes(&self, debug_info: bool) -> Outcome<PathBuf>;
    /// [`Jvm::agent_library`]
    fn agent_library(&self) -> Outcome<PathBuf>;
    /// [`Jvm::program`]: gives the folder of the classes.
    fn compile(&self, program: &Program) -> Outcome<PathBuf>;
    /// [`Jvm::scratch`]
    fn scratch(&self) -> Outcome<PathBuf>;
    /// [`Jvm::effort`]
    fn effort(&self) -> u32;
    /// [`Jvm::users_jars`]
    fn users_jars(&self) -> &[PathBuf];
}

/// The JVM under test, set up as the case declares. The methods that change it return a copy, so
/// that one body can launch several variations.
#[derive(Clone)]
pub struct Jvm {
    host: Arc<dyn Host>,
    setup: Setup,
}

impl Jvm {
    /// For the harness, which hands it to a body.
    pub fn new(host: Arc<dyn Host>, setup: Setup) -> Self {
        Self { host, setup }
    }

    /// Launches the JVM and waits for it. A crash, a hang, an unexpected exit, an early end or a
    /// failure inside the JVM fails the case, even if the body ignores the result.
    pub fn run(&self) -> Outcome<Run> {
        let mut setup = self.setup.clone();
        setup.settle_flags(|requirement| self.has(requirement));
        self.host.launch(&setup)
    }

    /// What `--effort` says: how many times longer than in a default run a case may go on.
    pub fn effort(&self) -> u32 {
        self.host.effort()
    }

    /// The scenario that a case with a generator is to play.
    pub fn scenario(&self) -> Outcome<&Scenario> {
        self.setup.scenario.as_deref().ok_or_else(|| Failure::harness("the case has no generator"))
    }

    /// A copy that runs the program's `Main` as its guest, once that is compiled for this JDK.
    pub fn program(&self, program: &Program) -> Outcome<Self> {
        let classes = self.host.compile(program)?;
        Ok(self.args(&program.args).with(|setup| {
            setup.guest = Some("Main".to_owned());
            setup.class_path.push(classes);
        }))
    }

    /// For a case that takes seconds.
    pub fn skip_in_default_run(&self) -> Outcome {
        if self.effort() < 2 {
            crate::skip!("it takes long, so it runs in a hunt or with --effort 2");
        }
        Ok(())
    }

    /// The jars that `--jar` names.
    pub fn users_jars(&self) -> &[PathBuf] {
        self.host.users_jars()
    }

    /// How it will be launched.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// A copy with any change to the setup.
    #[must_use]
    pub fn with(&self, change: impl FnOnce(&mut Setup)) -> Self {
        let mut copy = self.clone();
        change(&mut copy.setup);
        copy
    }

    /// A copy with more JVM flags.
    #[must_use]
    pub fn flags(&self, flags: impl Words) -> Self {
        self.with(|setup| setup.add_flags(flags))
    }

    /// A copy with more arguments for the guest.
    #[must_use]
    pub fn args(&self, args: impl Words) -> Self {
        self.with(|setup| setup.args.extend(args.words()))
    }

    /// A copy with one more agent.
    #[must_use]
    pub fn agent(&self, agent: impl Into<Agent>) -> Self {
        self.with(|setup| setup.agents.push(agent.into()))
    }

    /// A copy that is expected to end in this way.
    #[must_use]
    pub fn exit(&self, exit: Exit) -> Self {
        self.with(|setup| setup.exit = exit)
    }

    /// Compares the text with the case's snapshot.
    pub fn snapshot(&self, text: impl Display) -> Outcome {
        self.host.compare_with_snapshot(&text.to_string(), SnapshotScope::Case)
    }

    /// Compares the text with one snapshot for all values of the case's parameters.
    pub fn common_snapshot(&self, text: impl Display) -> Outcome {
        self.host.compare_with_snapshot(&text.to_string(), SnapshotScope::Function)
    }

    /// Notes behaviour in the result file. The value must be the same in each run on one JDK.
    pub fn observe(&self, key: &str, value: impl Display) {
        self.host.observe(key, value.to_string());
    }

    /// Whether a requirement holds: `jvm.has("jdk >= 17")`.
    pub fn has(&self, requirement: &str) -> bool {
        self.host.holds(requirement)
    }

    /// The JDK's version.
    pub fn version(&self) -> &Version {
        self.host.version()
    }

    /// The feature release: 17 for 17.0.18.
    pub fn release(&self) -> u32 {
        self.version().release()
    }

    /// The JDK's home folder.
    pub fn home(&self) -> &Path {
        self.host.home()
    }

    /// The folder of the compiled guests, which is shared and must not be changed.
    pub fn guest_classes(&self) -> Outcome<PathBuf> {
        self.host.guest_classes(self.setup.debug_info)
    }

    /// The suite's agent as a file.
    pub fn agent_library(&self) -> Outcome<PathBuf> {
        self.host.agent_library()
    }

    /// A folder of this case, for files that a launch needs.
    pub fn scratch(&self) -> Outcome<PathBuf> {
        self.host.scratch()
    }
}
