//! Redefining modules, and transforming their classes.

use crate::agent_kit::{NO_ARGUMENTS, Specimens, keeper, play};
use jvm_conform_case::Words;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Jar;

fn redefine(jvm: &Jvm, scenario: &str, arguments: impl Words) -> Outcome<Run> {
    play(jvm, &format!("modules.Redefinition.{scenario}"), arguments)
}

/// The class `appended.Boot` stands for the unnamed module of the bootstrap loader.
fn transform(jvm: &Jvm, scenario: &str, arguments: impl Words) -> Outcome<Run> {
    let boot = Jar::default().specimens(jvm, "", &["appended.Boot"])?.write(jvm, "boot.jar")?;
    let jvm = jvm.flags(format!("-Xbootclasspath/a:{boot}"));
    play(&jvm, &format!("modules.Transformation.{scenario}"), arguments)
}

/// Added reads, exports and opens show in `Module`, and hold for linking and for reflection. They
/// reach only the modules that are named, and a later change takes none away. With an added use a
/// module can load a service, and it then finds an added provider.
#[jvm_test(requires = "jdk >= 9", agents = [keeper()], covers = ["Instrumentation.redefineModule"])]
fn each_addition_takes_effect(jvm: Jvm) -> Outcome {
    let steps = [
        "nothing",
        "reads",
        "exports",
        "reads, exports",
        "opens",
        "reads, opens",
        "reads, exports and opens elsewhere",
    ];
    let run = redefine(&jvm, "access", steps)?;
    let questions = ["canRead", "isExported", "isOpen", "wider", "link", "reflect"];
    let access = steps.map(|step| run.fact_table(questions.map(|key| format!("{step}: {key}"))));
    let services = run.fact_table([
        "before: canUse",
        "before: countProviders",
        "uses: canUse",
        "uses: wider",
        "uses: countProviders",
        "provides: countProviders",
    ]);
    jvm.snapshot(format_args!("{}\n{services}", access.join("\n")))
}

/// `java.base` can be opened to the agent's unnamed module, and is then not open to any other.
#[jvm_test(
    requires = "jdk >= 9",
    agents = [keeper()],
    covers = ["Instrumentation.redefineModule"],
)]
fn java_base_can_be_opened(jvm: Jvm) -> Outcome {
    let jvm = jvm.flags((jvm.release() < 16).then_some("--illegal-access=deny"));
    let run = redefine(&jvm, "ofTheJdk", NO_ARGUMENTS)?;
    jvm.snapshot(run.fact_table([
        "before: accessible",
        "accessible",
        "reads",
        "exported",
        "internal call",
        "wider",
    ]))
}

/// A null anywhere in the arguments is a `NullPointerException`. A package or a provider that is
/// not the module's, a provider of another service, and an empty set or list are illegal arguments.
/// A module is refused just if it is not modifiable. An unnamed one always is, and is left alone.
#[jvm_test(
    requires = "jdk >= 9",
    agents = [keeper()],
    covers = ["Instrumentation.redefineModule", "Instrumentation.isModifiableModule"],
)]
fn bad_arguments_are_refused(jvm: Jvm) -> Outcome {
    let run = redefine(&jvm, "refusals", NO_ARGUMENTS)?;
    let refusals: Vec<String> = run.facts("refusal")?;
    check_eq!(refusals.len(), 26, "the number of attempts");
    for (arguments, thrown) in refusals.iter().filter_map(|refusal| refusal.split_once(": ")) {
        let is_null = arguments.starts_with("null");
        let expected = if is_null { "NullPointerException" } else { "IllegalArgumentException" };
        check_eq!(thrown, expected, "the answer to {arguments}");
    }
    let modifiable: Vec<bool> = run.facts("modifiable")?;
    check!(matches!(modifiable[..], [true, true, _, _]), "modifiable: {modifiable:?}");
    jvm.observe("named modules are modifiable", format!("{:?}", &modifiable[2..]));
    let due =
        modifiable.iter().map(|yes| if *yes { "done" } else { "UnmodifiableModuleException" });
    check_eq!(run.facts::<String>("redefined")?, Vec::from_iter(due));
    run.check_facts(&[("changed", "false"), ("null", "NullPointerException"), ("unnamed", "done")])
}

/// No change is lost when several threads redefine one module.
#[jvm_test(requires = "jdk >= 9", agents = [keeper()], covers = ["Instrumentation.redefineModule"])]
fn concurrent_changes_all_hold(jvm: Jvm) -> Outcome {
    redefine(&jvm, "concurrently", NO_ARGUMENTS)?.check_facts(&[("changes kept", "200")])
}

/// A transformer is given the class's own module: a named one of any layer, or the unnamed one of
/// any loader, also for the first class of a package.
#[jvm_test(
    requires = "jdk >= 9 & module.java.sql",
    agents = [keeper()],
    covers = ["ClassFileTransformer.transform"],
)]
fn transformer_is_given_the_module(jvm: Jvm) -> Outcome {
    let all = ["its own"; 10].join(" | ");
    let run = transform(&jvm, "moduleArgument", NO_ARGUMENTS)?;
    run.check_facts(&[("load", &all), ("retransformation", &all)])
}

/// The `transform` without a module is called only if that with one is not overridden. By default
/// it returns null.
#[jvm_test(requires = "jdk >= 9", agents = [keeper()], covers = ["ClassFileTransformer.transform"])]
fn overload_with_the_module_wins(jvm: Jvm) -> Outcome {
    transform(&jvm, "overloads", NO_ARGUMENTS)?.check_facts(&[
        ("load", "trail [am], calls [a]"),
        ("default", "null"),
        ("default with module", "null"),
    ])
}

/// The module of a transformed class reads the unnamed modules of the bootstrap and the system
/// class loader, so that its code can call the agent's. Other modules do not.
#[jvm_test(requires = "jdk >= 9", agents = [keeper()], covers = ["ClassFileTransformer.transform"])]
fn transformed_module_reads_the_agent(jvm: Jvm) -> Outcome {
    let run = transform(&jvm, "readEdges", ["Load", "Retransformation", "Redefinition"])?;
    let check_each = |key: &str, value: &str| run.check_facts(&[(key, &[value; 3].join(" | "))]);
    check_each("trail", "A")?;
    for (step, reads) in [("before", "false"), ("after", "true"), ("other module", "false")] {
        for loader in ["system", "boot"] {
            check_each(&format!("{step}: reads {loader}"), reads)?;
        }
    }
    check_each("after: callAgent", "trail:")?;
    run.check_facts(&[("java.base: reads system", "true"), ("java.base: reads boot", "true")])
}
