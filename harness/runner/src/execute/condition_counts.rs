//! What the conditions, a race and the suite's agent did while a case ran.

use crate::gate::Circumstances;
use crate::launch::Observation;
use crate::supplies::Supplies;
use crate::supplies::provisions::{archived_guests, shared_methods};
use jvm_conform_base::Provision;
use jvm_conform_base::agent::journal::Kind;
use jvm_conform_base::agent::usage::Calls;
use jvm_conform_base::protocol::{DID_FACT, OVERLAPS_FACT, ROUNDS};
use jvm_conform_results::{CaseResult, Verdict};
use std::collections::BTreeMap;
use std::path::Path;

/// Over all launches of the case.
#[derive(Default)]
pub struct ConditionCounts {
    /// A count per condition, and those of a race's `rounds` and `overlaps`.
    did: BTreeMap<String, u64>,
    calls: Vec<Calls>,
}

impl ConditionCounts {
    pub fn add(
        &mut self,
        under: &Circumstances,
        launch: &Observation,
        directory: &Path,
        supplies: &Supplies,
    ) {
        let overlaps = launch.records(Kind::Fact).filter_map(|it| it.strip_prefix(OVERLAPS_FACT));
        for count in overlaps.filter_map(|count| count.parse::<u64>().ok()) {
            *self.did.entry("overlaps".to_owned()).or_default() += count;
        }
        if let Some(rounds @ 1..) = launch.calls.as_ref().map(Calls::rounds) {
            *self.did.entry(ROUNDS.to_owned()).or_default() += u64::from(rounds);
        }
        self.calls.extend(launch.calls.clone());
        for condition in &under.conditions {
            let key = format!("{DID_FACT}{} = ", condition.name);
            let reported = launch.records(Kind::Fact).filter_map(|fact| fact.strip_prefix(&key));
            *self.did.entry(condition.name.to_owned()).or_default() += match condition.provision {
                Some(Provision::ClassArchive | Provision::AotCache) => {
                    archived_guests(directory, supplies)
                }
                Some(Provision::SharedClasses) => 1,
                Some(Provision::SharedCode) => shared_methods(directory),
                _ if condition.counts => {
                    reported.last().and_then(|it| it.parse().ok()).unwrap_or(0)
                }
                _ => 1,
            };
        }
    }

    /// A run in which a condition did nothing is no pass under it.
    pub fn qualify(self, result: &mut CaseResult, under: &Circumstances) {
        let Self { did, calls } = self;
        let is_idle = |name: &String| did.get(name).is_none_or(|count| *count == 0);
        if result.verdict.rule_held() == Some(true) {
            if under.drops_idle {
                result.under.retain(|name| !is_idle(name));
            } else if let Some(idle) = result.under.iter().find(|name| is_idle(name)) {
                result.reason = format!("the condition {idle} did nothing while the case ran");
                (result.verdict, result.unchecked) = (Verdict::Skip, true);
            }
        }
        result.did = did;
        if result.verdict.rule_held().is_some() && !calls.is_empty() {
            let is_unused =
                |item: &&String| calls.iter().all(|it| it.has_used(item) == Some(false));
            result.unused = result.covers.iter().filter(is_unused).cloned().collect();
        }
    }
}
