//! Installs conda-forge's builds of OpenJDK into the cache.

use super::find_home;
use crate::process::Command;
use crate::{Cache, network};
use anyhow::{Context, Result, bail};
use jvm_conform_requires::Version;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The part of the cache that has a folder per version.
pub(super) const SECTION: &str = "openjdk";

const CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];
const CHANNEL: [&str; 3] = ["--override-channels", "--channel", "conda-forge"];
const SMALLEST_JDK: u64 = 1 << 20;
const TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// Runs the first client on `PATH`, and returns what it printed. With `--quiet`, micromamba would
/// not print its errors either.
fn ask(subcommand: &str, arguments: &[&str], folder: &Path) -> Result<String> {
    let client = CLIENTS.iter().find_map(|name| which::which(name).ok()).context(
        "there is no micromamba, mamba or conda on PATH to fetch it from conda-forge; install \
         one of them, or install a JDK and pass --jdk HOME",
    )?;
    let mut command = Command::in_user_environment(&client, folder);
    command.arguments([subcommand].iter().chain(&CHANNEL).chain(arguments));
    let finished = command.run(TIMEOUT)?;
    if !finished.succeeded()
        && let Some(fault) = network::fault(&format!("{}\n{}", finished.stderr, finished.stdout))
    {
        bail!("{} cannot fetch from conda-forge: {fault}", client.display());
    }
    Ok(finished.into_success(&format!("{} {subcommand}", client.display()))?.stdout)
}

/// The prefix of another package, which the first call installs into the cache.
pub fn package(name: &str, version: &str, cache: &Cache) -> Result<PathBuf> {
    let entry = cache.named_entry("tools", &format!("{name}-{version}"), |folder| {
        eprintln!("note: installing {name} {version} from conda-forge into the cache");
        let (prefix, package) = (folder.join("prefix"), format!("{name}=={version}"));
        ask("create", &["--yes", "--prefix", &prefix.to_string_lossy(), &package], folder).map(drop)
    })?;
    Ok(entry.join("prefix"))
}

/// What conda-forge has for this platform.
pub(super) struct Offer {
    pub versions: BTreeSet<Version>,
    /// Those whose packages install no JDK.
    pub empty: BTreeSet<Version>,
}

pub(super) fn offered(cache: &Cache) -> Result<Offer> {
    offer_in(&ask("search", &["--json", "openjdk"], cache.root())?)
}

fn offer_in(answer: &str) -> Result<Offer> {
    let answer: Value = serde_json::from_str(answer).context("the search gave no JSON")?;
    // mamba's layout, and conda's.
    let packages =
        ["/result/pkgs", "/openjdk"].iter().find_map(|at| answer.pointer(at)?.as_array());
    let packages = packages.context("the search gave no list of packages")?;
    let is_empty =
        |package: &Value| package["size"].as_u64().is_some_and(|size| size < SMALLEST_JDK);
    let [versions, empty] = [false, true].map(|empty| {
        let chosen = packages.iter().filter(|package| is_empty(package) == empty);
        chosen.filter_map(|package| package["version"].as_str()?.parse().ok()).collect()
    });
    Ok(Offer { versions, empty })
}

/// Takes one of the versions that are [`offered`], and returns its home.
pub(super) fn install(version: &Version, cache: &Cache) -> Result<PathBuf> {
    let entry = cache.named_entry(SECTION, &version.to_string(), |folder| {
        eprintln!("note: installing JDK {version} from conda-forge into the cache");
        let (prefix, package) = (folder.join("prefix"), format!("openjdk=={version}"));
        // Its dependencies are for graphics and sound, and many times its size.
        let options = ["--yes", "--no-deps", "--prefix", &prefix.to_string_lossy(), &package];
        ask("create", &options, folder)?;
        home_in(folder).map(drop)
    })?;
    home_in(&entry)
}

pub(super) fn home_in(entry: &Path) -> Result<PathBuf> {
    find_home(&entry.join("prefix"))
}

#[test]
fn both_clients_answers_give_versions_in_order() {
    let packages = r#"[{"version": "21.0.10"}, {"version": "21.0.9", "size": 181000000},
        {"version": "26.0.0rc1"}, {"version": "17.0.5.8", "size": 4000}]"#;
    for answer in [
        format!(r#"{{"result": {{"pkgs": {packages}}}}}"#),
        format!(r#"{{"openjdk": {packages}}}"#),
    ] {
        let Offer { versions, empty } = offer_in(&answer).unwrap();
        assert_eq!(empty, BTreeSet::from(["17.0.5.8".parse().unwrap()]));
        assert_eq!(
            versions.iter().map(Version::to_string).collect::<Vec<_>>(),
            ["21.0.9", "21.0.10"]
        );
    }
    assert!(offer_in(r#"{"error": "offline"}"#).is_err());
}
