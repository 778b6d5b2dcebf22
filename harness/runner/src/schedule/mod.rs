//! Runs each case on each JDK in one pool of workers.

mod batch;
mod queue;

use crate::timings::Timings;
use crate::{Runner, interrupt};
use anyhow::Result;
use batch::Batch;
use jvm_conform_base::Case;
use jvm_conform_jdk::Jdk;
use jvm_conform_results::{CaseResult, ResultFile, RunRecord, Verdict};
use queue::Queue;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};

/// What a run is to do.
pub struct Schedule {
    /// The cases, in the order of the plan.
    pub cases: Vec<Arc<Case>>,
    /// Each case runs on each of these.
    pub jdks: Vec<Arc<Jdk>>,
    /// How often each case runs on each JDK.
    pub repeat: NonZero<u32>,
    /// How many cases run at once.
    pub workers: NonZero<usize>,
    /// No case starts after one has ended with one of these verdicts.
    pub stop_at: Vec<Verdict>,
}

/// One run of one case on one JDK.
pub struct Job {
    /// What runs.
    pub case: Arc<Case>,
    /// Where it runs.
    pub jdk: Arc<Jdk>,
    /// Counts from 1.
    pub repetition: u32,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Each job has a result.
    Complete,
    /// A verdict in `stop_at` kept the other jobs from starting.
    StoppedEarly,
    /// Launches are still running. Their watchdogs end them when the process exits.
    Interrupted,
}

enum Message {
    Finished(usize, Box<CaseResult>),
    WorkerDone,
    Interrupt,
}

impl Schedule {
    /// More than there are cores, since JVMs spend a third of their time waiting, and one more for
    /// the known hangs.
    pub fn default_workers() -> std::io::Result<NonZero<usize>> {
        std::thread::available_parallelism().map(|cores| cores.saturating_add(cores.get() / 2 + 1))
    }

    /// How many results a complete run has.
    pub fn planned(&self) -> usize {
        self.cases.len() * self.jdks.len() * self.repeat.get() as usize
    }

    /// Each case on each JDK, once per repetition.
    pub fn jobs(&self) -> Vec<Job> {
        let mut jobs = Vec::with_capacity(self.planned());
        for repetition in 1..=self.repeat.get() {
            for jdk in &self.jdks {
                let job = |case| Job { case: Arc::clone(case), jdk: Arc::clone(jdk), repetition };
                jobs.extend(self.cases.iter().map(job));
            }
        }
        jobs
    }

    /// Reports each result as it comes, and returns them all in the order of the plan.
    pub fn run(
        self,
        runner: &Arc<Runner>,
        report: impl FnMut(&CaseResult),
    ) -> Result<(ResultFile, Ending)> {
        let jobs = self.jobs();
        self.run_jobs(jobs, runner, report)
    }

    /// As [`run`](Self::run), for some of the [`jobs`](Self::jobs).
    pub fn run_jobs(
        self,
        jobs: Vec<Job>,
        runner: &Arc<Runner>,
        mut report: impl FnMut(&CaseResult),
    ) -> Result<(ResultFile, Ending)> {
        let (planned, (sender, messages)) = (jobs.len(), mpsc::channel());
        let mut working = self.workers.get().min(planned);
        let listener = sender.clone();
        interrupt::listen(move || listener.send(Message::Interrupt).is_ok());
        // With a worker for each job, there is no order to choose.
        let timings = (planned > working).then(|| Timings::load(runner.cache()));
        let mut queue = Batch::all(jobs, runner);
        if let Some(timings) = &timings {
            slowest_first(&mut queue, timings);
        }
        let queue = Queue::new(queue, |batch| batch.may_hang(runner));
        let shared = Arc::new((Mutex::new(queue), self.stop_at, AtomicBool::new(false)));
        for worker in 0..working {
            let (shared, runner, done) =
                (Arc::clone(&shared), Arc::clone(runner), DoneOnDrop(sender.clone()));
            std::thread::Builder::new().spawn(move || {
                let (queue, stop_at, stop) = &*shared;
                let next = || queue.lock().expect("nothing panics under this lock").next(worker);
                let goes_on = || !stop.load(Ordering::SeqCst);
                while let Some(batch) = next().filter(|_| goes_on()) {
                    batch.run(&runner, goes_on, |index, result| {
                        stop.fetch_or(stop_at.contains(&result.verdict), Ordering::SeqCst);
                        let _ = done.0.send(Message::Finished(index, Box::new(result)));
                    });
                }
            })?;
        }
        let mut results = Vec::new();
        let mut ending = Ending::Complete;
        while working > 0 && ending != Ending::Interrupted {
            match messages.recv()? {
                Message::Finished(index, result) => {
                    report(&result);
                    results.push((index, *result));
                }
                Message::WorkerDone => working -= 1,
                Message::Interrupt => ending = Ending::Interrupted,
            }
        }
        let (was_stopped, not_run) =
            (shared.2.swap(true, Ordering::SeqCst), planned - results.len());
        if ending == Ending::Complete && not_run > 0 {
            anyhow::ensure!(was_stopped, "a worker died, and {not_run} cases have no result");
            ending = Ending::StoppedEarly;
        }
        results.sort_by_key(|(index, _)| *index);
        let mut file =
            ResultFile::new(results.into_iter().map(|(_, result)| result).collect(), not_run);
        file.ran_as(RunRecord { under: runner.settings.under.names(), ..runner.record() });
        if let Some(timings) = timings {
            timings.store(&file.results);
        }
        Ok((file, ending))
    }
}

/// So that no worker is left alone with a long case at the end. One case of each suite and JDK
/// goes before all others, so that workers compile different guests rather than wait for one javac.
fn slowest_first(queue: &mut [Batch], timings: &Timings) {
    queue.sort_by_cached_key(|batch| {
        let times = batch.cases.iter().map(|case| timings.milliseconds(&case.name));
        (batch.repetition, Reverse(times.fold(0, u64::saturating_add)))
    });
    let mut builds = HashSet::new();
    queue.sort_by_cached_key(|batch| {
        !builds.insert((batch.cases[0].suite.name, Arc::as_ptr(&batch.jdk)))
    });
}

/// Tells the scheduler that a worker has ended, even by a panic.
struct DoneOnDrop(mpsc::Sender<Message>);

impl Drop for DoneOnDrop {
    fn drop(&mut self) {
        let _ = self.0.send(Message::WorkerDone);
    }
}
