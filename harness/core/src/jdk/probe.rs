//! Asks a JVM what it is and what it can do.

use crate::cache::{Cache, Key};
use crate::launch::{Command, Finished};
use anyhow::{Context, Result};
use jvm_conform_case::Collector;
use jvm_conform_case::agent::Capabilities;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::time::Duration;

const PROBE_AGENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/probe-agent"));
const TIMEOUT: Duration = Duration::from_secs(60);

/// The capabilities that one question found.
type Answer = Result<Vec<String>>;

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
    pub(super) fn cached(home: &Path, fingerprint: &str, cache: &Cache) -> Result<Self> {
        let mut key = Key::default();
        // Other questions give other answers.
        key.add(fingerprint).add(include_str!("probe.rs"));
        let entry = cache.entry("jdks", &key, |folder| {
            let profile = Prober { home, folder }.profile(cache)?;
            Ok(fs::write(folder.join("profile.json"), serde_json::to_vec(&profile)?)?)
        })?;
        let stored = fs::read(entry.join("profile.json")).map_err(anyhow::Error::from);
        (stored.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)))
            .with_context(|| format!("the cache entry {} is damaged; delete it", entry.display()))
    }
}

struct Prober<'a> {
    home: &'a Path,
    folder: &'a Path,
}

impl Prober<'_> {
    fn java(&self, arguments: &[impl AsRef<str>]) -> Result<Finished> {
        let mut command = Command::new(&self.home.join("bin/java"), self.folder);
        command.argv.extend(arguments.iter().map(|argument| argument.as_ref().to_owned()));
        command.run(TIMEOUT)
    }

    fn profile(&self, cache: &Cache) -> Result<Profile> {
        let settings =
            self.java(&["-XshowSettings:properties", "-version"])?.into_success("java -version")?;
        let properties = properties(&settings.stderr);
        let property = |name: &str| {
            properties.get(name).copied().with_context(|| format!("it does not report {name}"))
        };
        let version = property("java.version")?.to_owned();
        let vm = format!("{} {}", property("java.vm.name")?, property("java.vm.version")?);
        let traits = [
            (
                "vm.hotspot",
                vm.contains("HotSpot") || vm.contains("OpenJDK") || vm.contains("Server VM"),
            ),
            ("vm.openj9", vm.contains("OpenJ9")),
            (
                "vm.debug",
                vm.contains("debug") || property("jdk.debug").is_ok_and(|kind| kind != "release"),
            ),
            ("arch.x86_64", matches!(property("os.arch")?, "amd64" | "x86_64")),
            ("arch.aarch64", property("os.arch")? == "aarch64"),
            ("os.linux", property("os.name")? == "Linux"),
            ("os.macos", property("os.name")?.starts_with("Mac")),
        ];
        let mut capabilities: BTreeSet<String> = present(traits).collect();
        let is_hotspot = capabilities.contains("vm.hotspot");
        capabilities.extend(ask_at_once::<&(dyn Fn() -> Answer + Sync)>(&[
            &|| if is_hotspot { self.hotspot() } else { Ok(Vec::new()) },
            &|| self.jvmti(cache),
            &|| self.modules(),
        ])?);
        for tool in fs::read_dir(self.home.join("bin"))? {
            capabilities.insert(format!("tool.{}", tool?.file_name().to_string_lossy()));
        }
        Ok(Profile { version, vm, capabilities })
    }

    fn hotspot(&self) -> Answer {
        let unlocked = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions"];
        let table = self.java(&[&unlocked[..], &["-XX:+PrintFlagsFinal", "-version"]].concat())?;
        let table = table.into_success("java -XX:+PrintFlagsFinal")?.stdout;
        let rows = table.lines().filter(|row| row.contains('='));
        let flags: BTreeSet<&str> = rows.filter_map(|row| row.split_whitespace().nth(1)).collect();
        let mut capabilities: Vec<String> =
            flags.iter().map(|name| format!("flag.{name}")).collect();
        capabilities.extend(present([
            ("compiler.c1", table.contains("{C1 ")),
            ("compiler.c2", table.contains("{C2 ")),
            ("vm.rtm", flags.contains("UseRTMLocking")),
        ]));
        // A build has the flag of a collector that was left out of it, so try each.
        let trials = Collector::ALL.map(|collector| {
            let is_named = flags.contains(collector.flag_name().as_str());
            move || {
                let trial = [collector.flags(), vec!["-Xmx64m".into(), "-version".into()]].concat();
                let starts = is_named && self.java(&trial)?.succeeded();
                Ok(present([(&collector.capability(), starts)]).collect())
            }
        });
        capabilities.extend(ask_at_once(&trials)?);
        Ok(capabilities)
    }

    fn jvmti(&self, cache: &Cache) -> Answer {
        let library =
            cache.file(&format!("libprobe{}", std::env::consts::DLL_SUFFIX), PROBE_AGENT)?;
        let answer = self.java(&[&format!("-agentpath:{}", library.display()), "-version"])?;
        // Only a JVM that says so is without JVMTI. Any other failure must not turn into skips.
        if format!("{}{}", answer.stdout, answer.stderr).contains("not supported in this VM") {
            return Ok(Vec::new());
        }
        let answer = answer.into_success("java with a JVMTI agent")?;
        let Some(bits) =
            properties(&answer.stderr).get("jvmti.capabilities").map(|bits| bits.parse())
        else {
            return Ok(Vec::new());
        };
        Ok(Capabilities(bits?)
            .names()
            .map(|can| format!("jvmti.{can}"))
            .chain(["jvmti".into()])
            .collect())
    }

    /// JDK 8 rejects the option, and so has none.
    fn modules(&self) -> Answer {
        let list = self.java(&["--list-modules"])?;
        let names = list
            .stdout
            .lines()
            .filter(|_| list.succeeded())
            .filter_map(|line| line.split('@').next());
        Ok(names.map(|name| format!("module.{name}")).collect())
    }
}

/// No case can start before the last answer, so the other cores would idle.
fn ask_at_once<Question: Fn() -> Answer + Sync>(questions: &[Question]) -> Answer {
    std::thread::scope(|scope| {
        let asked: Vec<_> = questions.iter().map(|question| scope.spawn(question)).collect();
        let answers = asked.into_iter().map(|thread| thread.join().expect("no question panics"));
        Ok(answers.collect::<Result<Vec<_>>>()?.concat())
    })
}

fn properties(output: &str) -> BTreeMap<&str, &str> {
    output.lines().filter_map(|line| line.trim().split_once(" = ")).collect()
}

fn present<const N: usize>(traits: [(&str, bool); N]) -> impl Iterator<Item = String> {
    traits.into_iter().filter(|(_, present)| *present).map(|(name, _)| name.to_owned())
}
