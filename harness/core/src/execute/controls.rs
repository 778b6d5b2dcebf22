//! Rules out the machine and the user's options before a JVM gets the blame, or the credit.

use crate::Runner;
use crate::jdk::{Jdk, probe_agent_option};
use crate::launch::{Command, Finished, Observation, machine};
use anyhow::{Context, Result};
use jvm_conform_case::Setup;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(60);
/// What the launcher and HotSpot say when they refuse their options.
const REFUSALS: [&str; 2] =
    ["Could not create the Java Virtual Machine", "Error occurred during initialization of"];

pub struct Controls<'a> {
    pub runner: &'a Runner,
    pub jdk: &'a Jdk,
    /// A folder of the case.
    pub directory: &'a Path,
}

impl Controls<'_> {
    fn start<'a>(&self, options: impl IntoIterator<Item = &'a String>) -> Result<Finished> {
        // What a control leaves behind must not pass for the case's.
        let folder = tempfile::tempdir_in(self.directory)?;
        let mut command = Command::new(&self.jdk.tool("java"), folder.path());
        command.arguments(options.into_iter().map(String::as_str).chain(["-version"]));
        command.run(TIMEOUT)
    }

    fn user_options(&self) -> &[String] {
        &self.runner.settings.vm_options.0
    }

    /// Why the case is skipped, if the JVM takes its flags and the user's only apart.
    pub fn refused_mix(&self, setup: &Setup, launch: &Observation) -> Option<String> {
        let is_refusal = |finished: &Finished| {
            !finished.succeeded() && REFUSALS.iter().any(|refusal| finished.says(refusal))
        };
        if self.user_options().is_empty() || !is_refusal(&launch.finished) {
            return None;
        }
        let mix = self.start(self.user_options().iter().chain(&setup.flags)).ok()?;
        let texts = [mix.stderr.as_str(), &mix.stdout];
        if !is_refusal(&mix) || machine::signs(&texts).is_err() {
            return None;
        }
        self.start(&setup.flags).ok().filter(Finished::succeeded)?;
        let mut lines = texts.iter().flat_map(|text| text.lines());
        let cause =
            lines.rfind(|line| !line.starts_with(['[', ' ', '\t']) && !line.starts_with("Error"));
        let cause = cause.unwrap_or("it names no cause");
        Some(format!("the JVM refuses the case's flags beside the --vm-options: {cause}"))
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
        let control = self.start(self.user_options().iter().chain(&agent));
        (control.and_then(|control| control.into_success("java -version")).map(drop))
            .with_context(|| format!("no JVM starts here{}", machine::limits()))
    }
}
