//! A known-defect list as it is written.

use super::{Defect, Need, Places};
use crate::Harm;
use anyhow::{Result, ensure};
use jvm_conform_base::{Condition, Scenario, Step};
use jvm_conform_jdk::text::utf8;
use jvm_conform_requires::Requirement;
use serde::Deserialize;
use std::sync::Arc;

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DefectFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    defect: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    id: Option<Id>,
    case: String,
    builds: Builds,
    symptom: Texts,
    #[serde(alias = "stuck_in")]
    crash_in: Option<Several<Texts>>,
    without_symbols: Option<Several<Texts>>,
    steps: Option<Steps>,
    scenario: Option<Sample>,
    max_rate: Option<Rate>,
    min_rate: Option<Rate>,
    reproducer_rate: Option<Rate>,
    under: Option<Vec<String>>,
    title: Option<String>,
    needs: Option<Vec<Need>>,
    workaround: Option<String>,
    note: Option<String>,
    #[serde(default)]
    former_notes: Vec<String>,
    breaks: Option<String>,
    harm: Option<Harm>,
    bug: Option<String>,
    #[serde(default)]
    intermittent: bool,
    #[serde(default)]
    also: Vec<Also>,
}

/// Another way in which an entry's defect shows. What is left out is as in the entry.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Also {
    case: Option<String>,
    builds: Option<Builds>,
    symptom: Option<Texts>,
    #[serde(alias = "stuck_in")]
    crash_in: Option<Several<Texts>>,
    without_symbols: Option<Several<Texts>>,
    steps: Option<Steps>,
    scenario: Option<Sample>,
    max_rate: Option<Rate>,
    min_rate: Option<Rate>,
    under: Option<Vec<String>>,
    intermittent: Option<bool>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Id(String);

impl TryFrom<String> for Id {
    type Error = &'static str;

    fn try_from(id: String) -> Result<Self, Self::Error> {
        match !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
            true => Ok(Self(id)),
            false => Err("an id has only letters, digits and `-`"),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Rate(f64);

impl TryFrom<f64> for Rate {
    type Error = &'static str;

    fn try_from(rate: f64) -> Result<Self, Self::Error> {
        (rate > 0.0 && rate <= 1.0).then_some(Self(rate)).ok_or("a rate is above 0, and at most 1")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Builds(Requirement);

impl TryFrom<String> for Builds {
    type Error = <Requirement as std::str::FromStr>::Err;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text or a list of texts, none of them empty")]
enum OneOrMore<T> {
    More(Vec<T>),
    One(T),
}

/// One value, or a list that is not empty.
#[derive(Deserialize)]
#[serde(try_from = "OneOrMore<T>")]
struct Several<T>(Vec<T>);

const EMPTY: &str = "an empty symptom would excuse every failure";

impl<T> TryFrom<OneOrMore<T>> for Several<T> {
    type Error = &'static str;

    fn try_from(written: OneOrMore<T>) -> Result<Self, Self::Error> {
        match written {
            OneOrMore::One(value) => Ok(Self(vec![value])),
            OneOrMore::More(values) if values.is_empty() => Err(EMPTY),
            OneOrMore::More(values) => Ok(Self(values)),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Several<String>")]
struct Texts(Vec<String>);

impl TryFrom<Several<String>> for Texts {
    type Error = &'static str;

    fn try_from(Several(texts): Several<String>) -> Result<Self, Self::Error> {
        if texts.iter().any(|text| text.trim().is_empty()) { Err(EMPTY) } else { Ok(Self(texts)) }
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "Texts")]
struct Sample(Arc<Scenario>);

impl TryFrom<Texts> for Sample {
    type Error = String;

    fn try_from(Texts(lines): Texts) -> Result<Self, Self::Error> {
        Ok(Self(Arc::new(lines.join("\n").parse()?)))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Texts")]
struct Steps(Vec<Step>);

impl TryFrom<Texts> for Steps {
    type Error = String;

    fn try_from(Texts(lines): Texts) -> Result<Self, String> {
        lines.iter().map(|line| line.parse()).collect::<Result<_, _>>().map(Self)
    }
}

impl Entry {
    fn listed(&self) -> Vec<Defect> {
        let mut defects = Vec::new();
        // A lowest rate is measured for one case and one scenario, so these are not inherited.
        let first =
            Also { min_rate: self.min_rate, scenario: self.scenario.clone(), ..Also::default() };
        for also in [&first].into_iter().chain(&self.also) {
            // Frames, steps and rates belong to a symptom, so they are inherited only with it.
            let place = |own: &Option<Several<Texts>>, inherited: &Option<Several<Texts>>| {
                let places = own.as_ref().or(inherited.as_ref().filter(|_| also.symptom.is_none()));
                Places(places.iter().flat_map(|it| &it.0).map(|texts| texts.0.clone()).collect())
            };
            let steps =
                also.steps.as_ref().or(self.steps.as_ref().filter(|_| also.symptom.is_none()));
            let max_rate = also.max_rate.or(self.max_rate.filter(|_| also.symptom.is_none()));
            let max_rate = max_rate.map(|rate| rate.0);
            defects.extend(also.symptom.as_ref().unwrap_or(&self.symptom).0.iter().map(
                |symptom| {
                    let case = also.case.as_ref().unwrap_or(&self.case);
                    let mut under = also.under.clone().or(self.under.clone()).unwrap_or_default();
                    under.sort_by_key(|name| Condition::all().position(|it| it.name == name));
                    Defect {
                        case: case.clone(),
                        builds: also.builds.as_ref().unwrap_or(&self.builds).0.clone(),
                        symptom: symptom.clone(),
                        note: self.note.clone(),
                        title: self.title.clone(),
                        needs: self.needs.clone(),
                        workaround: self.workaround.clone(),
                        former_notes: self.former_notes.clone(),
                        bug: self.bug.clone(),
                        intermittent: also.intermittent.unwrap_or(self.intermittent)
                            || max_rate.is_some()
                            || also.min_rate.is_some()
                            || steps.is_some()
                            || case.contains('*'),
                        id: self.id.as_ref().map(|id| id.0.clone()),
                        frames: place(&also.crash_in, &self.crash_in),
                        without_symbols: place(&also.without_symbols, &self.without_symbols),
                        steps: steps.map(|it| it.0.clone()).unwrap_or_default(),
                        scenario: also.scenario.as_ref().map(|it| Arc::clone(&it.0)),
                        max_rate,
                        min_rate: also.min_rate.map(|rate| rate.0),
                        reproducer_rate: self.reproducer_rate.map(|rate| rate.0),
                        breaks: self.breaks.clone(),
                        harm: self.harm,
                        under,
                        entry: 0,
                        is_built_in: false,
                    }
                },
            ));
        }
        defects
    }
}

/// Gives what each entry lists.
pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Vec<Defect>>> {
    let text = utf8(bytes)?;
    // A newer format may have keys that this one rejects, so its number comes first.
    let format = text.parse::<toml::Table>()?.get("format").and_then(toml::Value::as_integer);
    ensure!(
        format <= Some(FORMAT.into()),
        "its format is newer than {FORMAT}; upgrade jvm-conform"
    );
    Ok(toml::from_str::<DefectFile>(text)?.defect.iter().map(Entry::listed).collect())
}
