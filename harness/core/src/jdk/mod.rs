//! A JDK: where it is, and what it said when asked.

mod conda;
mod home;
mod installed;
mod name;
mod probe;

pub use home::{default_home, find_home};
pub use name::{installed_versions, locate, locate_default, offered_versions};
pub use probe::Profile;

use crate::Cache;
use anyhow::{Context, Result};
use jvm_conform_requires::Version;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug)]
pub struct Jdk {
    pub home: PathBuf,
    pub version: Version,
    pub profile: Profile,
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
        let fingerprint = home::fingerprint(&home);
        let unusable = || format!("the JDK at {} is unusable", home.display());
        let profile = Profile::cached(&home, &fingerprint, cache).with_context(unusable)?;
        let version = Version::from_property(&profile.version)
            .with_context(|| format!("cannot read its java.version, {:?}", profile.version))
            .with_context(unusable)?;
        Ok(Self { home, version, profile, fingerprint, cache: cache.clone(), compile_jdk: None })
    }

    pub(crate) fn compiler(&self) -> &Self {
        self.compile_jdk.as_deref().unwrap_or(self)
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }
}
