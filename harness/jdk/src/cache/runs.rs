//! The folders in which cases launch their JVMs, and how long those are kept.

use crate::Cache;
use anyhow::{Context, Result};
use std::cmp::Reverse;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

const SECTION: &str = "runs";
const KEEP_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// A file in a folder that may make room for newer ones, with the bytes that the folder takes.
pub const DISPENSABLE: &str = ".dispensable";
/// Known defects come back in each run, and would fill a disk within hours of repetitions.
const ROOM: u64 = 1 << 30;
/// What a folder counts for at least, which bounds the number of those to look through.
const LEAST_SIZE: u64 = ROOM / 4096;
/// How often old folders are removed while new ones fill the room once.
const SWEEPS: u64 = 64;

impl Cache {
    /// A new folder for the launches of one case.
    pub fn new_run_folder(&self, name: &str) -> Result<TempDir> {
        let runs = self.section(SECTION)?;
        let plain = |c: char| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' };
        let prefix: String =
            name.replace("::", "-").chars().map(plain).take(120).chain(['.']).collect();
        (tempfile::Builder::new().prefix(&prefix).tempdir_in(&runs))
            .with_context(|| format!("cannot create a folder in {}", runs.display()))
    }

    /// Removes the files of cases that failed more than a week ago.
    pub fn prune_runs(&self) {
        for run in self.runs() {
            let age = run.metadata().and_then(|data| data.modified()).map(|time| time.elapsed());
            if matches!(age, Ok(Ok(age)) if age > KEEP_FOR) {
                remove(&run.path());
            }
        }
    }

    /// Keeps a folder until newer ones that are kept in this way need its room.
    pub fn keep_while_there_is_room(&self, folder: TempDir) -> PathBuf {
        self.keep_within(folder, ROOM)
    }

    fn keep_within(&self, folder: TempDir, room: u64) -> PathBuf {
        let size = size_of_folder(folder.path()).max(LEAST_SIZE);
        // Looking through the others takes long, so that waits until enough has been added.
        static ADDED: AtomicU64 = AtomicU64::new(ROOM);
        if ADDED.fetch_add(size, Relaxed) + size > room / SWEEPS {
            ADDED.store(0, Relaxed);
            self.make_room(room.saturating_sub(size));
        }
        // Without the mark it stays for a week.
        let _ = fs::write(folder.path().join(DISPENSABLE), size.to_string());
        folder.keep()
    }

    /// Removes the oldest dispensable folders, until the others take no more than this.
    fn make_room(&self, mut left: u64) {
        let mut all: Vec<_> = self.runs().filter_map(|run| Dispensable::at(run.path())).collect();
        all.sort_by_key(|it| Reverse(it.since));
        for it in all {
            if it.size > left {
                remove(&it.folder);
            }
            left = left.saturating_sub(it.size);
        }
    }

    fn runs(&self) -> impl Iterator<Item = DirEntry> {
        fs::read_dir(self.root.join(SECTION)).into_iter().flatten().flatten()
    }
}

struct Dispensable {
    folder: PathBuf,
    since: SystemTime,
    size: u64,
}

impl Dispensable {
    fn at(folder: PathBuf) -> Option<Self> {
        let mark = folder.join(DISPENSABLE);
        let size = fs::read_to_string(&mark).ok()?.parse().ok()?;
        Some(Self { since: mark.metadata().ok()?.modified().ok()?, folder, size })
    }
}

fn size_of_folder(folder: &Path) -> u64 {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    files.filter_map(|file| file.metadata().ok()).map(|data| data.len()).sum()
}

fn remove(folder: &Path) {
    // Another run may be removing it too.
    let _ = fs::remove_dir_all(folder);
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: u64 = 2 * LEAST_SIZE;

    #[test]
    fn the_oldest_dispensable_folders_make_room_and_no_others() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::at(root.path()).unwrap();
        let filled = || {
            let folder = cache.new_run_folder("suite::case").unwrap();
            fs::write(folder.path().join("stdout"), vec![0; SIZE as usize]).unwrap();
            folder
        };
        let (failure, in_use) = (filled().keep(), filled());
        let kept = [1, 2, 3, 4].map(|second| {
            let folder = cache.keep_within(filled(), SIZE * 5 / 2);
            let mark = fs::File::open(folder.join(DISPENSABLE)).unwrap();
            mark.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(second)).unwrap();
            folder
        });
        assert_eq!(kept.each_ref().map(|it| it.exists()), [false, false, true, true]);

        let too_large = cache.keep_within(filled(), SIZE / 2);
        assert!(too_large.exists() && !kept[3].exists());
        assert!(failure.exists() && in_use.path().exists());
    }
}
