//! Runs a case's body, and serves its calls to the harness.

use super::conclusion;
use super::context::Context;
use super::launcher::Launcher;
use crate::gate;
use crate::snapshots::Output;
use jvm_conform_base::protocol::SYMPTOMS_VARIABLE;
use jvm_conform_base::{
    Body, Failure, Host, Jvm, Outcome, Program, Run, Setup, SnapshotScope, Version,
};
use jvm_conform_results::CaseResult;
use jvm_conform_results::known_defects::Defect;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub struct CaseHost {
    pub launcher: Launcher,
    /// The first failure of a launch or a snapshot, which the body cannot swallow.
    failure: OnceLock<Failure>,
}

impl CaseHost {
    pub fn new(launcher: Launcher) -> Arc<Self> {
        Arc::new(Self { launcher, failure: OnceLock::new() })
    }

    pub fn context(&self) -> &Context {
        &self.launcher.context
    }

    /// Gives what the body returned, corrected by what the harness saw.
    pub fn run_body(self: &Arc<Self>, defects: &[&Defect]) -> Outcome {
        let case = &self.context().case;
        let mut setup = self.context().under.setup_of(case)?;
        let survivable = defects.iter().filter(|defect| setup.is_race && defect.frames.is_empty());
        if let symptoms @ [_, ..] = &Vec::from_iter(survivable.map(|it| it.symptom.as_str()))[..] {
            setup.environment.push((SYMPTOMS_VARIABLE.to_owned(), symptoms.join("\n")));
        }
        let jvm = Jvm::new(self.clone(), setup);
        let outcome = Failure::catching_panics(|| match &case.body {
            Body::Empty => jvm.snapshot(jvm.run()?.guest_output()),
            Body::Outside(body) => body(jvm),
            Body::Inside(_) => jvm.run().map(drop),
        });
        match self.failure.get() {
            Some(failure) => Err(failure.clone()),
            None if outcome.is_ok() && self.launcher.evidence().launches.is_empty() => {
                Err(Failure::harness("the case launched no JVM"))
            }
            None => outcome,
        }
    }

    /// Adds all that the case has left behind to its result.
    pub fn complete(&self, result: &mut CaseResult) {
        let evidence = std::mem::take(&mut *self.launcher.evidence());
        conclusion::complete(result, self.context(), evidence);
    }

    fn remembering<T>(&self, outcome: Outcome<T>) -> Outcome<T> {
        outcome.inspect_err(|failure| _ = self.failure.set(failure.clone()))
    }

    fn using(&self, product: Outcome<PathBuf>) -> Outcome<PathBuf> {
        product.inspect(|path| _ = self.launcher.evidence().products.insert(path.clone()))
    }
}

impl Host for CaseHost {
    fn launch(&self, setup: &Setup) -> Outcome<Run> {
        let run = self.remembering(self.launcher.launch(setup))?;
        let offered = self.launcher.evidence().launches.last().map(|it| it.observation.snapshots());
        for (text, scope) in offered.into_iter().flatten() {
            self.compare_with_snapshot(&text, scope)?;
        }
        Ok(run)
    }

    fn compare_with_snapshot(&self, text: &str, scope: SnapshotScope) -> Outcome {
        let context @ Context { runner, case, jdk, .. } = self.context();
        self.observe("snapshot", text.trim_end().to_owned());
        let output = Output::new(case, jdk.version.release(), scope, text);
        let compared = match runner.settings.blessing.is_some() && context.may_bless() {
            true => Ok(()),
            false => output.compare(case, &runner.cache),
        };
        self.remembering(match self.launcher.evidence().snapshot.replace(output) {
            Some(_) => Err(Failure::harness("a case has one snapshot; join the texts")),
            None => compared,
        })
    }

    fn observe(&self, key: &str, value: String) {
        self.launcher.evidence().observed.insert(key.to_owned(), value);
    }

    fn holds(&self, requirement: &str) -> bool {
        let requirement = self.remembering(gate::parse(requirement));
        requirement.is_ok_and(|parsed| parsed.holds(&self.context().facts()))
    }

    fn version(&self) -> &Version {
        &self.context().jdk.version
    }

    fn effort(&self) -> u32 {
        self.context().runner.settings.effort
    }

    fn users_jars(&self) -> &[PathBuf] {
        &self.context().runner.settings.jars
    }

    fn home(&self) -> &Path {
        &self.context().jdk.home
    }

    fn guest_classes(&self, debug_info: bool) -> Outcome<PathBuf> {
        self.using(self.context().supplier().guest_classes(debug_info))
    }

    fn agent_library(&self) -> Outcome<PathBuf> {
        self.using(self.context().supplier().agent_library())
    }

    fn compile(&self, program: &Program) -> Outcome<PathBuf> {
        let folder = self.launcher.subfolder("program")?;
        let Context { runner, jdk, .. } = self.context();
        runner.programs.compile(program, jdk, &folder).map_err(Failure::harness)
    }

    fn scratch(&self) -> Outcome<PathBuf> {
        self.launcher.subfolder("scratch")
    }
}
