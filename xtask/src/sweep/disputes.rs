//! Where results and entries disagree. Kept results are judged by today's entries.

use super::{Swept, bounds};
use jvm_conform_results::known_defects::{Defect, KnownDefects};
use jvm_conform_results::{CaseResult, Verdict, printable};
use std::collections::BTreeMap;
use std::fmt;

const WIDTH: usize = 400;

pub struct Disputes<'a> {
    /// In the order of their versions.
    pub sweep: &'a [Swept],
    pub defects: &'a KnownDefects,
}

/// A sweep runs under no condition.
pub fn measurable(defects: &KnownDefects) -> impl Iterator<Item = &Defect> {
    defects.iter().filter(|entry| entry.under.is_empty())
}

/// Whether the result has the entry's symptom, if it got far enough to tell.
fn shows(entry: &Defect, result: &CaseResult) -> Option<bool> {
    result.verdict.rule_held()?;
    let findings = result.each_finding();
    let is_there = findings.iter().any(|finding| entry.describes(finding, result));
    let was_cut_short = findings.iter().any(|finding| finding.starts_with("the JVM "));
    (is_there || !was_cut_short).then_some(is_there)
}

impl Swept {
    fn applying<'a>(&'a self, result: &CaseResult, defects: &'a KnownDefects) -> Vec<&'a Defect> {
        defects.listed_for(&result.case, &self.build.gate())
    }

    /// The findings for which this build has no entry, or the reason of an error.
    fn unexcused<'a>(&self, result: &'a CaseResult, defects: &KnownDefects) -> Vec<&'a String> {
        if result.verdict == Verdict::Error {
            return vec![&result.reason];
        }
        let entries = self.applying(result, defects);
        let is_new = |finding: &&String| !entries.iter().any(|it| it.describes(finding, result));
        result.each_finding().iter().filter(is_new).collect()
    }

    fn misses(&self, entry: &Defect, result: &CaseResult) -> bool {
        // An entry may name several cases, each of which has only some of its symptoms.
        let named = self.results.iter().filter(|other| entry.names(&other.case));
        let mut shown = named.map(|other| shows(entry, other));
        !entry.intermittent
            && shows(entry, result) == Some(false)
            && (result.verdict.rule_held() == Some(true) || shown.all(|it| it != Some(true)))
    }

    pub fn disputes(&self, result: &CaseResult, defects: &KnownDefects) -> bool {
        !self.unexcused(result, defects).is_empty()
            || self.applying(result, defects).iter().any(|entry| self.misses(entry, result))
    }
}

impl Disputes<'_> {
    fn write_bounds(&self, f: &mut fmt::Formatter<'_>, entry: &Defect) -> fmt::Result {
        let (mut unlisted, mut absent, mut seen) = (Vec::new(), Vec::new(), Vec::new());
        for swept in self.sweep {
            let results = || swept.results.iter().filter(|result| entry.names(&result.case));
            let wants_entry = |result: &CaseResult| {
                let findings = swept.unexcused(result, self.defects);
                result.verdict != Verdict::Error
                    && findings.iter().any(|it| entry.describes(it, result))
            };
            let applies = entry.builds.holds(&swept.build.gate());
            if results().any(wants_entry) {
                unlisted.push(swept.build.short_label());
            } else if applies && results().any(|result| swept.misses(entry, result)) {
                absent.push(swept.build.short_label());
            }
            let is_seen = results().filter_map(|result| shows(entry, result)).max();
            if let Some(is_seen) = is_seen.filter(|_| !swept.build.is_zero()) {
                let version = swept.build.jdk.version.with_update();
                seen.push((version, is_seen || applies && entry.intermittent));
            }
        }
        if unlisted.is_empty() && absent.is_empty() {
            return Ok(());
        }
        writeln!(
            f,
            "\n{}\n  symptom:  {}\n  listed:   {}",
            entry.case, entry.symptom, entry.builds
        )?;
        for (what, builds) in [("also on:", unlisted), ("not on:", absent)] {
            if !builds.is_empty() {
                writeln!(f, "  {what:<10}{}", builds.join(", "))?;
            }
        }
        writeln!(f, "  measured: {}", bounds::fitting(&seen))
    }

    /// What matches no entry, whatever its bounds.
    fn write_unknown(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut cases: BTreeMap<(&str, Verdict), Vec<(String, &String)>> = BTreeMap::new();
        for swept in self.sweep {
            for result in &swept.results {
                let is_unknown = |finding: &&String| {
                    let mut entries = measurable(self.defects).filter(|it| it.names(&result.case));
                    result.verdict == Verdict::Error
                        || !entries.any(|it| it.describes(finding, result))
                };
                if let Some(finding) =
                    swept.unexcused(result, self.defects).into_iter().find(is_unknown)
                {
                    let key = (result.case.as_str(), result.verdict.max(Verdict::Fail));
                    cases.entry(key).or_default().push((swept.build.short_label(), finding));
                }
            }
        }
        for ((case, verdict), hits) in cases {
            let builds: Vec<&str> = hits.iter().map(|(build, _)| build.as_str()).collect();
            let finding: String = printable(hits[0].1).chars().take(WIDTH).collect();
            writeln!(
                f,
                "\n{case}\n  {verdict} on {}, with no entry\n  {finding}",
                builds.join(", ")
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Disputes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        measurable(self.defects).try_for_each(|entry| self.write_bounds(f, entry))?;
        self.write_unknown(f)
    }
}
