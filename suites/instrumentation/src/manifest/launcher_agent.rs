//! `Launcher-Agent-Class`: an agent in an executable jar.

use crate::agent_kit::{
    Flaw, Jar, KEEPER, NO_ARGUMENTS, RETRANSFORM, check_aborts, check_facts, launch, play,
};
use jvm_conform_case::prelude::*;

const ATTRIBUTE: &str = "Launcher-Agent-Class";

/// The agent starts before `main`, in `agentmain`, with an empty string. The jar's `Premain-Class`
/// and `Agent-Class` are ignored.
#[jvm_test(requires = "module.java.instrument", guest = "premain.Echo", covers = ["Launcher-Agent-Class"])]
fn starts_before_the_program(jvm: Jvm) -> Outcome {
    let attributes = [
        ("Premain-Class", "premain.Unfit$OnlyPremain"),
        ("Agent-Class", "premain.Unfit$OnlyAgentmain"),
        (ATTRIBUTE, "premain.Echo"),
    ];
    check_facts(
        &launch(&Jar::execute(&jvm, &attributes)?)?,
        &[("step", "agent | program"), ("options", "[]"), ("system loader", "true")],
    )
}

/// Where the class has no `agentmain` with two parameters, that with one is called.
#[jvm_test(requires = "module.java.instrument", covers = ["Launcher-Agent-Class"])]
fn short_signature_will_do(jvm: Jvm) -> Outcome {
    let run = launch(&Jar::execute(&jvm, &[(ATTRIBUTE, "premain.Signatures$Heir")])?)?;
    check_facts(&run, &[("called", "Heir.agentmain/1")])
}

/// The other attributes of an agent hold for it too.
#[jvm_test(requires = "module.java.instrument", covers = ["Launcher-Agent-Class", "Boot-Class-Path"])]
fn has_abilities_and_a_boot_class_path(jvm: Jvm) -> Outcome {
    Jar::default().specimens(&jvm, "boot", &["agents.Specimen"])?.write(&jvm, "boot.jar")?;
    let attributes = [(ATTRIBUTE, KEEPER), (RETRANSFORM, "true"), ("Boot-Class-Path", "boot.jar")];
    let run =
        play(&Jar::execute(&jvm, &attributes)?, "manifest.Abilities.reportAndFind", NO_ARGUMENTS)?;
    check_facts(
        &run,
        &[
            ("retransformClasses", "done"),
            ("transforms at load", "true"),
            ("redefineClasses", "UnsupportedOperationException"),
            ("agents.Specimen", "[boot] by Bootstrap"),
        ],
    )
}

/// If the agent cannot be started, or throws, the JVM aborts before the program.
#[jvm_test(
    requires = "module.java.instrument",
    each(flaw = [Throwing, Private]),
    covers = ["Launcher-Agent-Class"],
)]
fn unfit_agent_aborts_the_jvm(jvm: Jvm, flaw: Flaw) -> Outcome {
    let run = check_aborts(&Jar::execute(&jvm, &[(ATTRIBUTE, &flaw.class(ATTRIBUTE))])?)?;
    check_facts(&run, &[("reached", flaw.reached())])
}
