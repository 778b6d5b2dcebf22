//! Which bytes a retransformation starts from.

use crate::class_files::{Route, Versions, read_bytes};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, Difference, Meaning, access};

const TARGET: &str = "RetransformationSteps$Target";
const WORDS: [&str; 3] = ["omega", "gamma", "delta"];
/// A version that the JVM must refuse.
const FORBIDDEN: &str = "forbidden";

/// A step of `RetransformationSteps.java`, with what it must lead to.
enum Step {
    /// Sets what a transformer answers from now on.
    Set(&'static str),
    /// An action, each transformer that it calls with the version that it offers, and the version
    /// that runs afterwards.
    Do(&'static str, &'static [(&'static str, &'static str)], &'static str),
}

use Step::{Do, Set};

/// The name of the version with the same code, and how the offer differs from that if it does.
fn identify(offered: &Meaning, known: &[(&str, Meaning)]) -> String {
    let candidates = known.iter().map(|(name, version)| (*name, version.differences(offered)));
    let distance =
        |all: &[Difference]| (all.iter().any(|it| it.place.attribute == "Code"), all.len());
    let (name, differences) = candidates.min_by_key(|(_, all)| distance(all)).unwrap_or_default();
    let kinds: Vec<String> = differences.iter().map(Difference::kind).collect();
    if kinds.is_empty() { name.to_owned() } else { format!("{name} with [{}]", kinds.join(", ")) }
}

/// Each step leads to what it must, and so many of them are refused.
fn follow(jvm: &Jvm, steps: &[Step], refusals: usize) -> Outcome {
    let versions = Versions::of(jvm, &[TARGET], &WORDS)?;
    let mut file = ClassFile::of_guest(jvm, TARGET)?;
    versions.add("alpha", TARGET, &file.to_bytes())?;
    file.access ^= access::FINAL;
    versions.add(FORBIDDEN, TARGET, &file.to_bytes())?;
    let meaning =
        |path: std::path::PathBuf| Meaning::of(&ClassFile::parse(&read_bytes(&path)?)?, &|_| true);
    let mut known = Vec::new();
    for name in ["alpha", FORBIDDEN].into_iter().chain(WORDS) {
        known.push((name, meaning(versions.folder(name).join(format!("{TARGET}.class")))?));
    }
    let arguments: Vec<&str> = steps.iter().map(|(Set(text) | Do(text, ..))| *text).collect();
    let run = versions.jvm.flags("-Xint").args(&arguments).run()?;
    let check_step = |(number, step): (usize, &Step)| {
        let Do(action, offers, word) = step else { return Ok(()) };
        let mut seen = Vec::new();
        for kind in run.facts::<String>(&format!("called in {number}"))? {
            let offered = meaning(run.directory.join(format!("{kind}-{number}.class")))?;
            seen.push(format!("{kind} got {}", identify(&offered, &known)));
        }
        seen.push(format!("{} runs", run.fact::<String>(&format!("word after {number}"))?));
        let offers = offers.iter().map(|(kind, version)| format!("{kind} got {version}"));
        let expected: Vec<String> = offers.chain([format!("{word} runs")]).collect();
        check_eq!(seen.join(", "), expected.join(", "), "step {number} ({action})");
        Ok(())
    };
    let mut findings = Findings::default();
    findings.check(|| Findings::of(steps.iter().enumerate(), check_step));
    findings.check(|| {
        check_eq!(run.facts::<usize>("refused")?.len(), refusals, "the number of refusals");
        Ok(())
    });
    findings.verdict()
}

/// When a transformer that can retransform first returns bytes, which a JVM must be able to undo.
#[derive(Clone, Copy, Debug)]
enum FirstChange {
    AtLoad,
    AtRetransformation,
    Never,
}

impl Parameter for FirstChange {}

impl FirstChange {
    fn followed_by(self, rest: impl IntoIterator<Item = Step>) -> Vec<Step> {
        let first = match self {
            Self::AtLoad => {
                vec![Set("capable=omega"), Do("load", &[("capable", "alpha")], "omega")]
            }
            Self::AtRetransformation => vec![
                Do("load", &[], "alpha"),
                Set("capable=omega"),
                Do("retransform", &[("capable", "alpha")], "omega"),
            ],
            Self::Never => vec![Do("load", &[], "alpha")],
        };
        first.into_iter().chain(rest).collect()
    }
}

/// Each retransformation starts from the bytes that were loaded, and not from an earlier result.
/// So one in which the transformer returns null, or is gone, undoes its change.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "RetransformationSteps",
    agents = ["agents.Keeper"],
    each(first = [AtLoad, AtRetransformation]),
    covers = ["Instrumentation.retransformClasses", "Instrumentation.removeTransformer"],
)]
fn starts_from_the_initial_bytes(jvm: Jvm, first: FirstChange) -> Outcome {
    let steps = first.followed_by([
        Set("capable=gamma"),
        Do("retransform", &[("capable", "alpha")], "gamma"),
        Set("capable=null"),
        Do("retransform", &[("capable", "alpha")], "alpha"),
        Set("capable=delta"),
        Do("retransform", &[("capable", "alpha")], "delta"),
        Set("capable=removed"),
        Do("retransform", &[], "alpha"),
    ]);
    follow(&jvm, &steps, 0)
}

/// After a redefinition, a retransformation starts from the bytes that `redefineClasses` was given,
/// as they were before any transformer changed them.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "RetransformationSteps",
    agents = ["agents.Keeper"],
    each(first = [AtLoad, Never]),
    covers = [Route::METHODS],
)]
fn starts_from_the_latest_redefinition(jvm: Jvm, first: FirstChange) -> Outcome {
    let steps = first.followed_by([
        Set("capable=null"),
        Do("redefine=gamma", &[("capable", "gamma")], "gamma"),
        Do("retransform", &[("capable", "gamma")], "gamma"),
        Set("capable=omega"),
        Do("redefine=delta", &[("capable", "delta")], "omega"),
        Set("capable=copy"),
        Do("retransform", &[("capable", "delta")], "delta"),
    ]);
    follow(&jvm, &steps, 0)
}

/// A transformer that cannot retransform is not called again. What it returned at the last load
/// or redefinition is reused, also once it is removed.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "RetransformationSteps",
    agents = ["agents.Keeper"],
    covers = [Route::METHODS],
)]
fn reuses_the_output_of_an_incapable_transformer(jvm: Jvm) -> Outcome {
    let steps = [
        Set("capable=null"),
        Set("incapable=omega"),
        Do("load", &[("incapable", "alpha"), ("capable", "omega")], "omega"),
        Set("incapable=gamma"),
        Do("retransform", &[("capable", "omega")], "omega"),
        Do("redefine=delta", &[("incapable", "delta"), ("capable", "gamma")], "gamma"),
        Set("incapable=removed"),
        Set("capable=delta"),
        Do("retransform", &[("capable", "gamma")], "delta"),
        Set("capable=removed"),
        Do("retransform", &[], "gamma"),
    ];
    follow(&jvm, &steps, 0)
}

/// A redefinition or a retransformation that is refused leaves both the running version and the
/// initial bytes as they were.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "RetransformationSteps",
    agents = ["agents.Keeper"],
    covers = [Route::METHODS],
)]
fn refusal_keeps_the_initial_bytes(jvm: Jvm) -> Outcome {
    let steps = FirstChange::AtLoad.followed_by([
        Set("capable=forbidden"),
        Do("retransform", &[("capable", "alpha")], "omega"),
        Do("redefine=gamma", &[("capable", "gamma")], "omega"),
        Set("capable=copy"),
        Do("redefine=forbidden", &[("capable", FORBIDDEN)], "omega"),
        Do("retransform", &[("capable", "alpha")], "alpha"),
    ]);
    follow(&jvm, &steps, 3)
}
