//! Compares text with reviewed insta snapshots, and writes them when blessing.
//!
//! insta's macros would obey `INSTA_UPDATE` and panic on a missing file, so its snapshot type is
//! used directly.

use anyhow::{Context, Result, anyhow, bail};
use insta::TextSnapshotKind;
use insta::internals::TextSnapshotContents;
use jvm_conform_base::{Case, Failure, FailureKind, Outcome};
use jvm_conform_jdk::Cache;
use jvm_conform_jdk::text::without_bom;
use jvm_conform_results::line_diff;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// The snapshot that holds for a release: `topic.function.snap`, or `topic.function@17.snap`
/// from the newest of the case's variants that is not newer than the release.
pub fn file_name(case: &Case, release: u32) -> String {
    let name = case.name.split_once("::").map_or(case.name.as_str(), |(_suite, rest)| rest);
    let portable =
        |c: char| if c.is_ascii_alphanumeric() || "_.,=+-[]".contains(c) { c } else { '_' };
    let stem: String = name.replace("::", ".").chars().map(portable).collect();
    match case.declaration.variants.iter().filter(|since| **since <= release).max() {
        Some(since) => format!("{stem}@{since}.snap"),
        None => format!("{stem}.snap"),
    }
}

fn normalised(text: &str) -> String {
    TextSnapshotContents::new(text.to_owned(), TextSnapshotKind::File).to_string()
}

fn read(path: &Path) -> Result<String> {
    let snapshot = insta::Snapshot::from_file(path)
        .map_err(|error| anyhow!("cannot read {}: {error}", path.display()))?;
    Ok(snapshot.as_text().with_context(|| format!("{} holds no text", path.display()))?.to_string())
}

pub(crate) fn compare(case: &Case, release: u32, text: &str, cache: &Cache) -> Outcome {
    let (name, actual) = (file_name(case, release), normalised(text));
    let (expected, message) = match case.suite.snapshots.iter().find(|file| file.path == name) {
        Some(file) => {
            let expected = cache.file(&name, without_bom(file.bytes)).and_then(|path| read(&path));
            let expected = expected.map_err(Failure::harness)?;
            if expected == actual {
                return Ok(());
            }
            (expected, format!("the output differs from the snapshot {name}"))
        }
        None => (String::new(), format!("the snapshot {name} is missing")),
    };
    Err(Failure::new(FailureKind::Snapshot { expected, actual }, message))
}

/// Collects what the JDKs of one run print, and then writes the snapshots on which they agree.
#[derive(Default)]
pub struct Blessing {
    offers: Mutex<HashMap<PathBuf, Vec<Offer>>>,
}

struct Offer {
    rule: &'static str,
    jdk: String,
    text: String,
}

impl Blessing {
    pub(crate) fn offer(&self, case: &Case, version: &jvm_conform_requires::Version, text: &str) {
        let path = Path::new(case.suite.name).join(file_name(case, version.release()));
        let offer =
            Offer { rule: case.declaration.rule, jdk: version.to_string(), text: normalised(text) };
        self.offers
            .lock()
            .expect("nothing panics under this lock")
            .entry(path)
            .or_default()
            .push(offer);
    }

    /// Writes below `root`, which has a folder per suite, and returns the files that changed.
    /// Nothing is written if two JDKs disagree.
    pub fn write(&self, root: &Path) -> Result<Vec<PathBuf>> {
        let offers = self.offers.lock().expect("nothing panics under this lock");
        for (path, offers) in offers.iter() {
            if let Some(other) = offers.iter().find(|other| other.text != offers[0].text) {
                bail!(
                    "JDK {} and JDK {} disagree on {}. If both are right, give the case `variants`; \
                     if one is wrong, give it a known-defect entry.\n{}",
                    offers[0].jdk,
                    other.jdk,
                    path.display(),
                    line_diff(&offers[0].text, &other.text)
                );
            }
        }
        let mut changed = Vec::new();
        for (path, offers) in offers.iter() {
            let (path, Offer { rule, text, .. }) = (root.join(path), &offers[0]);
            if !read(&path).is_ok_and(|stored| stored == *text) {
                // A JSON string is a YAML string too.
                let file =
                    format!("---\ndescription: {}\n---\n{text}\n", serde_json::to_string(rule)?);
                fs::create_dir_all(path.parent().unwrap_or(root))?;
                fs::write(&path, file)
                    .with_context(|| format!("cannot write {}", path.display()))?;
                changed.push(path);
            }
        }
        changed.sort();
        Ok(changed)
    }
}
