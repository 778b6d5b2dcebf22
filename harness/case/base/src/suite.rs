//! A suite, and the cases that its declarations expand to.

use crate::declaration::DECLARATIONS;
use crate::manifest::is_in;
use crate::{Body, Declaration, EmbeddedFile, Manifest, Setup};

/// A crate of cases, with the files that its build script embedded.
pub struct Suite {
    /// The first part of the names of its cases.
    pub name: &'static str,
    /// Tells its declarations from those of other suites in the program.
    pub crate_name: &'static str,
    /// The Java sources and their resources.
    pub guests: &'static [EmbeddedFile],
    /// The files with the expected output.
    pub snapshots: &'static [EmbeddedFile],
    /// The folder of the snapshots, relative to the `Cargo.toml` of the crate.
    pub snapshot_folder: Option<&'static str>,
    /// The TOML files with its known defects.
    pub known_defects: &'static [EmbeddedFile],
    /// This crate built as a JVMTI agent, or nothing.
    pub agent: &'static [u8],
}

/// A declaration with one value for each of its parameters.
pub struct Case {
    /// `suite::topic::function[parameters]`
    pub name: String,
    /// The suite that has it.
    pub suite: &'static Suite,
    /// The function that it comes from.
    pub declaration: &'static Declaration,
    /// How it launches its JVM.
    pub setup: Setup,
    /// Its checks.
    pub body: Body,
}

impl Suite {
    /// What its `suite!` declares.
    pub fn manifest(&self) -> &'static Manifest {
        Manifest::of(self.crate_name)
    }

    /// All cases, in the order of their source files.
    pub fn cases(&'static self) -> Vec<Case> {
        let mut declarations: Vec<&Declaration> = DECLARATIONS
            .iter()
            .filter(|declared| declared.crate_name() == self.crate_name)
            .collect();
        declarations.sort_by_key(|declared| (declared.module, declared.line, declared.function));
        let expand = |declaration: &'static Declaration| {
            let path = declaration.path();
            let shares = is_in(self.manifest().shared_topics, &path);
            let checks_only_errors = is_in(self.manifest().error_topics, &path);
            declaration.instances().into_iter().map(move |mut instance| {
                instance.setup.may_share_jvm =
                    shares && instance.on_load.is_none() && instance.setup.generator.is_none();
                instance.setup.checks_only_errors = checks_only_errors;
                let name = format!("{}::{path}{}", self.name, instance.suffix());
                Case { name, suite: self, declaration, setup: instance.setup, body: instance.body }
            })
        };
        declarations.into_iter().flat_map(expand).collect()
    }
}
