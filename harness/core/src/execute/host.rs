//! Serves a running case, and remembers what it did.

use super::controls::Controls;
use crate::jdk::Jdk;
use crate::launch::{JavaLine, Observation};
use crate::results::{CaseResult, Launch, Verdict};
use crate::{Runner, gate, snapshots};
use jvm_conform_case::__private::SPARED_VARIABLE;
use jvm_conform_case::agent::journal::Kind;
use jvm_conform_case::{Case, Failure, FailureKind, Host, Outcome, Run, Setup, Version};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use tempfile::TempDir;

/// Longer than any run, and short enough to add to the clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Each crash in a call at the case's own risk costs a launch.
const MOST_SPARED: usize = 100;

pub struct CaseHost {
    runner: Arc<Runner>,
    case: Arc<Case>,
    jdk: Arc<Jdk>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    folder: Option<TempDir>,
    started: usize,
    launches: Vec<Launched>,
    observed: BTreeMap<String, String>,
    snapshot: Option<String>,
    products: BTreeSet<PathBuf>,
    /// The first failure of a launch or a snapshot, which the body cannot swallow.
    failure: Option<Failure>,
}

struct Launched {
    command: crate::launch::Command,
    observation: Observation,
}

impl CaseHost {
    pub fn new(runner: &Arc<Runner>, case: &Arc<Case>, jdk: &Arc<Jdk>) -> Self {
        Self {
            runner: Arc::clone(runner),
            case: Arc::clone(case),
            jdk: Arc::clone(jdk),
            state: Mutex::default(),
        }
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

    fn launch_and_judge(&self, setup: &Setup) -> Outcome<Run> {
        let settings = &self.runner.settings;
        let gate = self.runner.gate(&self.jdk);
        gate.admit(setup)?;
        let classes = self.runner.class_path(self.case.suite, &self.jdk, setup)?;
        self.state().products.extend(classes.iter().cloned());
        let line = JavaLine {
            gate,
            settings,
            case_name: &self.case.name,
            setup,
            classes: &classes,
            suite_agent: setup.suite_agent.then(|| self.agent_library()).transpose()?,
        };
        let number = {
            let mut state = self.state();
            state.started += 1;
            state.started
        };
        let directory = self.subfolder(&format!("launch-{number}"))?;
        let command = line.command(&directory).map_err(Failure::harness)?;
        let timeout =
            Duration::try_from_secs_f64(setup.timeout.as_secs_f64() * settings.timeout_factor);
        let finished = command
            .run(timeout.unwrap_or(LONGEST_TIMEOUT).min(LONGEST_TIMEOUT))
            .map_err(Failure::harness)?;
        let observation = Observation::collect(finished, &directory);
        for (key, value) in
            observation.records(Kind::Observed).filter_map(|text| text.split_once(" = "))
        {
            self.observe(key, value.to_owned());
        }
        let mut run = observation.judge(setup, &gate);
        if run.as_ref().is_err_and(|failure| failure.kind == FailureKind::Check)
            && let Some(reason) = self.controls(&directory).refused_mix(setup, &observation)
        {
            run = Err(Failure::skip(reason));
        }
        let fatal_risk = observation.fatal_risk().map(str::to_owned);
        self.state().launches.push(Launched { command, observation });
        match fatal_risk {
            Some(key) => self.launch_sparing(&key, setup.clone()),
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
    pub fn fault_behind(&self, verdict: Verdict) -> Option<String> {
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
            .applying(&self.case.name, &self.runner.gate(&self.jdk))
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

    /// Adds the launches to the result, and keeps their files if the case went wrong or met a
    /// known defect.
    pub fn finish(&self, result: &mut CaseResult) {
        let state = std::mem::take(&mut *self.state());
        let went_wrong = result.verdict.went_wrong() || result.verdict == Verdict::KnownDefect;
        result.launches =
            state.launches.iter().map(|launched| launched.record(went_wrong)).collect();
        result.observed = state.observed;
        let rerun = self.runner.settings.rerun_command.as_ref().filter(|_| went_wrong);
        result.rerun = rerun.map(|command| {
            let subject = [result.case.as_str(), "--jdk", &result.jdk];
            shell_words::join(command.iter().map(String::as_str).chain(subject))
        });
        result.files =
            state.folder.filter(|_| went_wrong).map(|folder| folder.keep().display().to_string());
        if let (Some(blessing), Some(text)) = (&self.runner.settings.blessing, state.snapshot)
            && result.verdict == Verdict::Pass
        {
            blessing.offer(&self.case, &self.jdk.version, &text);
        }
    }
}

impl Launched {
    fn record(&self, keep_output: bool) -> Launch {
        let finished = &self.observation.finished;
        let mut launch = Launch {
            argv: self.command.argv.clone(),
            seconds: finished.elapsed.as_secs_f64(),
            output_cut: finished.output_cut,
            ..Launch::default()
        };
        if keep_output {
            let mut output = String::new();
            for (name, text) in [("stdout", &finished.stdout), ("stderr", &finished.stderr)] {
                if let Err(error) = fs::write(self.command.directory.join(name), text) {
                    output += &format!("[cannot keep {name}: {error}]\n");
                }
                output += &excerpt(name, text);
            }
            launch.output = Some(output);
            launch.rerun = Some(self.command.shell_line());
        }
        launch
    }
}

/// The first and the last lines of a stream, short enough for a terminal.
fn excerpt(name: &str, text: &str) -> String {
    const LINES: usize = 15;
    const WIDTH: usize = 300;
    let lines: Vec<&str> = text.lines().collect();
    let omitted = lines.len().saturating_sub(2 * LINES);
    let mut excerpt = String::new();
    for (index, line) in lines.iter().enumerate() {
        if !(LINES..LINES + omitted).contains(&index) {
            let end = line.char_indices().nth(WIDTH).map_or(line.len(), |(end, _)| end);
            excerpt +=
                &format!("{name}: {}{}\n", &line[..end], if end < line.len() { "..." } else { "" });
        } else if index == LINES {
            excerpt += &format!("{name}: [{omitted} more lines]\n");
        }
    }
    excerpt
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
        self.remembering(gate::parse(requirement))
            .is_ok_and(|parsed| parsed.holds(&self.runner.gate(&self.jdk).within(&self.case.setup)))
    }

    fn version(&self) -> &Version {
        &self.jdk.version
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
