//! Memory pools agree with the collector, with each other and with `Runtime`.

mod collection_usage;
mod thresholds;
mod usage;

use crate::log::{Entry, Log, Pause, Sizes};
use crate::workload::{self, row_struct, rows};
use jvm_conform_case::prelude::*;

/// What the survey does after the workload's steps.
const RESET: &str = "resetPeakUsage";

row_struct! {
    /// A `MemoryUsage`, where -1 is undefined.
    struct Usage {
        init: i64,
        used: u64,
        committed: u64,
        max: i64,
    }
}

row_struct! {
    struct Pool {
        name: String,
        kind: String,
        is_valid: bool,
        /// Separated by commas.
        managers: String,
        usage: Usage,
        peak: Usage,
        /// Read once more, after the peak.
        later: Usage,
        collected: Option<Usage>,
    }
}

impl Pool {
    fn is_heap(&self) -> bool {
        self.kind == "HEAP"
    }
}

row_struct! {
    /// `MemoryMXBean`'s and `Runtime`'s figures.
    struct Totals {
        heap: Usage,
        non_heap: Usage,
        free_memory: u64,
        total_memory: u64,
        max_memory: i64,
    }
}

/// What the guest `pools.PoolSurvey` read after a step.
struct Survey {
    step: &'static str,
    pools: Vec<Pool>,
    /// Before and after the pools.
    totals: [Totals; 2],
    /// What was logged during the step.
    log: Log,
}

impl Survey {
    fn heap_pools(&self) -> impl Iterator<Item = &Pool> {
        self.pools.iter().filter(|pool| pool.is_heap())
    }

    fn has_pause(&self, kind: Pause) -> bool {
        self.log.kinds().contains(&kind)
    }

    /// The sizes of the step's pauses and cycles.
    fn logged_sizes(&self) -> impl Iterator<Item = Sizes> {
        let Log { pauses, cycles } = &self.log;
        let of_cycles = cycles.iter().filter_map(|Entry { sizes, .. }| *sizes);
        pauses.iter().filter_map(|pause| pause.sizes).chain(of_cycles)
    }
}

fn surveys(jvm: &Jvm, gc: Collector) -> Outcome<(Run, Vec<Survey>)> {
    let (run, _) = workload::watch(gc, jvm)?;
    let (mut surveys, mut seen) = (Vec::new(), Log::default());
    for (index, step) in workload::steps(gc).into_iter().chain([RESET]).enumerate() {
        let so_far = workload::log_after_step(&run, index)?;
        let log = so_far.clone().since(&seen);
        seen = so_far;
        let Ok(totals) = rows(&run, &format!("totals {index}"))?.try_into() else {
            fail!("the totals were not reported twice after {step}");
        };
        let pools = rows(&run, &format!("pool {index}"))?;
        surveys.push(Survey { step, pools, totals, log });
    }
    Ok((run, surveys))
}
