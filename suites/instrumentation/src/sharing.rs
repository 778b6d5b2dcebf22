//! Class data sharing hides no class from a transformer.

use crate::agent_kit::{
    JAVA_AGENTS, KEEPER, NO_ARGUMENTS, RETRANSFORM, class_file, keeper, launch, play,
    require_abilities, with_guest,
};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Jar;

/// In the JDK's own archive, and not loaded at start-up.
const JDK_CLASSES: [&str; 4] = [
    "java.text.Format",
    "java.text.DateFormat",
    "java.text.SimpleDateFormat",
    "java.math.BigInteger",
];
const APPLICATION_CLASSES: [&str; 3] =
    ["sharing.Shared$Base", "sharing.Shared$Derived", "sharing.Shared$Untouched"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sharing {
    Off,
    On,
}

impl Parameter for Sharing {
    fn configure(self, setup: &mut Setup) {
        setup.require("vm.hotspot");
        if self == Self::On {
            // 8 turns sharing off for any Java agent.
            setup.require("jdk >= 9");
        }
        let mode = if self == Self::On { "-Xshare:auto" } else { "-Xshare:off" };
        setup.add_flags([mode, "-verbose:class"]);
    }
}

/// Makes an archive of these classes, and gives a JVM that uses it.
fn with_archive(jvm: &Jvm, classes: &[&str], class_path: Option<&str>) -> Outcome<Jvm> {
    let folder = std::path::absolute(jvm.scratch()?)?;
    let list = folder.join("classes.list");
    std::fs::write(&list, format!("java/lang/Object\n{}\n", classes.join("\n").replace('.', "/")))?;
    let archive = [
        "-XX:+UnlockDiagnosticVMOptions".to_owned(),
        format!("-XX:SharedArchiveFile={}", folder.join("classes.jsa").display()),
    ];
    let dumper = with_guest(jvm, "sharing.Dumper")
        .args(jvm.home().join("bin/java").display().to_string())
        .args(&archive);
    let dumper = dumper
        .args(format!("-XX:SharedClassListFile={}", list.display()))
        .args(["-Xmx128m", "-Xint"]);
    // Only the VM that made an archive can use it.
    let dumper = dumper.args(jvm.has("vm.zero").then_some("-zero"));
    let run = launch(&dumper.args(class_path.map(|jar| ["-cp", jar])))?;
    for refusal in ["Shared spaces are not supported", "Cannot dump shared archive when"] {
        if let Some(line) = run.jvm_output().lines().find(|line| line.contains(refusal)) {
            not_applicable!("this JVM has no class data sharing: {line}");
        }
    }
    check_eq!(run.fact::<i32>("status")?, 0, "the exit code of -Xshare:dump");
    Ok(jvm.flags(archive))
}

/// A JDK comes with an archive from 12 on, but none that Zero is sure to take.
fn with_jdk_archive(jvm: &Jvm, sharing: Sharing) -> Outcome<Jvm> {
    match sharing {
        Sharing::On if jvm.has("jdk < 12 | vm.zero") => with_archive(jvm, &JDK_CLASSES, None),
        _ => Ok(jvm.clone()),
    }
}

/// The facts must hold wherever the class came from. If they do, but it was to come from an archive
/// and did not, the case is skipped: `-Xshare:auto` lets a JVM do without one.
fn check_with(run: &Run, sharing: Sharing, class: &str, facts: &[(&str, &str)]) -> Outcome {
    let mut findings = Findings::default();
    findings.check(|| run.check_facts(facts));
    findings.check(|| check_origin(run, sharing, class));
    findings.verdict()
}

fn check_origin(run: &Run, sharing: Sharing, class: &str) -> Outcome {
    let log = run.jvm_output();
    let names_it = |line: &&str| {
        ["source:", "from"].iter().any(|word| line.contains(&format!(" {class} {word} ")))
    };
    let Some(line) = log.lines().find(names_it) else {
        return Err(Failure::harness(format_args!("-verbose:class does not show {class}")));
    };
    let is_shared = line.contains("shared objects file");
    if !is_shared && !["jrt:", ".jar"].iter().any(|source| line.contains(source)) {
        return Err(Failure::harness(format_args!("cannot tell the source in {line:?}")));
    }
    match (sharing, is_shared) {
        (Sharing::On, false) => skip!("no archive that this JVM can use has {class}"),
        (Sharing::Off, true) => fail!("{class} is shared despite -Xshare:off"),
        _ => Ok(()),
    }
}

/// Each class of the JDK is offered once at its load, with the bytes of its file, whether it is
/// shared or not.
#[jvm_test(
    assumes = [NoOtherJavaCode],
    agents = [keeper()],
    each(sharing = [Off, On]),
    covers = ["ClassFileTransformer.transform"],
)]
fn jdk_classes_are_offered_alike(jvm: Jvm, sharing: Sharing) -> Outcome {
    let jvm = with_jdk_archive(&jvm, sharing)?;
    let run = play(&jvm, "sharing.Shared.offers", JDK_CLASSES)?;
    check_with(&run, sharing, JDK_CLASSES[0], &JDK_CLASSES.map(|class| (class, "[its file]")))
}

/// A change to a shared class takes effect, and a later retransformation starts from the original.
#[jvm_test(
    assumes = [NoOtherJavaCode],
    agents = [keeper()],
    each(sharing = [On], at = ["Load", "Retransformation"]),
    covers = ["ClassFileTransformer.transform", "Instrumentation.retransformClasses"],
)]
fn shared_class_can_be_changed(jvm: Jvm, sharing: Sharing, at: &'static str) -> Outcome {
    let jvm = with_jdk_archive(&jvm, sharing)?;
    let run = play(&jvm, "sharing.Shared.transformJdkClass", at)?;
    check_with(
        &run,
        sharing,
        JDK_CLASSES[0],
        &[("source", "Changed.java"), ("starts from the original", "true")],
    )
}

/// An application's archived class is offered with its file, loader and domain. It inherits from
/// the transformed version of its archived superclass, and can be retransformed.
#[jvm_test(
    requires = [JAVA_AGENTS, "jdk >= 11"],
    assumes = [NoOtherTransformer],
    each(sharing = [On]),
    covers = ["ClassFileTransformer.transform", "Instrumentation.retransformClasses"],
)]
fn application_classes_are_transformed(jvm: Jvm, sharing: Sharing) -> Outcome {
    let mut jar = Jar::default();
    for class in APPLICATION_CLASSES {
        jar = jar.class(class, class_file(&jvm, class, class)?);
    }
    let jar = jar.write(&jvm, "application.jar")?;
    let jvm = with_archive(&jvm, &APPLICATION_CLASSES, Some(&jar))?;
    // Only jars can be archived, and they must come first on the class path.
    let class_path = std::env::join_paths([jar.into(), jvm.guest_classes()?])?;
    let agent =
        Jar::new(&[("Premain-Class", KEEPER), (RETRANSFORM, "true")]).write(&jvm, "agent.jar")?;
    let start = [
        &format!("-javaagent:{agent}"),
        "-cp",
        &class_path.to_string_lossy(),
        "manifest.Executable",
    ];
    let jvm = jvm.with(require_abilities(&[RETRANSFORM]));
    let run = play(&jvm.flags(start), "sharing.Shared.transformApplication", NO_ARGUMENTS)?;
    check_with(
        &run,
        sharing,
        APPLICATION_CLASSES[2],
        &[
            (APPLICATION_CLASSES[2], "[its file]"),
            ("inherited", "trail [aB], calls [aB]"),
            ("inherited after retransformation", "trail [aBC], calls [BC]"),
            ("shared and retransformed", "trail [C], calls [C] | trail [C], calls [C]"),
        ],
    )
}
