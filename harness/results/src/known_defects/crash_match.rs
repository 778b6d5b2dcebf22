//! Holds a user's crash report against the known crashes.

use super::{Catalogue, Catalogued, Defect, Exposure, KnownDefects, VmVariant};
use jvm_conform_jdk::crash::{self, CrashReport};

/// A known defect whose crash is at the report's place.
pub struct CrashMatch<'a> {
    /// The defect.
    pub defect: &'a Catalogued,
    /// How sure it is that the crash is this defect.
    pub confidence: Confidence,
    /// What speaks for that or against it.
    pub reasons: Vec<String>,
}

/// From the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// The place is particular to the defect, and all else that is known fits.
    Likely,
    /// Nothing speaks against it, but other causes give the same picture.
    Possible,
    /// Only the place fits. The build or the configuration does not.
    Unlikely,
}

impl Confidence {
    /// One word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Likely => "likely",
            Self::Possible => "possible",
            Self::Unlikely => "unlikely",
        }
    }
}

impl Catalogue {
    /// The surest first. The catalogue is that of `list`, with its history.
    pub fn matching(&self, list: &KnownDefects, report: &CrashReport) -> Vec<CrashMatch<'_>> {
        let finding = format!("the JVM crashed: {}", report.headline);
        let fits = |way: &&Defect| {
            finding.contains(&way.symptom)
                && (way.has_place_of(&report.stack) || has_its_only_frame(way, report))
        };
        let is_of_this_vm =
            |it: &CrashMatch| (it.defect.only_on == Some(VmVariant::OpenJ9)) != report.is_hotspot;
        let ways = list.iter().filter(fits);
        let matches = ways.filter_map(|way| Some(weigh(self.of_way(way)?, way, report)));
        let mut matches = Vec::from_iter(matches.filter(is_of_this_vm));
        matches.sort_by_key(|it| (it.defect.about.identity(), it.confidence));
        matches.dedup_by_key(|it| it.defect.about.identity());
        matches.sort_by_key(|it| it.confidence);
        matches
    }
}

/// A place names its innermost frame first.
fn has_its_only_frame(way: &Defect, report: &CrashReport) -> bool {
    let name = report.stack.first().and_then(|frame| frame.split_once(']')).map(|it| it.1);
    let mut innermost = way.frames.0.iter().filter_map(|place| place.first());
    report.lacks_callers && name.is_some_and(|name| innermost.any(|it| name.contains(it)))
}

fn weigh<'a>(defect: &'a Catalogued, way: &Defect, report: &CrashReport) -> CrashMatch<'a> {
    let verdict = |confidence, reasons| CrashMatch { defect, confidence, reasons };
    let variant = VmVariant::named(&report.vm);
    if let Some(version) = report.version.as_ref().filter(|it| !defect.may_be_in(it, variant)) {
        return verdict(Confidence::Unlikely, vec![format!("it is not listed for JDK {version}")]);
    }
    let conditions = match Exposure::of(&defect.needs, &report.usage) {
        Exposure::If(conditions) => conditions,
        Exposure::No(lacking) => {
            let reason = format!("it needs {lacking}, which the report does not show");
            return verdict(Confidence::Unlikely, vec![reason]);
        }
    };
    let is_at_the_place =
        |frame: &&String| way.frames.0.iter().flatten().any(|it| frame.contains(it));
    let is_native =
        |frame: &&String| frame.starts_with("V ") || frame.starts_with("Internal Error");
    let mut frames = report.stack.iter().filter(is_at_the_place).filter(is_native);
    // Many causes end in one frame of a collector, or in generated code.
    let is_telling = |frame: &String| {
        conditions.is_empty()
            || Some(frame) == crash::culprit(&report.stack)
            || frame.to_lowercase().contains("jvmti")
    };
    let doubt = match () {
        () if has_its_only_frame(way, report) => Some("the report has only the innermost frame"),
        () if !way.frames.is_in(&report.stack) => {
            Some("the match does not rest on names of frames")
        }
        () if !frames.any(is_telling) => Some("other causes crash at this place too"),
        () if report.version.is_none() => Some("the report does not name its build"),
        () => None,
    };
    let first = doubt.unwrap_or("the place and the build fit").to_owned();
    let reasons = [first].into_iter().chain(conditions.iter().map(|it| format!("it needs {it}")));
    verdict(
        if doubt.is_some() { Confidence::Possible } else { Confidence::Likely },
        reasons.collect(),
    )
}
