//! How agents start and end: by option, by `JAVA_TOOL_OPTIONS` and by attach.
//!
//! The agents here are witnesses (see [`Jvm::witness`]), each named by the start of its options.

use jvm_conform_case::prelude::*;

const LIFE: [&str; 5] =
    ["Agent_OnLoad OnLoad", "VMStart Start", "VMInit Live", "VMDeath Live", "Agent_OnUnload Dead"];

/// The option that loads a new witness by its path, without `=` and options.
fn agentpath(jvm: &Jvm, name: &str) -> Outcome<String> {
    Ok(format!("-agentpath:{}", jvm.witness(name)?.display()))
}

fn with_variable(jvm: &Jvm, name: &str, value: String) -> Jvm {
    jvm.with(|setup| setup.environment.push((name.to_owned(), value)))
}

/// What one witness saw, in order.
fn calls_of(run: &Run, name: &str) -> Outcome<Vec<String>> {
    let calls: Vec<String> = run.facts("call")?;
    let own = calls.iter().filter_map(|call| call.strip_prefix(name)?.strip_prefix(' '));
    Ok(own.map(str::to_owned).collect())
}

/// `-agentpath` and `-agentlib` each start an agent once, with all that follows the first `=` as
/// its options. Each agent then has a whole life, with events in the order of their starts. On
/// HotSpot that is the order given.
#[jvm_test(requires = "jvmti & os.linux", covers = ["VMStart", "VMInit", "VMDeath"])]
fn options_start_agents_in_order(jvm: Jvm) -> Outcome {
    let long = format!("second,{}", "x".repeat(5000));
    let options = ["first,a=b,,c= 'd' \"e\" gr\u{fc}n \u{20ac} ", &long, "third"];
    let mut folders = vec![jvm.witness("by_name")?.with_file_name("")];
    folders.extend(std::env::var_os("LD_LIBRARY_PATH").iter().flat_map(std::env::split_paths));
    let folders = std::env::join_paths(folders)?.to_string_lossy().into_owned();
    let flags = [
        format!("{}={}", agentpath(&jvm, "z")?, options[0]),
        format!("-agentlib:by_name={}", options[1]),
        format!("{}={}", agentpath(&jvm, "a")?, options[2]),
    ];
    let run =
        with_variable(&jvm, "LD_LIBRARY_PATH", folders).with_witnesses().flags(flags).run()?;
    let (mut started, mut given) = (run.facts::<String>("options")?, options.map(String::from));
    let names =
        Vec::from_iter(started.iter().map(|it| it.split(',').next().unwrap_or(it).to_owned()));
    jvm.observe("order", names.join(", "));
    // The specification does not say in which order they start.
    if !jvm.has("vm.hotspot") {
        started.sort();
        given.sort();
    }
    check_eq!(started, given);
    for name in &names {
        check_eq!(calls_of(&run, name)?, LIFE, "the life of the {name} agent");
    }
    let in_turn =
        LIFE[..4].iter().flat_map(|step| names.iter().map(move |name| format!("{name} {step}")));
    check_eq!(
        run.facts::<String>("call")?[..12],
        in_turn.collect::<Vec<_>>(),
        "the order of calls"
    );
    Ok(())
}

/// `JAVA_TOOL_OPTIONS` is split at white space outside quotes, loses its quotes, and comes before
/// the command line.
#[jvm_test(requires = "jvmti")]
fn tool_options_come_first(jvm: Jvm) -> Outcome {
    let (first, second) = (agentpath(&jvm, "first")?, agentpath(&jvm, "second")?);
    let variable = format!(" \"{first}\"=first,'a \"b\"'\" c'\"d \t\r\n\x0b\x0c'{second}=second' ");
    let jvm = with_variable(&jvm, "JAVA_TOOL_OPTIONS", variable).with_witnesses();
    let run = jvm.flags(agentpath(&jvm, "third")? + "=third").run()?;
    check_eq!(run.facts::<String>("options")?, ["first,a \"b\" c'd", "second", "third"]);
    check_eq!(calls_of(&run, "first")?, LIFE);
    Ok(())
}

/// An agent whose option has no `=`, or nothing after it, gets an empty string.
#[jvm_test(requires = "jvmti")]
fn absent_options_are_an_empty_string(jvm: Jvm) -> Outcome {
    let flags = [agentpath(&jvm, "empty")? + "=", agentpath(&jvm, "absent")?];
    let run = jvm.with_witnesses().flags(flags).run()?;
    check_eq!(run.facts::<String>("options")?, ["", ""], "the list of options");
    Ok(())
}

fn load_two_agents(jvm: &Jvm, status: i32) -> Outcome<Run> {
    let flags = [
        agentpath(jvm, "sound")? + "=sound",
        format!("{}=failing,return={status}", agentpath(jvm, "failing")?),
    ];
    jvm.with_witnesses().flags(flags).run()
}

/// The same launch succeeds with a status of 0, so nothing else has ended the JVM.
fn fail_second_agent(jvm: &Jvm, status: i32) -> Outcome<Run> {
    load_two_agents(&jvm.exit(Exit::Code(0)), 0)?;
    load_two_agents(jvm, status)
}

/// Any result of `Agent_OnLoad` but 0 ends the JVM before the program runs, and no agent gets
/// `VMStart`, `VMInit` or `VMDeath`.
#[jvm_test(
    requires = "jvmti",
    guest = "startup.Greeter",
    exit = nonzero,
    each(status = [-1, 1]),
    covers = ["VMStart", "VMInit", "VMDeath"],
)]
fn failing_agent_ends_the_jvm(jvm: Jvm, status: i32) -> Outcome {
    let run = fail_second_agent(&jvm, status)?;
    let mut calls: Vec<String> = run.facts("call")?;
    calls.retain(|call| !call.contains("Agent_OnUnload"));
    check_eq!(calls, ["sound Agent_OnLoad OnLoad", "failing Agent_OnLoad OnLoad"]);
    check_eq!(run.facts::<bool>("ran")?, [false; 0], "the signs that the program ran");
    Ok(())
}

/// An agent that has loaded is unloaded even if the JVM then fails to start.
#[jvm_test(requires = "jvmti", exit = nonzero)]
fn failed_start_still_unloads(jvm: Jvm) -> Outcome {
    let run = fail_second_agent(&jvm, 1)?;
    check_eq!(calls_of(&run, "sound")?, [LIFE[0], LIFE[4]], "the life of the sound agent");
    Ok(())
}

/// Has the guest attach to its own JVM, and load a witness for each of these options.
fn attach(jvm: &Jvm, options: &[&str]) -> Outcome<Run> {
    let mut jvm = jvm.flags(["-XX:+StartAttachListener", "-Djdk.attach.allowAttachSelf=true"]);
    if jvm.has("flag.EnableDynamicAgentLoading") {
        jvm = jvm.flags("-XX:+EnableDynamicAgentLoading");
    }
    if jvm.release() == 8 {
        let tools = jvm.home().join("lib/tools.jar");
        jvm = jvm.with(|setup| setup.class_path.push(tools));
    }
    for (index, options) in options.iter().enumerate() {
        let library = jvm.witness(&format!("attached{index}"))?;
        jvm = jvm.args([library.display().to_string(), options.to_string()]);
    }
    jvm.run()
}

/// An attached agent starts once, in `Agent_OnAttach`, live and on an attached thread, with its
/// options. It gets only `VMDeath`, and is unloaded. One that fails does not end the JVM.
#[jvm_test(
    requires = "jvmti & os.linux & (jdk == 8 & tool.jcmd | module.jdk.attach)",
    assumes = [Unset("DisableAttachMechanism")],
    guest = "startup.Attacher",
    covers = ["VMDeath", "GetPhase"],
)]
fn attach_starts_an_agent_when_live(jvm: Jvm) -> Outcome {
    let options = ["first,a=b c", "failing,return=7", "last"];
    let run = attach(&jvm, &options)?;
    check_eq!(run.facts::<String>("options")?, options);
    check_eq!(run.facts::<i32>("status")?, [0, 7, 0], "what the attaching side learnt");
    for name in ["first", "last"] {
        check_eq!(
            calls_of(&run, name)?,
            ["Agent_OnAttach Live", LIFE[3], LIFE[4]],
            "{name}'s life"
        );
    }
    Ok(())
}

/// An agent that is attached without options gets an empty string.
#[jvm_test(
    requires = "jvmti & os.linux & (jdk == 8 & tool.jcmd | module.jdk.attach)",
    assumes = [Unset("DisableAttachMechanism")],
    guest = "startup.Attacher",
)]
fn attach_without_options_passes_an_empty_string(jvm: Jvm) -> Outcome {
    check_eq!(attach(&jvm, &["-"])?.facts::<String>("options")?, [""]);
    Ok(())
}
