//! Serves a running case, and remembers what it did.

use super::condition_counts::ConditionCounts;
use super::controls::Controls;
use super::launched::Launched;
use super::shared_launch::{SharedLaunch, can_share};
use super::{cause, verdict};
use crate::gate::{Circumstances, Narrowed, Staged};
use crate::jdk::Jdk;
use crate::launch::{JavaLine, Observation, Supplies};
use crate::results::{CaseResult, Verdict};
use crate::{Runner, gate, snapshots};
use jvm_conform_case::__private::SPARED_VARIABLE;
use jvm_conform_case::agent::events::{PATIENCE, PATIENCE_VARIABLE};
use jvm_conform_case::agent::journal::Kind;
use jvm_conform_case::{Case, Failure, FailureKind, Host, Outcome, Run, Setup, Version};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use tempfile::TempDir;

/// Each crash in a call at the case's own risk costs a launch.
const MOST_SPARED: usize = 100;

/// The place of the JVM that cases share, which the first of them to launch fills.
#[derive(Clone, Default)]
pub struct SharedSlot(Arc<Mutex<Option<SharedLaunch>>>);

impl SharedSlot {
    pub fn lock(&self) -> MutexGuard<'_, Option<SharedLaunch>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

pub struct CaseHost {
    runner: Arc<Runner>,
    case: Arc<Case>,
    jdk: Arc<Jdk>,
    slot: Option<SharedSlot>,
    under: Circumstances,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    folder: Option<TempDir>,
    started: usize,
    launches: Vec<Launched>,
    observed: BTreeMap<String, String>,
    condition_counts: ConditionCounts,
    snapshot: Option<String>,
    products: BTreeSet<PathBuf>,
    /// The first failure of a launch or a snapshot, which the body cannot swallow.
    failure: Option<Failure>,
}

impl CaseHost {
    pub fn new(
        runner: &Arc<Runner>,
        case: &Arc<Case>,
        jdk: &Arc<Jdk>,
        slot: Option<SharedSlot>,
    ) -> Self {
        Self {
            runner: Arc::clone(runner),
            case: Arc::clone(case),
            jdk: Arc::clone(jdk),
            slot,
            under: Circumstances::default(),
            state: Mutex::default(),
        }
    }

    pub fn under(self, under: &Circumstances) -> Self {
        Self { under: under.clone(), ..self }
    }

    /// The JDK as the running case sees it.
    pub fn facts(&self) -> Narrowed<'_> {
        self.under.narrow(self.runner.gate(&self.jdk).within(&self.case.setup))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }

    fn remembering<T>(&self, outcome: Outcome<T>) -> Outcome<T> {
        outcome.inspect_err(|failure| {
            self.state().failure.get_or_insert_with(|| failure.clone());
        })
    }

    /// A new or existing folder inside the case's own.
    fn subfolder(&self, name: &str) -> Outcome<PathBuf> {
        let mut state = self.state();
        let folder = match &state.folder {
            Some(folder) => folder,
            None => state.folder.insert(
                self.runner.cache.new_run_folder(&self.case.name).map_err(Failure::harness)?,
            ),
        };
        let path = folder.path().join(name);
        fs::create_dir_all(&path).map_err(Failure::harness)?;
        Ok(path)
    }

    fn timeout(&self, setup: &Setup) -> Duration {
        let timeout = self.under.hang_limit.map_or(setup.timeout, |limit| limit.min(setup.timeout));
        self.runner.settings.stretch(timeout, &self.jdk)
    }

    fn launch_alone(&self, line: &JavaLine) -> Outcome<Launched> {
        let number = {
            let mut state = self.state();
            state.started += 1;
            state.started
        };
        let directory = self.subfolder(&format!("launch-{number}"))?;
        let command = line.command(&directory).map_err(Failure::harness)?;
        let finished = command.run(self.timeout(line.setup)).map_err(Failure::harness)?;
        Ok(Launched { command, observation: Observation::collect(finished, &directory) })
    }

    /// Gives none if this launch cannot have the shared JVM.
    fn launch_in_shared_jvm(&self, line: &JavaLine) -> anyhow::Result<Option<Launched>> {
        let gate = self.runner.gate(&self.jdk);
        let Some(slot) = self.slot.as_ref().filter(|_| can_share(line.setup, &gate)) else {
            return Ok(None);
        };
        let mut slot = slot.lock();
        let shared = match &mut *slot {
            Some(shared) if shared.suits(line) => shared,
            Some(_) => return Ok(None),
            None => slot.insert(SharedLaunch::start(line, &self.runner.cache)?),
        };
        let observation = shared.serve(line, self.timeout(line.setup))?;
        Ok(observation.map(|observation| Launched { command: shared.command.clone(), observation }))
    }

    /// Ends the shared JVM. If that goes wrong, it counts as a launch of this case.
    pub fn end_shared_launch(&self) -> Outcome {
        let mut slot = self.slot.as_ref().expect("the case had a turn").lock();
        let Some(shared) = slot.as_mut() else { return Ok(()) };
        let ending = shared.end(self.timeout(&self.case.setup)).map_err(Failure::harness)?;
        let Some(observation) = ending else { return Ok(()) };
        let judged = observation.judge_ending(&Setup::default(), &self.runner.gate(&self.jdk));
        judged.map(drop).inspect_err(|_| {
            self.state().launches.push(Launched { command: shared.command.clone(), observation });
        })
    }

    pub fn was_shared(&self) -> bool {
        self.state().launches.iter().any(Launched::is_shared)
    }

    /// Makes the shared JVM's folder the one that a failure keeps.
    pub fn adopt(&self, folder: Option<TempDir>) {
        if folder.is_some() {
            self.state().folder = folder;
        }
    }

    /// Admits a launch under the conditions, and builds all that it needs.
    pub fn prepare(&self, setup: &Setup) -> Outcome<(Staged, Supplies)> {
        let (runner, jdk) = (&self.runner, &self.jdk);
        let mut staged = self.under.stage(&self.case, setup, runner.gate(jdk))?;
        let mut supplies = runner.supply(self.case.suite, jdk, &staged.setup)?;
        if !staged.flags.0.is_empty() {
            let overruled = self.controls(&self.subfolder("")?).overruled(&staged.flags);
            overruled.map_err(Failure::harness)?.map_or(Ok(()), |why| Err(Failure::skip(why)))?;
        }
        for provision in self.under.conditions.iter().filter_map(|it| it.provision) {
            runner.provide(provision, jdk, &mut staged.setup, &mut supplies)?;
        }
        if self.under.hang_limit.is_some() {
            // A wait that gives up says more than a hang.
            let share =
                (self.timeout(setup).as_secs_f64() / 2.0 / PATIENCE.as_secs_f64()).to_string();
            staged.setup.environment.push((PATIENCE_VARIABLE.to_owned(), share));
        }
        Ok((staged, supplies))
    }

    fn launch_and_judge(&self, original: &Setup) -> Outcome<Run> {
        let gate = self.runner.gate(&self.jdk);
        let (Staged { setup, flags }, supplies) = self.prepare(original)?;
        let setup = &setup;
        let products = supplies.guests.iter().chain(&supplies.jars).chain(&supplies.suite_agent);
        self.state().products.extend(products.cloned());
        let line = JavaLine {
            jdk: &self.jdk,
            settings: &self.runner.settings,
            case_name: &self.case.name,
            setup,
            supplies: &supplies,
        };
        let Launched { command, observation } =
            match self.launch_in_shared_jvm(&line).map_err(Failure::harness)? {
                Some(launched) => launched,
                None => self.launch_alone(&line)?,
            };
        for (key, value) in
            observation.records(Kind::Observed).filter_map(|text| text.split_once(" = "))
        {
            self.observe(key, value.to_owned());
        }
        let mut run = observation.judge(setup, &gate);
        if run.as_ref().is_err_and(|failure| failure.kind == FailureKind::Check)
            && let Some(reason) =
                self.controls(&command.directory).refused_mix(original, &flags, &observation)
        {
            run = Err(Failure::skip(reason));
        }
        self.state().condition_counts.add(&self.under, &observation, &command.directory, &supplies);
        let fatal_risk = observation.fatal_risk().map(str::to_owned);
        self.state().launches.push(Launched { command, observation });
        match fatal_risk {
            Some(_) if self.was_shared() => Err(Failure::skip("it costs a shared JVM its life")),
            Some(key) => self.launch_sparing(&key, original.clone()),
            None => run,
        }
    }

    /// A crash that breaks no promise is observed, and costs no other check its run.
    fn launch_sparing(&self, key: &str, mut setup: Setup) -> Outcome<Run> {
        self.observe(key, "crashes".to_owned());
        match setup.environment.iter_mut().find(|(name, _)| name == SPARED_VARIABLE) {
            Some((_, keys)) if keys.lines().count() >= MOST_SPARED => {
                return Err(Failure::skip(format_args!(
                    "the JVM crashed in more than {MOST_SPARED} calls that it need not survive"
                )));
            }
            Some((_, keys)) => *keys += &format!("\n{key}"),
            None => setup.environment.push((SPARED_VARIABLE.to_owned(), key.to_owned())),
        }
        self.launch_and_judge(&setup)
    }

    fn controls<'a>(&'a self, directory: &'a Path) -> Controls<'a> {
        Controls { runner: &self.runner, jdk: &self.jdk, directory }
    }

    /// Why the machine, and not the JVM, may have caused this verdict.
    fn fault_behind(&self, verdict: Verdict) -> Option<String> {
        let state = self.state();
        let observations: Vec<&Observation> =
            state.launches.iter().map(|it| &it.observation).collect();
        let controls = self.controls(state.folder.as_ref()?.path());
        let checked = match verdict {
            Verdict::Fail | Verdict::Error => {
                controls.after_failure(&observations, &state.products)
            }
            Verdict::Skip => Ok(()),
            _ if observations.iter().any(|it| it.ended_early()) => {
                controls.after_refusal(&state.products)
            }
            _ => Ok(()),
        };
        checked.err().map(|fault| format!("{fault:#}"))
    }

    /// Notes a part of the cache on which the verdict rests.
    fn using(&self, product: Outcome<PathBuf>) -> Outcome<PathBuf> {
        product.inspect(|path| {
            self.state().products.insert(path.clone());
        })
    }

    /// A JVM that is wrong gets a known-defect entry, never a snapshot.
    fn may_bless(&self) -> bool {
        self.runner
            .settings
            .known_defects
            .listed_for(&self.case.name, &self.runner.gate(&self.jdk))
            .is_empty()
    }

    /// Corrects what the body returned by what the harness saw.
    pub fn overrule(&self, outcome: Outcome) -> Outcome {
        let mut state = self.state();
        match (state.failure.take(), outcome) {
            (Some(failure), _) => Err(failure),
            (None, Ok(())) if state.launches.is_empty() => {
                Err(Failure::harness("the case launched no JVM"))
            }
            (None, outcome) => outcome,
        }
    }

    /// Rules out the machine, adds the launches to the result, and keeps their files if the case
    /// went wrong or met a known defect. No secret is left in either.
    pub fn finish(&self, result: &mut CaseResult) {
        if let Some(fault) = self.fault_behind(result.verdict) {
            verdict::blame_machine(result, &fault);
        }
        let state = std::mem::take(&mut *self.state());
        state.condition_counts.qualify(result, &self.under);
        let secrets = &self.runner.secrets;
        // The cause is cut from the reason, and half a secret could not be found.
        secrets.mask_result(result);
        result.cause = cause::of(result);
        let went_wrong = result.verdict.went_wrong() || result.verdict == Verdict::KnownDefect;
        result.launches =
            state.launches.iter().map(|launched| launched.record(went_wrong, secrets)).collect();
        result.observed = state.observed;
        let rerun = self.runner.settings.rerun_command.as_ref().filter(|_| went_wrong);
        result.rerun = rerun.map(|command| {
            let subject = [result.case.as_str(), "--jdk", &result.jdk];
            let under = result.under.iter().map(|name| format!("--under={name}"));
            let effort = Some(self.runner.settings.effort).filter(|effort| *effort > 1);
            let options = Vec::from_iter(
                (under.chain(result.seed.map(|seed| format!("--seed={seed}"))))
                    .chain(effort.map(|effort| format!("--effort={effort}"))),
            );
            let words = command.iter().chain(&options).chain(&result.after);
            shell_words::join(words.map(String::as_str).chain(subject))
        });
        let kept = state.folder.filter(|_| went_wrong).map(|folder| match result.verdict {
            Verdict::KnownDefect => self.runner.cache.keep_while_there_is_room(folder),
            _ => folder.keep(),
        });
        kept.iter().for_each(|folder| secrets.mask_folder(folder));
        secrets.mask_result(result);
        result.files = kept.map(|folder| folder.display().to_string());
        if let (Some(blessing), Some(text)) = (&self.runner.settings.blessing, state.snapshot)
            && result.verdict == Verdict::Pass
        {
            blessing.offer(&self.case, &self.jdk.version, &text);
        }
    }
}

impl Host for CaseHost {
    fn launch(&self, setup: &Setup) -> Outcome<Run> {
        self.remembering(self.launch_and_judge(setup))
    }

    fn compare_with_snapshot(&self, text: &str) -> Outcome {
        self.observe("snapshot", text.trim_end().to_owned());
        if self.state().snapshot.replace(text.to_owned()).is_some() {
            return self
                .remembering(Err(Failure::harness("a case has one snapshot; join the texts")));
        }
        if self.runner.settings.blessing.is_some() && self.may_bless() {
            return Ok(());
        }
        self.remembering(snapshots::compare(
            &self.case,
            self.jdk.version.release(),
            text,
            &self.runner.cache,
        ))
    }

    fn observe(&self, key: &str, value: String) {
        self.state().observed.insert(key.to_owned(), value);
    }

    fn holds(&self, requirement: &str) -> bool {
        self.remembering(gate::parse(requirement)).is_ok_and(|parsed| parsed.holds(&self.facts()))
    }

    fn version(&self) -> &Version {
        &self.jdk.version
    }

    fn effort(&self) -> u32 {
        self.runner.settings.effort
    }

    fn users_jars(&self) -> &[PathBuf] {
        &self.runner.settings.jars
    }

    fn home(&self) -> &Path {
        &self.jdk.home
    }

    fn guest_classes(&self, debug_info: bool) -> Outcome<PathBuf> {
        self.using(self.runner.guest_classes(self.case.suite, &self.jdk, debug_info))
    }

    fn agent_library(&self) -> Outcome<PathBuf> {
        self.using(self.runner.agent_library(self.case.suite))
    }

    fn scratch(&self) -> Outcome<PathBuf> {
        self.subfolder("scratch")
    }
}
