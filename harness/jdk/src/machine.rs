//! Knows the ways in which a machine fails a JVM.

use crate::process::Finished;
use anyhow::{Context, Result, bail, ensure};
use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
use nix::sys::signal::Signal;
use nix::sys::statvfs::statvfs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;

/// With less room, a JVM may have cut a log or a dump short without a word.
const LEAST_ROOM_MIB: u64 = 32;

/// What has gone wrong, and what a JVM or the C library then says.
const SIGNS: [(&str, &[&str]); 10] = [
    ("the disk is full", &["No space left on device", "Disk quota exceeded"]),
    ("the size of files is limited", &["File too large"]),
    ("a folder is read-only", &["Read-only file system"]),
    ("the number of open files is limited", &["Too many open files"]),
    ("a path is too long", &["File name too long"]),
    (
        "a port is taken (a fixed one needs --jobs 1)",
        &["Address already in use", "Port already in use"],
    ),
    (
        "a library cannot be mapped (is the cache noexec?)",
        &["failed to map segment from shared object"],
    ),
    (
        "threads ran out",
        &[
            "Failed to create worker thread",
            "unable to create native thread",
            "unable to create new native thread",
        ],
    ),
    (
        "memory ran out",
        &[
            "insufficient memory for the Java Runtime",
            "Cannot allocate memory",
            "memory allocation of",
            "Failed to commit memory",
        ],
    ),
    (
        "address space ran out",
        &[
            "Could not reserve enough space",
            "Failed to reserve enough address space",
            "Failed to reserve memory for",
            "Could not allocate compressed class space",
            "Could not allocate metaspace",
        ],
    ),
];

/// Signals that only come from outside.
const SIGNALS: [Signal; 5] =
    [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGXCPU, Signal::SIGXFSZ];

/// Fails if a JVM's output shows that the machine was at fault, as when it ran out of memory.
pub fn signs(texts: &[&str]) -> Result<()> {
    for (meaning, signs) in SIGNS {
        let has_sign = |text: &&str| signs.iter().any(|sign| text.contains(sign));
        if let Some(line) =
            texts.iter().copied().filter(has_sign).flat_map(str::lines).find(has_sign)
        {
            bail!("this machine failed the JVM: {meaning}{}: {}", limits(), line.trim());
        }
    }
    Ok(())
}

/// Fails if the process was ended by a signal that only comes from outside.
pub fn signal(finished: &Finished) -> Result<()> {
    let number = finished.status.and_then(|status| status.signal());
    match SIGNALS.into_iter().find(|signal| number == Some(*signal as i32)) {
        Some(signal) => bail!("this machine ended the JVM with {signal}{}", limits()),
        None => Ok(()),
    }
}

/// Whether the JVMs in this folder could write what they had to.
pub fn room(folder: &Path) -> Result<()> {
    for folder in [folder, &jvm_conform_base::platform::attach_folder()] {
        let name = folder.display();
        tempfile::tempfile_in(folder).with_context(|| format!("cannot write to {name}"))?;
        let disk = statvfs(folder)?;
        let room = u128::from(disk.blocks_available()) * u128::from(disk.fragment_size());
        // Some file systems have no size to tell.
        let is_full = disk.blocks() > 0 && room >> 20 < LEAST_ROOM_MIB.into();
        ensure!(!is_full, "the disk of {name} has less than {LEAST_ROOM_MIB} MiB left");
    }
    if let Some(largest) = limit(Resource::RLIMIT_FSIZE) {
        for file in walkdir::WalkDir::new(folder).into_iter().flatten() {
            let is_cut = file.metadata().is_ok_and(|data| data.is_file() && data.len() >= largest);
            ensure!(!is_cut, "{} was cut short{}", file.path().display(), limits());
        }
    }
    Ok(())
}

fn limit(resource: Resource) -> Option<u64> {
    getrlimit(resource).ok().map(|(soft, _)| soft).filter(|soft| *soft != RLIM_INFINITY)
}

/// The unusual limits that are in force, in parentheses, or nothing.
pub fn limits() -> String {
    let options = [
        (Resource::RLIMIT_AS, "ulimit -v"),
        (Resource::RLIMIT_DATA, "ulimit -d"),
        (Resource::RLIMIT_FSIZE, "ulimit -f"),
        (Resource::RLIMIT_CPU, "ulimit -t"),
    ];
    let set = options.into_iter().filter(|(resource, _)| limit(*resource).is_some());
    match set.map(|(_, option)| option).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => none,
        names => format!(" (limited by {names})"),
    }
}
