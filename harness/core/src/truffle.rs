//! The released Truffle API, for cases that require `truffle`.

use crate::jdk::Jdk;
use crate::maven::{self, Artifact, Unavailable};
use anyhow::Result;
use jvm_conform_case::Failure;
use jvm_conform_requires::{Facts, Requirement};
use std::path::{Path, PathBuf};

pub const CAPABILITY: &str = "truffle";

const VERSION: &str = "25.0.4";
/// What the class files and the module descriptors of that version ask for.
const NEEDS: &str = "jdk >= 17 & module.java.logging & module.java.sql & module.jdk.management \
                     & module.jdk.unsupported";

const fn pinned(group: &'static str, name: &'static str, sha256: &'static str) -> Artifact {
    Artifact { group, name, version: VERSION, sha256 }
}

/// The annotation processor, and then the libraries.
const ARTIFACTS: [Artifact; 6] = [
    pinned(
        "org.graalvm.truffle",
        "truffle-dsl-processor",
        "85ed0a7ad28f169339ffb756e49f118488cdd2cdd45ddc25a8b091beb23050ee",
    ),
    pinned(
        "org.graalvm.truffle",
        "truffle-api",
        "c437c6e221c0cae2db96f00a829b6d59df4852e484b0bdd16377a21afa210a9e",
    ),
    pinned(
        "org.graalvm.polyglot",
        "polyglot",
        "2f0de83536f9754a1bb4c0e4405f8332b2b9c2e949023da070379e5b3b656b87",
    ),
    pinned(
        "org.graalvm.sdk",
        "collections",
        "f78840945e4d746ca37aadd3d04a3266c3b7fd644a303d5b85fb03aa012b4fd4",
    ),
    pinned(
        "org.graalvm.sdk",
        "nativeimage",
        "a42f260174e9a059ecfbbca2aa5b8243e80e84b9dc3f70096a5213aebbeac450",
    ),
    pinned(
        "org.graalvm.sdk",
        "word",
        "b91cd74e61e6257416f52dac5925e3a9d03b756035d48f4e8c56106fe11d7eff",
    ),
];

/// Why this build cannot run Truffle.
pub fn unsupported_by(build: &dyn Facts) -> Option<String> {
    let needs: Requirement = NEEDS.parse().expect("the requirement is valid");
    needs.unmet(build).map(|unmet| format!("Truffle {VERSION} needs {unmet}"))
}

/// Why the jars cannot be had, as far as that is known without a download.
pub fn out_of_reach(jdk: &Jdk) -> Option<String> {
    Some(maven::obstacle(&ARTIFACTS, &jdk.cache)?.to_string())
}

/// The folder of the jars, which the first call fetches.
pub fn fetch(jdk: &Jdk) -> Result<PathBuf> {
    maven::fetch(&ARTIFACTS, &jdk.home, &jdk.cache)
}

/// A fetch that lacked Maven or the network is a skip; any other failure is the harness's.
pub(crate) fn failure(error: anyhow::Error) -> Failure {
    match error.downcast_ref::<Unavailable>() {
        Some(why) => Failure::skip(format_args!("needs {CAPABILITY}: {why}")),
        None => Failure::harness(error),
    }
}

pub fn processor(folder: &Path) -> PathBuf {
    folder.join(ARTIFACTS[0].file_name())
}

pub fn libraries(folder: &Path) -> Vec<PathBuf> {
    ARTIFACTS[1..].iter().map(|artifact| folder.join(artifact.file_name())).collect()
}
