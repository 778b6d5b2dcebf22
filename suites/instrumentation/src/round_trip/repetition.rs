//! The corpus, installed again and again.

use super::corpus;
use super::trip::Start;
use crate::class_files::{Versions, rearranged};
use jvm_conform_case::prelude::*;

const CLASSES: [&str; 6] = ["Members", "Instructions", "Switches", "Lambdas", "Annotated", "Typed"];
/// The first fills caches and tables. A leak then grows in each of the others.
const BATCHES: u32 = 4;
/// Even, so that each batch ends with the first version.
const BATCH: u32 = 26;

/// The least that a gauge has grown per repetition in a batch but the first.
fn slope(readings: &[i64], batch: u32) -> f64 {
    let rises = readings[1..].windows(2).map(|pair| pair[1] - pair[0]);
    rises.min().unwrap_or_default() as f64 / f64::from(batch)
}

/// After a hundred retransformations, or redefinitions back and forth, the classes give the same
/// results. Their constant pools, which would overflow, and metaspace have stopped growing.
#[jvm_test(
    requires = "vm.hotspot & gc.reclaims & module.java.management",
    assumes = [NoOtherTransformer, NoOtherJavaCode, Unset("ClassUnloading")],
    guest = "Repeated",
    agents = ["agents.Keeper"],
    flags = ["-Xint", "-XX:-DisableExplicitGC"],
    each(start = Start::BOTH),
)]
fn classes_stay_level(jvm: Jvm, start: Start) -> Outcome {
    let (versions, mut names, mut bytes) = (Versions::new(&jvm)?, Vec::new(), 0);
    for file in corpus::classes(&jvm, &CLASSES)? {
        let (name, first) = (file.name.clone(), file.to_bytes());
        versions.add("application", &name, &first)?;
        versions.add("second", &name, &rearranged(file)?.to_bytes())?;
        names.push(name.replace('/', "."));
        bytes += first.len();
    }
    let batch = BATCH * jvm.effort();
    let run = (versions.jvm.args([start.label(), BATCHES.to_string(), batch.to_string()]))
        .args(names)
        .run()?;
    let mut findings = Findings::default();
    findings.check(|| {
        let results: Vec<i32> = run.facts("results")?;
        check!(results.iter().all(|it| *it == results[0]), "the classes' results have changed");
        Ok(())
    });
    // Keeping old versions costs more than their files.
    for (gauge, most) in [("constants", 0.0), ("metaspace", bytes as f64 / 20.0)] {
        findings.check(|| {
            let slope = slope(&run.facts(gauge)?, batch);
            check!(slope <= most, "the gauge {gauge} grows, by {slope:.0} each time");
            Ok(())
        });
    }
    findings.verdict()
}
