//! Instruments still see each execution once the program is partially evaluated and compiled.

use super::scenario::{Scenario, scenarios};
use jvm_conform_case::Condition;
use jvm_conform_case::prelude::*;
use jvm_conform_instrumentation::GRAAL;

const ADDITIONS: u64 = 4;
const COMPILED_CALLS: u64 = 50;

/// The other cases, with each call target compiled after its first call.
pub const TRUFFLE_COMPILER: Condition = {
    let about = "Truffle's optimizing runtime has Graal compile each call target";
    let mut condition = Condition::setting("truffle-compiler", about, |setup| {
        optimize(setup);
        setup.add_flags(["-Dtiny.counts=true", "-Dpolyglot.engine.CompileImmediately=true"]);
    });
    condition.counts = true;
    condition.objection = |setup| match setup.requires.iter().any(|it| it == "truffle") {
        true => (!setup.upgrades.is_empty()).then_some("it says itself what is compiled"),
        false => Some("it is no Truffle case"),
    };
    condition
};

fn optimize(setup: &mut Setup) {
    setup.require("library.truffle_runtime & library.graal");
    setup.upgrades.push(GRAAL.name);
    // Graal does not support each collector.
    Collector::Serial.configure(setup);
    setup.add_flags([
        "-XX:+UnlockExperimentalVMOptions",
        "-XX:+EnableJVMCI",
        "-Dtiny.compiles=true",
        "-Dpolyglot.engine.AllowExperimentalOptions=true",
        "-Dpolyglot.engine.BackgroundCompilation=false",
    ]);
}

#[derive(Clone, Copy, Debug)]
enum Runtime {
    Optimizing,
}

impl Parameter for Runtime {
    fn configure(self, setup: &mut Setup) {
        optimize(setup);
        setup.add_flags([
            "-Dpolyglot.engine.MultiTier=false",
            "-Dpolyglot.engine.SingleTierCompilationThreshold=20",
            "-Dpolyglot.engine.CompilationFailureAction=Throw",
        ]);
    }
}

/// Attaching a listener, splicing in a node and disposing of either invalidates the compiled
/// program, which is then compiled again. Counts and results are exact throughout, also for the
/// rest of a compiled call in which a binding is attached.
#[jvm_test(
    // Graal gives up a compilation if a class in it is retransformed meanwhile.
    assumes = [NoOtherRetransformation],
    requires = "truffle",
    each(runtime = [Optimizing]),
    covers = [
        "Instrumenter.attachExecutionEventListener",
        "Instrumenter.attachExecutionEventFactory",
        "EventBinding.dispose",
    ],
)]
fn counts_stay_exact_in_compiled_code(jvm: Jvm, runtime: Runtime) -> Outcome {
    let [bindings, activation] = scenarios(&jvm, ["Compiled.bindings", "Compiled.activation"])?;
    check_step(&bindings, "plain", [false, false])?;
    check_step(&bindings, "attached", [true, false])?;
    check_step(&bindings, "spliced", [true, true])?;
    check_step(&bindings, "one disposed", [false, true])?;
    check_step(&bindings, "both disposed", [false, false])?;

    check_step(&activation, "plain", [false, false])?;
    check_eq!(activation.fact::<u32>("result")?, 27, "the result of a call that starts compiled");
    check_eq!(activation.fact::<u32>("entries")?, 3, "the count of additions after the pause");
    Ok(())
}

/// Takes whether the listener and the node are bound.
fn check_step(scenario: &Scenario, step: &str, bound: [bool; 2]) -> Outcome {
    let number = |key: &str| scenario.fact::<u64>(&format!("{step} {key}"));
    let is_valid = |when: &str| scenario.fact::<bool>(&format!("{step} valid {when}"));
    check!(!is_valid("before")?, "the compiled code outlives the change to `{step}`");
    check!(is_valid("after")?, "the program is not compiled in `{step}`");
    let calls = number("calls")?;
    check_eq!(number("compiled calls")?, COMPILED_CALLS, "the compiled calls in `{step}`");
    check_eq!(number("total")?, 26 * calls + COMPILED_CALLS, "the total in `{step}`");
    for (name, is_bound) in ["listener", "node"].into_iter().zip(bound) {
        let per_call = ADDITIONS * u64::from(is_bound);
        check_eq!(number(name)?, per_call * calls, "the {name}'s count in `{step}`");
        check_within!(
            number(&format!("{name} compiled"))?,
            per_call * COMPILED_CALLS..=per_call * calls,
            "the {name}'s count from compiled code in `{step}`"
        );
    }
    Ok(())
}
