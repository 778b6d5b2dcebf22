//! Compiles the agent that asks a JVM for its JVMTI capabilities, and notes where the build is.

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
    println!("cargo::rustc-env=BUILD_FOLDERS={}", build_folders().join("\u{1f}"));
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

/// The folders whose sources a binary names by their whole paths.
fn build_folders() -> Vec<String> {
    let home = |variable, usual| {
        var_os(variable).map(PathBuf::from).or(std::env::home_dir().map(|home| home.join(usual)))
    };
    let checkout = var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let checkout = checkout.and_then(|core| Some(core.parent()?.parent()?.to_owned()));
    let tops: [(_, &[&str]); 3] = [
        (home("CARGO_HOME", ".cargo"), &["registry", "git"]),
        (home("RUSTUP_HOME", ".rustup"), &["toolchains"]),
        (checkout, &["harness", "kit", "macros", "suites"]),
    ];
    let below = |(top, names): (Option<PathBuf>, &'static [&str])| {
        names
            .iter()
            .filter_map(move |name| Some(format!("{}/", top.as_ref()?.join(name).display())))
    };
    tops.into_iter().flat_map(below).collect()
}
