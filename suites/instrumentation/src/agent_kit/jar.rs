//! Classes for jars that are on no class path, and jars that run.

use jvm_conform_case::prelude::*;
use jvm_conform_classes::{Jar, replace_constant};
use std::fs;

pub trait Specimens: Sized {
    /// Adds copies of `agents.Specimen` under these names, with a trail that tells them from others.
    fn specimens(self, jvm: &Jvm, trail: &str, names: &[&str]) -> Outcome<Self>;
}

impl Specimens for Jar {
    fn specimens(self, jvm: &Jvm, trail: &str, names: &[&str]) -> Outcome<Self> {
        names.iter().try_fold(self, |jar, name| {
            let file = class_file(jvm, "agents.Specimen", name)?;
            Ok(jar.class(name, replace_constant(&file, "trail:", &format!("trail:{trail}"))?))
        })
    }
}

/// Writes a jar with what it takes to run a case's guest by `-jar`, and has the JVM do so.
pub fn execute_jar(jvm: &Jvm, name: &str, attributes: &[(&str, &str)]) -> Outcome<Jvm> {
    // A link spares escaping the path of the guests.
    let link = jvm.scratch()?.join("guests");
    if !link.exists() {
        std::os::unix::fs::symlink(jvm.guest_classes()?, link)?;
    }
    let runnable = [("Main-Class", "manifest.Executable"), ("Class-Path", "guests/")];
    let jar = Jar::new(&[&runnable, attributes].concat()).write(jvm, name)?;
    Ok(jvm.flags(["-jar", &jar]))
}

/// The file of a guest class, changed to define the class `name`.
pub fn class_file(jvm: &Jvm, guest: &str, name: &str) -> Outcome<Vec<u8>> {
    let guest = guest.replace('.', "/");
    let file = fs::read(jvm.guest_classes()?.join(format!("{guest}.class")))?;
    replace_constant(&file, &guest, &name.replace('.', "/"))
}
