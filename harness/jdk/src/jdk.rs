//! A JDK: where it is, and what it said when asked.

use crate::OLDEST_RELEASE;
use crate::fingerprint::fingerprint;
use crate::install::{check_c_library, find_home};
use crate::options::{Relocated, VmOptions};
use crate::probe::{Answers, Profile};
use crate::process::Command;
use crate::vm::{self, HotSpot, Implementation};
use crate::{Cache, VmInfo};
use anyhow::{Context, Result, ensure};
use jvm_conform_base::libraries;
use jvm_conform_requires::Facts;
use jvm_conform_requires::Version;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An installed JDK that has been probed.
#[derive(Debug)]
pub struct Jdk {
    /// The folder that holds `bin/java`.
    pub home: PathBuf,
    /// Read from its `java.version` property.
    pub version: Version,
    /// What it has without the user's options.
    pub profile: Profile,
    /// The user's options, and what it said with them.
    pub as_run: (VmOptions, Answers),
    /// Those options as a launch gets them.
    pub relocated: Relocated,
    /// Changes whenever the build does.
    pub fingerprint: String,
    /// Where what is built or fetched for it goes.
    pub cache: Cache,
    /// Another JDK that compiles its guests.
    pub compile_jdk: Option<Arc<Jdk>>,
}

impl Jdk {
    /// Asks the JVM what it can do, unless the cache knows this build.
    pub fn open(path: &Path, cache: &Cache) -> Result<Self> {
        let home = find_home(path)?;
        let unusable = || format!("the JDK at {} is unusable", home.display());
        let ask = || {
            check_c_library(&home)?;
            let fingerprint = fingerprint(&home, cache)?;
            let answers = Answers::cached(&home, &fingerprint, cache)?;
            let profile = answers.profile.clone();
            let version = Version::from_property(&profile.version)
                .with_context(|| format!("cannot read its java.version, {:?}", profile.version))?;
            ensure!(
                version.release() >= OLDEST_RELEASE,
                "it is {version}, and the suites need {OLDEST_RELEASE} or later"
            );
            let (home, cache, as_run) =
                (home.clone(), cache.clone(), (VmOptions::default(), answers));
            let (relocated, compile_jdk) = (Relocated::default(), None);
            Ok(Self { home, version, profile, as_run, relocated, fingerprint, cache, compile_jdk })
        };
        ask().map_err(|error: anyhow::Error| {
            let fault = crate::machine::signs(&[&format!("{error:#}")]).err();
            fault.unwrap_or_else(|| error.context(unusable()))
        })
    }

    /// Asks again with the user's options, which may choose another VM or take capabilities away.
    pub fn ask_with(&mut self, options: &VmOptions) -> Result<()> {
        if *options != self.as_run.0 {
            let folder = std::env::current_dir().context("cannot tell the current folder")?;
            self.relocated = Relocated::new(&options.0, &folder);
            let answers =
                self.as_run.1.with(&self.relocated, &self.home, &self.cache).with_context(
                    || {
                        let options = options.0.join(" ");
                        format!("the JDK at {} does not start with {options}", self.home.display())
                    },
                )?;
            self.as_run = (options.clone(), answers);
        }
        Ok(())
    }

    /// The VM that runs the cases.
    pub fn vm(&self) -> &VmInfo {
        &self.as_run.1.vm
    }

    /// The JDK that compiles its guests, which is itself unless another was given.
    pub fn compiler(&self) -> &Self {
        self.compile_jdk.as_deref().unwrap_or(self)
    }

    /// The kind of that VM. One of an unknown kind is taken to follow HotSpot.
    pub fn kind(&self) -> &'static dyn Implementation {
        vm::named(&self.as_run.1.profile.vm).unwrap_or(&HotSpot)
    }

    /// A command that runs a program of its `bin` folder.
    pub fn command(&self, tool: &str, directory: &Path) -> Command {
        Command::of_kind(self.kind(), &self.tool(tool), directory)
    }

    /// The path of a program in its `bin` folder, whether that exists or not.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }
}

/// The build alone, whatever the CPU and the options.
impl Facts for Jdk {
    fn version(&self) -> &Version {
        &self.version
    }

    fn lacks(&self, capability: &str) -> Option<String> {
        if let Some(library) = libraries::named(capability) {
            return libraries::unsupported_by(library, self);
        }
        let why = match capability.split('.').next() {
            _ if self.profile.capabilities.contains(capability) => return None,
            _ if capability == "vm.rtm" => "this JVM has no RTM locking",
            Some("gc") => "this JVM has no such collector",
            Some("compiler") => "this JVM has no such compiler",
            Some("flag") => "this JVM has no such flag",
            Some("jvmti") => "this JVM does not offer it",
            Some("library") => "no suite declares it",
            Some("vm") => "this JVM is of another kind",
            Some("os" | "arch") => "this JVM is for another platform",
            _ => "this JDK does not have it",
        };
        Some(why.to_owned())
    }
}
