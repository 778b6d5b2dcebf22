//! The JVM that some cases share, and who has been in it.

use crate::Runner;
use crate::gate::{Gate, Terms};
use crate::launch::{JavaLine, Observation, SharedJvm};
use anyhow::Result;
use jvm_conform_base::{Assumption, Case, Exit, Setup};
use jvm_conform_jdk::Cache;
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::process::Command;
use jvm_conform_requires::Facts;
use jvm_conform_results::Harm;
use jvm_conform_results::known_defects::Defect;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Keeps all requests, so that the rerun line repeats the whole sequence.
const REQUESTS: &str = "requests";

/// Whether a launch needs nothing that only a JVM's start or end can give.
pub fn can_share(setup: &Setup, gate: &Gate) -> bool {
    setup.may_share_jvm
        && !setup.assumes.contains(&Assumption::OwnJvm)
        && setup.agents.is_empty()
        && setup.class_path.is_empty()
        && setup.exit == Exit::Code(0)
        && setup.suite_agent == setup.checks_inside
        && Terms::of(setup).is_ok_and(|terms| !terms.loads_java_agent)
        && gate.tsx_for(setup).is_none()
        && gate.lacks("gc.reclaims").is_none()
}

/// Equal for cases whose JVMs start alike.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct SharingKey {
    suite: &'static str,
    flags: Vec<String>,
    /// Races keep to themselves, so that no other case meets what they leave behind.
    is_race: bool,
    capabilities: Option<BTreeSet<String>>,
    libraries: Vec<&'static str>,
}

/// Gives none for a case that runs alone.
pub(crate) fn sharing_key(runner: &Runner, case: &Case, jdk: &Jdk) -> Option<SharingKey> {
    let (setup, gate) = (&case.setup, &runner.gate(jdk));
    // Any other defect would be met twice, first in the shared JVM and then alone.
    let is_cheap = |defect: &&Defect| defect.intermittent && defect.harm != Some(Harm::Hang);
    let shares = !runner.settings.isolate
        && runner.settings.under.conditions.is_empty()
        && can_share(setup, gate)
        && runner.settings.known_defects.listed_for(&case.name, gate).iter().all(is_cheap)
        && gate.admit(setup).is_ok();
    let terms = Terms::of(setup).ok().filter(|_| shares)?;
    let mut settled = setup.clone();
    settled.settle_flags(|requirement| gate.holds(requirement));
    Some(SharingKey {
        suite: case.suite.name,
        flags: settled.flags,
        is_race: setup.is_race,
        capabilities: setup.suite_agent.then(|| gate.profile().start_only(setup)),
        libraries: terms.libraries().iter().map(|library| library.name).collect(),
    })
}

/// One JVM's life, from its first case on.
pub struct SharedLaunch {
    pub folder: TempDir,
    pub command: Command,
    jvm: Option<SharedJvm>,
}

impl SharedLaunch {
    pub fn start(line: &JavaLine, cache: &Cache) -> Result<Self> {
        let folder = cache.new_run_folder(line.case_name)?;
        let command = Command { input: Some(REQUESTS), ..line.shared_jvm_command(folder.path())? };
        Ok(Self { folder, jvm: Some(SharedJvm::start(command.clone())?), command })
    }

    pub fn is_running(&self) -> bool {
        self.jvm.is_some()
    }

    /// Whether this launch would start just such a JVM.
    pub fn suits(&self, line: &JavaLine) -> bool {
        line.shared_jvm_command(Path::new("")).is_ok_and(|wanted| {
            (wanted.argv, wanted.environment)
                == (self.command.argv.clone(), self.command.environment.clone())
        })
    }

    /// Gives none if the JVM has ended.
    pub fn serve(&mut self, line: &JavaLine, timeout: Duration) -> Result<Option<Observation>> {
        let request = line.request()?;
        let Some(jvm) = self.jvm.take() else { return Ok(None) };
        let mut log =
            File::options().append(true).create(true).open(self.folder.path().join(REQUESTS))?;
        log.write_all(request.as_bytes())?;
        let observation;
        (observation, self.jvm) = jvm.serve(&request, timeout)?;
        Ok(Some(observation))
    }

    /// Gives none if the JVM had ended already, as part of a case.
    pub fn end(&mut self, timeout: Duration) -> Result<Option<Observation>> {
        self.jvm.take().map(|jvm| jvm.end(Instant::now(), timeout)).transpose()
    }
}

/// The place of the JVM that cases share, which the first of them to launch fills.
#[derive(Clone, Default)]
pub struct SharedSlot(Arc<Mutex<Option<SharedLaunch>>>);

impl SharedSlot {
    pub fn lock(&self) -> MutexGuard<'_, Option<SharedLaunch>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}
