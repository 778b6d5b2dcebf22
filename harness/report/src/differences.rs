//! What `diff` and `bisect` print.

use crate::markdown;
use crate::summary::tally;
use console::style;
use jvm_conform_results::{
    Cell, Change, Comparison, DefectRow, Group, OneSided, Presence, Verdict, changed_observations,
    fields, line_diff, printable,
};
use serde_json::{Map, Value, json};

const IN_BOTH: &str = "Known defects of both";
const ON_NEITHER: &str = "Run on neither side";

/// One case with its rule, its two verdicts, their reasons and the behaviour that changed.
pub fn difference(labels: [&str; 2], cells: &[Cell; 2]) -> String {
    let body = fields(&[
        ("rule", Some(rule(cells))),
        ("reason", Some(&reasons(labels, cells))),
        ("diff", Some(&behaviour(cells))),
    ]);
    format!("{}: {}\n{body}", style(printable(name(cells))).bold(), transition(cells))
}

pub fn name<'a>([old, new]: &[Cell<'a>; 2]) -> &'a str {
    new.worst().or(old.worst()).map_or("", |result| &result.case)
}

fn rule<'a>([old, new]: &[Cell<'a>; 2]) -> &'a str {
    new.worst().or(old.worst()).map_or("", |result| &result.rule)
}

fn transition(cells: &[Cell; 2]) -> String {
    let verdicts =
        |cell: &Cell| if cell.0.is_empty() { "no result".into() } else { cell.verdicts() };
    cells.each_ref().map(verdicts).join(" -> ")
}

fn reasons(labels: [&str; 2], cells: &[Cell; 2]) -> String {
    let reasons = labels.iter().zip(cells).filter_map(|(label, cell)| {
        let result = cell.worst().filter(|result| result.verdict != Verdict::Pass)?;
        Some(format!("on {label}: {}\n", result.seen()))
    });
    reasons.collect()
}

fn observations<'a>([old, new]: &[Cell<'a>; 2]) -> Vec<(&'a str, [&'a str; 2])> {
    let judged = old.judged().zip(new.judged());
    judged.map(|(old, new)| changed_observations(old, new)).unwrap_or_default()
}

/// The lines that differ in what was observed.
fn behaviour(cells: &[Cell; 2]) -> String {
    let lines = |(key, [old, new]): (&str, [&str; 2])| {
        let hunks = line_diff(old, new);
        let lines = hunks.lines().filter(|line| !line.starts_with("@@"));
        format!("{key}:\n{}\n", Vec::from_iter(lines).join("\n"))
    };
    observations(cells).into_iter().map(lines).collect()
}

/// What follows the name of a JDK in a sentence.
pub(crate) fn predicate(presence: &Presence) -> String {
    match presence {
        Presence::Shown => "showed it".into(),
        Presence::RaceDidNotShow => "has it, but its race did not show this time".into(),
        Presence::NeedsConditions(names) => format!("has it, but only under {}", names.join(", ")),
        Presence::Unchecked => "has it, but this run did not check that".into(),
        Presence::Absent => "does not have it".into(),
        Presence::LacksFeature(reason) => format!("lacks the feature ({reason})"),
        Presence::NotListed => "is not listed as having it, and was not checked".into(),
        Presence::Unknown => "was not checked".into(),
    }
}

/// Each case, and whether it tells more than those before it.
fn telling<'g, 'a>(group: &'g Group<'a>) -> impl Iterator<Item = (&'g [Cell<'a>; 2], bool)> {
    let mut told = std::collections::HashSet::new();
    let news = |cells| match group.change {
        Change::Behaviour => behaviour(cells) + &reasons(["", ""], cells),
        _ => String::new(),
    };
    group.cases.iter().map(move |cells| (cells, told.insert(news(cells))))
}

/// A comparison in words.
pub struct ComparisonText<'a>(pub &'a Comparison<'a>);

impl<'a> std::ops::Deref for ComparisonText<'a> {
    type Target = Comparison<'a>;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl ComparisonText<'_> {
    fn labels(&self) -> [&str; 2] {
        self.labels.each_ref().map(String::as_str)
    }

    pub(crate) fn headline(&self) -> String {
        let [from, to] = self.labels();
        match self.is_empty() {
            true => format!("From {from} to {to}, no case ran on either side"),
            false => {
                format!("From {from} to {to}, {} of {} cases differ", self.differing(), self.cases)
            }
        }
    }

    /// How many defects came, went and stayed.
    pub fn balance(&self) -> Option<String> {
        let [new, gone] = [Change::Worse, Change::Better].map(|it| self.groups(it).count());
        let kept = self.in_both.len();
        (new + gone + kept > 0).then(|| format!("Defects: {new} new, {gone} gone, {kept} in both."))
    }

    /// How it is known that only one side has the defect.
    pub fn evidence(&self, defect: &DefectRow) -> String {
        let sides = self.labels.iter().zip(&defect.on);
        let sentences = sides.map(|(label, presence)| format!("{label} {}.", predicate(presence)));
        let is_in_doubt = defect.about.intermittent && !defect.is_listed;
        let doubt = is_in_doubt.then(|| "It shows only at times, so both may have it.".to_owned());
        Vec::from_iter(sentences.chain(doubt)).join(" ")
    }

    pub(crate) fn changes(&self) -> impl Iterator<Item = Change> {
        let is_there = |change: &Change| match change {
            Change::OneSided => !self.one_sided.is_empty(),
            _ => self.groups(*change).next().is_some(),
        };
        Change::ALL.into_iter().filter(is_there)
    }

    pub(crate) fn tally(&self, change: Change) -> String {
        let heading = change.heading().to_lowercase();
        let hidden = match self.groups(change).filter(|group| group.cases.is_empty()).count() {
            0 => String::new(),
            count => format!(", {count} of which did not show in this run"),
        };
        match (change, self.groups(change).count()) {
            (Change::Behaviour | Change::OneSided, _) => heading,
            (_, 1) => format!("{heading}, by 1 defect or cause{hidden}"),
            (_, count) => format!("{heading}, by {count} defects or causes{hidden}"),
        }
    }

    /// Each reason for which cases ran on neither side, with their number.
    pub(crate) fn omissions(&self) -> Vec<(String, usize)> {
        let of_kind = |is_inapplicable: bool, kind: &'static str| {
            let results =
                self.on_neither.iter().filter(|it| it.is_inapplicable() == is_inapplicable);
            let reasons = tally(results.map(|result| result.reason.as_str())).into_iter();
            reasons.map(move |(reason, count)| {
                (format!("{kind}: {}", reason.replace('\n', " ")), count)
            })
        };
        of_kind(false, "could not be checked here").chain(of_kind(true, "does not apply")).collect()
    }

    pub(crate) fn absence(&self, fold: &OneSided) -> String {
        let broken = match fold.broken() {
            0 => String::new(),
            count => format!(" ({count} with a defect on {})", self.labels[1 - fold.side]),
        };
        format!("not on {}: {}{broken}", self.labels[fold.side], fold.reason.replace('\n', " "))
    }

    /// For a terminal: the counts, and then a section per kind of change.
    pub fn to_text(&self) -> String {
        let heading = |text: &str| format!("\n{}\n", style(text).bold().underlined());
        let counted = |count: usize, text: &str| printable(&format!("  {count:>4}  {text}\n"));
        let mut text = printable(&self.headline()) + ".\n";
        text.extend(self.changes().map(|it| counted(self.count(it), &self.tally(it))));
        text.extend(self.balance().map(|balance| balance + "\n"));
        for change in self.changes() {
            text += &heading(change.heading());
            text.extend(self.groups(change).map(|group| self.group_as_text(group)));
        }
        text.extend(self.one_sided.iter().map(|it| counted(it.results.len(), &self.absence(it))));
        if !self.on_neither.is_empty() {
            text += &heading(ON_NEITHER);
            text.extend(self.omissions().iter().map(|(reason, count)| counted(*count, reason)));
        }
        if !self.in_both.is_empty() {
            text += &heading(IN_BOTH);
            let line = |it: &DefectRow| printable(&it.about.to_string()).replace('\n', " ");
            text.extend(self.in_both.iter().map(|defect| format!("  {}\n", line(defect))));
        }
        text
    }

    fn group_as_text(&self, group: &Group) -> String {
        let mut text = "\n".to_owned();
        if group.cases.first().is_none_or(|cells| !name(cells).starts_with(&group.title)) {
            text += &format!("* {}\n", style(printable(&group.title)).bold());
        }
        if let Some(defect @ DefectRow { about, .. }) = &group.defect {
            text += &fields(&[
                ("id", about.id.as_deref()),
                ("harm", about.harm.map(|harm| harm.name())),
                ("bug", about.link().as_deref()),
                ("note", Some(&self.evidence(defect))),
            ]);
        }
        for (cells, tells_more) in telling(group) {
            text += &match tells_more {
                true => difference(self.labels(), cells),
                false => format!("{}: {}\n", printable(name(cells)), transition(cells)),
            };
        }
        text
    }

    /// The counts, and then a section per kind of change, in Markdown.
    pub fn to_markdown(&self) -> String {
        let mut text = format!("## {}.\n\n", markdown::text(&self.headline()));
        for change in self.changes() {
            text += &format!("- {} {}\n", self.count(change), self.tally(change));
        }
        text.extend(self.balance().map(|balance| format!("\n{balance}\n")));
        for change in self.changes() {
            text += &format!("\n### {}\n", change.heading());
            text.extend(self.groups(change).map(|group| self.group_as_markdown(group)));
        }
        let one_sided = self.one_sided.iter().map(|fold| (self.absence(fold), fold.results.len()));
        text += &markdown_counts(one_sided.collect());
        if !self.on_neither.is_empty() {
            text += &format!("\n### {ON_NEITHER}\n{}", markdown_counts(self.omissions()));
        }
        if !self.in_both.is_empty() {
            text += &format!("\n### {IN_BOTH}\n\n");
            text.extend(self.in_both.iter().map(|it| format!("- {}\n", markdown_title(it))));
        }
        text
    }

    fn group_as_markdown(&self, group: &Group) -> String {
        let mut text = match &group.defect {
            Some(defect) => {
                let evidence = markdown::text(&self.evidence(defect));
                format!("\n#### {}\n\n{evidence}\n\n", markdown_title(defect))
            }
            None => format!("\n#### {}\n\n", markdown::code(&group.title)),
        };
        for (cells, tells_more) in telling(group) {
            text += &format!("- {}: {}\n", markdown::code(name(cells)), transition(cells));
            if tells_more {
                let seen = reasons(self.labels(), cells) + &behaviour(cells);
                let rule = markdown::text(rule(cells));
                text += &format!("\nRule: {rule}\n\n{}\n", markdown::block("diff", &seen));
            }
        }
        text
    }

    /// The same comparison for programs to read.
    pub fn to_json(&self) -> Value {
        let counts = Change::ALL.map(|change| (change.key().to_owned(), self.count(change).into()));
        let mut all = json!({"from": self.labels[0], "to": self.labels[1], "cases": self.cases,
            "differ": self.differing(), "summary": Map::from_iter(counts)});
        for change in Change::ALL {
            all[change.key()] = self.groups(change).map(group_as_json).collect();
        }
        let fold = |fold: &OneSided| {
            let cases = Vec::from_iter(fold.results.iter().map(|result| &result.case));
            json!({"not_on": self.labels[fold.side], "reason": fold.reason, "count": cases.len(),
                "with_a_defect": fold.broken(), "cases": cases})
        };
        all[Change::OneSided.key()] = self.one_sided.iter().map(fold).collect();
        all["in_both"] = self.in_both.iter().map(|defect| json!(defect.about)).collect();
        let omissions = self.omissions().into_iter();
        all["on_neither"] =
            omissions.map(|(why, count)| json!({"reason": why, "count": count})).collect();
        all
    }
}

fn markdown_title(DefectRow { about, .. }: &DefectRow) -> String {
    let bug = about.bug.as_ref().map(|bug| markdown::bug(bug) + ": ");
    bug.unwrap_or_default() + &markdown::text(&about.note)
}

fn markdown_counts(rows: Vec<(String, usize)>) -> String {
    let head = if rows.is_empty() { "" } else { "\n| Cases | Reason |\n|---|---|\n" };
    let row =
        |(reason, count): &(String, usize)| format!("| {count} | {} |\n", markdown::text(reason));
    head.to_owned() + &String::from_iter(rows.iter().map(row))
}

fn group_as_json(group: &Group) -> Value {
    let case = |cells: &[Cell; 2]| {
        let [from, to] = cells.each_ref().map(|cell| {
            cell.worst().map(|result| json!({"verdict": result.verdict, "reason": result.reason}))
        });
        let observed = observations(cells).into_iter();
        let observed =
            observed.map(|(key, [from, to])| (key.into(), json!({"from": from, "to": to})));
        json!({"case": name(cells), "rule": rule(cells), "from": from, "to": to,
            "observed": Map::from_iter(observed)})
    };
    let presence = |side: usize| group.defect.as_ref().map(|defect| defect.on[side].key());
    let defects = Vec::from_iter(group.defect.iter().map(|defect| &defect.about));
    json!({"title": group.title, "defects": defects, "from": presence(0), "to": presence(1),
        "cases": Vec::from_iter(group.cases.iter().map(case))})
}
