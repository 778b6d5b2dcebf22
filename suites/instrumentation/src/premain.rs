//! Agents that `-javaagent` starts.

use crate::agent_kit::{
    ECHO, Flaw, JAVA_AGENTS, OPTIONS, SIGNATURES, check_aborts, check_options, check_signatures,
    class_file, launch, observe_inheritance,
};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Jar;

/// The JVM calls the public static `premain` with two parameters, or else that with one, and never
/// `agentmain`. The class need not be public. `Agent-Class` and `Launcher-Agent-Class` are ignored.
#[jvm_test(requires = JAVA_AGENTS, covers = ["Premain-Class"])]
fn long_signature_wins(jvm: Jvm) -> Outcome {
    let agents = SIGNATURES.map(|(class, _)| {
        JavaAgent::new(&format!("premain.Signatures${class}"))
            .attribute("Agent-Class", "premain.Unfit$OnlyAgentmain")
            .attribute("Launcher-Agent-Class", "premain.Unfit$OnlyAgentmain")
    });
    check_signatures(
        &launch(&agents.into_iter().fold(jvm, |jvm, agent| jvm.agent(agent)))?,
        "premain",
    )
}

/// Agents start before the program and in the order given, each with all that follows the first `=`
/// as its options. They may share a jar. Those of `JAVA_TOOL_OPTIONS` come first.
#[jvm_test(guest = "premain.Echo", agents = ["premain.Echo=", "premain.Echo"])]
fn agents_start_in_order_with_their_options(jvm: Jvm) -> Outcome {
    let jar = Jar::new(&[("Premain-Class", ECHO)]).write(&jvm, "agent.jar")?;
    let long = "x".repeat(5000);
    let given = [&["first"][..], &OPTIONS, &[&long]].concat();
    let variable = ("JAVA_TOOL_OPTIONS".to_owned(), format!("\"-javaagent:{jar}=first\""));
    let flags = given[1..].iter().map(|options| format!("-javaagent:{jar}={options}"));
    let jvm = jvm.with(|setup| setup.environment.push(variable)).flags(Vec::from_iter(flags));
    let run = launch(&jvm)?;
    check_eq!(run.facts::<String>("step")?, [&["agent"; 8][..], &["program"]].concat());
    check_options(&jvm, &run, &given)
}

/// Options arrive as they are, also with a character beyond U+FFFF.
#[jvm_test(requires = "os.linux", agents = ["premain.Echo=a\u{1f600}bcdef"])]
fn options_keep_supplementary_characters(jvm: Jvm) -> Outcome {
    launch(&jvm)?.check_facts(&[("options", "[a\u{1f600}bcdef]")])
}

/// The system class loader loads the agent class from the agent's jar, whatever the names of the
/// two.
#[jvm_test(requires = JAVA_AGENTS, covers = ["Premain-Class"])]
fn agent_class_comes_from_its_jar(jvm: Jvm) -> Outcome {
    let long = format!("packed.{}", "Long".repeat(50));
    let agents = [
        ("Plain", "plain.jar"),
        ("packed.Outer$Inner", "two words/100%25 #1.jar"),
        ("gr\u{fc}n.\u{20ac}", "gr\u{fc}n.jar"),
        ("packed.\u{1d400}", "no extension"),
        (&long, "long.jar"),
    ];
    let mut flags = Vec::new();
    for (class, path) in agents {
        let jar =
            Jar::new(&[("Premain-Class", class)]).class(class, class_file(&jvm, ECHO, class)?);
        flags.push(format!("-javaagent:{}", jar.write(&jvm, path)?));
    }
    let run = launch(&jvm.flags(flags))?;
    check_eq!(run.facts::<bool>("system loader")?, [true; 5]);
    check_eq!(run.facts::<bool>("sees itself")?, [true; 5]);
    Ok(())
}

/// `premain` may do what `main` may: a thread that it starts runs at once, and keeps the JVM alive.
/// A transformer that it adds sees the next agent's class and the main class.
#[jvm_test(
    guest = "premain.Busy",
    agents = ["premain.Busy=threads", "premain.Echo"],
    covers = ["Instrumentation.addTransformer"],
)]
fn premain_may_start_threads_and_sees_what_follows(jvm: Jvm) -> Outcome {
    launch(&jvm)?.check_facts(&[
        ("step", "thread trail:t | agent | program | thread outlived the program"),
        ("calls for the next agent", "1"),
        ("calls for the main class", "1"),
    ])
}

/// `premain` may end the JVM with a code of its choice. Shutdown hooks run, but neither later
/// agents nor the program do.
#[jvm_test(
    guest = "premain.Echo",
    agents = ["premain.Busy=exit", "premain.Echo"],
    timeout = 10,
    exit = 42,
)]
fn premain_may_exit(jvm: Jvm) -> Outcome {
    let run = launch(&jvm)?;
    check_eq!(run.facts::<String>("step")?, [""; 0], "the steps");
    run.check_facts(&[("shutdown hook", "finished")])
}

/// Puts an agent with this flaw, or with none, before the one that the case declares.
fn before_another(jvm: &Jvm, flaw: Option<Flaw>) -> Outcome<Jvm> {
    let jar = match flaw {
        Some(flaw) => flaw.jar(jvm, "Premain-Class")?,
        None => Jar::new(&[("Premain-Class", ECHO)]).write(jvm, "sound.jar")?,
    };
    Ok(jvm.flags(format!("-javaagent:{jar}")))
}

fn check_refused(jvm: &Jvm, flaw: Flaw) -> Outcome {
    let run = check_aborts(&before_another(jvm, Some(flaw))?, &before_another(jvm, None)?)?;
    jvm.observe("exit", run.exit_code.map_or("signal".into(), |code| code.to_string()));
    flaw.check_reached(&run)
}

/// If the agent cannot be started, or throws, the JVM aborts before any later agent and before the
/// program.
#[jvm_test(
    agents = [JavaAgent::new(ECHO)],
    each(flaw = Flaw::FAILURES),
    covers = ["Premain-Class"],
)]
fn unfit_agent_aborts_the_jvm(jvm: Jvm, flaw: Flaw) -> Outcome {
    check_refused(&jvm, flaw)
}

/// `premain` must be public. If it is not, the JVM aborts without calling it.
#[jvm_test(
    agents = [JavaAgent::new(ECHO)],
    each(access = [Private, PackagePrivate]),
    covers = ["Premain-Class"],
)]
fn premain_must_be_public(jvm: Jvm, access: Flaw) -> Outcome {
    check_refused(&jvm, access)
}

/// From 21 on the agent class itself must define `premain`, and if it only inherits one, the JVM
/// aborts. An earlier JVM may instead call that one and go on.
#[jvm_test(guest = "premain.Echo", agents = [JavaAgent::new(ECHO)], covers = ["Premain-Class"])]
fn premain_is_not_inherited(jvm: Jvm) -> Outcome {
    let heir = before_another(&jvm, Some(Flaw::Inherited))?.exit(Exit::AnyOrAbort);
    let run = launch(&heir)?;
    if !observe_inheritance(&jvm, &run)? {
        return check_refused(&jvm, Flaw::Inherited);
    }
    run.check_facts(&[("reached", "an inherited method"), ("step", "agent | program")])
}
