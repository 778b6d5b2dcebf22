//! A JDK: where it is, and what it said when asked.

mod conda;
mod home;
mod installed;
mod name;
pub(crate) mod network;
mod probe;
mod vendor;

pub use conda::package as conda_package;
pub use home::{default_home, find_home};
pub use name::{
    declared_version, installed_homes, installed_versions, locate, locate_default, offered_versions,
};
pub use probe::Profile;
pub(crate) use probe::{Answers, FLAG_TABLE, agent_option as probe_agent_option};

use crate::Cache;
use crate::gate::{Relocated, VmOptions};
use crate::results::Vm;
use anyhow::{Context, Result, ensure};
use jvm_conform_requires::Version;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The guests are written for this release.
pub const OLDEST_RELEASE: u32 = 8;

#[derive(Debug)]
pub struct Jdk {
    pub home: PathBuf,
    pub version: Version,
    /// What it has without the user's options.
    pub profile: Profile,
    /// The user's options, and what it said with them.
    pub(crate) as_run: (VmOptions, Answers),
    /// Those options as a launch gets them.
    pub(crate) relocated: Relocated,
    /// Changes whenever the build does.
    pub(crate) fingerprint: String,
    /// Where what is built or fetched for it goes.
    pub(crate) cache: Cache,
    /// Another JDK that compiles its guests.
    pub(crate) compile_jdk: Option<Arc<Jdk>>,
}

impl Jdk {
    /// Asks the JVM what it can do, unless the cache knows this build.
    pub fn open(path: &Path, cache: &Cache) -> Result<Self> {
        let home = find_home(path)?;
        let unusable = || format!("the JDK at {} is unusable", home.display());
        let ask = || {
            installed::check_c_library(&home)?;
            let fingerprint = home::fingerprint(&home, cache)?;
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
            let fault = crate::launch::machine::signs(&[&format!("{error:#}")]).err();
            fault.unwrap_or_else(|| error.context(unusable()))
        })
    }

    /// Asks again with the user's options, which may choose another VM or take capabilities away.
    pub(crate) fn ask_with(&mut self, options: &VmOptions) -> Result<()> {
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
    pub fn vm(&self) -> &Vm {
        &self.as_run.1.vm
    }

    pub(crate) fn compiler(&self) -> &Self {
        self.compile_jdk.as_deref().unwrap_or(self)
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }
}
