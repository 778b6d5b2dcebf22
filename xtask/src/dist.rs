//! Makes the archives of a release.
//!
//! zig links them, since it can do so for an old glibc and for another CPU. The agents that the
//! binary embeds get the same linker through cargo's variables.

use anyhow::{Context, Result, ensure};
use duct::cmd;
use jvm_conform_jdk::Cache;
use jvm_conform_jdk::install::conda_package;
use sha2::{Digest, Sha256};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const TARGETS: [&str; 2] = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"];
const GLIBC_MINOR: u32 = 28;
const ZIG: &str = "0.13.0";
/// This zig cannot compile the variants of libdeflate's checksums for the newest CPUs.
const NO_NEWEST_INSTRUCTIONS: &str = "-DLIBDEFLATE_ASSEMBLER_DOES_NOT_SUPPORT_SHA3 \
    -DLIBDEFLATE_ASSEMBLER_DOES_NOT_SUPPORT_VPCLMULQDQ -DLIBDEFLATE_ASSEMBLER_DOES_NOT_SUPPORT_AVX512VNNI";
const BESIDE_THE_BINARY: [&str; 3] = ["README.md", "LICENSE", "docs"];

#[derive(clap::Args)]
pub struct Dist {
    /// Make only this target's archive (repeatable)
    #[arg(long = "target", value_name = "TRIPLE", value_parser = TARGETS, default_values = TARGETS)]
    targets: Vec<String>,
    /// Do not optimise, which is enough to try an archive
    #[arg(long)]
    quick: bool,
    /// Build this checkout, and not xtask's own
    #[arg(long, value_name = "FOLDER")]
    checkout: Option<PathBuf>,
}

impl Dist {
    pub fn execute(self, own: &Path) -> Result<ExitCode> {
        let checkout = self.checkout.as_deref().unwrap_or(own);
        ensure!(checkout.join("Cargo.toml").is_file(), "{} is no checkout", checkout.display());
        let (zig, out) = (zig()?, crate::target_folder()?.join("dist"));
        fs::create_dir_all(&out)?;
        let built = self.build(checkout, &zig, &out)?;
        for target in &self.targets {
            let profile = if self.quick { "debug" } else { "release" };
            let binary = built.join(target).join(profile).join("jvm-conform");
            let newest = newest_glibc(&fs::read(&binary)?);
            ensure!(newest <= Some(GLIBC_MINOR), "the binary or an agent needs glibc 2.{newest:?}");
            println!("{}", pack(checkout, &binary, target, &out)?.display());
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Builds all targets at once, which keeps the cores busier. Gives cargo's target folder.
    fn build(&self, checkout: &Path, zig: &Path, out: &Path) -> Result<PathBuf> {
        self.targets.iter().try_for_each(|target| install_library(target))?;
        // Another linker would have cargo build the usual folder anew. Both are always named, since
        // one of them links the build scripts too, which the targets then share.
        let (folder, mut variables) = (out.with_file_name("dist-build"), Vec::new());
        fs::create_dir_all(&folder)?;
        for target in TARGETS {
            let (compiler, name) = (folder.join(format!("{target}-cc")), target.replace('-', "_"));
            fs::write(&compiler, compiler_script(zig, target))?;
            fs::set_permissions(&compiler, fs::Permissions::from_mode(0o755))?;
            variables
                .push((format!("CARGO_TARGET_{}_LINKER", name.to_uppercase()), compiler.clone()));
            variables.push((format!("CC_{name}"), compiler));
        }
        let profile = if self.quick { "dev" } else { "release" };
        let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
        let built = Command::new(cargo)
            .args(["build", "--quiet", "--locked", "--package=jvm-conform"])
            .args(["--profile", profile])
            .args(self.targets.iter().flat_map(|target| ["--target", target]))
            .envs(variables)
            .envs([("CARGO_INCREMENTAL", "0"), ("CFLAGS", NO_NEWEST_INSTRUCTIONS)])
            .env("CARGO_TARGET_DIR", &folder)
            .current_dir(checkout)
            .status()?;
        ensure!(built.success(), "the build failed");
        Ok(folder)
    }
}

fn install_library(target: &str) -> Result<()> {
    let libraries = cmd!("rustc", "--print", "target-libdir", "--target", target).read()?;
    if !Path::new(&libraries).exists() {
        let added = cmd!("rustup", "target", "add", target).run();
        added.with_context(|| format!("Rust's library for {target} is not installed"))?;
    }
    Ok(())
}

/// The one on `PATH` if it is the pinned version, or else conda-forge's.
fn zig() -> Result<PathBuf> {
    if cmd!("zig", "version").read().is_ok_and(|version| version == ZIG) {
        return Ok("zig".into());
    }
    let prefix = conda_package("zig", ZIG, &Cache::from_environment()?);
    Ok(prefix.with_context(|| format!("there is no zig {ZIG} on PATH"))?.join("bin/zig"))
}

/// Leaves out the options of rustc and the cc crate that zig does not know.
fn compiler_script(zig: &Path, target: &str) -> String {
    let (zig, cpu) = (zig.to_string_lossy(), target.split('-').next().unwrap_or_default());
    format!(
        r#"#!/bin/sh
for word; do
  shift
  case $word in
    --target=*|-fuse-ld=*|-B*|-Wl,--fix-cortex-a53-843419|-Wl,--no-undefined-version) ;;
    -lgcc_s) set -- "$@" -lunwind ;;
    *) set -- "$@" "$word" ;;
  esac
done
exec {} cc -target {cpu}-linux-gnu.2.{GLIBC_MINOR} -fno-sanitize=undefined "$@"
"#,
        shell_words::quote(&zig)
    )
}

/// The versions of symbols are plain text, also in a library that is embedded.
fn newest_glibc(binary: &[u8]) -> Option<u32> {
    let minor = |text: &[u8]| {
        std::str::from_utf8(text.strip_prefix(b"GLIBC_2.")?).ok()?.split('.').next()?.parse().ok()
    };
    binary.split(|byte| *byte == 0).filter_map(minor).max()
}

/// Writes the archive, and beside it a file for `sha256sum --check`.
fn pack(checkout: &Path, binary: &Path, target: &str, out: &Path) -> Result<PathBuf> {
    let name = format!("jvm-conform-{}-{target}", env!("CARGO_PKG_VERSION"));
    let archive = out.join(format!("{name}.tar.gz"));
    let folder = binary.parent().context("the binary is in no folder")?;
    let options =
        ["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "-czf"].map(Path::new);
    let rename = format!("--transform=s,^,{name}/,");
    let parts = [
        archive.as_path(),
        rename.as_ref(),
        "-C".as_ref(),
        folder,
        "jvm-conform".as_ref(),
        "-C".as_ref(),
        checkout,
    ];
    cmd("tar", options.into_iter().chain(parts).chain(BESIDE_THE_BINARY.map(Path::new))).run()?;
    let sum = Sha256::digest(fs::read(&archive)?);
    fs::write(archive.with_added_extension("sha256"), format!("{sum:x}  {name}.tar.gz\n"))?;
    Ok(archive)
}

#[test]
fn the_newest_glibc_is_found_by_number() {
    assert_eq!(newest_glibc(b"\0GLIBC_2.3.4\0GLIBC_2.34\0GLIBC_2.4\0GLIBC_PRIVATE\0"), Some(34));
}
