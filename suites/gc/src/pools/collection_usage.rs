//! A pool's usage after the latest collection that worked on it.

use super::{Pool, Survey, surveys};
use crate::log::Pause;
use crate::workload::{self, check_size};
use jvm_conform_case::prelude::*;

impl Pool {
    fn collected_bytes(&self) -> Outcome<u64> {
        let Some(usage) = &self.collected else { fail!("{} has no collection usage", self.name) };
        Ok(usage.used)
    }

    fn is_eden(&self) -> bool {
        self.name.contains("Eden")
    }

    fn is_young(&self) -> bool {
        self.is_eden() || self.name.contains("Survivor")
    }

    /// For a pool that the step collected. The guest has allocated only in eden since.
    fn check_collected(&self, step: &str) -> Outcome {
        let expected = if self.is_eden() { 0 } else { self.usage.used };
        let name = &self.name;
        check_eq!(
            self.collected_bytes()?,
            expected,
            "after {step}, the collection usage of {name}"
        );
        Ok(())
    }

    fn check_unchanged(&self, earlier: &Self, step: &str) -> Outcome {
        let (name, bytes) = (&self.name, self.collected_bytes()?);
        check_eq!(
            bytes,
            earlier.collected_bytes()?,
            "after {step}, the collection usage of {name}"
        );
        Ok(())
    }
}

impl Survey {
    /// For a step that collected every pool.
    fn check_collected_total(&self, slack: u64) -> Outcome {
        let Some(sizes) = self.logged_sizes().last() else { fail!("{} logs no sizes", self.step) };
        let total = self.heap_pools().map(Pool::collected_bytes).sum::<Outcome<u64>>()?;
        let subject = format!("after {}, the sum of the collection usages", self.step);
        check_size(total, sizes.after, slack, &subject)
    }

    fn judge_pauses(&self, findings: &mut Findings, earlier: &Self, jvm: &Jvm) {
        let step = self.step;
        let rule = match self.log.kinds().last() {
            Some(Pause::Full) => "after a full pause",
            Some(Pause::Mixed) => "after a mixed pause",
            Some(Pause::Cleanup) => "after a remark",
            _ => "after a young pause",
        };
        let is_thorough = self.has_pause(Pause::Full) || self.has_pause(Pause::Mixed);
        if is_thorough {
            findings.rule(rule, || self.check_collected_total(0));
        }
        for (pool, before) in self.heap_pools().zip(earlier.heap_pools()) {
            let mut is_collected = pool.is_young() || is_thorough;
            let is_updated = pool.check_collected(step).is_ok();
            if !is_collected && self.has_pause(Pause::Remark) {
                // No bean stands for remark pauses before 20.
                is_collected = jvm.release() >= 20;
                jvm.observe("a remark updates the old generation", is_updated);
            } else if !is_collected && earlier.has_pause(Pause::Remark) {
                // Preparing for mixed pauses may count as effort on the old generation.
                is_collected = is_updated;
                let is_changed = pool.check_unchanged(before, step).is_err();
                jvm.observe("the young pause after a cycle updates the old generation", is_changed);
            }
            findings.rule(rule, || match is_collected {
                true => pool.check_collected(step),
                false => pool.check_unchanged(before, step),
            });
        }
    }
}

pub(super) fn judge(surveys: &[Survey], gc: Collector, jvm: &Jvm) -> Outcome {
    let mut findings = Findings::default();
    for [earlier, survey] in surveys.array_windows() {
        if survey.log.pauses.is_empty() && survey.log.cycles.is_empty() {
            for (pool, earlier) in survey.heap_pools().zip(earlier.heap_pools()) {
                findings.rule("between collections", || pool.check_unchanged(earlier, survey.step));
            }
        } else if gc.is_of_openj9() {
            // Its pools are not HotSpot's generations, so only their sum can be told.
            if survey.logged_sizes().next().is_some() && !survey.has_pause(Pause::Young) {
                findings.rule("in all", || survey.check_collected_total(workload::slack(gc)));
            }
        } else if workload::is_concurrent(gc) {
            findings.rule("after a cycle", || survey.check_collected_total(workload::slack(gc)));
        } else {
            survey.judge_pauses(&mut findings, earlier, jvm);
        }
    }
    findings.verdict()
}

/// A pool's collection usage is what the latest collection of that pool left in it: any pause for
/// the young pools, and a mixed pause, a full pause or from 20 on a remark for the old one. It
/// stays as it is in between.
#[jvm_test(
    requires = workload::requirement(gc),
    guest = "pools.PoolSurvey",
    flags = [workload::flags(gc)],
    on_load = workload::serve_force,
    each(gc = [G1]),
    covers = ["MemoryPoolMXBean.getCollectionUsage"],
)]
fn is_what_the_last_collection_left(jvm: Jvm, gc: Collector) -> Outcome {
    judge(&surveys(&jvm, gc)?.1, gc, &jvm)
}
