//! What `check-agent` has found out about an agent.

mod accepted;
mod rule;

pub use accepted::Accepted;
pub use rule::Rule;

use crate::known_defects::{Catalogue, Catalogued, Exposure, Need, VmVariant};
use crate::printable;
use jvm_conform_base::Version;
use jvm_conform_jdk::secrets::Secrets;
use jvm_conform_jdk::usage::{Agents, Usage};
use jvm_conform_jdk::watcher::Place;
use serde::Serialize;

/// The answer of `check-agent`.
pub struct AgentCheck<'a> {
    /// The options that load the agents, without their secrets.
    pub agents: Vec<String>,
    /// One for each JDK.
    pub jdks: Vec<JdkCheck<'a>>,
    /// The accepted ids that no finding has.
    pub unused: Vec<String>,
}

/// The check on one JDK.
#[derive(Default)]
pub struct JdkCheck<'a> {
    /// The JDK's version.
    pub jdk: String,
    /// A sentence for each thing that was done.
    pub checked: Vec<String>,
    /// The broken rules, each id once.
    pub findings: Vec<Finding>,
    /// What is worth knowing, but is no fault.
    pub notes: Vec<String>,
    /// Why the agent is not cleared, even if there is no finding.
    pub doubts: Vec<String>,
    /// What the agent was seen to use.
    pub usage: Agents,
    /// The defects of JVMs that it can meet, the gravest first.
    pub exposure: Vec<Exposed<'a>>,
}

/// One rule that is broken in one place.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// Names it in a file of accepted findings. It has no line number, so it outlasts most edits.
    pub id: String,
    /// What is broken.
    pub rule: Rule,
    /// What has happened.
    pub message: String,
    /// How often it happened in one run, or in how many runs a comparison differed.
    pub count: u64,
    /// The event or other callback in which it happened.
    pub callback: Option<String>,
    /// The agent's own code.
    pub place: Option<Place>,
    /// The stack, or other lines that show it.
    pub details: Vec<String>,
    /// Whether the file of accepted findings names it.
    pub accepted: bool,
}

/// A defect of a JVM that an agent can meet.
pub struct Exposed<'a> {
    /// The defect.
    pub defect: &'a Catalogued,
    /// Those of its needs that the agent was seen to use.
    pub through: Vec<String>,
    /// What the program must also use.
    pub conditions: Vec<String>,
    /// Whether the JDK that was checked has it.
    pub is_here: bool,
    /// Whether OpenJ9 of the same release has it.
    pub is_on_openj9: bool,
}

fn one_line(text: &str) -> String {
    printable(&Vec::from_iter(text.split_whitespace()).join(" "))
}

impl Finding {
    /// `subject` tells it from the other findings of its rule.
    pub fn new(rule: Rule, subject: &str, message: String) -> Self {
        let id = one_line(&format!("{} {subject}", rule.id()));
        let (callback, place, details, accepted) = Default::default();
        Self { id, rule, message, count: 1, callback, place, details, accepted }
    }
}

impl<'a> JdkCheck<'a> {
    /// Of two findings with one id, the more frequent one stays.
    pub fn add(&mut self, finding: Finding) {
        match self.findings.iter_mut().find(|it| it.id == finding.id) {
            Some(known) if known.count < finding.count => *known = finding,
            Some(_) => {}
            None => self.findings.push(finding),
        }
    }

    /// Adds a note, unless it is there.
    pub fn note(&mut self, note: String) {
        self.notes.extend((!self.notes.contains(&note)).then_some(note));
    }

    /// Lists the defects that need something which the agent was seen to use, and nothing of an
    /// agent that it was not.
    pub fn expose(&mut self, catalogue: &'a Catalogue, version: &Version, vm: Option<VmVariant>) {
        let usage = Usage { agents: Some(self.usage.clone()), ..Usage::default() };
        let exposed = |defect: &'a Catalogued| {
            let (own, others): (Vec<Need>, _) =
                defect.needs.iter().cloned().partition(Need::is_for_an_agent);
            let through = Option::<Vec<_>>::from_iter(own.iter().map(|it| it.met_by(&usage)))?;
            let conditions = Exposure::of(&others, &usage).conditions()?;
            let [is_here, is_on_openj9] =
                [vm, Some(VmVariant::OpenJ9)].map(|vm| defect.affects_variant(version, vm));
            // Else nothing that was seen of this very agent speaks for it.
            let is_particular = !own.iter().all(Need::is_any_agent) || conditions.is_empty();
            (!own.is_empty() && is_particular && (is_here || is_on_openj9)).then_some(Exposed {
                defect,
                through,
                conditions,
                is_here,
                is_on_openj9,
            })
        };
        self.exposure = catalogue.defects.iter().filter_map(exposed).collect();
    }

    /// Masks the secrets, puts the findings in order, and marks the accepted ones.
    pub fn finish(&mut self, secrets: &Secrets, accepted: &Accepted) {
        secrets.mask_each(self.notes.iter_mut().chain(&mut self.doubts).chain(&mut self.checked));
        for finding in &mut self.findings {
            secrets.mask_each(
                [&mut finding.id, &mut finding.message].into_iter().chain(&mut finding.details),
            );
            finding.accepted = accepted.0.contains(&finding.id);
        }
        self.findings.sort_by(|a, b| (a.accepted, a.rule, &a.id).cmp(&(b.accepted, b.rule, &b.id)));
    }
}

impl AgentCheck<'_> {
    /// The findings on all JDKs, each with its JDK.
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        self.jdks.iter().flat_map(|on| on.findings.iter().map(|it| (on.jdk.as_str(), it)))
    }

    /// Whether some finding is not accepted.
    pub fn has_failed(&self) -> bool {
        self.findings().any(|(_, finding)| !finding.accepted)
    }

    /// Why the agent is not cleared.
    pub fn doubts(&self) -> Vec<String> {
        let of = |on: &JdkCheck| {
            Vec::from_iter(on.doubts.iter().map(|it| format!("on JDK {}: {it}", on.jdk)))
        };
        self.jdks.iter().flat_map(of).collect()
    }

    /// 0, 1 or 2.
    pub fn exit_code(&self) -> u8 {
        match self.has_failed() {
            true => 1,
            false if self.doubts().is_empty() => 0,
            false => 2,
        }
    }
}
