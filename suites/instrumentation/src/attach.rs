//! Agents that start while the JVM runs. Each guest attaches to its own JVM.

use crate::agent_kit::{
    ECHO, Flaw, JAVA_AGENTS, KEEPER, OPTIONS, RETRANSFORM, SET_PREFIX, SIGNATURES, Specimens,
    check_options, check_signatures, class_file, keeper, launch, observe_inheritance,
    require_abilities, with_guest,
};
use jvm_conform_case::Words;
use jvm_conform_case::platform::CAN_ATTACH;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Jar;

const ATTRIBUTE: &str = "Agent-Class";
const REFUSED: &str = "AgentInitializationException";
const WARNING: &str = "agent has been loaded dynamically";

/// A JVM that loads these agents, each as `jar` or `jar=options`, if its flags allow that.
fn attaching(jvm: &Jvm, agents: impl Words) -> Jvm {
    with_guest(jvm, "attach.Attacher").args(agents).with(|setup| {
        setup.add_flags("-XX:-DisableAttachMechanism");
        setup.add_flags(["-XX:+StartAttachListener", "-Djdk.attach.allowAttachSelf=true"]);
        setup.class_path.extend((jvm.release() == 8).then(|| jvm.home().join("lib/tools.jar")));
    })
}

/// Loads the agents. `afterwards` is a static method of a guest and its arguments, or empty.
fn attach(jvm: &Jvm, agents: impl Words, afterwards: &[&str]) -> Outcome<Run> {
    let allow =
        jvm.has("flag.EnableDynamicAgentLoading").then_some("-XX:+EnableDynamicAgentLoading");
    let separator = afterwards.first().map(|_| "--");
    let run = launch(&attaching(&jvm.flags(allow), agents).args(separator).args(afterwards))?;
    check!(!run.stderr.contains(WARNING), "the JVM warns although dynamic loading is allowed");
    Ok(run)
}

fn echo(jvm: &Jvm) -> Outcome<String> {
    Jar::new(&[(ATTRIBUTE, ECHO)]).write(jvm, "echo.jar")
}

/// The JVM calls the public static `agentmain` with two parameters, or else that with one, and
/// never `premain`. `Premain-Class` is ignored.
#[jvm_test(requires = [JAVA_AGENTS, CAN_ATTACH], covers = ["Agent-Class"])]
fn long_signature_wins(jvm: Jvm) -> Outcome {
    let mut jars = Vec::new();
    for (class, _) in SIGNATURES {
        let name = format!("premain.Signatures${class}");
        let jar = Jar::new(&[("Premain-Class", "premain.Unfit$OnlyPremain"), (ATTRIBUTE, &name)]);
        jars.push(jar.write(&jvm, &format!("{class}.jar"))?);
    }
    let run = attach(&jvm, jars, &[])?;
    check_eq!(run.facts::<String>("attach")?, ["started"; SIGNATURES.len()]);
    check_signatures(&run, "agentmain")
}

/// One jar can be loaded again and again. Each time its class, which the system class loader loads
/// from it, gets the options as they are. Long ones may be refused, but are never cut.
#[jvm_test(requires = [JAVA_AGENTS, CAN_ATTACH], covers = ["Agent-Class"])]
fn each_load_has_its_options(jvm: Jvm) -> Outcome {
    let class = class_file(&jvm, ECHO, "packed.Echo")?;
    let jar = Jar::new(&[(ATTRIBUTE, "packed.Echo")]).class("packed.Echo", class);
    let jar = jar.write(&jvm, "two words.jar")?;
    let long = "x".repeat(3000);
    let given = [&[long.as_str()][..], &OPTIONS].concat();
    let mut agents = Vec::from_iter(given.iter().map(|options| format!("{jar}={options}")));
    agents.extend([format!("{jar}="), jar]);
    let run = attach(&jvm, agents, &[])?;
    let takes_long = run.facts::<String>("attach")?.first().is_some_and(|text| text == "started");
    jvm.observe("takes 3000 characters", takes_long);
    let arrived = if takes_long { &given[..] } else { &OPTIONS };
    check_eq!(run.facts::<bool>("system loader")?, vec![true; arrived.len() + 2]);
    check_options(&jvm, &run, arrived)
}

fn check_refused(jvm: &Jvm, flaws: &[Flaw]) -> Outcome {
    let mut jars =
        flaws.iter().map(|flaw| flaw.jar(jvm, ATTRIBUTE)).collect::<Outcome<Vec<_>>>()?;
    jars.push(echo(jvm)?);
    check_refusals(jvm, &attach(jvm, jars, &[])?, flaws)
}

/// The tool learns that each agent failed, the JVM goes on, and a sound agent still starts.
fn check_refusals(jvm: &Jvm, run: &Run, flaws: &[Flaw]) -> Outcome {
    let outcomes: Vec<String> = run.facts("attach")?;
    check_eq!(outcomes.len(), flaws.len() + 1, "the number of answers");
    for (outcome, flaw) in outcomes.iter().zip(flaws) {
        check!([REFUSED, "AgentLoadException"].contains(&outcome.as_str()), "{flaw:?}: {outcome}");
    }
    jvm.observe("refusals", outcomes.join(", "));
    let reached = flaws.iter().filter_map(|flaw| flaw.reached());
    check_eq!(run.facts::<String>("reached")?, Vec::from_iter(reached));
    run.check_facts(&[("step", "agent")])
}

/// An agent that cannot be started, or that throws, does not end the JVM.
#[jvm_test(requires = [JAVA_AGENTS, CAN_ATTACH], covers = ["Agent-Class"])]
fn unfit_agent_leaves_the_jvm_running(jvm: Jvm) -> Outcome {
    check_refused(&jvm, &Flaw::FAILURES)
}

/// `agentmain` must be public.
#[jvm_test(requires = [JAVA_AGENTS, CAN_ATTACH], covers = ["Agent-Class"])]
fn agentmain_must_be_public(jvm: Jvm) -> Outcome {
    check_refused(&jvm, &[Flaw::Private, Flaw::PackagePrivate, Flaw::Protected])
}

/// From 21 on the agent class itself must define `agentmain`. An earlier JVM may instead call an
/// inherited one. It tells the tool which it did, and goes on.
#[jvm_test(requires = [JAVA_AGENTS, CAN_ATTACH], covers = ["Agent-Class"])]
fn agentmain_is_not_inherited(jvm: Jvm) -> Outcome {
    let run = attach(&jvm, [Flaw::Inherited.jar(&jvm, ATTRIBUTE)?, echo(&jvm)?], &[])?;
    if !observe_inheritance(&jvm, &run)? {
        return check_refusals(&jvm, &run, &[Flaw::Inherited]);
    }
    run.check_facts(&[("attach", "started | started"), ("step", "agent")])
}

/// An attached agent has the abilities that its manifest asks for, although the JVM started with no
/// agent. It can retransform a class that was there before it.
#[jvm_test(
    requires = [JAVA_AGENTS, CAN_ATTACH],
    covers = ["Can-Retransform-Classes", "Instrumentation.retransformClasses"],
)]
fn late_agent_has_its_abilities(jvm: Jvm) -> Outcome {
    let jar = Jar::new(&[(ATTRIBUTE, KEEPER), (RETRANSFORM, "true"), (SET_PREFIX, "true")]);
    let jvm = jvm.with(require_abilities(&[RETRANSFORM, SET_PREFIX]));
    attach(&jvm, jar.write(&jvm, "agent.jar")?, &["attach.Attacher.transformAlone"])?.check_facts(
        &[
            ("retransformation", "trail [A], calls [A]"),
            ("load", "trail [A], calls [A]"),
            ("isRedefineClassesSupported", "false"),
            ("redefineClasses", "UnsupportedOperationException"),
            ("isNativeMethodPrefixSupported", "true"),
            ("setNativeMethodPrefix", "done"),
        ],
    )
}

/// The transformers of an attached agent join the chain of those from the command line.
#[jvm_test(
    requires = [JAVA_AGENTS, CAN_ATTACH],
    agents = [keeper()],
    covers = ["Instrumentation.addTransformer"],
)]
fn late_agent_joins_the_chain(jvm: Jvm) -> Outcome {
    let jar = Jar::new(&[(ATTRIBUTE, KEEPER), (RETRANSFORM, "true")]).write(&jvm, "agent.jar")?;
    attach(&jvm, jar, &["attach.Attacher.transform"])?.check_facts(&[
        ("load", "trail [cAB], calls [cAB]"),
        ("retransformation", "trail [AB], calls [AB]"),
    ])
}

/// For an attached agent, the entries of `Boot-Class-Path` that are no jar files are ignored.
#[jvm_test(requires = [JAVA_AGENTS, CAN_ATTACH], covers = ["Boot-Class-Path"])]
fn boot_class_path_takes_only_jars(jvm: Jvm) -> Outcome {
    Jar::default()
        .specimens(&jvm, "folder", &["extra.Loose", "extra.Both"])?
        .unpack(jvm.scratch()?.join("folder"))?;
    Jar::default().specimens(&jvm, "jar", &["extra.Both"])?.write(&jvm, "boot classes.jar")?;
    let path = "folder/ missing.jar folder/extra/Both.class boot%20classes.jar";
    let jar =
        Jar::new(&[(ATTRIBUTE, KEEPER), ("Boot-Class-Path", path)]).write(&jvm, "agent.jar")?;
    attach(&jvm, jar, &["class_path.Search.find", "extra.Loose", "extra.Both"])?.check_facts(&[
        ("attach", "started"),
        ("extra.Loose", "ClassNotFoundException"),
        ("extra.Both", "[jar] by Bootstrap"),
    ])
}

/// With `-XX:-EnableDynamicAgentLoading` no agent can be attached, but `-javaagent` works. The
/// refusal names the flag, or else the same agent starts without it.
#[jvm_test(
    requires = [JAVA_AGENTS, CAN_ATTACH, "flag.EnableDynamicAgentLoading"],
    flags = ["-XX:-EnableDynamicAgentLoading"],
    agents = ["premain.Echo=early"],
    covers = ["EnableDynamicAgentLoading"],
)]
fn dynamic_loading_can_be_forbidden(jvm: Jvm) -> Outcome {
    let late = echo(&jvm)? + "=late";
    let run = launch(&attaching(&jvm, &late))?;
    run.check_facts(&[("options", "[early]"), ("attach", "AgentLoadException")])?;
    if run.fact::<String>("because")?.contains("EnableDynamicAgentLoading") {
        return Ok(());
    }
    let allowing = jvm.with(|setup| setup.flags.clear());
    attach(&allowing, &late, &[])?.check_facts(&[("options", "[early] | [late]")])
}

/// From 21 on, an attached agent starts with a warning that names it, unless the command line has
/// `-XX:+EnableDynamicAgentLoading` (JEP 451).
#[jvm_test(
    requires = [JAVA_AGENTS, CAN_ATTACH, "jdk >= 21"],
    covers = ["EnableDynamicAgentLoading"],
)]
fn dynamic_loading_warns_by_default(jvm: Jvm) -> Outcome {
    let jar = echo(&jvm)?;
    let run = launch(&attaching(&jvm, &jar))?;
    run.check_facts(&[("attach", "started"), ("step", "agent")])?;
    check!(run.stderr.contains(&jar), "no warning names the agent");
    if !run.stderr.contains(WARNING) {
        // The other cases know the warning by these words.
        return Err(Failure::harness(format_args!("the warning does not say {WARNING:?}")));
    }
    Ok(())
}
