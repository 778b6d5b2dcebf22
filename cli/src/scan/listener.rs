//! Reports a scan's progress and problems on stderr.

use indicatif::{ProgressBar, ProgressStyle};
use jvm_conform_classfile::{Damage, Listener};
use jvm_conform_results::printable;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// A scan that ends sooner shows no progress.
const LONG_SCAN: Duration = Duration::from_millis(500);
const CLASSES_PER_UPDATE: u64 = 256;

pub struct Stderr {
    verbose: bool,
    started: Instant,
    classes: AtomicU64,
    damaged: AtomicBool,
    /// It draws only on a terminal.
    spinner: OnceLock<ProgressBar>,
}

impl Stderr {
    pub fn new(verbose: bool) -> Self {
        Self {
            verbose,
            started: Instant::now(),
            classes: 0.into(),
            damaged: false.into(),
            spinner: OnceLock::new(),
        }
    }

    /// Returns whether anything was damaged.
    pub fn finish(self) -> bool {
        self.spinner.get().map(ProgressBar::finish_and_clear);
        self.damaged.into_inner()
    }

    fn say(&self, line: &str) {
        let line = printable(line).replace('\n', "\\n") + "\n";
        // With stderr closed, the rows and the exit code still count.
        let write = || drop(std::io::stderr().write_all(line.as_bytes()));
        self.spinner.get().map_or_else(write, |spinner| spinner.suspend(write));
    }
}

impl Listener for Stderr {
    fn class(&self, name: &str) {
        let count = self.classes.fetch_add(1, Ordering::Relaxed) + 1;
        if self.verbose {
            self.say(&format!("class {count}: {name}"));
        } else if count.is_multiple_of(CLASSES_PER_UPDATE) && self.started.elapsed() > LONG_SCAN {
            let style = || {
                ProgressStyle::with_template("{spinner} {human_pos} classes")
                    .expect("the template is valid")
            };
            self.spinner
                .get_or_init(|| ProgressBar::new_spinner().with_style(style()))
                .set_position(count);
        }
    }

    fn damage(&self, place: &str, damage: &Damage) {
        self.damaged.store(true, Ordering::Relaxed);
        self.say(&format!("error: {place}: {damage}"));
    }

    fn note(&self, place: &str, note: &str) {
        self.say(&format!("note: {place}: {note}"));
    }
}
