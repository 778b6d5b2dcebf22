//! Builds and fetches what a launch needs: guests, libraries, the suite's agent and archives.

pub(crate) mod guests;
mod jars;
mod libraries;
mod products;
pub(crate) mod programs;
pub(crate) mod provisions;

pub(crate) use products::Products;

use crate::gate::{Gate, Terms};
use anyhow::ensure;
use guests::Part;
use jvm_conform_base::{Outcome, Setup, Suite, platform};
use jvm_conform_results::Tsx;
use libraries::Fetched;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// What the harness has built, fetched and chosen for a launch.
pub struct Supplies {
    /// The folders of the guests, those that need no library first.
    pub guests: Vec<PathBuf>,
    pub jars: Vec<PathBuf>,
    /// The jars that replace modules of the JDK.
    pub upgrades: Vec<PathBuf>,
    pub suite_agent: Option<PathBuf>,
    /// The capabilities that a shared JVM must reserve for the agent.
    pub start_only: BTreeSet<String>,
    pub tsx: Option<Tsx>,
}

/// Supplies the cases of one suite on one JDK.
#[derive(Clone, Copy)]
pub struct Supplier<'a> {
    pub products: &'a Products,
    pub suite: &'a Suite,
    pub gate: Gate<'a>,
}

impl Supplier<'_> {
    pub fn guest_classes(&self, debug_info: bool) -> Outcome<PathBuf> {
        let (suite, jdk) = (self.suite, self.gate.jdk);
        let key = format!("guests {} {} {debug_info}", suite.name, jdk.fingerprint);
        self.products.build(key, || guests::compiled(suite, Part::Plain, jdk, debug_info))
    }

    /// Admits a launch, and builds and fetches all that its terms promise it.
    pub fn supply(&self, setup: &Setup) -> Outcome<Supplies> {
        let Self { suite, gate, .. } = *self;
        let jdk = gate.jdk;
        gate.admit(setup)?;
        let plain = self.guest_classes(setup.debug_info)?;
        let (mut libraries, mut upgrades) = (Vec::new(), Vec::new());
        let mut key = plain.display().to_string();
        for library in Terms::of(setup)?.libraries() {
            let folder = self.products.once(format!("library {}", library.name), || {
                libraries::fetch(library, jdk).map_err(|error| libraries::failure(library, error))
            })?;
            if setup.upgrades.contains(&library.name) {
                upgrades.extend(Fetched { library, folder }.jars());
                continue;
            }
            libraries.push(Fetched { library, folder });
            key += &format!(" {}", library.name);
        }
        let part = Part::Using { plain_classes: &plain, libraries: &libraries };
        let using = (!libraries.is_empty()).then(|| {
            self.products.build(key, || guests::compiled(suite, part, jdk, setup.debug_info))
        });
        Ok(Supplies {
            guests: [plain.clone()].into_iter().chain(using.transpose()?).collect(),
            jars: libraries.iter().flat_map(Fetched::jars).collect(),
            upgrades,
            suite_agent: setup.suite_agent.then(|| self.agent_library()).transpose()?,
            start_only: gate.profile().start_only(setup),
            tsx: gate.tsx_for(setup),
        })
    }

    pub fn agent_library(&self) -> Outcome<PathBuf> {
        let suite = self.suite;
        self.products.build(format!("agent {}", suite.name), || {
            ensure!(
                !suite.agent.is_empty(),
                "the suite {} has no agent; call .agent() in its build.rs",
                suite.name
            );
            self.gate.jdk.cache.file(&platform::library_file(suite.name), suite.agent)
        })
    }
}
