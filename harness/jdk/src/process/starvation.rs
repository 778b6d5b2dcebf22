//! Tells a process that waits for a core from one that hangs.

use jvm_conform_base::platform;
use std::collections::BTreeMap;
use std::time::Duration;

/// How long each thread has run, and has waited for a core. Threads that have ended keep their
/// last sample, since a starved JVM may just be exiting when its time is up.
#[derive(Default)]
pub(super) struct ThreadTimes(BTreeMap<u32, [Duration; 2]>);

impl ThreadTimes {
    pub fn sample(&mut self, process: u32) {
        self.0.extend(platform::thread_times(process));
    }

    /// Whether the process has had less than half a core, while one of its threads has spent a third
    /// of the time waiting for one. A deadlock waits for no core, and an endless loop gets its share.
    pub fn is_starved(&self, elapsed: Duration) -> bool {
        self.0.values().map(|[ran, _]| *ran).sum::<Duration>() < elapsed / 2
            && self.0.values().any(|[_, waited]| *waited > elapsed / 3)
    }
}

#[test]
fn only_a_process_that_waits_for_a_core_is_starved() {
    let starved = |threads: &[[u64; 2]]| {
        let threads = threads.iter().map(|it| it.map(Duration::from_secs));
        ThreadTimes((0..).zip(threads).collect()).is_starved(Duration::from_secs(60))
    };
    assert!(starved(&[[1, 0], [5, 50]]));
    assert!(!starved(&[[1, 1], [0, 0]]), "a deadlock");
    assert!(!starved(&[[20, 40], [20, 40], [20, 40]]), "loops that compete with each other");
}

#[test]
#[cfg(target_os = "linux")]
fn a_thread_counts_after_it_has_ended() {
    let mut times = ThreadTimes::default();
    let mut child = std::process::Command::new("sleep").arg("60").spawn().unwrap();
    times.sample(child.id());
    child.kill().and_then(|()| child.wait()).unwrap();
    times.sample(child.id());
    assert_eq!(Vec::from_iter(times.0.into_keys()), [child.id()]);
}
