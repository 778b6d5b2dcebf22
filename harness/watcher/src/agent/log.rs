//! Writes the record.

use super::locked;
use crate::Incident;
use crate::record::{COUNT_WIDTH, FILE_PREFIX};
use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, OnceLock};

/// Above this, only each such count is written at once, and the last one as the process exits.
const EXACT_COUNTS: i64 = 1024;
/// A fault that has a new message each time must not fill the disk.
const MOST_ENTRIES_OF_A_KIND: usize = 2000;

/// The count of one incident in the file.
pub struct Entry {
    position: u64,
    count: AtomicI64,
}

#[derive(Default)]
struct Entries {
    known: HashMap<Incident, &'static Entry>,
    /// For each kind, how many there are and the last one, which counts all further ones.
    kinds: HashMap<crate::Kind, (usize, &'static Entry)>,
    length: u64,
}

static FILE: OnceLock<File> = OnceLock::new();
static ENTRIES: LazyLock<Mutex<Entries>> = LazyLock::new(Mutex::default);

pub fn open(folder: &Path) -> std::io::Result<()> {
    let time = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let file =
        File::create_new(folder.join(format!("{FILE_PREFIX}{}-{time}", std::process::id())))?;
    FILE.get_or_init(|| file);
    // SAFETY: the C library runs the function before it unloads this library, if it ever does.
    unsafe { libc::atexit(write_counts) };
    Ok(())
}

extern "C" fn write_counts() {
    locked(&ENTRIES).known.values().for_each(|entry| entry.write());
}

fn write(text: &str, position: u64) {
    // A record that lacks an entry would clear a faulty agent.
    FILE.wait().write_all_at(text.as_bytes(), position).expect("the record is writable");
}

/// Counts an incident.
pub fn add(incident: Incident, count: i64) -> &'static Entry {
    let Entries { known, kinds, length } = &mut *locked(&ENTRIES);
    let entry = match (known.get(&incident), kinds.get(&incident.kind).copied()) {
        (Some(entry), _) => *entry,
        (None, Some((MOST_ENTRIES_OF_A_KIND, last))) => last,
        (None, before) => {
            let (text, position) = (incident.encode(), *length);
            let entry = &*Box::leak(Box::new(Entry { position, count: AtomicI64::new(0) }));
            write(&text, position);
            *length += text.len() as u64;
            kinds.insert(incident.kind, (before.map_or(0, |it| it.0) + 1, entry));
            known.insert(incident, entry);
            entry
        }
    };
    entry.add(count);
    entry
}

impl Entry {
    /// A negative number takes incidents back.
    pub fn add(&self, more: i64) {
        let count = self.count.fetch_add(more, Relaxed) + more;
        if count < EXACT_COUNTS || count % EXACT_COUNTS < more {
            self.write();
        }
    }

    fn write(&self) {
        write(&format!("{:COUNT_WIDTH$}", self.count.load(Relaxed)), self.position);
    }
}
