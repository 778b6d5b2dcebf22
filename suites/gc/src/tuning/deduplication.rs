//! String deduplication (JEP 192), seen in how many arrays stand behind equal strings.

use crate::assume;
use crate::sizing::script::LEAN;
use jvm_conform_case::prelude::*;

/// A batch of the guest has 128 strings, and 16 different texts.
const STRINGS: usize = 128;
const TEXTS: usize = 16;

/// Survivors stay young until they are 15 collections old.
const HEAP: [&str; 7] = [
    "-Xms64m",
    "-Xmx64m",
    "-Xmn12m",
    "-XX:SurvivorRatio=1",
    "-XX:TargetSurvivorRatio=100",
    "-XX:-UseAdaptiveSizePolicy",
    "-XX:-DisableExplicitGC",
];

/// The arrays of each batch at each `report`. No string may have changed its text or identity.
fn arrays(jvm: &Jvm, steps: &str) -> Outcome<Vec<usize>> {
    let opens = (jvm.release() > 8).then_some("--add-opens=java.base/java.lang=ALL-UNNAMED");
    let jvm = assume::plain_g1(jvm);
    let run = jvm.flags(LEAN).flags(opens).args(steps.split(' ').collect::<Vec<_>>()).run()?;
    for intact in run.facts::<usize>("intact strings")? {
        check_eq!(intact, STRINGS, "the number of distinct strings that kept their text");
    }
    run.facts("arrays")
}

fn require_support(jvm: &Jvm, gc: Collector) -> Outcome {
    if jvm.release() < 18 && !matches!(gc, Collector::G1 | Collector::Shenandoah) {
        not_applicable!("{gc:?} deduplicates strings from JDK 18 on");
    }
    Ok(())
}

/// Equal strings that live through full collections come to share one array, whatever their age.
/// Different strings do not.
#[jvm_test(
    guest = "tuning.DuplicateStrings",
    flags = [HEAP, "-XX:+UseStringDeduplication"],
    each(gc = Collector::RECLAIMING),
    covers = ["UseStringDeduplication"],
)]
fn equal_strings_come_to_share_an_array(jvm: Jvm, gc: Collector) -> Outcome {
    require_support(&jvm, gc)?;
    let arrays = arrays(&jvm, "make await=Full make await=Full report")?;
    check_eq!(arrays, [TEXTS, TEXTS], "the number of arrays in each batch");
    Ok(())
}

/// A young string becomes a candidate when it reaches `StringDeduplicationAgeThreshold`, and not
/// before. An older batch shows that the deduplication thread has done its work, which may wait
/// until the collection after.
#[jvm_test(
    assumes = [Unset("MaxTenuringThreshold")],
    guest = "tuning.DuplicateStrings",
    flags = [HEAP, "-XX:+UseStringDeduplication", "-XX:StringDeduplicationAgeThreshold=4"],
    each(gc = [Serial, Parallel, G1]),
    covers = ["StringDeduplicationAgeThreshold"],
)]
fn strings_wait_for_the_age_threshold(jvm: Jvm, gc: Collector) -> Outcome {
    require_support(&jvm, gc)?;
    let steps =
        "Full make Young Young make Young Young Young await report Young Young await report";
    let arrays = arrays(&jvm, steps)?;
    check_eq!(arrays.len(), 4, "the number of reports");
    let line = |(age, arrays)| {
        format!("at age {age}, {STRINGS} strings with {TEXTS} texts have {arrays} arrays\n")
    };
    jvm.common_snapshot(String::from_iter([5, 3, 7, 5].into_iter().zip(arrays).map(line)))
}

/// A string that is promoted before it reaches the age threshold is a candidate all the same.
#[jvm_test(
    requires = "gc.g1",
    guest = "tuning.DuplicateStrings",
    flags = [
        "-XX:+UseG1GC", HEAP, "-XX:+UseStringDeduplication", "-XX:MaxTenuringThreshold=1",
        "-XX:StringDeduplicationAgeThreshold=10",
    ],
    covers = ["StringDeduplicationAgeThreshold"],
)]
fn early_promotion_makes_a_candidate(jvm: Jvm) -> Outcome {
    check_eq!(arrays(&jvm, "Full make Young Young Young await report")?, [TEXTS], "the arrays");
    Ok(())
}

/// Deduplication is off by default.
#[jvm_test(
    requires = "gc.g1",
    guest = "tuning.DuplicateStrings",
    flags = ["-XX:+UseG1GC", HEAP],
    covers = ["UseStringDeduplication"],
)]
fn strings_keep_their_arrays_by_default(jvm: Jvm) -> Outcome {
    let arrays = arrays(&jvm, "make Young Young Young Young Full Full report")?;
    check_eq!(arrays, [STRINGS], "the number of arrays");
    Ok(())
}
