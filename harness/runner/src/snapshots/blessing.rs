//! Makes what the cases print their snapshots.

use super::{Output, files};
use anyhow::{Result, bail};
use jvm_conform_base::{Case, Version};
use jvm_conform_results::line_diff;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

/// Each output for a file, with the case and the JDK that it comes from.
type Offers = BTreeMap<PathBuf, Vec<(String, Output)>>;

/// Collects the output of one run, and then writes the snapshots on which its cases and JDKs agree.
#[derive(Default)]
pub struct Blessing(Mutex<Offers>);

impl Blessing {
    fn offers(&self) -> MutexGuard<'_, Offers> {
        self.0.lock().expect("nothing panics under this lock")
    }

    pub(crate) fn offer(&self, case: &Case, version: &Version, output: Output) {
        let path = Path::new(case.suite.name).join(&output.file_name);
        let origin = format!("{} on JDK {version}", case.name);
        self.offers().entry(path).or_default().push((origin, output));
    }

    /// Writes below `root`, which has a folder per suite, and returns the files that changed.
    /// Nothing is written if two outputs for one file differ.
    pub fn write(&self, root: &Path) -> Result<Vec<PathBuf>> {
        let offers = self.offers();
        for (path, offers) in offers.iter() {
            let (origin, first) = &offers[0];
            if let Some((other_origin, other)) = offers.iter().find(|it| it.1.text != first.text) {
                bail!(
                    "{origin} and {other_origin} disagree on {}. If both are right, give the case \
                     `variants` or a snapshot of its own; if one is wrong, give it a known-defect \
                     entry.\n{}",
                    path.display(),
                    line_diff(&first.text, &other.text)
                );
            }
        }
        let mut changed = Vec::new();
        for (path, offers) in offers.iter() {
            let (path, (_, output)) = (root.join(path), &offers[0]);
            if !files::read(&path).is_ok_and(|stored| stored == output.text) {
                files::write(&path, output.declaration, &output.text)?;
                changed.push(path);
            }
        }
        Ok(changed)
    }
}
