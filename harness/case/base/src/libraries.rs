//! The libraries that the suites of this program declare.

use crate::Manifest;
use jvm_conform_requires::{Facts, Library, Requirement};

/// Those of all suites.
pub fn all() -> impl Iterator<Item = &'static Library> {
    Manifest::all().flat_map(|manifest| manifest.libraries)
}

/// The one that a requirement names, such as `library.asm`.
pub fn named(capability: &str) -> Option<&'static Library> {
    all().find(|library| library.is_named(capability))
}

/// Those without which the requirement cannot hold.
pub fn demanded_by(requirement: &Requirement) -> Vec<&'static Library> {
    requirement.demanded().into_iter().filter_map(named).collect()
}

/// Why this build cannot run the library.
pub fn unsupported_by(library: &Library, build: &dyn Facts) -> Option<String> {
    match library.requires.parse::<Requirement>() {
        Ok(needs) => needs.unmet(build).map(|unmet| format!("it needs {unmet}")),
        // It is empty, since `plan` refuses any other text that does not parse.
        Err(_) => None,
    }
}
