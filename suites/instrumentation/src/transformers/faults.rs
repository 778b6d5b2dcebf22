//! Transformers that give no result, or a bad one.

use crate::agent_kit::{NO_ARGUMENTS, keeper, play};
use jvm_conform_case::prelude::*;

/// Whatever a transformer (`!`) throws, the effect is that of returning null: the later ones are
/// called with the result so far, and the load, retransformation or redefinition goes on.
#[jvm_test(
    agents = [keeper()],
    covers = ["ClassFileTransformer.transform", "Instrumentation.addTransformer"],
)]
fn throwing_is_like_returning_null(jvm: Jvm) -> Outcome {
    let ways = [
        "null",
        "same array",
        "IllegalClassFormatException",
        "RuntimeException",
        "LinkageError",
        "OutOfMemoryError",
        "StackOverflowError",
    ];
    let run = play(&jvm, "transformers.Faults.withoutResult", ways)?;
    for (occasion, expected) in [
        ("load", "trail [aBC], calls [!a!B!C!]"),
        ("retransformation", "trail [aBC], calls [!B!C!]"),
        ("redefinition", "trail [+aBC], calls [!a!B!C!]"),
    ] {
        let reports: Vec<String> = run.facts(occasion)?;
        check_eq!(reports.len(), ways.len());
        for (report, way) in reports.iter().zip(ways) {
            check_eq!(report, &expected, "the {occasion} after {way}");
        }
    }
    Ok(())
}

/// What a transformer returns is checked like any class file. A refused class is not defined and
/// not changed, and nothing of the bad bytes shows in a later attempt.
#[jvm_test(
    agents = [keeper()],
    covers = ["ClassFileTransformer.transform", "Instrumentation.retransformClasses"],
)]
fn bad_result_is_refused(jvm: Jvm) -> Outcome {
    let flaws = [
        ("truncated", "ClassFormatError"),
        ("extra byte", "ClassFormatError"),
        ("bad magic", "ClassFormatError"),
        ("future version", "UnsupportedClassVersionError"),
        ("other name", "NoClassDefFoundError"),
        ("unverifiable", "VerifyError"),
    ];
    let run = play(&jvm, "transformers.Faults.badResults", flaws.map(|(flaw, _)| flaw))?;
    for (flaw, error) in flaws {
        // Verification comes after the definition, which therefore stands.
        let again = if error == "VerifyError" { "LinkageError" } else { "[]" };
        for (step, expected) in [
            ("at load", error),
            ("at retransformation", error),
            ("at redefinition", error),
            ("left", "[]"),
            ("loaded again", again),
            ("retransformed again", "[]"),
        ] {
            run.check_facts(&[(&format!("{flaw} {step}"), expected)])?;
        }
    }
    Ok(())
}

/// Only null means "no change". An empty array is a truncated class file.
#[jvm_test(agents = [keeper()], covers = ["ClassFileTransformer.transform"])]
fn empty_result_is_refused(jvm: Jvm) -> Outcome {
    let run = play(&jvm, "transformers.Faults.badResults", "empty")?;
    run.check_facts(&[
        ("empty left", "[]"),
        ("empty at load", "ClassFormatError"),
        ("empty at retransformation", "ClassFormatError"),
        ("empty at redefinition", "ClassFormatError"),
    ])
}

/// Bytes are not checked until the last transformer has had them, so it can make a class of
/// garbage.
#[jvm_test(agents = [keeper(), keeper()], covers = ["ClassFileTransformer.transform"])]
fn bytes_are_checked_only_at_the_end(jvm: Jvm) -> Outcome {
    play(&jvm, "transformers.Faults.repair", NO_ARGUMENTS)?.check_facts(&[
        ("offered", "[1, 2, 3] | [1, 2, 3] | [4, 5]"),
        ("garbage from the loader", "r"),
        ("garbage in a redefinition", "r"),
        ("garbage from a transformer", "r"),
    ])
}

/// A result may be far longer than the input. The loader's array is not changed, and what is reused
/// later does not depend on either array.
#[jvm_test(agents = [keeper()], covers = ["ClassFileTransformer.transform"])]
fn result_is_taken_whole_and_for_good(jvm: Jvm) -> Outcome {
    play(&jvm, "transformers.Faults.wipedArrays", NO_ARGUMENTS)?
        .check_facts(&[("input intact", "true"), ("trail length", "60001 | 60001")])
}
