//! What the cases of one run share: settings, JDKs and build products.

use crate::gate::{Circumstances, Gate, RtmMode, Strictness, Terms, VmOptions};
use crate::guests::Part;
use crate::jdk::{Jdk, locate};
use crate::known_defects::KnownDefects;
use crate::launch::{self, Supplies};
use crate::libraries::{self, Fetched};
use crate::results::RunRecord;
use crate::secrets::Secrets;
use crate::snapshots::Blessing;
use crate::{Cache, guests};
use anyhow::{Result, ensure};
use jvm_conform_case::{Failure, Outcome, Setup, Suite, platform};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

/// Longer than any run, and short enough to add to the clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);
/// About how many times as long a build with assertions takes.
const DEBUG_SLOWNESS: f64 = 4.0;

#[non_exhaustive]
pub struct Settings {
    pub vm_options: VmOptions,
    /// Options that make the JVM under test what it is, and so rule no case out.
    pub planted_options: Vec<String>,
    pub rtm: RtmMode,
    pub rtm_model: Strictness,
    pub timeout_factor: f64,
    /// Multiplies the rounds of races and repetitions.
    pub effort: u32,
    /// The user's own code, for the cases that take any.
    pub jars: Vec<PathBuf>,
    /// Whether each case gets a JVM of its own, also one that could share.
    pub isolate: bool,
    pub under: Circumstances,
    pub known_defects: KnownDefects,
    /// If present, collects output instead of comparing it with snapshots.
    pub blessing: Option<Blessing>,
    /// Compiles the guests for each JDK that is not newer.
    pub compile_jdk: Option<Arc<Jdk>>,
    /// The command that runs a case again, without the case and its JDK.
    pub rerun_command: Option<Vec<String>>,
    /// The words that chose the cases, for the result file.
    pub selection: Option<Vec<String>>,
}

impl Settings {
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
            known_defects,
            blessing: None,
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

    pub(crate) fn stretch(&self, timeout: Duration, jdk: &Jdk) -> Duration {
        let seconds = timeout.as_secs_f64() * self.factor_on(jdk);
        Duration::try_from_secs_f64(seconds).unwrap_or(LONGEST_TIMEOUT).min(LONGEST_TIMEOUT)
    }
}

type FlagsOnJdk = (PathBuf, Vec<String>);
type Product = Arc<OnceLock<Outcome<PathBuf>>>;

pub struct Runner {
    pub settings: Settings,
    /// Those of the options, which each result is made without.
    pub secrets: Secrets,
    pub(crate) cache: Cache,
    /// Remembers failures too, so that a broken build is tried once.
    products: Mutex<HashMap<String, Product>>,
    /// The homes of the JDKs that were seen to start on this machine during this run.
    pub(crate) seen_to_start: Mutex<HashSet<PathBuf>>,
    /// Why some conditions' flags are not in force, if they are not.
    pub(crate) overruled: Mutex<HashMap<FlagsOnJdk, Option<String>>>,
}

impl Runner {
    pub fn new(settings: Settings, cache: Cache) -> Result<Arc<Self>> {
        launch::forbid_core_dumps()?;
        cache.prune_runs();
        Ok(Arc::new(Self {
            secrets: Secrets::of(&settings.vm_options.0),
            settings,
            cache,
            products: Mutex::default(),
            seen_to_start: Mutex::default(),
            overruled: Mutex::default(),
        }))
    }

    pub(crate) fn record(&self) -> RunRecord {
        let mut vm_options = self.settings.vm_options.0.clone();
        self.secrets.mask_each(&mut vm_options);
        RunRecord { vm_options, selection: self.settings.selection.clone(), ..RunRecord::default() }
    }

    /// What to tell the user, once, about variables that no JVM under test will see.
    pub fn environment_note() -> Option<String> {
        let set: Vec<&str> = launch::IGNORED_VARIABLES
            .into_iter()
            .filter(|name| std::env::var_os(name).is_some())
            .collect();
        let names = set.join(", ");
        (!set.is_empty())
            .then(|| format!("note: the JVMs run without {names}; use --vm-option to pass options"))
    }

    /// Opens a JDK by its path or its version, makes sure that it has a compiler, and asks
    /// what it can do with the user's options.
    pub fn open_jdk(&self, name: &Path) -> Result<Arc<Jdk>> {
        let mut jdk = Jdk::open(&locate(name, &self.cache)?, &self.cache)?;
        // javac cannot compile for a later release than its own.
        jdk.compile_jdk = (self.settings.compile_jdk.clone())
            .filter(|compiler| compiler.version.release() >= jdk.version.release());
        ensure!(
            jdk.compiler().tool("javac").exists(),
            "{} is not a full JDK: it has no bin/javac for the guests; pass --compile-jdk {} or \
             the home of a JDK at least that new",
            jdk.compiler().home.display(),
            jdk.version.release()
        );
        jdk.ask_with(&self.settings.vm_options)?;
        Ok(Arc::new(jdk))
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn gate<'a>(&'a self, jdk: &'a Jdk) -> Gate<'a> {
        Gate { jdk, options: &self.settings.vm_options, rtm: self.settings.rtm }
    }

    /// Builds once per run; later calls get the same path or the same failure.
    pub(crate) fn product(
        &self,
        key: String,
        build: impl FnOnce() -> Result<PathBuf>,
    ) -> Outcome<PathBuf> {
        self.once(key, || build().map_err(Failure::harness))
    }

    fn once(&self, key: String, build: impl FnOnce() -> Outcome<PathBuf>) -> Outcome<PathBuf> {
        let product = Arc::clone(
            self.products.lock().expect("nothing panics under this lock").entry(key).or_default(),
        );
        product.get_or_init(build).clone()
    }

    pub(crate) fn guest_classes(
        &self,
        suite: &Suite,
        jdk: &Jdk,
        debug_info: bool,
    ) -> Outcome<PathBuf> {
        let key = format!("guests {} {} {debug_info}", suite.name, jdk.fingerprint);
        self.product(key, || guests::compiled(suite, Part::Plain, jdk, debug_info))
    }

    /// Admits a launch, and builds and fetches all that its terms promise it.
    pub(crate) fn supply(&self, suite: &Suite, jdk: &Jdk, setup: &Setup) -> Outcome<Supplies> {
        let gate = self.gate(jdk);
        gate.admit(setup)?;
        let plain = self.guest_classes(suite, jdk, setup.debug_info)?;
        let (mut libraries, mut upgrades) = (Vec::new(), Vec::new());
        let mut key = plain.display().to_string();
        for library in Terms::of(setup)?.libraries() {
            let folder = self.once(format!("library {}", library.name), || {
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
        let using = (!libraries.is_empty())
            .then(|| self.product(key, || guests::compiled(suite, part, jdk, setup.debug_info)));
        Ok(Supplies {
            guests: [plain.clone()].into_iter().chain(using.transpose()?).collect(),
            jars: libraries.iter().flat_map(Fetched::jars).collect(),
            upgrades,
            suite_agent: setup.suite_agent.then(|| self.agent_library(suite)).transpose()?,
            start_only: gate.profile().start_only(setup),
            tsx: gate.tsx_for(setup),
        })
    }

    pub(crate) fn agent_library(&self, suite: &Suite) -> Outcome<PathBuf> {
        self.product(format!("agent {}", suite.name), || {
            ensure!(
                !suite.agent.is_empty(),
                "the suite {} has no agent; call .agent() in its build.rs",
                suite.name
            );
            self.cache.file(&platform::library_file(suite.name), suite.agent)
        })
    }
}
