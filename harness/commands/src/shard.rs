//! The options in which the shards of one run must agree.

use jvm_conform_core::Settings;
use std::path::Path;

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
