//! Puts cases that can share a JVM together. The plan alone decides who follows whom, so that a
//! run repeats whatever the workers' timing.

use crate::execute::{execute, execute_together, sharing_key};
use crate::{Job, Runner};
use jvm_conform_base::Case;
use jvm_conform_jdk::Jdk;
use jvm_conform_results::{CaseResult, Harm};
use std::collections::HashMap;
use std::sync::Arc;

/// More would save little, leave workers idle at the end, and make a sequence long to read.
const LARGEST: usize = 24;

/// What one worker runs in a row.
pub(crate) struct Batch {
    pub cases: Vec<Arc<Case>>,
    pub jdk: Arc<Jdk>,
    pub repetition: u32,
    /// Each case's place in the plan.
    indices: Vec<usize>,
}

impl Batch {
    pub fn all(jobs: Vec<Job>, runner: &Runner) -> Vec<Self> {
        let (mut groups, mut places) = (Vec::<Vec<(usize, Job)>>::new(), HashMap::new());
        for (index, job) in jobs.into_iter().enumerate() {
            let sharing_key = sharing_key(runner, &job.case, &job.jdk);
            let key =
                sharing_key.map(|sharing_key| (sharing_key, Arc::as_ptr(&job.jdk), job.repetition));
            let place = key.map_or(groups.len(), |key| *places.entry(key).or_insert(groups.len()));
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push((index, job));
        }
        let even_size = |count: usize| count.div_ceil(count.div_ceil(LARGEST));
        groups.iter().flat_map(|group| group.chunks(even_size(group.len()))).map(Self::of).collect()
    }

    fn of(jobs: &[(usize, Job)]) -> Self {
        let (indices, cases) = jobs.iter().map(|(index, job)| (*index, job.case.clone())).unzip();
        let (_, first) = &jobs[0];
        Self { cases, jdk: Arc::clone(&first.jdk), repetition: first.repetition, indices }
    }

    pub fn may_hang(&self, runner: &Runner) -> bool {
        let gate = runner.gate(&self.jdk);
        let listed = runner.settings.known_defects.listed_for(&self.cases[0].name, &gate);
        listed.iter().any(|defect| defect.harm == Some(Harm::Hang))
    }

    pub fn run(
        &self,
        runner: &Arc<Runner>,
        goes_on: impl Fn() -> bool,
        mut report: impl FnMut(usize, CaseResult),
    ) {
        let mut report = |index: usize, result| {
            report(self.indices[index], CaseResult { repetition: self.repetition, ..result });
        };
        match self.cases.as_slice() {
            [case] => report(0, execute(runner, case, &self.jdk)),
            cases => execute_together(runner, cases, &self.jdk, goes_on, report),
        }
    }
}
