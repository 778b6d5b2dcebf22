//! Builds the calling crate a second time, as a shared library, with a nested cargo.

use crate::{Target, path_from_cargo};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const NESTED: &str = "JVM_CONFORM_BUILDING_AGENT";

pub fn is_being_built() -> bool {
    env::var_os(NESTED).is_some()
}

/// Returns the library's path in `out_dir`.
pub fn build(out_dir: &Path, target: &Target, compiler_options: &[&str]) -> PathBuf {
    // Beside the profile's `build` folder, so that all suites share their dependencies. The
    // outer cargo's own directories would deadlock.
    let profile_dir = out_dir.ancestors().find(|dir| dir.ends_with("build")).and_then(Path::parent);
    let target_dir = profile_dir.unwrap_or(out_dir).join("agents");
    let status = Command::new(path_from_cargo("CARGO"))
        .args(["rustc", "--lib", "--crate-type", "cdylib", "--manifest-path"])
        .arg(path_from_cargo("CARGO_MANIFEST_PATH"))
        .args(target.option())
        .args(["--config", "profile.dev.debug=false", "--config", "profile.dev.strip=true"])
        .args(["--config", "profile.dev.panic='unwind'"])
        .args(["--config", "profile.dev.build-override.debug-assertions=false"])
        // Heap walks call back once per object.
        .args(["--config", "profile.dev.package.jvm-conform-jvmti.opt-level=1"])
        .arg("--")
        .args(compiler_options)
        .env(NESTED, "1")
        .env("CARGO_TARGET_DIR", &target_dir)
        .env("CARGO_BUILD_BUILD_DIR", &target_dir)
        .env_remove("CARGO_BUILD_TARGET")
        // Clippy sees the same code in the outer build.
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("cargo starts");
    if !status.success() {
        eprintln!("the crate does not compile as an agent");
        std::process::exit(1);
    }
    let stem = env::var("CARGO_PKG_NAME").expect("cargo names the package").replace('-', "_");
    let built = target_dir
        .join(target.triple.as_deref().unwrap_or_default())
        .join("debug")
        .join(Target::library_file(&stem));
    watch_sources(&built.with_extension("d"), &target_dir);
    let copy = out_dir.join("agent");
    fs::copy(&built, &copy)
        .unwrap_or_else(|error| panic!("cannot copy {}: {error}", built.display()));
    copy
}

/// Has cargo run this again when any source of the library changes, in whichever crate.
fn watch_sources(dep_info: &Path, target_dir: &Path) {
    let rule = fs::read_to_string(dep_info).expect("cargo writes dependency information");
    let rule = rule.replace("\\ ", "\0");
    let sources =
        rule.split_whitespace().skip(1).map(|path| PathBuf::from(path.replace('\0', " ")));
    for source in sources.filter(|source| !source.starts_with(target_dir)) {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    println!("cargo::rerun-if-changed=Cargo.toml");
}
