//! A sample of the JDK's own classes.

use super::comparison::{Comparison, Expected, Origin, ROUNDS, rounds_flag};
use super::trip::Start;
use crate::agent_kit::require_agents;
use crate::class_files::{Route, Versions, read_bytes};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, Instruction};
use std::path::Path;

/// Classes that the JVM knows or adds fields to, that are in use from the start, and that are
/// loaded only here.
const SAMPLE: [&str; 12] = [
    "java/lang/Object",
    "java/lang/Throwable",
    "java/lang/Enum",
    "java/lang/Float",
    "java/lang/ref/Reference",
    "java/lang/invoke/CallSite",
    "java/lang/annotation/Retention",
    "java/lang/Thread$State",
    "java/util/ArrayList$Itr",
    "java/util/Map$Entry",
    "java/util/concurrent/Exchanger",
    "java/util/zip/Adler32",
];

fn compare(jvm: &Jvm, run: &Run, given: &Path, wanted: &dyn Fn(&str) -> bool) -> Outcome {
    let mut comparison = Comparison::default();
    for class in SAMPLE {
        let file = format!("{class}.class");
        let mut expected = Expected::new(&read_bytes(&given.join(&file))?, wanted)?;
        for round in 1..=ROUNDS {
            let offered = read_bytes(&run.directory.join(format!("offered-{round}")).join(&file))?;
            let description = format!("{class}, round {round}");
            let origin = Origin { description, in_boot_loader: true };
            comparison.compare_offer(&mut expected, offered, &origin);
        }
    }
    comparison.verdict(jvm)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    StackMaps,
    AllElse,
}

impl Parameter for Part {}

/// The bytes offered for a class of the JDK have each attribute of its class file, but for those
/// whose absence is tolerated in the corpus.
#[jvm_test(
    guest = "PlatformRoundTrip",
    agents = ["agents.Keeper"],
    args = ["Identity", SAMPLE],
    flags = ["-Xint"],
    each(part = [StackMaps, AllElse]),
    covers = ["Instrumentation.retransformClasses", "ClassFileTransformer.transform"],
)]
fn attributes_survive(jvm: Jvm, part: Part) -> Outcome {
    let run = jvm.with(require_agents).flags(rounds_flag(ROUNDS)).run()?;
    let wanted = |attribute: &str| (attribute == "StackMapTable") == (part == Part::StackMaps);
    compare(&jvm, &run, &run.directory.join("original"), &wanted)
}

/// After classes of the JDK were redefined with their constants and code moved, the bytes offered
/// for them pass the verifier and mean the same as that version.
#[jvm_test(
    guest = "PlatformRoundTrip",
    agents = ["agents.Keeper"],
    flags = ["-Xint"],
    covers = [Route::METHODS],
)]
fn redefined_classes_survive(jvm: Jvm) -> Outcome {
    let versions = Versions::new(&jvm)?;
    let originals = versions.jvm.args("Save").args(SAMPLE).run()?.directory.join("original");
    for class in SAMPLE {
        let mut file = ClassFile::read(&originals.join(format!("{class}.class")))?;
        file.reverse_constants()?;
        // OpenJ9 does not offer to redefine any class, and keeps `Object.finalize` empty.
        let keeps_empty = class == "java/lang/Object" && !jvm.has("vm.hotspot");
        file.edit_all_code(|code| match keeps_empty && code.bytecodes.len() == 1 {
            true => Ok(()),
            false => code.insert(0, &[Instruction::Nop], 0),
        })?;
        versions.add("second", class, &file.to_bytes())?;
    }
    let verifying = versions.jvm.flags("-Xverify:all").flags(rounds_flag(ROUNDS));
    let run = verifying.args(Start::Redefinition.label()).args(SAMPLE).run()?;
    compare(&jvm, &run, &versions.folder("second"), &|_| true)
}
