//! Which known defects each JDK has, by its results and by the lists.
//!
//! Results alone do not tell: a race may not show, and a case may need a condition or be skipped.

use crate::known_defects::{Catalogue, Catalogued, Way};
use crate::{CaseResult, Cell, Column, Mention, Verdict};
use jvm_conform_base::Version;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Whether a JDK has a defect, and how that is known.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence<'a> {
    /// A case showed it.
    Shown,
    /// It is listed for the build, and its cases ran, but it shows only at times.
    RaceDidNotShow,
    /// It is listed for the build, and shows only under these conditions.
    NeedsConditions(&'a [String]),
    /// It is listed for the build, but none of its cases got as far.
    Unchecked,
    /// Its cases ran without it.
    Absent,
    /// Its cases do not apply to the build, for this reason.
    LacksFeature(&'a str),
    /// Its cases did not run, and it is not listed for the build.
    NotListed,
    /// Its cases did not run, and no list has it.
    Unknown,
}

impl Presence<'_> {
    /// Gives none if that is not known.
    pub fn has_it(&self) -> Option<bool> {
        (*self != Self::Unknown).then_some(*self <= Self::Unchecked)
    }

    /// Its name in JSON.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Shown => "shown",
            Self::RaceDidNotShow => "race-did-not-show",
            Self::NeedsConditions(_) => "needs-conditions",
            Self::Unchecked => "unchecked",
            Self::Absent => "absent",
            Self::LacksFeature(_) => "lacks-feature",
            Self::NotListed => "not-listed",
            Self::Unknown => "unknown",
        }
    }
}

/// One defect on each of some JDKs.
#[derive(Clone)]
pub struct DefectRow<'a> {
    /// Which defect it is.
    pub about: Mention,
    /// Whether the lists know which builds have it.
    pub is_listed: bool,
    /// The cases that showed it on any of them.
    pub shown_in: BTreeSet<&'a str>,
    /// One per JDK.
    pub on: Vec<Presence<'a>>,
}

/// A JDK's results by case.
struct Side<'a> {
    cells: HashMap<&'a str, Cell<'a>>,
    column: &'a Column<'a>,
    version: Option<Version>,
    has_most_cases: bool,
}

impl<'a> DefectRow<'a> {
    /// The defects that the JDKs' cases showed or are listed for, from the gravest on.
    pub fn all(jdks: &[&'a Column<'a>], catalogue: &'a Catalogue) -> Vec<Self> {
        let sides = Vec::from_iter(jdks.iter().map(|column| Side::of(column, catalogue)));
        let mut sightings: BTreeMap<String, (Mention, Vec<_>)> = BTreeMap::new();
        for defect in &catalogue.defects {
            sightings.insert(defect.about.identity().into(), (defect.about.clone(), Vec::new()));
        }
        for (index, column) in jdks.iter().enumerate() {
            for (mention, result) in column.results.iter().flat_map(|it| mentions(it)) {
                let about = catalogue.find(&mention).map_or(&mention, |defect| &defect.about);
                let sighting = sightings.entry(about.identity().into());
                sighting.or_insert_with(|| (about.clone(), Vec::new())).1.push((index, result));
            }
        }
        let row = |(about, seen): (Mention, Vec<_>)| {
            Self::of(catalogue.find(&about), about, &seen, &sides)
        };
        let mut rows = Vec::from_iter(sightings.into_values().filter_map(row));
        rows.sort_by_key(|row| (row.about.harm.is_none(), row.about.harm));
        rows
    }

    /// The same on two of its JDKs.
    pub fn between(&self, pair: [usize; 2]) -> Self {
        Self { on: pair.map(|index| self.on[index].clone()).into(), ..self.clone() }
    }

    /// Gives none for a defect that has nothing to do with the cases.
    fn of(
        listed: Option<&'a Catalogued>,
        about: Mention,
        seen: &[(usize, &'a CaseResult)],
        sides: &[Side<'a>],
    ) -> Option<Self> {
        let shown_in = BTreeSet::from_iter(seen.iter().map(|(_, result)| result.case.as_str()));
        let ways = Vec::from_iter(sides.iter().map(|side| side.ways_of(listed)));
        let mut cases = shown_in.clone();
        for (side, ways) in sides.iter().zip(&ways) {
            for way in ways {
                // What any case can meet under a condition says nothing about a few of them.
                let is_telling = |it: &&CaseResult| {
                    !way.is_in_any_suite || side.has_most_cases || meets(it, way)
                };
                cases.extend(side.results_of(way).filter(is_telling).map(|it| it.case.as_str()));
            }
        }
        let presence = |(index, side): (usize, &Side<'a>)| {
            if seen.iter().any(|(jdk, result)| *jdk == index || side.fails_like(result)) {
                return Presence::Shown;
            }
            let lack =
                || side.lack(if seen.is_empty() { &cases } else { &shown_in }, listed.is_some());
            side.listing(&ways[index]).unwrap_or_else(lack)
        };
        let on = Vec::from_iter(sides.iter().enumerate().map(presence));
        (!cases.is_empty() && on.iter().any(|it| it.has_it() == Some(true))).then_some(Self {
            about,
            is_listed: listed.is_some(),
            shown_in,
            on,
        })
    }
}

/// Whether it ran under the conditions that the defect needs.
fn meets(result: &CaseResult, way: &Way) -> bool {
    way.under.iter().all(|name| result.under.contains(name))
}

fn mentions(result: &CaseResult) -> impl Iterator<Item = (Mention, &CaseResult)> {
    result.known().into_iter().map(move |mention| (mention, result))
}

impl<'a> Side<'a> {
    fn of(column: &'a Column<'a>, catalogue: &Catalogue) -> Self {
        let mut cells: HashMap<&str, Cell> = HashMap::new();
        column.results.iter().for_each(|it| cells.entry(&it.case).or_default().0.push(it));
        let has_most_cases = cells.len() * 2 > catalogue.cases;
        Self { cells, column, version: column.version.parse().ok(), has_most_cases }
    }

    fn ways_of(&self, defect: Option<&'a Catalogued>) -> Vec<&'a Way> {
        let on_this_build = defect.zip(self.version.as_ref());
        on_this_build.map(|(it, version)| it.ways_on(version, self.column.vm())).unwrap_or_default()
    }

    fn results_of(&self, way: &Way) -> impl Iterator<Item = &'a CaseResult> {
        let cells = way.cases.iter().filter_map(|case| self.cells.get(case.as_str()));
        cells.flat_map(|cell| cell.0.iter().copied())
    }

    /// Whether it fails just as another JDK does with a known defect. It may be newer than the lists.
    fn fails_like(&self, known: &CaseResult) -> bool {
        let own = self.cells.get(known.case.as_str()).into_iter().flat_map(|cell| &cell.0);
        let mut failures = own.filter(|result| result.verdict == Verdict::Fail);
        known.verdict == Verdict::KnownDefect
            && failures.any(|failure| failure.symptoms().is_superset(&known.symptoms()))
    }

    /// Gives none if the lists do not give it the defect, or if its results contradict them.
    fn listing(&self, ways: &[&'a Way]) -> Option<Presence<'a>> {
        let is_fixed = |way: &&Way| {
            let mut due = self.results_of(way).filter(|result| result.under == way.under);
            !way.is_intermittent && due.any(|result| result.verdict.rule_held() == Some(true))
        };
        let presence = |way: &&'a Way| {
            let results = Vec::from_iter(self.results_of(way));
            let mut judged = results.iter().filter(|it| it.verdict.rule_held().is_some());
            if !results.is_empty() && results.iter().all(|result| result.is_inapplicable()) {
                None
            } else if way.is_intermittent && judged.any(|result| meets(result, way)) {
                Some(Presence::RaceDidNotShow)
            } else if !results.is_empty() && !results.iter().any(|result| meets(result, way)) {
                Some(Presence::NeedsConditions(&way.under))
            } else {
                Some(Presence::Unchecked)
            }
        };
        ways.iter().filter_map(presence).min().filter(|_| !ways.iter().any(is_fixed))
    }

    /// Why it does not have a defect that these cases show elsewhere.
    fn lack(&self, cases: &BTreeSet<&str>, is_listed: bool) -> Presence<'a> {
        let cells = cases.iter().filter_map(|case| self.cells.get(case));
        let results = Vec::from_iter(cells.flat_map(|cell| cell.0.iter().copied()));
        match results.first() {
            _ if results.iter().any(|it| it.verdict.rule_held().is_some()) => Presence::Absent,
            Some(first) if results.iter().all(|it| it.is_inapplicable()) => {
                Presence::LacksFeature(&first.reason)
            }
            _ if is_listed => Presence::NotListed,
            _ => Presence::Unknown,
        }
    }
}
