//! What `defects` prints.

use crate::document::terminal_width;
use crate::markdown;
use console::{style, truncate_str};
use jvm_conform_base::Version;
use jvm_conform_results::known_defects::{Catalogued, Fix, Measured, Need, VmVariant};
use jvm_conform_results::{Harm, fields, printable};
use serde_json::{Value, json};

const CASES_NAMED: usize = 3;
/// More defects than this get a line each, unless their details are asked for.
const FEW: usize = 3;
/// A terminal that leaves a title less room gets no ids.
const TITLE_WIDTH: usize = 60;

/// The defects that a question has found.
pub struct Answer<'a> {
    /// In the order in which they are printed.
    pub defects: Vec<&'a Catalogued>,
    /// The version that was asked about, if any.
    pub jdk: Option<&'a Version>,
    /// The VM that was asked about, if it is not the usual HotSpot.
    pub variant: Option<VmVariant>,
    /// The builds on which the entries were measured, which tell how far to trust them.
    pub measured: &'a Measured,
}

/// How far the entries can be trusted for OpenJ9.
pub(crate) const OPENJ9_STANDING: &str = "Of OpenJ9, only release 0.60 for JDK 21 was tried.";

/// A defect in words.
pub struct DefectText<'a>(pub &'a Catalogued);

impl std::ops::Deref for DefectText<'_> {
    type Target = Catalogued;

    fn deref(&self) -> &Catalogued {
        self.0
    }
}

impl DefectText<'_> {
    pub(crate) fn harm(&self) -> &'static str {
        self.about.harm.map_or("unrated", Harm::name)
    }

    fn when(&self) -> String {
        let parts = [
            self.only_on.map(|vm| {
                match vm {
                    VmVariant::Zero => "on the Zero VM",
                    VmVariant::Debug => "on a debug build",
                    VmVariant::OpenJ9 => "on OpenJ9",
                    VmVariant::Graal => "with Graal as the compiler",
                }
                .to_owned()
            }),
            (!self.under.is_empty()).then(|| format!("under {}", self.under.join(", "))),
            Some(if self.about.intermittent { "at times" } else { "each time" }.to_owned()),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join("; ")
    }

    /// Such as `9 to 17, 22`.
    fn affected(&self) -> String {
        // One build of each was tried, so no releases can be named.
        if let Some(vm @ (VmVariant::OpenJ9 | VmVariant::Graal)) = self.only_on {
            return format!("{vm:?}");
        }
        let spans = self.releases.chunk_by(|a, b| a + 1 == *b).map(|span| match span {
            [first, .., last] => format!("{first} to {last}"),
            _ => span[0].to_string(),
        });
        Vec::from_iter(spans).join(", ")
    }

    /// The first fixed build in each release line.
    pub fn fixed_in(&self) -> String {
        match Vec::from_iter(self.fixes.iter().map(|fix| fix.build.to_string())) {
            none if none.is_empty() => "no known build".to_owned(),
            builds => builds.join(", "),
        }
    }

    fn bounds(&self) -> String {
        if !self.is_swept {
            return "as listed; not measured by a sweep".to_owned();
        }
        let seen = self.fixes.iter().filter_map(|fix| Some(fix.last_seen.as_ref()?.to_string()));
        let untried = self.fixes.iter().filter(|fix| !fix.is_measured);
        let list = |what: &str, builds: Vec<String>| {
            if builds.is_empty() {
                String::new()
            } else {
                format!("; {what} {}", builds.join(", "))
            }
        };
        let doubt = if self.about.intermittent { ", but a race can hide" } else { "" };
        format!(
            "measured{doubt}{}{}",
            list("last seen in", seen.collect()),
            list("not measured:", untried.map(|fix| fix.build.to_string()).collect())
        )
    }

    /// What a user of this version can do.
    pub fn remedy(&self, version: &Version) -> String {
        let own = version.release();
        match (self.lasting_fix_for(version), self.fix_for(version).map(|fix| &fix.build)) {
            (_, None) => "no later build is known to fix it".to_owned(),
            (Some(build), _) if build.release() == own => format!("update to {build}"),
            (Some(build), _) => {
                format!("no update of {own} is known to fix it; upgrade to {build}")
            }
            (_, Some(build)) => format!("it is fixed in {build}, but in no long-term release yet"),
        }
    }

    fn who(&self) -> Option<String> {
        let needs = Vec::from_iter(self.needs.iter().map(Need::to_string));
        let who = match needs.as_slice() {
            [] => "any program".to_owned(),
            _ => format!("programs that use {}", needs.join(", and ")),
        };
        self.has_needs.then_some(who)
    }

    /// With the fix for this version, if there is one.
    pub(crate) fn to_json(&self, jdk: Option<&Version>) -> Value {
        let fix = |fix: &Fix| {
            json!({"release": fix.build.release(), "build": fix.build.to_string(),
                "measured": fix.is_measured, "last_seen": fix.last_seen.as_ref().map(Version::to_string)})
        };
        let about = &self.about;
        json!({"id": about.id, "title": self.title, "note": about.note, "harm": about.harm,
            "breaks": about.breaks, "bug": about.bug, "link": about.link(), "affects": self.who(),
            "needs": Vec::from_iter(self.needs.iter().map(Need::written)), "workaround": self.workaround,
            "intermittent": about.intermittent, "under": self.under, "only_on": self.only_on,
            "releases": self.releases, "fixed_in": Vec::from_iter(self.fixes.iter().map(fix)),
            "fix": jdk.and_then(|jdk| self.fix_for(jdk)).map(fix), "advice": jdk.map(|jdk| self.remedy(jdk)),
            "measured": self.is_swept, "covers": self.covers, "cases": self.cases})
    }

    fn some_cases(&self) -> String {
        let rest = match self.cases.len().saturating_sub(CASES_NAMED) {
            0 => String::new(),
            count => format!("\nand {count} more"),
        };
        self.cases[..self.cases.len().min(CASES_NAMED)].join("\n") + &rest
    }
}

impl Answer<'_> {
    fn standing(&self) -> Option<String> {
        match self.variant {
            Some(VmVariant::OpenJ9) => Some(OPENJ9_STANDING.to_owned()),
            _ => self.measured.standing(self.jdk?),
        }
    }

    fn headline(&self) -> String {
        let count = match self.defects.len() {
            0 => "No known defect".to_owned(),
            1 => "1 known defect".to_owned(),
            count => format!("{count} known defects"),
        };
        let standing = self.standing().map(|text| format!(" {text}")).unwrap_or_default();
        match self.jdk {
            Some(jdk) if jdk.is_bare() => format!("{count} in some build of JDK {jdk}.{standing}"),
            Some(jdk) => format!("{count} in JDK {jdk}.{standing}"),
            None => format!("{count}."),
        }
    }

    /// For a terminal: a headline, and a line per defect. A few defects get their details.
    pub fn to_text(&self) -> String {
        if self.defects.len() <= FEW {
            return self.to_detailed_text();
        }
        let (defects, width) = (self.defects.iter().copied().map(DefectText), terminal_width());
        let rows = Vec::from_iter(defects.map(|defect| {
            let fix = match self.jdk {
                Some(jdk) => {
                    defect.lasting_fix_for(jdk).map_or("-".to_owned(), |it| it.to_string())
                }
                None => defect.affected(),
            };
            [defect.harm(), &fix, &defect.title, defect.about.id.as_deref().unwrap_or_default()]
                .map(|cell| printable(cell).replace(['\n', '\t'], " "))
        }));
        let header = ["Harm", if self.jdk.is_some() { "Fixed in" } else { "In" }, "Defect", "Id"]
            .map(str::to_owned);
        let [harms, fixes, titles, ids] = [0, 1, 2, 3].map(|column| {
            rows.iter().chain([&header]).map(|row| row[column].chars().count()).max().unwrap_or(0)
        });
        let room = width.map_or(usize::MAX, |width| width.saturating_sub(harms + fixes + 4));
        let has_ids = room >= TITLE_WIDTH + 2 + ids;
        let titles = titles.min(if has_ids { room - 2 - ids } else { room }).max(1);
        let mut text = self.headline() + "\n\n";
        for [harm, fix, title, id] in [&header].into_iter().chain(&rows) {
            let (title, id) = (truncate_str(title, titles, "…"), if has_ids { id } else { "" });
            text += format!("{harm:<harms$}  {fix:<fixes$}  {title:<titles$}  {id}").trim_end();
            text += "\n";
        }
        text + "\nFor more about a defect, add some of its words, or --details.\n"
    }

    /// A headline, and a paragraph per defect.
    pub fn to_detailed_text(&self) -> String {
        let mut text = self.headline() + "\n";
        for defect in self.defects.iter().copied().map(DefectText) {
            let about = &defect.about;
            let title = printable(&defect.title).replace('\n', " ");
            text += &format!("\n{}  {title}\n", style(defect.harm()).bold());
            text += &fields(&[
                ("what", Some(about.note.as_str()).filter(|note| *note != defect.title)),
                ("who", defect.who().as_deref()),
                ("avoid", defect.workaround.as_deref()),
                ("id", about.id.as_deref()),
                ("bug", about.link().or(about.bug.clone()).as_deref()),
                ("breaks", about.breaks.as_deref()),
                ("when", Some(&defect.when())),
                ("in", Some(&defect.affected())),
                ("fixed", Some(&defect.fixed_in())),
                ("yours", self.jdk.map(|jdk| defect.remedy(jdk)).as_deref()),
                ("bounds", Some(&defect.bounds())),
                ("cases", Some(&defect.some_cases())),
            ]);
        }
        text
    }

    /// A headline, and a table with a row per defect.
    pub fn to_markdown(&self) -> String {
        let mut text = self.headline() + "\n";
        if !self.defects.is_empty() {
            text += "\n| Harm | What happens | When | Bug | In | Fixed in | Bounds | Id |\n";
            text += "|---|---|---|---|---|---|---|---|\n";
        }
        for defect in self.defects.iter().copied().map(DefectText) {
            let cells = [
                defect.harm().to_owned(),
                markdown::text(&defect.title),
                markdown::text(&defect.when()),
                defect.about.bug.as_deref().map(markdown::bug).unwrap_or_default(),
                defect.affected(),
                defect.fixed_in(),
                defect.bounds(),
                defect.about.id.clone().unwrap_or_default(),
            ];
            text += &format!("| {} |\n", cells.join(" | "));
        }
        text
    }

    /// The same answer for programs to read.
    pub fn to_json(&self) -> Value {
        let jdk = self.jdk.map(|jdk| {
            json!({"version": jdk.to_string(), "measured": self.variant.is_none() && self.measured.has(jdk),
                "newer_than_measured": self.measured.is_overtaken_by(jdk), "note": self.standing()})
        });
        let defects = self.defects.iter().map(|defect| DefectText(defect).to_json(self.jdk));
        json!({"jdk": jdk, "defects": Vec::from_iter(defects)})
    }
}
