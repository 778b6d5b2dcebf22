//! `scan`, on classes that the JDK compiles here.

mod bad_input;
mod inputs;
mod modes;
mod releases;

use crate::support::*;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use jvm_conform_classes::{Jar, replace_in_constants};
use std::io::Write;
use std::process::Command;
use std::sync::LazyLock;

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

fn replaced(class: &[u8], from: &str, to: &str) -> Vec<u8> {
    replace_in_constants(class, from, to).unwrap()
}

fn position_of(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|window| window == part).unwrap()
}

fn packed(entries: &[(&str, &[u8])]) -> Jar {
    entries.iter().fold(Jar::default(), |jar, (name, bytes)| jar.entry(name, *bytes))
}

fn jar(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let deflate = |bytes: &[u8]| {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(bytes).and_then(|()| encoder.finish())
    };
    packed(entries).deflated_by(deflate).unwrap()
}

fn stored(entries: &[(&str, &[u8])]) -> Vec<u8> {
    packed(entries).to_stored_bytes().unwrap()
}

fn scan(name: &str, bytes: &[u8], arguments: &str) -> Ran {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path(name), bytes).unwrap();
    ran(sandbox.command(&["scan", name]).args(arguments.split(' ')))
}

fn allocations(name: &str, bytes: &[u8]) -> Ran {
    scan(name, bytes, "--mode=allocationCount")
}
