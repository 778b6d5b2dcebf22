//! Counts whole inputs: one thread finds the classes, and a worker per core reads and counts them.

use crate::input::{ClassSource, Reader, Walker};
use crate::modes::{Mode, Table};
use crate::{Listener, Tally};
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};

/// Classes travel in batches, so that the threads seldom wake each other.
const BATCH: usize = 64;
/// Each queued class can hold an archive open, and systems allow as few as 256 open files.
const QUEUED_BATCHES: usize = 16;

/// The classes that a scan reads.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Scan {
    /// Archives, folders and class files.
    pub inputs: Vec<PathBuf>,
    /// Prefixes of the names of the classes to count. With none, all count.
    pub packages: Vec<String>,
    /// The release whose classes to take from multi-release jars. With none, the base classes.
    pub release: Option<u32>,
}

impl Scan {
    /// Counts on all cores. Damaged input is left out, and reported to the listener.
    pub fn run<M: Mode>(&self, mode: &M, listener: &dyn Listener) -> Table {
        let (sender, receiver) = mpsc::sync_channel::<Vec<ClassSource>>(QUEUED_BATCHES);
        let receiver = Mutex::new(receiver);
        let next_batch = || receiver.lock().expect("nothing panics under this lock").recv().ok();
        let work = || self.count(mode, std::iter::from_fn(next_batch).flatten(), listener);
        let tally = std::thread::scope(|scope| {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
            self.find_classes(sender, listener);
            workers
                .into_iter()
                .map(|worker| worker.join().expect("no worker panics"))
                .reduce(Tally::merge)
        });
        tally.expect("there is a worker").into_table()
    }

    /// Gives `visit` the bytes of each class that can be read, on this thread.
    pub fn each_class(&self, listener: &dyn Listener, mut visit: impl FnMut(&[u8])) {
        let mut reader = Reader::default();
        let mut found = |class: ClassSource| match class.read(&mut reader) {
            Ok(bytes) => visit(bytes),
            Err(damage) => listener.damage(&class.place(), &damage),
        };
        let mut walker = Walker::new(self.release, listener, &mut found);
        self.inputs.iter().for_each(|input| walker.walk(input));
    }

    fn find_classes(&self, sender: mpsc::SyncSender<Vec<ClassSource>>, listener: &dyn Listener) {
        let send = |batch| sender.send(batch).expect("the receiver outlives the scan");
        let mut batch: Vec<ClassSource> = Vec::new();
        let mut found = |class: ClassSource| {
            // A batch holds one archive open at most.
            if batch.len() == BATCH || batch.last().is_some_and(|last| !last.lies_with(&class)) {
                send(std::mem::take(&mut batch));
            }
            batch.push(class);
        };
        let mut walker = Walker::new(self.release, listener, &mut found);
        self.inputs.iter().for_each(|input| walker.walk(input));
        send(batch);
    }

    fn count<'a, M: Mode>(
        &self,
        mode: &'a M,
        classes: impl Iterator<Item = ClassSource>,
        listener: &dyn Listener,
    ) -> Tally<'a, M> {
        let (mut tally, mut reader) = (Tally::new(mode), Reader::default());
        let wanted = |name: &str| {
            let wanted = self.packages.is_empty()
                || self.packages.iter().any(|prefix| name.starts_with(prefix));
            if wanted {
                listener.class(name);
            }
            wanted
        };
        for class in classes {
            if let Err(damage) =
                class.read(&mut reader).and_then(|bytes| tally.add_if(bytes, wanted))
            {
                listener.damage(&class.place(), &damage);
            }
        }
        tally
    }
}
