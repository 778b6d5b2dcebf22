//! Tells one build of a JDK from another.

use crate::cache::{Cache, Key};
use crate::process::Command;
use crate::properties::home_behind;
use anyhow::{Context, Result};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Rebuilding a JDK in place changes at least one of these files.
const TELLTALES: [&str; 8] = [
    "release",
    "bin/java",
    "bin/javac",
    "lib/modules",
    "lib/jvm.cfg",
    "lib/rt.jar",
    "lib/tools.jar",
    "jre/lib/rt.jar",
];
/// So it does the JVM's library, in one of these folders below `lib` or `jre/lib`.
const VM_FOLDERS: [&str; 6] =
    ["server", "client", "default", "zero", "amd64/server", "aarch64/server"];

/// A class library, which the home of a mere wrapper lacks.
const LIBRARIES: [&str; 4] = ["lib/modules", "modules", "lib/rt.jar", "jre/lib/rt.jar"];

/// A wrapper is asked each time which JDK is behind it.
pub fn fingerprint(home: &Path, cache: &Cache) -> Result<String> {
    let (java, mut key) = (home.join("bin/java"), Key::default());
    add_telltales(&mut key, home);
    let mut start = [0; 2];
    std::fs::File::open(&java)?.read_exact(&mut start).context("bin/java is empty")?;
    if start == *b"#!" || !LIBRARIES.iter().any(|library| home.join(library).exists()) {
        let folder = cache.new_run_folder("wrapper")?;
        add_telltales(&mut key, &home_behind(Command::new(&java, folder.path()))?);
    }
    Ok(key.hex())
}

fn add_telltales(key: &mut Key, home: &Path) {
    key.add(home.as_os_str().as_encoded_bytes());
    let jvm = jvm_conform_base::platform::library_file("jvm");
    let vms =
        ["lib", "jre/lib"].map(|top| VM_FOLDERS.map(|folder| format!("{top}/{folder}/{jvm}")));
    for name in TELLTALES.into_iter().chain(vms.iter().flatten().map(String::as_str)) {
        if let Ok(file) = home.join(name).metadata() {
            let (inode, size, mode) = (file.ino(), file.len(), file.mode());
            key.add(format!("{name} {inode} {size} {mode} {} {}", file.mtime(), file.mtime_nsec()));
        }
    }
}
