//! Lists of failures that are the JVM's fault and are already known.

mod catalogue;
mod crash_match;
mod declared_build;
mod file;
mod measured;
mod needs;

pub use catalogue::{Catalogue, Catalogued, Fix, Way, is_long_term};
pub use crash_match::{Confidence, CrashMatch};
pub use declared_build::VmVariant;
pub use measured::Measured;
pub use needs::{Exposure, Need};

use crate::CaseResult;
use crate::{Harm, Mention};
use anyhow::{Context, Result, ensure};
use jvm_conform_base::protocol::TWIN_LABEL;
use jvm_conform_base::{Case, Condition, Family, Scenario, Step, Suite};
use jvm_conform_jdk::crash;
use jvm_conform_requires::{Facts, Requirement, did_you_mean};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_FILE_SIZE: u64 = 4 << 20;
/// Names a case without its twin.
const NO_TWIN: &str = "thread=Platform";
/// Marks a finding that has an entry's symptom, but comes more often than that entry allows.
pub const TOO_OFTEN: &str = "too often for the known defect";

/// The entries of the suites' lists and of the user's.
#[derive(Debug, Default)]
pub struct KnownDefects(Vec<Defect>);

/// One way in which a defect shows: one symptom, in one case.
#[derive(Clone, Debug)]
pub struct Defect {
    /// A case's name. With no parameters it means all; with some, the cases that have those.
    /// A `*` at the end of the function stands for any rest.
    pub case: String,
    /// The builds that have it.
    pub builds: Requirement,
    /// Text that one of the failure's findings contains; for a snapshot, all changed lines of the
    /// diff.
    pub symptom: String,
    /// What the JVM does wrong, for people.
    pub note: Option<String>,
    /// The same in one line, in the words of someone who meets it.
    pub title: Option<String>,
    /// What a program must use to meet it, if the entry says.
    pub needs: Option<Vec<Need>>,
    /// How to avoid it without another JDK.
    pub workaround: Option<String>,
    /// The digests of the notes by which older result files know the defect.
    pub former_notes: Vec<String>,
    /// The id of the bug report, or its address.
    pub bug: Option<String>,
    /// The defect is a race, so a pass is no surprise.
    pub intermittent: bool,
    /// The defect's stable name.
    pub id: Option<String>,
    /// Where a crash or a hang must be.
    pub frames: Places,
    /// What else tells it from others if the JVM has no symbols.
    pub without_symbols: Places,
    /// The patterns, each of which some step of a generated scenario must match.
    pub steps: Vec<Step>,
    /// A scenario that is aimed at it, which `verify` plays in place of generated ones.
    pub scenario: Option<Arc<Scenario>>,
    /// The highest share of a race's rounds, or else of a case's runs, in which it shows.
    pub max_rate: Option<f64>,
    /// The share of a case's runs in which it shows at least, on a build that has it.
    pub min_rate: Option<f64>,
    /// The same for the runs of its plain reproducer.
    pub reproducer_rate: Option<f64>,
    /// The promise that it breaks.
    pub breaks: Option<String>,
    /// What it does to a program.
    pub harm: Option<Harm>,
    /// The conditions without which it does not show, in the order of `list --conditions`.
    pub under: Vec<String>,
    /// Equal for all that one entry lists.
    entry: usize,
    is_built_in: bool,
}

/// The places at which a defect may show. Each is some texts, all of which a stack must have.
#[derive(Clone, Debug, Default)]
pub struct Places(pub Vec<Vec<String>>);

impl Places {
    /// Whether no place is given.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn is_in(&self, stack: &[String]) -> bool {
        let is_there = |text: &String| stack.iter().any(|line| line.contains(text));
        self.0.iter().any(|place| place.iter().all(is_there))
    }
}

/// The first eight hexadecimal digits of a note's SHA-256.
fn note_digest(note: &str) -> String {
    Sha256::digest(note)[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn split_name(name: &str) -> (&str, Vec<&str>) {
    match name.strip_suffix(']').and_then(|name| name.split_once('[')) {
        Some((function, parameters)) => (function, parameters.split(',').map(str::trim).collect()),
        None => (name, Vec::new()),
    }
}

impl Defect {
    /// Whether it is about the case of this name.
    pub fn names(&self, case: &str) -> bool {
        // Most pairs differ early, and a catalogue tries them all.
        if case
            .bytes()
            .zip(self.case.bytes().take_while(|it| !b"[*".contains(it)))
            .any(|(a, b)| a != b)
        {
            return false;
        }
        let ((function, wanted), (case_function, parameters)) =
            (split_name(&self.case), split_name(case));
        function
            .strip_suffix('*')
            .map_or(function == case_function, |start| case.starts_with(start))
            && wanted.iter().all(|parameter| {
                parameters.contains(parameter)
                    || *parameter == NO_TWIN && !parameters.contains(&TWIN_LABEL)
            })
    }

    /// Whether it names one function, and not whole topics.
    pub fn is_aimed(&self) -> bool {
        !self.case.contains('*')
    }

    /// The defect as a result names it.
    pub fn mention(&self) -> Mention {
        Mention {
            id: self.id.clone(),
            note: self.note.as_ref().unwrap_or(&self.symptom).clone(),
            bug: self.bug.clone(),
            breaks: self.breaks.clone(),
            harm: self.harm,
            intermittent: self.intermittent,
        }
    }

    /// The bug id and the note, or the symptom where there is no note.
    pub fn summary(&self) -> String {
        self.mention().summary()
    }

    /// Equal for all entries of one defect.
    pub fn identity(&self) -> &str {
        self.id.as_ref().or(self.bug.as_ref()).or(self.note.as_ref()).unwrap_or(&self.symptom)
    }

    /// Whether it has this id or this bug id. `JDK-` may be left out.
    pub fn is_called(&self, name: &str) -> bool {
        let number = self.bug.as_deref().and_then(|bug| bug.strip_prefix("JDK-"));
        let names = [self.id.as_deref(), self.bug.as_deref(), number];
        names.into_iter().flatten().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Whether this finding of the result is the symptom, whatever the build.
    pub fn describes(&self, finding: &str, result: &CaseResult) -> bool {
        if finding.contains(TOO_OFTEN) {
            return false;
        }
        // The symptom holds every changed line, so that a second difference cannot hide in a diff.
        if let Some(diff) = &result.diff {
            let changed =
                diff.lines().filter(|line| line.starts_with(['-', '+'])).map(str::trim_end);
            return changed.eq(self.symptom.trim().lines().map(str::trim));
        }
        finding.contains(&self.symptom)
            && self.has_place_of(&result.stack)
            && self.has_steps_of(result)
    }

    /// Whether any finding of the result is the symptom, whatever the build.
    pub fn shows_in(&self, result: &CaseResult) -> bool {
        result.each_finding().iter().any(|finding| self.describes(finding, result))
    }

    fn has_steps_of(&self, result: &CaseResult) -> bool {
        let scenario = || result.scenario.as_ref()?.parse::<Scenario>().ok();
        self.steps.is_empty() || scenario().is_some_and(|it| it.has(&self.steps))
    }

    /// A crash or a hang in a library that is not the JDK's is excused only where that library is named.
    fn has_place_of(&self, stack: &[String]) -> bool {
        match crash::foreign_frame(stack) {
            Some(frame) => {
                self.frames.is_in(std::slice::from_ref(frame))
                    || crash::library(frame).is_some_and(|it| self.symptom.contains(it))
            }
            None => {
                self.frames.is_empty()
                    || self.frames.is_in(stack)
                    || crash::is_stripped(stack) && self.without_symbols.is_in(stack)
            }
        }
    }
}

impl KnownDefects {
    /// The entries that the suites ship with.
    pub fn of(suites: &[&Suite]) -> Result<Self> {
        let mut list = Self::default();
        for file in suites.iter().flat_map(|suite| suite.known_defects) {
            list.add(file.bytes, true)
                .with_context(|| format!("in the known-defect list {}", file.path))?;
        }
        Ok(list)
    }

    /// Those entries, and those of the user's lists.
    pub fn with_files(suites: &[&Suite], paths: &[PathBuf]) -> Result<Self> {
        let mut list = Self::of(suites)?;
        paths.iter().try_for_each(|path| list.add_file(path))?;
        Ok(list)
    }

    /// Adds the entries of a user's list.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let mut read = || {
            let mut bytes = Vec::new();
            std::fs::File::open(path)?.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() as u64 <= MAX_FILE_SIZE, "it is larger than 4 MiB");
            self.add(&bytes, false)
        };
        read().with_context(|| format!("cannot use the known-defect list {}", path.display()))
    }

    fn add(&mut self, bytes: &[u8], is_built_in: bool) -> Result<()> {
        for ways in file::parse(bytes)? {
            let entry = self.0.len();
            self.0.extend(ways.into_iter().map(|way| Defect { entry, is_built_in, ..way }));
        }
        Ok(())
    }

    /// A list with only these ways.
    #[must_use]
    pub fn only(&self, is_kept: impl Fn(&Defect) -> bool) -> Self {
        Self(self.0.iter().filter(|it| is_kept(it)).cloned().collect())
    }

    /// Each symptom of each entry.
    pub fn iter(&self) -> impl Iterator<Item = &Defect> {
        self.0.iter()
    }

    /// A message for each entry that names none of the cases, or no condition.
    pub fn strays(&self, cases: &[Case]) -> Vec<String> {
        let names = |defect: &Defect, case: &Case| {
            defect.names(&case.name)
                || case.setup.is_about_threads && defect.names(&twin_of(&case.name))
        };
        let strays = self.0.iter().filter(|defect| !cases.iter().any(|case| names(defect, case)));
        let hint = |name| did_you_mean(name, cases.iter().map(|case| case.name.as_str()));
        let mut names: Vec<&str> = strays.map(|stray| stray.case.as_str()).collect();
        names.dedup();
        let message =
            |name| format!("a known defect names `{name}`, which is no case{}", hint(name));
        let conditions: BTreeSet<&String> =
            self.0.iter().flat_map(|defect| &defect.under).collect();
        let unknown = conditions.into_iter().filter(|name| Condition::named(name).is_none());
        (names.into_iter().map(message))
            .chain(
                unknown.map(|name| format!("a known defect names `{name}`, which is no condition")),
            )
            .collect()
    }

    /// The entries for a case on a build.
    pub fn listed_for<'a>(&'a self, case: &str, build: &dyn Facts) -> Vec<&'a Defect> {
        self.listed_under(case, build, &[])
    }

    /// The same, with the entries for these conditions.
    pub fn listed_under<'a>(
        &'a self,
        case: &str,
        build: &dyn Facts,
        under: &[String],
    ) -> Vec<&'a Defect> {
        // With virtual threads, a case may meet the defects of its twin too.
        let as_twin = under
            .iter()
            .filter_map(|name| Condition::named(name))
            .any(|it| it.family == Family::WhoRuns);
        let twin = twin_of(case);
        let is_met = |defect: &Defect| defect.under.iter().all(|name| under.contains(name));
        let is_named = |defect: &Defect| defect.names(case) || as_twin && defect.names(&twin);
        self.0.iter().filter(|it| is_named(it) && is_met(it) && it.builds.holds(build)).collect()
    }
}

/// The name of a case's twin, which also stands for the case under a condition of virtual threads.
fn twin_of(case: &str) -> String {
    match case.strip_suffix(']') {
        Some(start) => format!("{start},{TWIN_LABEL}]"),
        None => format!("{case}[{TWIN_LABEL}]"),
    }
}
