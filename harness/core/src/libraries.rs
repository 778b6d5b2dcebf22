//! The jars that suites declare, and that a case or a guest gets by requiring them.

use crate::jdk::Jdk;
use crate::maven::{self, Unavailable};
use anyhow::Result;
use jvm_conform_case::{Artifact, Failure, Library, Manifest};
use jvm_conform_requires::{Facts, Requirement};
use std::path::PathBuf;

pub fn all() -> impl Iterator<Item = &'static Library> {
    Manifest::all().flat_map(|manifest| manifest.libraries)
}

pub fn named(capability: &str) -> Option<&'static Library> {
    all().find(|library| library.is_named(capability))
}

/// Those without which the requirement cannot hold.
pub fn demanded_by(requirement: &Requirement) -> Vec<&'static Library> {
    requirement.demanded().into_iter().filter_map(named).collect()
}

/// Why this build cannot run the library.
pub fn unsupported_by(library: &Library, build: &dyn Facts) -> Option<String> {
    match library.requires.parse::<Requirement>() {
        Ok(needs) => needs.unmet(build).map(|unmet| format!("it needs {unmet}")),
        // It is empty, since `plan` refuses any other text that does not parse.
        Err(_) => None,
    }
}

fn artifacts(library: &Library) -> Vec<Artifact> {
    [library.processors, library.jars].concat()
}

/// Why the jars cannot be had, as far as that is known without a download.
pub fn out_of_reach(library: &Library, jdk: &Jdk) -> Option<String> {
    Some(maven::obstacle(&artifacts(library), &jdk.cache)?.to_string())
}

/// A library in the cache.
pub struct Fetched {
    pub library: &'static Library,
    pub folder: PathBuf,
}

/// The folder of the jars, which the first call fetches.
pub fn fetch(library: &Library, jdk: &Jdk) -> Result<PathBuf> {
    maven::fetch(&artifacts(library), &jdk.home, &jdk.cache)
}

/// A fetch that lacked Maven or the network is a skip; any other failure is the harness's.
pub fn failure(library: &Library, error: anyhow::Error) -> Failure {
    match error.downcast_ref::<Unavailable>() {
        Some(why) => Failure::skip(format_args!("needs {}: {why}", library.name)),
        None => Failure::harness(error),
    }
}

impl Fetched {
    pub fn jars(&self) -> impl Iterator<Item = PathBuf> {
        self.library.jars.iter().map(|jar| self.folder.join(jar.file_name()))
    }

    pub fn processors(&self) -> impl Iterator<Item = PathBuf> {
        self.library.processors.iter().map(|jar| self.folder.join(jar.file_name()))
    }
}
