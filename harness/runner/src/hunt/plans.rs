//! Divides a hunt's time between the written cases and the generators.

use super::planner::Planner;
use super::{Hunt, Trial};
use crate::gate::Gate;
use anyhow::{Result, ensure};
use jvm_conform_base::Case;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

/// More would cover the pairs sooner, but leave a case too little of the machine.
const CONDITIONS_OF_A_CASE: &[usize] = &[2, 3, 4];
/// A scenario keeps the JVM busy by itself.
const CONDITIONS_OF_A_SCENARIO: &[usize] = &[0, 0, 1, 2];
/// The written cases have two fifths of the time.
const WRITTEN_SHARE: f64 = 0.4;
/// What a trial counts as until it has ended, so that not all workers take the same plan.
const ADVANCE: f64 = 0.5;

/// The trials of the written cases, or of one generator with all its parameters.
struct Plan {
    planner: Planner,
    share: f64,
    seconds: f64,
}

/// By the generator's function, and by none for the written cases.
pub struct Plans(BTreeMap<Option<String>, Plan>);

fn key(case: &Case) -> Option<String> {
    case.setup.generator.and(case.name.split('[').next()).map(str::to_owned)
}

fn weight(case: &Case) -> u32 {
    case.setup.generator.map_or(0, |generator| generator.weight)
}

impl Plans {
    pub fn new(hunt: &Hunt, gate: Gate) -> Result<Self> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for case in hunt.cases.iter().filter(|case| gate.admit(&case.setup).is_ok()) {
            groups.entry(key(case)).or_default().push(Arc::clone(case));
        }
        ensure!(!groups.is_empty(), "JDK {} skips each selected case", gate.jdk.version);
        let total: u32 = groups.values().map(|cases| weight(&cases[0])).sum();
        groups.retain(|key, cases| key.is_none() || total == 0 || weight(&cases[0]) > 0);
        let plan = |(key, cases): (Option<String>, Vec<Arc<Case>>)| {
            let part = f64::from(weight(&cases[0]).max(1)) / f64::from(total.max(1));
            let (share, at_once) = match key {
                Some(_) => ((1.0 - WRITTEN_SHARE) * part, CONDITIONS_OF_A_SCENARIO),
                None => (WRITTEN_SHARE, CONDITIONS_OF_A_CASE),
            };
            (key, Plan { planner: Planner::new(hunt, cases, at_once, gate), share, seconds: 0.0 })
        };
        Ok(Self(groups.into_iter().map(plan).collect()))
    }

    pub fn planners(&self) -> impl Iterator<Item = &Planner> + Clone {
        self.0.values().map(|plan| &plan.planner)
    }

    /// From the plan that is furthest behind its share.
    pub(super) fn next(&mut self, gate: Gate) -> Trial {
        let used = |plan: &Plan| plan.seconds / plan.share;
        let plan = self.0.values_mut().min_by(|a, b| used(a).total_cmp(&used(b)));
        let plan = plan.expect("a hunt has cases");
        plan.seconds += ADVANCE;
        plan.planner.next(gate)
    }

    /// Counts the time that a trial took. One that took none still ends its plan's turn some day.
    pub(super) fn charge(&mut self, trial: &Trial, time: Duration) {
        let plan = self.0.get_mut(&key(&trial.case)).expect("a plan gave the trial");
        plan.seconds += time.max(Duration::from_millis(10)).as_secs_f64() - ADVANCE;
    }
}
