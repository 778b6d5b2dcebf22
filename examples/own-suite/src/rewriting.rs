//! `Rewriter`, which needs a jar from Maven.

use jvm_conform_case::prelude::*;
use jvm_conform_case::{Artifact, Library};

pub const ASM: Library = Library {
    name: "asm",
    requires: "jdk >= 8",
    jars: &[Artifact {
        group: "org.ow2.asm",
        name: "asm",
        version: "9.8",
        sha256: "876eab6a83daecad5ca67eb9fcabb063c97b5aeb8cf1fca7a989ecde17522051",
    }],
    processors: &[],
};

/// A copy of a class has the name of the original.
#[jvm_test(
    // This version of ASM reads no later class files.
    requires = "library.asm & jdk <= 25",
    guest = "Rewriter",
    args = ["{class}"],
    each(class = ["Shop", "LoadTracer"]),
    covers = ["Rewriter.copy"],
)]
fn copy_keeps_the_name(jvm: Jvm, class: &'static str) -> Outcome {
    check_eq!(jvm.run()?.fact::<String>("name")?, class);
    Ok(())
}
