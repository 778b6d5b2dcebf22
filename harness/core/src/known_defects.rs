//! Lists of failures that are the JVM's fault and are already known.

use crate::cache::without_bom;
use anyhow::{Context, Result, ensure};
use jvm_conform_case::{Case, Suite};
use jvm_conform_requires::{Facts, Requirement, did_you_mean};
use serde::{Deserialize, Deserializer};
use std::io::Read;
use std::path::Path;

const FORMAT: u32 = 1;
const MAX_FILE_SIZE: u64 = 4 << 20;

#[derive(Debug, Default)]
pub struct KnownDefects(Vec<Defect>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DefectFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    defect: Vec<Defect>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defect {
    /// A case's name. With no parameters it means all; with some, the cases that have those.
    pub case: String,
    #[serde(deserialize_with = "requirement")]
    pub builds: Requirement,
    /// Text that the failure's reason contains; for a snapshot, all changed lines of the diff.
    #[serde(deserialize_with = "not_blank")]
    pub symptom: String,
    /// What the JVM does wrong, for people.
    pub note: Option<String>,
    pub bug: Option<String>,
    /// The defect is a race, so a pass is no surprise.
    #[serde(default)]
    pub intermittent: bool,
}

fn requirement<'de, D: Deserializer<'de>>(input: D) -> Result<Requirement, D::Error> {
    String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
}

fn not_blank<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let text = Some(String::deserialize(input)?).filter(|text| !text.trim().is_empty());
    text.ok_or_else(|| serde::de::Error::custom("an empty symptom would excuse every failure"))
}

fn split_name(name: &str) -> (&str, Vec<&str>) {
    match name.strip_suffix(']').and_then(|name| name.split_once('[')) {
        Some((function, parameters)) => (function, parameters.split(',').map(str::trim).collect()),
        None => (name, Vec::new()),
    }
}

impl Defect {
    pub fn names(&self, case: &str) -> bool {
        let ((function, wanted), (case_function, parameters)) =
            (split_name(&self.case), split_name(case));
        function == case_function && wanted.iter().all(|parameter| parameters.contains(parameter))
    }

    /// The bug id and the note, or the symptom where there is no note.
    pub fn summary(&self) -> String {
        let what = self.note.as_ref().unwrap_or(&self.symptom);
        self.bug.as_ref().map_or_else(|| what.clone(), |bug| format!("{bug}: {what}"))
    }
}

impl KnownDefects {
    /// The entries that the suites ship with.
    pub fn of(suites: &[&Suite]) -> Result<Self> {
        let mut list = Self::default();
        for file in suites.iter().flat_map(|suite| suite.known_defects) {
            list.add(file.bytes)
                .with_context(|| format!("in the known-defect list {}", file.path))?;
        }
        Ok(list)
    }

    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let mut read = || {
            let mut bytes = Vec::new();
            std::fs::File::open(path)?.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() as u64 <= MAX_FILE_SIZE, "it is larger than 4 MiB");
            self.add(&bytes)
        };
        read().with_context(|| format!("cannot use the known-defect list {}", path.display()))
    }

    fn add(&mut self, bytes: &[u8]) -> Result<()> {
        let text = std::str::from_utf8(without_bom(bytes)).context("TOML must be UTF-8")?;
        // A newer format may have keys that this one rejects, so its number comes first.
        let format = text.parse::<toml::Table>()?.get("format").and_then(toml::Value::as_integer);
        ensure!(
            format <= Some(FORMAT.into()),
            "its format is newer than {FORMAT}; upgrade jvm-conform"
        );
        self.0.extend(toml::from_str::<DefectFile>(text)?.defect);
        Ok(())
    }

    /// A message for each entry that names none of the cases.
    pub fn strays(&self, cases: &[Case]) -> Vec<String> {
        let strays =
            self.0.iter().filter(|defect| !cases.iter().any(|case| defect.names(&case.name)));
        let hint = |name| did_you_mean(name, cases.iter().map(|case| case.name.as_str()));
        strays
            .map(|stray| {
                format!(
                    "a known defect names `{}`, which is no case{}",
                    stray.case,
                    hint(&stray.case)
                )
            })
            .collect()
    }

    /// The entries for a case on a build.
    pub fn applying<'a>(&'a self, case: &str, build: &dyn Facts) -> Vec<&'a Defect> {
        self.0.iter().filter(|defect| defect.names(case) && defect.builds.holds(build)).collect()
    }
}
