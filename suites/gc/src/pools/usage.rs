//! The usage and the peak of pools, and who manages them.

use super::{Pool, RESET, Survey, Totals, Usage, collection_usage, surveys};
use crate::workload::{self, MIB, check_size, row_struct, rows};
use jvm_conform_case::prelude::*;
use std::collections::BTreeSet;

row_struct! {
    struct Manager {
        name: String,
        is_valid: bool,
        is_collector: bool,
        /// Separated by commas.
        pools: String,
    }
}

fn check_managers(managers: &[Manager], pools: &[Pool]) -> Outcome {
    let (mut by_managers, mut by_pools) = (BTreeSet::new(), BTreeSet::new());
    for Manager { name, is_valid, pools, .. } in managers {
        check!(is_valid, "the manager {name} is not valid");
        by_managers.extend(pools.split(',').map(|pool| (name.as_str(), pool)));
    }
    for pool @ Pool { name, .. } in pools {
        check!(pool.is_valid, "the pool {name} is not valid");
        by_pools.extend(pool.managers.split(',').map(|manager| (manager, name.as_str())));
        let collects = |it: &Manager| it.is_collector && by_pools.contains(&(&it.name, name));
        check!(!pool.is_heap() || managers.iter().any(collects), "no collector manages {name}");
    }
    check_eq!(by_pools, by_managers, "who manages what, by the pools and by the managers,");
    Ok(())
}

fn check_invariants(usage: &Usage, owner: &str) -> Outcome {
    let is_within_max = usage.max == -1 || usage.committed as i64 <= usage.max;
    let is_sound = usage.init >= -1 && usage.used <= usage.committed && is_within_max;
    let Usage { init, used, committed, max } = usage;
    check!(is_sound, "{owner} has init {init}, used {used}, committed {committed} and max {max}");
    Ok(())
}

impl Survey {
    fn check_invariants(&self) -> Outcome {
        for pool in &self.pools {
            for usage in [&pool.usage, &pool.peak].into_iter().chain(&pool.collected) {
                check_invariants(usage, &pool.name)?;
            }
        }
        check_invariants(&self.totals[0].heap, "the heap")?;
        check_invariants(&self.totals[0].non_heap, "non-heap memory")
    }

    fn check_sums(&self, kind: &str, total: fn(&Totals) -> &Usage) -> Outcome {
        let usages = || self.pools.iter().filter(|pool| pool.kind == kind).map(|pool| &pool.usage);
        let ([first, last], step) = (self.totals.each_ref().map(total), self.step);
        let used: u64 = usages().map(|usage| usage.used).sum();
        check_within!(used, first.used..=last.used, "after {step}, the usage of the {kind} pools");
        let committed: u64 = usages().map(|usage| usage.committed).sum();
        let expected = first.committed..=last.committed;
        check_within!(committed, expected, "after {step}, what the {kind} pools have committed");
        Ok(())
    }

    fn check_runtime(&self, gc: Collector) -> Outcome {
        let ([first, last], step) = (&self.totals, self.step);
        let committed = first.heap.committed..=last.heap.committed;
        check_within!(first.total_memory, committed, "after {step}, totalMemory");
        check_eq!(first.max_memory, first.heap.max, "after {step}, maxMemory");
        let used = first.heap.used.saturating_sub(workload::slack(gc))
            ..=last.heap.used + workload::slack(gc);
        let runtime_used = first.total_memory.saturating_sub(first.free_memory);
        check_within!(runtime_used, used, "after {step}, totalMemory less freeMemory");
        Ok(())
    }

    /// The usage is what the step's last collection left, or else it has grown by what the step
    /// holds. Buffers and the survey itself take up to 2 MiB.
    fn check_usage(&self, earlier: &Self, gc: Collector) -> Outcome {
        let (used, subject) = (self.totals[0].heap.used, format!("after {}, the usage", self.step));
        let slack = 2 * MIB + workload::slack(gc);
        let is_allocating = self.step.starts_with("Hold");
        match self.logged_sizes().last() {
            Some(sizes) if !is_allocating => check_size(used, sizes.after, slack, &subject)?,
            None if is_allocating => {
                let before = earlier.totals[0].heap.used;
                let least = before + 2 * MIB - workload::slack(gc) / 2;
                check_within!(used, least..before + 10 * MIB + slack, "{subject}");
            }
            _ => {}
        }
        Ok(())
    }

    fn check_peaks(&self, earlier: &Self, gc: Collector) -> Outcome {
        for (pool, earlier) in self.pools.iter().zip(&earlier.pools) {
            let least = pool.usage.used.max(earlier.peak.used);
            check_within!(
                pool.peak.used,
                least..,
                "after {}, the peak of {}",
                self.step,
                pool.name
            );
        }
        // Nobody asked for the usage just before a collection, when it was highest.
        let peaks: u64 = self.heap_pools().map(|pool| pool.peak.used).sum();
        for sizes in self.logged_sizes() {
            let least = sizes.before.bytes.saturating_sub(workload::slack(gc));
            check_within!(peaks, least.., "after {}, the sum of the peaks", self.step);
        }
        Ok(())
    }

    fn check_reset(&self, gc: Collector) -> Outcome {
        for Pool { name, kind, usage, peak, later, .. } in &self.pools {
            // OpenJ9's other pools have the JIT's scratch memory, which comes and goes at any time.
            let most = if gc.is_of_openj9() && kind != "HEAP" { u64::MAX } else { later.used };
            check_within!(peak.used, usage.used..=most, "once reset, the peak of {name}");
        }
        Ok(())
    }
}

/// After each step, every `MemoryUsage` is sound, the pools add up to the totals, and the heap
/// agrees with `Runtime` and the log. Peaks cover all usage, also the unobserved, until they are
/// reset to the current usage. A pool's collection usage is what its latest collection left. Pools
/// and managers name each other.
#[jvm_test(
    requires = workload::requirement(gc),
    guest = "pools.PoolSurvey",
    flags = [workload::flags(gc)],
    on_load = workload::serve_force,
    each(gc = workload::of_any_jvm()),
    covers = [
        "MemoryMXBean.getHeapMemoryUsage",
        "MemoryMXBean.getNonHeapMemoryUsage",
        "MemoryPoolMXBean.getUsage",
        "MemoryPoolMXBean.getCollectionUsage",
        "MemoryPoolMXBean.getPeakUsage",
        "MemoryPoolMXBean.resetPeakUsage",
        "MemoryPoolMXBean.getMemoryManagerNames",
        "MemoryManagerMXBean.getMemoryPoolNames",
    ],
)]
fn follows_the_collector(jvm: Jvm, gc: Collector) -> Outcome {
    let (run, surveys) = surveys(&jvm, gc)?;
    let managers: Vec<Manager> = rows(&run, "manager")?;
    for collector in managers.iter().filter(|manager| manager.is_collector) {
        jvm.observe(&format!("pools of {}", collector.name), &collector.pools);
    }
    let mut findings = Findings::default();
    findings.rule("managers", || check_managers(&managers, &surveys[0].pools));
    for survey in &surveys {
        findings.rule("invariants", || survey.check_invariants());
        findings.rule("heap sums", || survey.check_sums("HEAP", |totals| &totals.heap));
        findings.rule("non-heap sums", || survey.check_sums("NON_HEAP", |totals| &totals.non_heap));
        findings.rule("Runtime", || survey.check_runtime(gc));
    }
    for [earlier, survey] in surveys.array_windows() {
        findings.rule("usage", || survey.check_usage(earlier, gc));
        match survey.step {
            RESET => findings.rule("reset", || survey.check_reset(gc)),
            _ => findings.rule("peaks", || survey.check_peaks(earlier, gc)),
        }
    }
    // G1's has a case of its own.
    if !matches!(gc, Collector::G1 | Collector::Epsilon) {
        let collected = collection_usage::judge(&surveys, gc, &jvm);
        findings.check(|| collected.map_err(|failure| failure.within("collection usage")));
    }
    findings.verdict()
}

/// From the start, the heap's committed size is at least `-Xms` and no more than `Runtime` has. A
/// region of this size holds all of start-up, so G1 has had no occasion to refresh its figures.
/// Whether they count the regions of the CDS archive by then is observed.
#[jvm_test(
    requires = "gc.g1",
    guest = "pools.FreshHeap",
    flags = ["-XX:+UseG1GC", "-Xms128m", "-Xmx256m", "-XX:G1HeapRegionSize=16m"],
    covers = ["MemoryMXBean.getHeapMemoryUsage"],
)]
fn committed_size_is_right_from_the_start(jvm: Jvm) -> Outcome {
    let run = jvm.run()?;
    let (committed, total): (u64, u64) = (run.fact("committed")?, run.fact("total")?);
    jvm.observe("equals totalMemory", committed == total);
    check_within!(committed, 128 * MIB..=total, "the committed size");
    Ok(())
}
