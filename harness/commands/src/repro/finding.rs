//! The plain reproducer that a suite has for a known defect.

use super::folder::{Folder, publish};
use super::paths::Places;
use super::plain;
use crate::Suites;
use crate::bug::runs_to_rule_out;
use anyhow::Result;
use jvm_conform_jdk::Jdk;
use jvm_conform_report::markdown;
use jvm_conform_results::Mention;
use jvm_conform_results::known_defects::KnownDefects;
use std::env::consts::{ARCH, OS};
use std::path::Path;

const REPORT: &str = "report.md";

pub struct Finding {
    /// The name and the content of each file.
    files: Vec<(&'static str, &'static [u8])>,
    /// The share of its runs in which it shows the defect at least.
    pub rate: Option<f64>,
}

impl Finding {
    /// The reproducer of this defect, if there is one.
    pub fn of(defect: &Mention, list: &KnownDefects, suites: Suites) -> Option<Self> {
        let id = defect.id.as_ref()?;
        let own = |files: &'static [jvm_conform_base::EmbeddedFile]| {
            let named = files
                .iter()
                .map(|it| Some((it.path.strip_prefix(id)?.strip_prefix('/')?, it.bytes)));
            Some(Vec::from_iter(named.flatten())).filter(|files| !files.is_empty())
        };
        let files = suites.iter().find_map(|suite| own(suite.manifest().findings))?;
        let rate = list.iter().filter(|it| it.identity() == id).find_map(|it| it.reproducer_rate);
        Some(Self { files, rate })
    }

    /// How often it is run until the defect counts as absent.
    pub fn tries(&self) -> u32 {
        self.rate.map_or(1, runs_to_rule_out)
    }

    /// Runs it once. Gives none if that has no verdict.
    pub fn shows_on(&self, jdk: &Jdk) -> Result<Option<bool>> {
        let scratch = jdk.cache.new_run_folder("finding")?;
        self.fill(scratch.path(), jdk, 1)?;
        plain::shows_the_defect(scratch.path(), jdk)
    }

    /// Whether one of its tries shows the defect.
    pub fn ever_shows_on(&self, jdk: &Jdk) -> Result<bool> {
        let mut tries = (0..self.tries()).map(|_| self.shows_on(jdk));
        let decisive = tries.find(|it| !matches!(it, Ok(Some(false))));
        Ok(decisive.transpose()? == Some(Some(true)))
    }

    /// Writes the sources, the report and `run.sh`.
    pub fn write(&self, target: &Path, jdk: &Jdk) -> Result<()> {
        publish(target, |root| self.fill(root, jdk, self.tries()))
    }

    fn fill(&self, root: &Path, jdk: &Jdk, tries: u32) -> Result<()> {
        let folder = Folder::new(root, Places::of_this_machine(jdk, &jdk.cache));
        let ending = format!(
            "\n**This build.** It also showed on {}, on {OS} {ARCH}.\n\n**To reproduce.** Run `sh run.sh \
             JAVA_HOME`. It exits 1 on the defect, 0 without it, and 2 with no verdict. The folder is also a \
             jtreg test.\n",
            markdown::text(&jdk.vm().to_string())
        );
        for &(name, bytes) in &self.files {
            let ending = if name == REPORT { ending.as_bytes() } else { &[] };
            folder.write(name, &[bytes, ending].concat())?;
        }
        plain::write_script(&folder, "", tries)
    }
}
