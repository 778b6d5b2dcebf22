//! Runs each case on each JDK in one pool of workers.

use crate::Runner;
use crate::jdk::Jdk;
use crate::results::{CaseResult, ResultFile, Verdict};
use anyhow::Result;
use jvm_conform_case::Case;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once, mpsc};

pub struct Schedule {
    pub cases: Vec<Arc<Case>>,
    pub jdks: Vec<Arc<Jdk>>,
    pub repeat: NonZero<u32>,
    pub workers: NonZero<usize>,
    /// No case starts after one has ended with one of these verdicts.
    pub stop_at: Vec<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Complete,
    StoppedEarly,
    /// Launches are still running. Their watchdogs end them when the process exits.
    Interrupted,
}

enum Message {
    Finished(usize, Box<CaseResult>),
    WorkerDone,
    Interrupt,
}

static INTERRUPT_LISTENER: Mutex<Option<mpsc::Sender<Message>>> = Mutex::new(None);

fn forward_interrupts(to: mpsc::Sender<Message>) {
    static INSTALL: Once = Once::new();
    *INTERRUPT_LISTENER.lock().expect("nothing panics under this lock") = Some(to);
    INSTALL.call_once(|| {
        let handler = || {
            let listener =
                INTERRUPT_LISTENER.lock().expect("nothing panics under this lock").take();
            if listener.is_none_or(|listener| listener.send(Message::Interrupt).is_err()) {
                std::process::exit(130);
            }
        };
        // Without the handler a signal still ends everything, only with no results written.
        let _ = ctrlc::set_handler(handler);
    });
}

impl Schedule {
    pub fn planned(&self) -> usize {
        self.cases.len() * self.jdks.len() * self.repeat.get() as usize
    }

    fn execute(&self, index: usize, runner: &Arc<Runner>) -> CaseResult {
        let (round, case) = (index / self.cases.len(), &self.cases[index % self.cases.len()]);
        let mut result = runner.execute(case, &self.jdks[round % self.jdks.len()]);
        result.repetition = (round / self.jdks.len()) as u32 + 1;
        result
    }

    /// Reports each result as it comes, and returns them all in the order of the plan.
    pub fn run(
        self,
        runner: &Arc<Runner>,
        mut report: impl FnMut(&CaseResult),
    ) -> Result<(ResultFile, Ending)> {
        let (planned, (sender, messages)) = (self.planned(), mpsc::channel());
        let mut working = self.workers.get().min(planned);
        forward_interrupts(sender.clone());
        let shared = Arc::new((self, AtomicUsize::new(0), AtomicBool::new(false)));
        for _ in 0..working {
            let (shared, runner, done) =
                (Arc::clone(&shared), Arc::clone(runner), DoneOnDrop(sender.clone()));
            std::thread::Builder::new().spawn(move || {
                let (schedule, next, stop) = &*shared;
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::SeqCst));
                for index in
                    indices.take_while(|index| *index < planned && !stop.load(Ordering::SeqCst))
                {
                    let result = schedule.execute(index, &runner);
                    stop.fetch_or(schedule.stop_at.contains(&result.verdict), Ordering::SeqCst);
                    let _ = done.0.send(Message::Finished(index, Box::new(result)));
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
        Ok((
            ResultFile::new(results.into_iter().map(|(_, result)| result).collect(), not_run),
            ending,
        ))
    }
}

/// Tells the scheduler that a worker has ended, even by a panic.
struct DoneOnDrop(mpsc::Sender<Message>);

impl Drop for DoneOnDrop {
    fn drop(&mut self) {
        let _ = self.0.send(Message::WorkerDone);
    }
}
