//! Compiles the agent that asks a JVM for its JVMTI capabilities.

use std::env::var_os;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=probe/agent.rs");
    let library = PathBuf::from(var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("probe-agent");
    let status = Command::new(var_os("RUSTC").expect("cargo sets RUSTC"))
        .args(["probe/agent.rs", "--edition=2024", "--crate-type=cdylib", "-Cstrip=symbols", "-o"])
        .arg(library)
        .status()
        .expect("rustc starts");
    assert!(status.success(), "the probe agent does not compile");
}
