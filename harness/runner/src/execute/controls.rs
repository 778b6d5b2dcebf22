//! Rules out the machine and the user's options before a JVM gets the blame, or the credit.

use crate::Runner;
use crate::launch::Observation;
use anyhow::{Context, Result};
use jvm_conform_base::Setup;
use jvm_conform_base::agent::journal::Kind;
use jvm_conform_jdk::options::agents::AGENT_REASON;
use jvm_conform_jdk::options::{Relocated, VmOptions};
use jvm_conform_jdk::probe::probe_agent_option;
use jvm_conform_jdk::process::Finished;
use jvm_conform_jdk::{Jdk, machine};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(60);
/// What the launcher and HotSpot say when they refuse their options.
const REFUSALS: [&str; 2] =
    ["Could not create the Java Virtual Machine", "Error occurred during initialization of"];

fn is_refusal(finished: &Finished) -> bool {
    !finished.succeeded() && REFUSALS.iter().any(|refusal| finished.says(refusal))
}

/// The cause that the JVM gives, if it refuses its options and the machine is not to blame.
fn refusal(control: &Finished) -> Option<String> {
    let texts = [control.stderr.as_str(), &control.stdout];
    let mut lines = texts.iter().flat_map(|text| text.lines());
    let cause =
        lines.rfind(|line| !line.starts_with(['[', ' ', '\t']) && !line.starts_with("Error"));
    (is_refusal(control) && machine::signs(&texts).is_ok())
        .then(|| cause.unwrap_or("it names no cause").to_owned())
}

pub struct Controls<'a> {
    pub runner: &'a Runner,
    pub jdk: &'a Jdk,
    /// A folder of the case.
    pub directory: &'a Path,
}

impl Controls<'_> {
    /// Starts a JVM with the user's options and then these.
    fn start<'a>(&self, flags: impl IntoIterator<Item = &'a String>) -> Result<Finished> {
        self.start_with(&self.runner.gate(self.jdk).launch_options(), flags)
    }

    fn start_with<'a>(
        &self,
        options: &Relocated,
        flags: impl IntoIterator<Item = &'a String>,
    ) -> Result<Finished> {
        // What a control leaves behind must not pass for the case's.
        let folder = tempfile::tempdir_in(self.directory)?;
        let mut command = self.jdk.command("java", folder.path());
        options.add_to(&mut command)?;
        command.arguments(self.jdk.kind().translate(&Vec::from_iter(flags.into_iter().cloned())));
        command.arguments(["-version"]);
        command.run(TIMEOUT)
    }

    /// Why a launch that failed is skipped: one of the user's agents broke an assumption in it, or
    /// the JVM takes its flags only without the user's and those of the conditions.
    pub fn refused_mix(
        &self,
        setup: &Setup,
        added: &VmOptions,
        launch: &Observation,
    ) -> Option<String> {
        if let Some(reason) = launch.records(Kind::Skipped).find(|it| it.contains(AGENT_REASON)) {
            return Some(reason.to_owned());
        }
        if self.runner.settings.vm_options.0.is_empty() && added.0.is_empty()
            || !is_refusal(&launch.finished)
        {
            return None;
        }
        let cause = refusal(&self.start(setup.flags.iter().chain(&added.0)).ok()?)?;
        self.start_with(&Relocated::default(), &setup.flags).ok().filter(Finished::succeeded)?;
        let others =
            if added.0.is_empty() { "the --vm-options" } else { "those of the conditions" };
        Some(format!("the JVM refuses the case's flags beside {others}: {cause}"))
    }

    /// Why the conditions' flags are not in force: the JVM refuses them, or overrules one.
    pub fn overruled(&self, flags: &VmOptions) -> Result<Option<String>> {
        let settable = flags.0.iter().filter(|flag| {
            flag.starts_with("-XX:") && !flag.contains("Flight") && !flag.contains("CompileCommand")
        });
        let key = (self.jdk.home.clone(), Vec::from_iter(settable.cloned()));
        let answers = || self.runner.overruled.lock().expect("nothing panics under this lock");
        if key.1.is_empty() {
            return Ok(None);
        }
        if let Some(answer) = answers().get(&key) {
            return Ok(answer.clone());
        }
        let check = Vec::from_iter(self.jdk.kind().flag_check().iter().map(ToString::to_string));
        let control = self.start(check.iter().chain(&key.1))?;
        let answer = match refusal(&control) {
            Some(cause) => Some(format!("the JVM refuses the conditions' flags: {cause}")),
            // The case's own launch will show why.
            None if !control.succeeded() => return Ok(None),
            None => (self.jdk.kind().overruled(&VmOptions(key.1.clone()), &control))
                .map(|flag| format!("the JVM overrules the condition's {flag}")),
        };
        answers().insert(key, answer.clone());
        Ok(answer)
    }

    /// `products` are the parts of the cache that the case used.
    pub fn after_failure(
        &self,
        launches: &[&Observation],
        products: &BTreeSet<PathBuf>,
    ) -> Result<()> {
        // An earlier launch ended as the case expects, and may have been meant to run short.
        if let Some(launch) = launches.last() {
            machine::signal(&launch.finished)?;
            machine::signs(&launch.texts())?;
        }
        machine::room(self.directory)?;
        self.check_start(products)
    }

    /// A JVM that was expected to fail proves nothing where none can start.
    pub fn after_refusal(&self, products: &BTreeSet<PathBuf>) -> Result<()> {
        let seen = || self.runner.seen_to_start.lock().expect("nothing panics under this lock");
        if !seen().contains(&self.jdk.home) {
            self.check_start(products)?;
            seen().insert(self.jdk.home.clone());
        }
        Ok(())
    }

    fn check_start(&self, products: &BTreeSet<PathBuf>) -> Result<()> {
        let cache = self.runner.cache();
        products.iter().try_for_each(|product| cache.verify(product))?;
        let has_jvmti = self.runner.gate(self.jdk).profile().capabilities.contains("jvmti");
        let agent = has_jvmti.then(|| probe_agent_option(cache)).transpose()?;
        let control = self.start(&agent);
        (control.and_then(|control| control.into_success("java -version")).map(drop))
            .with_context(|| format!("no JVM starts here{}", machine::limits()))
    }
}
