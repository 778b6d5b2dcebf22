//! What the user has chosen for a run.

use crate::gate::{Circumstances, RtmMode, Strictness};
use crate::snapshots::Blessing;
use anyhow::Result;
use jvm_conform_base::{Scenario, Suite};
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::options::VmOptions;
use jvm_conform_results::known_defects::KnownDefects;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// Longer than any run, and short enough to add to the clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// About how many times as long a build with assertions takes.
const DEBUG_SLOWNESS: f64 = 4.0;

/// The options of a run.
pub struct Settings {
    /// The user's options, which each JVM gets.
    pub vm_options: VmOptions,
    /// Options that make the JVM under test what it is, and so rule no case out.
    pub planted_options: Vec<String>,
    /// What executes transactions.
    pub rtm: RtmMode,
    /// How readily software TSX aborts.
    pub rtm_model: Strictness,
    /// Multiplies each timeout.
    pub timeout_factor: f64,
    /// Multiplies the rounds of races and repetitions.
    pub effort: u32,
    /// The user's own code, for the cases that take any.
    pub jars: Vec<PathBuf>,
    /// Whether each case gets a JVM of its own, also one that could share.
    pub isolate: bool,
    /// The conditions of each case.
    pub under: Circumstances,
    /// By the case's name, the scenarios that a generated case plays in place of those of its seeds.
    pub scenarios: HashMap<String, Vec<Scenario>>,
    /// The entries that excuse failures.
    pub known_defects: KnownDefects,
    /// If present, collects output instead of comparing it with snapshots.
    pub blessing: Option<Blessing>,
    /// For some suites by name, where output that differs is left for `cargo insta review`.
    pub review_folders: HashMap<&'static str, PathBuf>,
    /// Compiles the guests for each JDK that is not newer.
    pub compile_jdk: Option<Arc<Jdk>>,
    /// The command that runs a case again, without the case and its JDK.
    pub rerun_command: Option<Vec<String>>,
    /// The words that chose the cases, for the result file.
    pub selection: Option<Vec<String>>,
}

impl Settings {
    /// The defaults, with the suites' own known defects.
    pub fn new(suites: &[&Suite]) -> Result<Self> {
        let known_defects = KnownDefects::of(suites)?;
        Ok(Self {
            vm_options: VmOptions::default(),
            rtm: RtmMode::Auto,
            rtm_model: Strictness::default(),
            timeout_factor: 1.0,
            effort: 1,
            jars: Vec::new(),
            isolate: false,
            under: Circumstances::default(),
            scenarios: HashMap::new(),
            known_defects,
            blessing: None,
            review_folders: HashMap::new(),
            compile_jdk: None,
            planted_options: Vec::new(),
            rerun_command: None,
            selection: None,
        })
    }

    /// What each timeout is multiplied by on this JDK.
    pub(crate) fn factor_on(&self, jdk: &Jdk) -> f64 {
        let is_debug = jdk.profile.capabilities.contains("vm.debug");
        self.timeout_factor * if is_debug { DEBUG_SLOWNESS } else { 1.0 }
    }

    /// A timeout as it holds on this JDK.
    pub fn stretch(&self, timeout: Duration, jdk: &Jdk) -> Duration {
        let seconds = timeout.as_secs_f64() * self.factor_on(jdk);
        Duration::try_from_secs_f64(seconds).unwrap_or(LONGEST_TIMEOUT).min(LONGEST_TIMEOUT)
    }
}
