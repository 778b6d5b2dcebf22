//! Compiles the agent that asks a JVM for its JVMTI capabilities.

use jvm_conform_build::Target;
use std::env::var_os;
use std::path::{Path, PathBuf};
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=probe");
    let library = PathBuf::from(var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("probe-agent");
    match Target::linkable() {
        Some(target) => compile_probe(&target, &library),
        None => std::fs::write(library, "").expect("OUT_DIR is writable"),
    }
}

fn compile_probe(target: &Target, library: &Path) {
    let status = Command::new(var_os("RUSTC").expect("cargo sets RUSTC"))
        .args(["probe/agent.rs", "--edition=2024", "--crate-type=cdylib", "-Cstrip=symbols", "-o"])
        .arg(library)
        .args(target.option())
        .args(target.linker.iter().map(|linker| format!("-Clinker={}", linker.display())))
        .status()
        .expect("rustc starts");
    assert!(status.success(), "the probe agent does not compile");
}
