//! The platform that cargo builds for, which an agent has to be built for too.

use std::env::{var, var_os};
use std::ffi::OsString;

/// The target of the cargo build that is running this build script.
pub struct Target {
    /// None where it is this machine's.
    pub triple: Option<String>,
    /// The linker that cargo is configured to use for it, if any.
    pub linker: Option<OsString>,
}

impl Target {
    /// Gives none for another platform without a linker, where `cargo check` is all that can work.
    /// Ends the build for a platform on which no agent would load.
    pub fn linkable() -> Option<Self> {
        if var("CARGO_CFG_TARGET_ENV").is_ok_and(|library| library == "musl") {
            eprintln!(
                "error: jvm-conform does not build for musl, as on Alpine Linux, since its JVMTI \
                 agents need glibc. Build it for a `-linux-gnu` target, and run it on a system \
                 with glibc, such as a Debian container."
            );
            std::process::exit(1);
        }
        let triple = var("TARGET").ok().filter(|target| var("HOST").as_ref() != Ok(target));
        let linker = var_os("RUSTC_LINKER");
        if triple.is_some() && linker.is_none() {
            println!("cargo::warning=no agent is embedded, since the target has no linker set");
            return None;
        }
        Some(Self { triple, linker })
    }

    /// For cargo and for rustc.
    pub fn option(&self) -> Option<String> {
        self.triple.as_ref().map(|triple| format!("--target={triple}"))
    }

    pub(crate) fn library_file(name: &str) -> String {
        let is_apple = var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple");
        format!("lib{name}.{}", if is_apple { "dylib" } else { "so" })
    }
}
