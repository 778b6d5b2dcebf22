//! New versions of a class through `redefineClasses` and `retransformClasses`.

mod arguments;
mod changes;
pub mod compiled;
mod edits;
mod running;
mod stack_traces;

use jvm_conform_case::prelude::*;

/// Lists every fact that differs, in brackets, so that a known symptom cannot cover a new one.
#[track_caller]
fn check_facts(run: &Run, expected: impl IntoIterator<Item = (String, String)>) -> Outcome {
    let mut wrong = Vec::new();
    for (key, expected) in expected {
        let actual = run.fact::<String>(&key)?;
        if actual != expected {
            wrong.push(format!("{key}: {actual}, expected {expected}"));
        }
    }
    check!(wrong.is_empty(), "found [{}]", wrong.join("; "));
    Ok(())
}
