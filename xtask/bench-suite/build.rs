//! Generates the benchmark's guests from `Sum.java.in`, and embeds them.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=Sum.java.in");
    let guests = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("guests");
    fs::create_dir_all(&guests)?;
    for n in 1..=40 {
        let (path, source) = (
            guests.join(format!("Sum{n}.java")),
            include_str!("Sum.java.in").replace("$N", &n.to_string()),
        );
        // A newer file would have cargo run this again.
        if fs::read_to_string(&path).ok().as_ref() != Some(&source) {
            fs::write(path, source)?;
        }
    }
    jvm_conform_build::Suite::new("bench").guests(guests).embed();
    Ok(())
}
