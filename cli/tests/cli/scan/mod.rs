//! `scan`, on classes that the JDK compiles here.

mod bad_input;
mod inputs;
mod modes;

use crate::support::*;
use std::io::{Cursor, Write};
use std::process::Command;
use std::sync::LazyLock;
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

static CLASSES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    let mut javac = Command::new(REAL_JDK.join("bin/javac"));
    javac
        .args(["-Xlint:all", "-Werror", "-d", ".", "Awkward.java", "Tiny.java"])
        .env("LC_ALL", "C.UTF-8");
    std::fs::write(sandbox.path("Awkward.java"), include_str!("Awkward.java")).unwrap();
    std::fs::write(sandbox.path("Tiny.java"), include_str!("Tiny.java")).unwrap();
    ran(javac.current_dir(sandbox.path(""))).expect(0, &[]);
    ["sample/Awkward.class", "other/Tiny.class"]
        .map(|name| std::fs::read(sandbox.path(name)).unwrap())
});

fn awkward() -> &'static [u8] {
    &CLASSES[0]
}

/// It has one allocation, of an `Object`.
fn tiny() -> &'static [u8] {
    &CLASSES[1]
}

fn objects(count: usize) -> String {
    format!("\"new\",\"java.lang.Object\",{count}\n")
}

fn replaced(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    assert_eq!(from.len(), to.len());
    let start = bytes.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    [&bytes[..start], to.as_bytes(), &bytes[start + from.len()..]].concat()
}

fn zip_with(options: SimpleFileOptions, entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn jar(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(SimpleFileOptions::default().compression_method(CompressionMethod::Deflated), entries)
}

fn stored(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(SimpleFileOptions::default().compression_method(CompressionMethod::Stored), entries)
}

fn scan(name: &str, bytes: &[u8], arguments: &str) -> Ran {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path(name), bytes).unwrap();
    ran(sandbox.command(&["scan", name]).args(arguments.split(' ')))
}

fn allocations(name: &str, bytes: &[u8]) -> Ran {
    scan(name, bytes, "--mode=allocationCount")
}
