//! Fetches the jars that a case or a guest gets by requiring a library.

use anyhow::Result;
use jvm_conform_base::{Failure, Library};
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::maven::{self, Unavailable};
use std::path::PathBuf;

/// A library in the cache.
pub struct Fetched {
    pub library: &'static Library,
    pub folder: PathBuf,
}

/// The folder of the jars, which the first call fetches.
pub fn fetch(library: &Library, jdk: &Jdk) -> Result<PathBuf> {
    maven::fetch(&library.artifacts(), &jdk.home, &jdk.cache)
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
