//! One known defect, as `--bug` and `verify` name it.

mod evidence;
mod search;

pub use evidence::{Conclusion, Evidence, runs_to_rule_out};
pub use search::Search;

use crate::Suites;
use crate::repro::Finding;
use anyhow::{Result, ensure};
use jvm_conform_base::{Case, Version};
use jvm_conform_core::plan;
use jvm_conform_requires::did_you_mean;
use jvm_conform_results::known_defects::{Catalogue, Catalogued, Defect, KnownDefects, Measured};
use std::sync::Arc;

/// A defect, with all ways in which it shows.
pub struct Bug {
    pub defect: Catalogued,
    pub finding: Option<Finding>,
    /// The ways that show each time come first.
    ways: Vec<Way>,
}

/// One symptom, and the cases that can have it.
struct Way {
    entry: Defect,
    cases: Vec<Arc<Case>>,
}

impl Bug {
    /// Takes the id of a defect, or that of its bug report.
    pub fn named(name: &str, list: &KnownDefects, suites: Suites) -> Result<Self> {
        let Some(first) = list.iter().find(|it| it.is_called(name)) else {
            let names = list.iter().flat_map(|it| [&it.id, &it.bug]).flatten().map(String::as_str);
            anyhow::bail!("no known defect has the id `{name}`{}", did_you_mean(name, names));
        };
        let own = list.only(|it| it.identity() == first.identity() || it.is_called(name));
        let cases = plan::all_cases(suites)?;
        let defect =
            Catalogue::of(&own, &cases, Measured::of(suites)).with_history().defects.remove(0);
        let cases = Vec::from_iter(cases.into_iter().map(Arc::new));
        let way = |entry: &Defect| {
            let named = cases.iter().filter(|case| entry.names(&case.name));
            Way { entry: entry.clone(), cases: named.cloned().collect() }
        };
        let mut ways = Vec::from_iter(own.iter().map(way).filter(|way| !way.cases.is_empty()));
        ensure!(!ways.is_empty(), "the entry of `{name}` names no case that can be run");
        ways.sort_by_key(|way| {
            let is_aimed = way.entry.is_aimed() || way.entry.scenario.is_some();
            (way.entry.intermittent, way.entry.min_rate.is_none(), !is_aimed)
        });
        let finding = Finding::of(&defect.about, list, suites);
        Ok(Self { defect, finding, ways })
    }

    /// The name of the case that shows it best.
    pub fn main_case(&self) -> &str {
        &self.ways[0].cases[0].name
    }

    /// The conditions without which no case shows it.
    pub fn conditions(&self) -> &[String] {
        let fewest = self.ways.iter().map(|way| &way.entry.under).min_by_key(|under| under.len());
        fewest.map_or(&[], Vec::as_slice)
    }

    /// Whether the case of this name can show it under those conditions.
    pub fn is_shown_by(&self, case: &str) -> bool {
        self.ways.iter().any(|way| way.entry.under == self.conditions() && way.entry.names(case))
    }

    /// On a build that is listed without the defect, these are the ways of the nearest one with it.
    fn ways_for(&self, version: &Version) -> impl Iterator<Item = &Way> {
        let nearest = self.defect.nearest_affected(version);
        let is_due = move |way: &&Way| {
            nearest.as_ref().is_none_or(|it| self.defect.has_way_on(&way.entry, it))
        };
        self.ways.iter().filter(is_due)
    }
}
