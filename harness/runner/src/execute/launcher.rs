//! Makes the launches of one case.

use super::context::Context;
use super::controls::Controls;
use super::evidence::Evidence;
use super::launched::Launched;
use super::shared_launch::{SharedLaunch, SharedSlot, can_share};
use crate::gate::Staged;
use crate::launch::{JavaLine, Observation};
use crate::supplies::Supplies;
use crate::supplies::provisions::provide;
use jvm_conform_base::agent::events::{PATIENCE, PATIENCE_VARIABLE};
use jvm_conform_base::agent::journal::Kind;
use jvm_conform_base::protocol::SPARED_VARIABLE;
use jvm_conform_base::{Failure, FailureKind, Outcome, Run, Setup};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

/// Each crash in a call at the case's own risk costs a launch.
const MOST_SPARED: usize = 100;

pub struct Launcher {
    pub context: Context,
    slot: Option<SharedSlot>,
    evidence: Mutex<Evidence>,
}

impl Launcher {
    /// With a slot, it launches in the shared JVM wherever it can.
    pub fn new(context: Context, slot: Option<SharedSlot>) -> Self {
        Self { context, slot, evidence: Mutex::default() }
    }

    pub fn evidence(&self) -> MutexGuard<'_, Evidence> {
        self.evidence.lock().expect("nothing panics under this lock")
    }

    /// A new or existing folder inside the case's own.
    pub fn subfolder(&self, name: &str) -> Outcome<PathBuf> {
        let mut evidence = self.evidence();
        let folder = match &evidence.folder {
            Some(folder) => folder,
            None => evidence.folder.insert(
                self.context
                    .runner
                    .cache
                    .new_run_folder(&self.context.case.name)
                    .map_err(Failure::harness)?,
            ),
        };
        let path = folder.path().join(name);
        fs::create_dir_all(&path).map_err(Failure::harness)?;
        Ok(path)
    }

    /// Admits a launch under the conditions, and builds all that it needs.
    pub fn prepare(&self, setup: &Setup) -> Outcome<(Staged, Supplies)> {
        let (supplier, gate) = (self.context.supplier(), self.context.gate());
        let mut staged = self.context.under.stage(&self.context.case, setup, gate)?;
        let mut supplies = supplier.supply(&staged.setup)?;
        if !staged.flags.0.is_empty() {
            let overruled = self.controls(&self.subfolder("")?).overruled(&staged.flags);
            overruled.map_err(Failure::harness)?.map_or(Ok(()), |why| Err(Failure::skip(why)))?;
        }
        for provision in self.context.under.conditions.iter().filter_map(|it| it.provision) {
            provide(supplier.products, gate, provision, &mut staged.setup, &mut supplies)?;
        }
        if self.context.under.hang_limit.is_some() {
            // A wait that gives up says more than a hang.
            let share = (self.context.timeout(setup).as_secs_f64() / 2.0 / PATIENCE.as_secs_f64())
                .to_string();
            staged.setup.environment.push((PATIENCE_VARIABLE.to_owned(), share));
        }
        Ok((staged, supplies))
    }

    /// Starts a JVM, or takes a turn in the shared one, and judges how that ended.
    pub fn launch(&self, original: &Setup) -> Outcome<Run> {
        let gate = self.context.gate();
        let (Staged { setup, flags }, supplies) = self.prepare(original)?;
        let setup = &setup;
        let products = supplies.guests.iter().chain(&supplies.jars).chain(&supplies.suite_agent);
        self.evidence().products.extend(products.cloned());
        let line = JavaLine {
            jdk: &self.context.jdk,
            settings: &self.context.runner.settings,
            case_name: &self.context.case.name,
            setup,
            supplies: &supplies,
        };
        let Launched { command, observation } =
            match self.launch_in_shared_jvm(&line).map_err(Failure::harness)? {
                Some(launched) => launched,
                None => self.launch_alone(&line)?,
            };
        let observed = observation.records(Kind::Observed).filter_map(|it| it.split_once(" = "));
        self.evidence().observed.extend(observed.map(|(key, value)| (key.into(), value.into())));
        let mut run = observation.judge(setup, &gate);
        if run.as_ref().is_err_and(|failure| failure.kind == FailureKind::Check)
            && let Some(reason) =
                self.controls(&command.directory).refused_mix(original, &flags, &observation)
        {
            run = Err(Failure::skip(reason));
        }
        self.evidence().condition_counts.add(
            &self.context.under,
            &observation,
            &command.directory,
            &supplies,
        );
        let fatal_risk = observation.fatal_risk().map(str::to_owned);
        self.evidence().launches.push(Launched { command, observation });
        match fatal_risk {
            Some(_) if self.was_shared() => Err(Failure::skip("it costs a shared JVM its life")),
            Some(key) => self.launch_sparing(&key, original.clone()),
            None => run,
        }
    }

    fn launch_alone(&self, line: &JavaLine) -> Outcome<Launched> {
        let number = {
            let mut evidence = self.evidence();
            evidence.started += 1;
            evidence.started
        };
        let directory = self.subfolder(&format!("launch-{number}"))?;
        let command = line.command(&directory).map_err(Failure::harness)?;
        let finished = command.run(self.context.timeout(line.setup)).map_err(Failure::harness)?;
        Ok(Launched { command, observation: Observation::collect(finished, &directory) })
    }

    /// Gives none if this launch cannot have the shared JVM.
    fn launch_in_shared_jvm(&self, line: &JavaLine) -> anyhow::Result<Option<Launched>> {
        let gate = self.context.gate();
        let Some(slot) = self.slot.as_ref().filter(|_| can_share(line.setup, &gate)) else {
            return Ok(None);
        };
        let mut slot = slot.lock();
        let shared = match &mut *slot {
            Some(shared) if shared.suits(line) => shared,
            Some(_) => return Ok(None),
            None => slot.insert(SharedLaunch::start(line, &self.context.runner.cache)?),
        };
        let observation = shared.serve(line, self.context.timeout(line.setup))?;
        Ok(observation.map(|observation| Launched { command: shared.command.clone(), observation }))
    }

    /// A crash that breaks no promise is observed, and costs no other check its run.
    fn launch_sparing(&self, key: &str, mut setup: Setup) -> Outcome<Run> {
        self.evidence().observed.insert(key.to_owned(), "crashes".to_owned());
        match setup.environment.iter_mut().find(|(name, _)| name == SPARED_VARIABLE) {
            Some((_, keys)) if keys.lines().count() >= MOST_SPARED => {
                return Err(Failure::skip(format_args!(
                    "the JVM crashed in more than {MOST_SPARED} calls that it need not survive"
                )));
            }
            Some((_, keys)) => *keys += &format!("\n{key}"),
            None => setup.environment.push((SPARED_VARIABLE.to_owned(), key.to_owned())),
        }
        self.launch(&setup)
    }

    /// Ends the shared JVM. If that goes wrong, it counts as a launch of this case.
    pub fn end_shared_launch(&self) -> Outcome {
        let mut slot = self.slot.as_ref().expect("the case had a turn").lock();
        let Some(shared) = slot.as_mut() else { return Ok(()) };
        let ending =
            shared.end(self.context.timeout(&self.context.case.setup)).map_err(Failure::harness)?;
        let Some(observation) = ending else { return Ok(()) };
        let judged = observation.judge_ending(&Setup::default(), &self.context.gate());
        judged.map(drop).inspect_err(|_| {
            self.evidence()
                .launches
                .push(Launched { command: shared.command.clone(), observation });
        })
    }

    pub fn was_shared(&self) -> bool {
        self.evidence().launches.iter().any(Launched::is_shared)
    }

    fn controls<'a>(&'a self, directory: &'a Path) -> Controls<'a> {
        Controls { runner: &self.context.runner, jdk: &self.context.jdk, directory }
    }
}
