//! What differs between two JDKs, put together by defect.

mod change;
mod defect_table;

pub use change::{Change, changed_observations};
pub use defect_table::{DefectRow, Presence};

use crate::known_defects::Catalogue;
use crate::{CaseResult, Cell, Column};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The differences between the results of two JDKs. Side 0 is the old one, and side 1 the new.
pub struct Comparison<'a> {
    /// What reports call the two sides. They always differ.
    pub labels: [String; 2],
    /// How many cases either side has.
    pub cases: usize,
    /// From the gravest to the slightest.
    pub groups: Vec<Group<'a>>,
    /// The known defects that both have, which are neither worse nor better.
    pub in_both: Vec<DefectRow<'a>>,
    /// The largest first.
    pub one_sided: Vec<OneSided<'a>>,
    /// For each case that came to a verdict on neither side, a result that says why.
    pub on_neither: Vec<&'a CaseResult>,
}

/// One known defect or cause that came or went, or one function whose behaviour differs.
pub struct Group<'a> {
    /// How the new side differs from the old one.
    pub change: Change,
    /// The known defect, on the old JDK and on the new one.
    pub defect: Option<DefectRow<'a>>,
    /// Without one, a failure's cause or the function.
    pub title: String,
    /// Those that showed it, which are none if it is only listed.
    pub cases: Vec<[Cell<'a>; 2]>,
}

/// The cases that one side did not run, for one reason.
pub struct OneSided<'a> {
    /// The side that lacks them.
    pub side: usize,
    /// Why that side did not run them.
    pub reason: &'a str,
    /// Those of the other side.
    pub results: Vec<&'a CaseResult>,
}

type Cases<'a> = BTreeMap<&'a str, [Cell<'a>; 2]>;

impl<'a> Comparison<'a> {
    /// Compares the old JDK with the new one. The catalogue tells which known defects each has.
    pub fn of(jdks: [&'a Column<'a>; 2], catalogue: &'a Catalogue) -> Self {
        Self::with_defects(jdks, DefectRow::all(&jdks, catalogue))
    }

    /// Takes the defects of just these two JDKs.
    pub fn with_defects(jdks: [&Column<'a>; 2], defects: Vec<DefectRow<'a>>) -> Self {
        let mut cases = Cases::new();
        for (side, jdk) in jdks.iter().enumerate() {
            for result in &jdk.results {
                cases.entry(&result.case).or_default()[side].0.push(result);
            }
        }
        let labels = match jdks.map(|jdk| jdk.label.clone()) {
            [old, new] if old == new => [format!("{old} (A)"), format!("{new} (B)")],
            labels => labels,
        };
        let (in_both, others): (Vec<_>, _) =
            defects.into_iter().partition(|row| row.on.iter().all(|it| it.has_it() == Some(true)));
        // What no entry describes is news, so it comes before the known defects.
        let mut groups = failures(&cases);
        groups.extend(others.into_iter().filter_map(|row| Group::of_defect(row, &cases)));
        let (one_sided, on_neither) = (Vec::new(), Vec::new());
        let mut comparison =
            Self { labels, cases: cases.len(), groups, in_both, one_sided, on_neither };
        for name in comparison.changes_by_case().keys() {
            cases.remove(name);
        }
        comparison.add_the_rest(cases);
        comparison.groups.sort_by_key(|group| group.change);
        comparison
    }

    /// Sorts the cases in which no defect came or went.
    fn add_the_rest(&mut self, cases: Cases<'a>) {
        let mut behaviour: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        let mut one_sided: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (name, cells) in cases {
            match cells.each_ref().map(Cell::judged) {
                [Some(old), Some(new)] if changed_observations(old, new).is_empty() => {}
                [Some(_), Some(_)] => {
                    behaviour
                        .entry(name.split('[').next().unwrap_or(name))
                        .or_default()
                        .push(cells);
                }
                [None, None] => self.on_neither.extend(cells[1].worst().or(cells[0].worst())),
                [old, new] => {
                    let side = usize::from(new.is_none());
                    let reason = cells[side].worst().map_or("no result", |skip| &skip.reason);
                    one_sided.entry((side, reason)).or_default().extend(old.or(new));
                }
            }
        }
        let group = |(function, cases)| Group::unlisted(Change::Behaviour, function, cases);
        self.groups.extend(behaviour.into_iter().map(group));
        let fold = |((side, reason), results)| OneSided { side, reason, results };
        self.one_sided.extend(one_sided.into_iter().map(fold));
        self.one_sided.sort_by_key(|fold| (fold.side, Reverse(fold.results.len())));
    }

    /// The groups with this kind of change.
    pub fn groups(&self, change: Change) -> impl Iterator<Item = &Group<'a>> {
        self.groups.iter().filter(move |group| group.change == change)
    }

    /// The cases that differ. One is both worse and better if one defect has replaced another.
    pub fn changes_by_case(&self) -> BTreeMap<&'a str, BTreeSet<Change>> {
        let grouped = self.groups.iter().flat_map(|group| {
            let results = group.cases.iter().filter_map(|[old, new]| old.worst().or(new.worst()));
            results.map(|result| (result, group.change))
        });
        let one_sided = self.one_sided.iter().flat_map(|fold| &fold.results);
        let mut changes: BTreeMap<&str, BTreeSet<Change>> = BTreeMap::new();
        for (result, change) in grouped.chain(one_sided.map(|it| (*it, Change::OneSided))) {
            changes.entry(&result.case).or_default().insert(change);
        }
        changes
    }

    /// How many cases have changed so.
    pub fn count(&self, change: Change) -> usize {
        self.changes_by_case().values().filter(|changes| changes.contains(&change)).count()
    }

    /// How many cases differ in any way.
    pub fn differing(&self) -> usize {
        self.changes_by_case().len()
    }

    /// Whether a case differs, or a defect that did not show is listed for one side only.
    pub fn has_differences(&self) -> bool {
        !self.groups.is_empty() || !self.one_sided.is_empty()
    }

    /// Whether no case came to a verdict on either side.
    pub fn is_empty(&self) -> bool {
        self.on_neither.len() == self.cases
    }
}

/// The failures of one side that no known defect describes, by cause.
fn failures<'a>(cases: &Cases<'a>) -> Vec<Group<'a>> {
    let mut causes: BTreeMap<&str, (BTreeSet<Change>, BTreeSet<&str>)> = BTreeMap::new();
    for (name, [old, new]) in cases {
        // A crash or a skip may hide that a failure is still there.
        let is_gone = |failure: &&CaseResult| {
            new.judged().is_some_and(|now| !now.was_cut_short() || failure.was_cut_short())
        };
        let worse = new.failures_beyond(old).map(|it| (Change::Worse, it));
        let better = old.failures_beyond(new).filter(is_gone).map(|it| (Change::Better, it));
        for (change, failure) in worse.chain(better) {
            let (changes, names) = causes.entry(failure.origin()).or_default();
            changes.insert(change);
            names.insert(name);
        }
    }
    let group = |(cause, (changes, names)): (_, (BTreeSet<_>, BTreeSet<_>))| {
        // Both fail for this cause, though in other cases or with other values.
        let change = changes.first().filter(|_| changes.len() == 1).unwrap_or(&Change::Behaviour);
        Group::unlisted(*change, cause, names.iter().map(|name| cases[name].clone()).collect())
    };
    causes.into_iter().map(group).collect()
}

impl<'a> Group<'a> {
    fn unlisted(change: Change, title: &str, cases: Vec<[Cell<'a>; 2]>) -> Self {
        Self { change, defect: None, title: title.to_owned(), cases }
    }

    fn of_defect(mut row: DefectRow<'a>, cases: &Cases<'a>) -> Option<Self> {
        let (change, holder) = match (row.on[0].has_it()?, row.on[1].has_it()?) {
            (false, true) => (Change::Worse, 1),
            (true, false) => (Change::Better, 0),
            _ => return None,
        };
        row.shown_in.retain(|name| {
            let result = cases.get(name).and_then(|cells| cells[holder].judged());
            row.on[holder] == Presence::Shown
                && result.is_some_and(|it| it.verdict.rule_held() == Some(false))
        });
        let cases = row.shown_in.iter().map(|name| cases[name].clone()).collect();
        Some(Self { change, title: row.about.to_string(), defect: Some(row), cases })
    }
}

impl OneSided<'_> {
    /// How many of them the other side got wrong.
    pub fn broken(&self) -> usize {
        self.results.iter().filter(|result| result.verdict.rule_held() == Some(false)).count()
    }
}
