//! What a result file says of its shard, and the options in which the shards of one run must agree.

use jvm_conform_base::Case;
use jvm_conform_core::Runner;
use jvm_conform_core::Settings;
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::cache::Key;
use jvm_conform_jdk::secrets::with_those_in_files;
use jvm_conform_results::{Shard, ShardOfRun};
use std::path::Path;
use std::sync::Arc;

/// These suit a machine, or are among the settings already.
const IGNORED: [&str; 4] = ["--timeout-factor", "--compile-jdk", "--vm-option", "--effort"];
/// Each machine may keep these files in another folder.
const FILES: [&str; 2] = ["--jar", "--known-defects"];

/// Takes the options as they would be typed, and leaves out what has its default.
pub fn common_options(words: Vec<String>, settings: &Settings, usual_effort: u32) -> Vec<String> {
    let common = |word: String| match word.split_once('=') {
        Some((name, _)) if IGNORED.contains(&name) => None,
        Some(("--seed", _)) if settings.under.conditions.is_empty() => None,
        Some((name, path)) if FILES.contains(&name) => {
            Some(format!("{name}={}", Path::new(path).file_name()?.display()))
        }
        _ => Some(word),
    };
    let effort = (settings.effort != usual_effort).then(|| format!("--effort={}", settings.effort));
    let mut options = Vec::from_iter(words.into_iter().filter_map(common).chain(effort));
    options.sort();
    options.dedup();
    options
}

/// Takes the cases of the whole run, and the options that the runner's settings do not have.
pub fn describe(
    shard: Shard,
    cases: &[Arc<Case>],
    jdks: &[Arc<Jdk>],
    runner: &Runner,
    more_options: Vec<String>,
) -> ShardOfRun {
    let others = (0..).zip(cases).filter(|(place, _)| !shard.has(*place));
    let has_work = |jdk: &&Arc<Jdk>| {
        others.clone().any(|(_, case)| runner.settings.under.admits(case, runner.gate(jdk)))
    };
    let home = |jdk: &Arc<Jdk>| jdk.home.display().to_string();
    let mut options = with_those_in_files(&runner.settings.vm_options.0);
    runner.secrets.mask_each(&mut options);
    let mut key = Key::default();
    key.add(shard.count.to_string());
    let builds = jdks.iter().map(|jdk| &jdk.profile.vm);
    for part in cases.iter().map(|case| &case.name).chain(builds) {
        key.add(part);
    }
    ShardOfRun {
        shard,
        run: key.hex(),
        jdks: jdks.iter().map(home).collect(),
        jdk_versions: jdks.iter().map(|jdk| jdk.version.to_string()).collect(),
        options: Some([options, more_options].concat()),
        checked_elsewhere: jdks.iter().filter(has_work).map(home).collect(),
    }
}
