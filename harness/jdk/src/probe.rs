//! Asks a JVM what it is and what it can do.

use crate::cache::Key;
use crate::crash_reports::StartCrash;
use crate::options::agents::{Conduct, Seen, Watch};
use crate::options::{Relocated, VmOptions, is_agent, with_files_expanded};
use crate::process::{Command, Finished};
use crate::properties::{SETTINGS, TIMEOUT, properties, property};
use crate::secrets::Secrets;
use crate::{Cache, vm};
use anyhow::{Context, Result, anyhow};
use jvm_conform_base::agent::Capabilities;
use jvm_conform_base::agent::journal::{self, Kind};
use jvm_conform_base::{Setup, platform};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

const PROBE_AGENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/probe-agent"));
/// Marks the JVMTI capabilities that the JVM still offers when it is live.
const LIVE_FAMILY: &str = "live.";

/// The capabilities that one question found.
pub type Answer = Result<Vec<String>>;

/// What the probe found out about a JVM, against which requirements are checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Profile {
    /// The `java.version` property.
    pub version: String,
    /// The VM's name and build.
    pub vm: String,
    /// Each capability that the build has, by its name in requirements.
    pub capabilities: BTreeSet<String>,
}

impl Profile {
    /// Those of the case's JVMTI capabilities that an agent gets only as the JVM starts. They
    /// change how the whole JVM runs.
    pub fn start_only(&self, setup: &Setup) -> BTreeSet<String> {
        let is_late = |can: &&String| self.capabilities.contains(&format!("{LIVE_FAMILY}{can}"));
        setup.capabilities.iter().filter(|can| !is_late(can)).cloned().collect()
    }
}

/// A build, as it describes itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct VmInfo {
    /// The `java.vm.name` property.
    pub name: String,
    /// The `java.vendor` property.
    pub vendor: String,
    /// Such as `21.0.10+7-LTS`.
    pub build: String,
}

impl fmt::Display for VmInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ({})", self.name, self.build, self.vendor)
    }
}

/// All that a JVM said, with or without the user's options.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answers {
    /// Its version and its capabilities.
    pub profile: Profile,
    /// The VM that answered, which an option may have selected.
    pub vm: VmInfo,
    /// The options that reached it, also from a wrapper or a file of options.
    pub options: VmOptions,
    /// What the agents among those did, if there are any and they can be watched.
    pub agents: Option<Seen>,
}

impl Answers {
    /// For the build alone. An answer that the machine may have forced is not kept.
    pub(crate) fn cached(home: &Path, fingerprint: &str, cache: &Cache) -> Result<Self> {
        let mut key = Key::default();
        // Other questions give other answers.
        key.add(fingerprint).add(include_str!("probe.rs"));
        key.add(include_str!("vm/hotspot.rs")).add(include_str!("vm/openj9/mod.rs"));
        let mut doubtful = None;
        let entry = cache.entry("jdks", &key, |folder| {
            let no_options = Relocated::default();
            let prober = Prober::new(home, &no_options, folder, cache);
            let answers = prober.answers(None)?;
            if prober.is_in_doubt.into_inner() {
                doubtful = Some(answers);
                return Err(anyhow!("in doubt"));
            }
            Ok(fs::write(folder.join("profile.json"), serde_json::to_vec(&answers)?)?)
        });
        if let Some(answers) = doubtful {
            return Ok(answers);
        }
        let entry = entry?;
        let stored = fs::read(entry.join("profile.json")).map_err(anyhow::Error::from);
        (stored.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)))
            .with_context(|| Cache::condemn(&entry))
    }

    /// Never cached, since the files that options name may change.
    pub fn with(&self, options: &Relocated, home: &Path, cache: &Cache) -> Result<Self> {
        let folder = cache.new_run_folder("options")?;
        let answers = Prober::new(home, options, folder.path(), cache).answers(Some(self));
        answers.map_err(|error| match StartCrash::in_folder(folder, &Secrets::of(&options.words)) {
            Some(crash) => error.context(crash),
            None => error,
        })
    }
}

/// The option that loads an agent which only prints the capabilities on offer.
pub fn probe_agent_option(cache: &Cache) -> Result<String> {
    let library = cache.file(&platform::library_file("probe"), PROBE_AGENT)?;
    cache.verify(&library)?;
    Ok(format!("-agentpath:{}", library.display()))
}

/// Starts the JVMs that answer the probe's questions.
pub struct Prober<'a> {
    home: &'a Path,
    options: &'a Relocated,
    folder: &'a Path,
    cache: &'a Cache,
    is_in_doubt: AtomicBool,
}

impl<'a> Prober<'a> {
    fn new(home: &'a Path, options: &'a Relocated, folder: &'a Path, cache: &'a Cache) -> Self {
        Self { home, options, folder, cache, is_in_doubt: AtomicBool::new(false) }
    }

    fn command(&self, arguments: &[impl ToString]) -> Result<Command> {
        let mut command = Command::new(&self.home.join("bin/java"), self.folder);
        self.options.add_to(&mut command)?;
        command.arguments(arguments.iter().map(ToString::to_string));
        Ok(command)
    }

    pub(crate) fn java(&self, arguments: &[impl ToString]) -> Result<Finished> {
        self.command(arguments)?.run(TIMEOUT)
    }

    /// Whether the JVM is asked with options of the user.
    pub(crate) fn has_options(&self) -> bool {
        !self.options.words.is_empty()
    }

    /// `bare` is what the same JDK said without options.
    fn answers(&self, bare: Option<&Answers>) -> Result<Answers> {
        let mut first = self.command(&[SETTINGS, "-version"])?;
        // Has the launcher list the options that it hands to the JVM.
        first.environment.push(("_JAVA_LAUNCHER_DEBUG".into(), "1".into()));
        let mut settings = first.run(TIMEOUT)?;
        if !settings.succeeded() {
            // The list would bury the cause.
            settings = self.java(&[SETTINGS, "-version"])?;
        }
        let settings = settings.into_success("java -version")?;
        let properties = properties(&settings.stderr);
        let property = |name| property(&properties, name);
        let version = property("java.version")?.to_owned();
        let vm = VmInfo {
            name: property("java.vm.name")?.to_owned(),
            vendor: property("java.vendor")?.to_owned(),
            build: property("java.runtime.version").unwrap_or(&version).to_owned(),
        };
        let title = format!("{} {}", vm.name, property("java.vm.version")?);
        let traits = [
            ("vm.zero", title.contains("Zero VM")),
            (
                "vm.debug",
                title.contains("debug") || property("jdk.debug").is_ok_and(|it| it != "release"),
            ),
            ("arch.x86_64", matches!(property("os.arch")?, "amd64" | "x86_64")),
            ("arch.aarch64", property("os.arch")? == "aarch64"),
            ("os.linux", property("os.name")? == "Linux"),
            ("os.macos", property("os.name")?.starts_with("Mac")),
        ];
        let mut capabilities: BTreeSet<String> = present(traits).collect();
        let kind = vm::named(&title);
        capabilities.extend(kind.map(|kind| kind.capability().to_owned()));
        let is_hotspot = capabilities.contains("vm.hotspot");
        let same_vm = bare.filter(|bare| bare.profile.vm == title);
        capabilities.extend(self.ask::<&(dyn Fn() -> Answer + Sync)>(&[
            &|| kind.map_or(Ok(Vec::new()), |kind| kind.probe(self, same_vm)),
            &|| self.jvmti(),
            &|| if version.starts_with("1.") { Ok(Vec::new()) } else { self.modules() },
        ])?);
        for tool in fs::read_dir(self.home.join("bin"))? {
            capabilities.insert(format!("tool.{}", tool?.file_name().to_string_lossy()));
        }
        let options = self.options_in(&settings.stdout);
        let agents_in = |options: &[String]| options.iter().filter(|it| is_agent(it)).count();
        // Only HotSpot is known to have one function table, and a wrapper's agents load too soon.
        let can_watch = is_hotspot && agents_in(&options.0) == agents_in(&self.options.words);
        let agents = (can_watch && agents_in(&options.0) > 0).then(|| self.agents()).transpose()?;
        Ok(Answers { profile: Profile { version, vm: title, capabilities }, vm, options, agents })
    }

    /// What the user's agents do in a JVM that only starts and ends.
    fn agents(&self) -> Result<Seen> {
        let mut seen = Seen::new();
        for conduct in [Conduct::Acts, Conduct::Transforms] {
            let folder = tempfile::tempdir_in(self.folder)?;
            let mut command = Command::new(&self.home.join("bin/java"), folder.path());
            let watch = Watch { conduct, opening: String::new(), own_libraries: Vec::new() };
            watch.add_around(self.options, &probe_agent_option(self.cache)?, &mut command)?;
            command.arguments(["-version"]);
            command.run(TIMEOUT)?.into_success("java -version, with its agents watched,")?;
            let records = fs::read(folder.path().join(journal::FILE_NAME)).unwrap_or_default();
            let records = String::from_utf8_lossy(&records);
            match journal::parse(&records).find(|(kind, _)| *kind == Kind::Skipped) {
                Some((_, call)) => seen.insert(conduct, call.to_owned()),
                None => break,
            };
        }
        Ok(seen)
    }

    /// From lines such as `option[ 2] = '-Xint'`, which only OpenJDK's launcher prints.
    fn options_in(&self, debug_output: &str) -> VmOptions {
        let listed = debug_output.lines().filter_map(|line| {
            let (_, option) = line.trim().strip_prefix("option[")?.split_once("] = '")?;
            option.strip_suffix('\'').map(str::to_owned)
        });
        let listed: Vec<String> = listed.collect();
        let options = if listed.is_empty() { &self.options.words } else { &listed };
        VmOptions(with_files_expanded(options, self.folder))
    }

    /// Only a JVM that says so is without a collector or a flag. After any other failure the cases
    /// that need it are launched, and show the cause.
    pub(crate) fn takes(&self, flags: Vec<String>, refusals: &[&str]) -> Result<bool> {
        let trial = self.java(&[flags, vec!["-Xmx64m".into(), "-version".into()]].concat())?;
        let is_refused = !trial.succeeded() && refusals.iter().any(|refusal| trial.says(refusal));
        self.is_in_doubt.fetch_or(!trial.succeeded() && !is_refused, Ordering::Relaxed);
        Ok(!is_refused)
    }

    fn jvmti(&self) -> Answer {
        let answer = self.java(&[&probe_agent_option(self.cache)?, "-version"])?;
        // Only a JVM that says so is without JVMTI. Any other failure must not turn into skips.
        if !answer.succeeded() && answer.says("not supported in this VM") {
            return Ok(Vec::new());
        }
        let answer = answer.into_success("java with a JVMTI agent")?;
        let (properties, mut capabilities) = (properties(&answer.stderr), Vec::new());
        for (key, family) in [("jvmti.capabilities", "jvmti."), ("jvmti.live", LIVE_FAMILY)] {
            if let Some(bits) = properties.get(key) {
                capabilities
                    .extend(Capabilities(bits.parse()?).names().map(|can| family.to_owned() + can));
                capabilities.push("jvmti".into());
            }
        }
        let page = properties.get("os.page").map(|size| size.parse::<usize>()).transpose()?;
        capabilities.extend(present([("os.large_pages", page > Some(4096))]));
        Ok(capabilities)
    }

    fn modules(&self) -> Answer {
        let list = self.java(&["--list-modules"])?.into_success("java --list-modules")?.stdout;
        let names = list.lines().filter_map(|line| line.split('@').next());
        // Options may add logs to the list.
        let names = names.filter(|name| !name.contains(char::is_whitespace));
        Ok(names.map(|name| format!("module.{name}")).collect())
    }

    /// No case can start before the last answer, so the other cores would idle. But the user's
    /// options may name a port, which only one JVM can have.
    pub(crate) fn ask<Question: Fn() -> Answer + Sync>(&self, questions: &[Question]) -> Answer {
        if self.has_options() {
            return Ok(questions.iter().map(|ask| ask()).collect::<Result<Vec<_>>>()?.concat());
        }
        std::thread::scope(|scope| {
            let start = |question| std::thread::Builder::new().spawn_scoped(scope, question);
            let asked = questions.iter().map(start).collect::<Result<Vec<_>, _>>();
            let asked = asked.context("this machine allows no more threads")?;
            let answers = asked.into_iter().map(|it| it.join().expect("no question panics"));
            Ok(answers.collect::<Result<Vec<_>>>()?.concat())
        })
    }
}

pub(crate) fn present<const N: usize>(traits: [(&str, bool); N]) -> impl Iterator<Item = String> {
    traits.into_iter().filter(|(_, present)| *present).map(|(name, _)| name.to_owned())
}
