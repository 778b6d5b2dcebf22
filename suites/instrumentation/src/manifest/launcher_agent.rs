//! `Launcher-Agent-Class`: an agent in an executable jar.

use crate::agent_kit::{
    ECHO, Flaw, KEEPER, NO_ARGUMENTS, RETRANSFORM, Specimens, check_aborts, execute_jar, launch,
    play, require_abilities,
};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Jar;

const ATTRIBUTE: &str = "Launcher-Agent-Class";

/// The agent starts before `main`, in `agentmain`, with an empty string. The jar's `Premain-Class`
/// and `Agent-Class` are ignored.
#[jvm_test(requires = "module.java.instrument", guest = "premain.Echo", covers = ["Launcher-Agent-Class"])]
fn starts_before_the_program(jvm: Jvm) -> Outcome {
    let attributes = [
        ("Premain-Class", "premain.Unfit$OnlyPremain"),
        ("Agent-Class", "premain.Unfit$OnlyAgentmain"),
        (ATTRIBUTE, ECHO),
    ];
    let run = launch(&execute_jar(&jvm, "program.jar", &attributes)?)?;
    jvm.snapshot(run.fact_table(["step", "options", "system loader"]))
}

/// Where the class has no `agentmain` with two parameters, that with one is called.
#[jvm_test(requires = "module.java.instrument", covers = ["Launcher-Agent-Class"])]
fn short_signature_will_do(jvm: Jvm) -> Outcome {
    let run =
        launch(&execute_jar(&jvm, "program.jar", &[(ATTRIBUTE, "premain.Signatures$Heir")])?)?;
    run.check_facts(&[("called", "Heir.agentmain/1")])
}

/// The other attributes of an agent hold for it too.
#[jvm_test(requires = "module.java.instrument", covers = ["Launcher-Agent-Class", "Boot-Class-Path"])]
fn has_abilities_and_a_boot_class_path(jvm: Jvm) -> Outcome {
    Jar::default().specimens(&jvm, "boot", &["agents.Specimen"])?.write(&jvm, "boot.jar")?;
    let attributes = [(ATTRIBUTE, KEEPER), (RETRANSFORM, "true"), ("Boot-Class-Path", "boot.jar")];
    let jvm = jvm.with(require_abilities(&[RETRANSFORM]));
    let run = play(
        &execute_jar(&jvm, "program.jar", &attributes)?,
        "manifest.Abilities.reportAndFind",
        NO_ARGUMENTS,
    )?;
    run.check_facts(&[
        ("retransformClasses", "done"),
        ("transforms at load", "true"),
        ("redefineClasses", "UnsupportedOperationException"),
        ("agents.Specimen", "[boot] by Bootstrap"),
    ])
}

/// If the agent cannot be started, or throws, the JVM aborts before the program.
#[jvm_test(
    requires = "module.java.instrument",
    each(flaw = [Throwing, Private]),
    covers = ["Launcher-Agent-Class"],
)]
fn unfit_agent_aborts_the_jvm(jvm: Jvm, flaw: Flaw) -> Outcome {
    let flawed = execute_jar(&jvm, "flawed.jar", &[(ATTRIBUTE, &flaw.class(ATTRIBUTE))])?;
    let run = check_aborts(&flawed, &execute_jar(&jvm, "sound.jar", &[(ATTRIBUTE, ECHO)])?)?;
    flaw.check_reached(&run)
}
