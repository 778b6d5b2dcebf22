//! Notes where this build is, so that a reproducer's copy of the program can leave that out.

use std::env::var_os;
use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=BUILD_FOLDERS={}", build_folders().join("\u{1f}"));
}

/// The folders whose sources a binary names by their whole paths.
fn build_folders() -> Vec<String> {
    let home = |variable, usual| {
        var_os(variable).map(PathBuf::from).or(std::env::home_dir().map(|home| home.join(usual)))
    };
    let checkout = var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let checkout = checkout.and_then(|own| Some(own.parent()?.parent()?.to_owned()));
    let tops: [(_, &[&str]); 3] = [
        (home("CARGO_HOME", ".cargo"), &["registry", "git"]),
        (home("RUSTUP_HOME", ".rustup"), &["toolchains"]),
        (checkout, &["harness", "macros", "suites"]),
    ];
    let below = |(top, names): (Option<PathBuf>, &'static [&str])| {
        names
            .iter()
            .filter_map(move |name| Some(format!("{}/", top.as_ref()?.join(name).display())))
    };
    tops.into_iter().flat_map(below).collect()
}
