//! Jars that an agent appends to the search of the bootstrap and the system class loader.

use crate::agent_kit::{
    ECHO, JAVA_AGENTS, KEEPER, Specimens, check_aborts, class_file, execute_jar, keeper, play,
};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Jar;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Loader {
    Bootstrap,
    System,
}

impl Parameter for Loader {
    fn configure(self, setup: &mut Setup) {
        setup.covers.push(format!("Instrumentation.appendTo{self:?}ClassLoaderSearch"));
    }
}

const APPEND_AND_FIND: &str = "class_path.Search.appendAndFind";

/// The arguments of [`APPEND_AND_FIND`] for a new jar with one class.
fn jar_with(jvm: &Jvm, loader: Loader, path: &str, class: &str) -> Outcome<[String; 3]> {
    let jar = Jar::default().specimens(jvm, "", &[class])?.write(jvm, path)?;
    Ok([loader.label(), jar, class.to_owned()])
}

/// Appended jars are searched in order, once the loader's own search has failed, and that loader
/// defines their classes. Transformers see those. `java.class.path` does not change. A reference
/// that failed to resolve before goes on failing, even after its class is loaded.
#[jvm_test(agents = [keeper()], each(loader = [Bootstrap, System]))]
fn jars_are_searched_last_and_in_order(jvm: Jvm, loader: Loader) -> Outcome {
    let shadows = ["agents.Specimen", "javax.net.SocketFactory"];
    let first = Jar::default().specimens(&jvm, "1", &["extra.First", "extra.Both"])?;
    let second = Jar::default().specimens(
        &jvm,
        "2",
        &["extra.Second", "extra.Both", "extra.Transformed"],
    )?;
    let arguments = [
        loader.label(),
        first.specimens(&jvm, "1", &shadows)?.write(&jvm, "z.jar")?,
        second.write(&jvm, "a.jar")?,
    ];
    let run = play(&jvm, "class_path.Search.inOrder", arguments)?;
    // Only classes are promised.
    jvm.observe("finds resources", run.fact::<bool>("resource")?);
    // `agents.Specimen` is also on the class path, which comes after the bootstrap loader's jars.
    jvm.snapshot(run.fact_table([
        "before",
        "between",
        "extra.First",
        "extra.Second",
        "extra.Both",
        "extra.Transformed",
        "agents.Specimen",
        "javax.net.SocketFactory",
        "same property",
        "unused reference",
        "failed reference",
    ]))
}

fn check_names(jvm: &Jvm, names: &[&str]) -> Outcome {
    let mut jars = Vec::new();
    for loader in [Loader::Bootstrap, Loader::System] {
        for name in names {
            let class = format!("extra.C{}", jars.len());
            jars.push(jar_with(jvm, loader, &format!("{loader:?}/{name}"), &class)?);
        }
    }
    let run = play(jvm, APPEND_AND_FIND, &jars)?;
    Findings::of(jars.iter().zip(names.iter().cycle()), |([loader, _, class], name)| {
        check_eq!(run.fact::<String>(class)?, format!("[] by {loader}"), "the class in {name}");
        Ok(())
    })
}

/// The name of the jar is that of a file, not a URL or a list.
#[jvm_test(
    agents = [keeper()],
    covers = [
        "Instrumentation.appendToBootstrapClassLoaderSearch",
        "Instrumentation.appendToSystemClassLoaderSearch",
    ],
)]
fn jar_may_have_any_name(jvm: Jvm) -> Outcome {
    let names =
        ["two words.jar", "100%25#?.jar", "gr\u{fc}n\u{20ac}.jar", "no extension", "a;b,c=d.jar"];
    check_names(&jvm, &names)
}

/// The name of the jar may have a character beyond U+FFFF.
#[jvm_test(
    requires = "os.linux",
    agents = [keeper()],
    covers = ["Instrumentation.appendToBootstrapClassLoaderSearch"],
)]
fn jar_may_have_supplementary_characters(jvm: Jvm) -> Outcome {
    check_names(&jvm, &["\u{1f600}.jar"])
}

fn with_system_loader(jvm: &Jvm, name: &str) -> Jvm {
    jvm.flags(format!("-Djava.system.class.loader=class_path.SystemLoaders${name}"))
}

/// A custom system class loader gets the jar's name through its
/// `appendToClassPathForInstrumentation`, which need not be public. From 9 on, it gets the agent's
/// own jar that way too.
#[jvm_test(requires = JAVA_AGENTS, covers = ["Instrumentation.appendToSystemClassLoaderSearch"])]
fn custom_system_loader_is_told_the_name(jvm: Jvm) -> Outcome {
    let agent = Jar::new(&[("Premain-Class", KEEPER)]).write(&jvm, "agent.jar")?;
    let arguments = jar_with(&jvm, Loader::System, "lib/../two words.jar", "extra.First")?;
    let jvm = with_system_loader(&jvm, "Appendable").flags(format!("-javaagent:{agent}"));
    let run = play(&jvm, APPEND_AND_FIND, &arguments)?;
    let mut appended: Vec<String> = run.facts("appended")?;
    // The loader is also told of the jars of the user's agents.
    let scratch = std::path::absolute(jvm.scratch()?)?;
    appended.retain(|path| std::path::Path::new(path).starts_with(&scratch));
    jvm.observe("is told of the agent's jar", appended.contains(&agent));
    let due = (jvm.release() >= 9).then_some(agent).into_iter().chain([arguments[1].clone()]);
    check_eq!(appended, Vec::from_iter(due));
    run.check_facts(&[("extra.First", "[] by System")])
}

/// Without that method, appending to the system class loader is unsupported, but not appending to
/// the bootstrap loader.
#[jvm_test(
    requires = JAVA_AGENTS,
    assumes = [NoOtherAgent],
    covers = ["Instrumentation.appendToSystemClassLoaderSearch"],
)]
fn custom_system_loader_may_not_support_it(jvm: Jvm) -> Outcome {
    let arguments = [
        jar_with(&jvm, Loader::System, "system.jar", "extra.First")?,
        jar_with(&jvm, Loader::Bootstrap, "boot.jar", "extra.Second")?,
    ];
    let jvm = with_system_loader(&jvm, "Closed");
    // From 9 on, only an agent that is on the class path already can start with such a loader.
    let jvm = match jvm.release() {
        8 => jvm.agent(keeper()),
        _ => execute_jar(&jvm, "program.jar", &[("Launcher-Agent-Class", KEEPER)])?,
    };
    play(&jvm, APPEND_AND_FIND, arguments)?.check_facts(&[
        ("extra.First", "UnsupportedOperationException"),
        ("extra.Second", "[] by Bootstrap"),
    ])
}

/// From 9 on, `-javaagent` needs a system class loader that supports appending. With another, the
/// class in the agent's jar cannot be loaded, and so the JVM aborts.
#[jvm_test(requires = [JAVA_AGENTS, "jdk >= 9"], assumes = [NoOtherAgent])]
fn javaagent_needs_a_loader_that_appends(jvm: Jvm) -> Outcome {
    let jar = Jar::new(&[("Premain-Class", "packed.Echo")])
        .class("packed.Echo", class_file(&jvm, ECHO, "packed.Echo")?);
    let jvm = jvm.flags(format!("-javaagent:{}", jar.write(&jvm, "agent.jar")?));
    let [flawed, sound] = ["Closed", "Appendable"].map(|name| with_system_loader(&jvm, name));
    check_aborts(&flawed, &sound).map(drop)
}
