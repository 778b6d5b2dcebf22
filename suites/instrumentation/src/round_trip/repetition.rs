//! The corpus, installed again and again.

use super::corpus::{self, PACKAGE};
use super::trip::Start;
use crate::class_files::{Versions, rearranged};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, replace_in_constants};

const COPY: &str = "repeated";
/// The first fills caches and tables. A leak then grows in each of the others.
const BATCHES: u32 = 4;
/// Even, so that each batch ends with the first version.
const BATCH: u32 = 26;

/// The least that a gauge has grown in a batch but the first.
fn least_rise(run: &Run, gauge: &str) -> Outcome<i64> {
    let readings: Vec<i64> = run.facts(gauge)?;
    check_eq!(readings.len(), BATCHES as usize + 1, "the number of readings of {gauge}");
    Ok(readings[1..].windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or_default())
}

/// Checks the results and the pools, and gives the run and the size of the class files.
fn repeat(
    jvm: &Jvm,
    classes: &[&str],
    start: Start,
    batch: u32,
) -> Outcome<(Run, usize, Findings)> {
    let (versions, mut names, mut size) = (Versions::new(jvm)?, Vec::new(), 0);
    for file in corpus::classes(jvm, classes)? {
        // The class path has the corpus under its own name, as it was compiled.
        let bytes = replace_in_constants(&file.to_bytes(), PACKAGE, COPY)?;
        let file = ClassFile::parse_input(&bytes)?;
        versions.add("application", &file.name, &bytes)?;
        versions.add("second", &file.name, &rearranged(file.clone())?.to_bytes())?;
        names.push(file.name.replace('/', "."));
        size += bytes.len();
    }
    let run = (versions.jvm.with(|setup| setup.class_path.push(versions.folder("application"))))
        .args([start.label(), BATCHES.to_string(), batch.to_string()])
        .args(&names)
        .run()?;
    let (mut findings, results) = (Findings::default(), run.facts::<i32>("results")?);
    if results.iter().any(|it| *it != results[0]) {
        findings.add("the classes' results have changed");
    }
    for name in names {
        if least_rise(&run, &format!("constants of {name}"))? > 0 {
            findings.add(format_args!("the constant pool of {name} keeps growing"));
        }
    }
    Ok((run, size, findings))
}

const HOTSPOT: &str = "vm.hotspot & gc.reclaims & (jdk == 8 | module.java.management)";

/// After a hundred retransformations, or redefinitions back and forth, the classes give the same
/// results. Their metaspace and the constant pools that are offered have stopped growing. HotSpot
/// offers cached bytes once a transformer has answered, so `Identity` does not see its real pools.
#[jvm_test(
    requires = HOTSPOT,
    assumes = [NoOtherTransformer, NoOtherJavaCode, Unset("ClassUnloading")],
    guest = "Repeated",
    agents = ["agents.Keeper"],
    flags = ["-Xint", "-XX:-DisableExplicitGC"],
    each(start = Start::BOTH),
)]
fn classes_stay_level(jvm: Jvm, start: Start) -> Outcome {
    let classes = ["Instructions", "Switches", "Lambdas", "Annotated", "Marks", "Typed"];
    let batch = BATCH * jvm.effort();
    let (run, size, mut findings) = repeat(&jvm, &classes, start, batch)?;
    // A version that is kept takes thrice the size of its file, and freed blocks fit badly.
    let slope = least_rise(&run, "metaspace")? / i64::from(batch);
    if slope > size as i64 {
        findings.add(format_args!("metaspace grows, by {slope} each time"));
    }
    findings.verdict()
}

/// Retransformations that change nothing do not add to a constant pool, whatever its constants.
/// One that grows ends in a refusal, since it has room for 65535.
#[jvm_test(
    requires = HOTSPOT,
    assumes = [NoOtherTransformer],
    guest = "Repeated",
    agents = ["agents.Keeper"],
    flags = ["-Xint"],
    covers = ["Instrumentation.retransformClasses"],
)]
fn unchanged_pools_keep_their_size(jvm: Jvm) -> Outcome {
    let classes = ["Members", "Instructions", "Lambdas", "Handles", "DynamicConstants", "Nesting"];
    // Each reading is a retransformation.
    repeat(&jvm, &classes, Start::Identity, 0)?.2.verdict()
}
