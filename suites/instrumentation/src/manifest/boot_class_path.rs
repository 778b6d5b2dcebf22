//! `Boot-Class-Path`, for an agent on the command line.

use crate::agent_kit::{JAVA_AGENTS, KEEPER, NO_ARGUMENTS, Specimens, class_file, play};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Jar;

/// The path component of a URI.
fn escaped(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte);
    let escape =
        |byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") };
    path.bytes().map(escape).collect::<Vec<String>>().concat()
}

/// The flag for an agent in the folder `home dir`, which is not the JVM's working directory.
fn agent_with(jvm: &Jvm, path: &str) -> Outcome<String> {
    let jar = Jar::new(&[("Premain-Class", KEEPER), ("Boot-Class-Path", path)]);
    Ok(format!("-javaagent:{}", jar.write(jvm, "home dir/agent.jar")?))
}

/// Writes a jar to each file, and checks that its entry in the attribute leads to it.
fn check_reached(jvm: &Jvm, entries_and_files: &[(&str, &str)]) -> Outcome {
    let classes =
        Vec::from_iter((0..entries_and_files.len()).map(|index| format!("extra.C{index}")));
    for ((_, file), class) in entries_and_files.iter().zip(&classes) {
        let jar = Jar::default().specimens(jvm, "", &[class])?;
        match file.strip_suffix('/') {
            Some(folder) => jar.unpack(jvm.scratch()?.join(folder))?,
            None => drop(jar.write(jvm, file)?),
        }
    }
    let entries = Vec::from_iter(entries_and_files.iter().map(|(entry, _)| *entry));
    let jvm = jvm.flags(agent_with(jvm, &entries.join(" "))?);
    let run = play(&jvm, "class_path.Search.find", &classes)?;
    for (entry, class) in entries.iter().zip(&classes) {
        check_eq!(run.fact::<String>(class)?, "[] by Bootstrap", "the class in {entry}");
    }
    Ok(())
}

/// An entry is the path of a URI, with its escapes, and names a jar or a folder. A relative one is
/// resolved against the agent's jar.
// On 17 the JMX agent does not start beside this boot class path.
#[jvm_test(assumes = [NoOtherJavaCode], requires = JAVA_AGENTS, covers = ["Boot-Class-Path"])]
fn entries_are_paths_of_uris(jvm: Jvm) -> Outcome {
    let absolute = std::path::absolute(jvm.scratch()?.join("far/absolute.jar"))?;
    check_reached(
        &jvm,
        &[
            ("beside.jar", "home dir/beside.jar"),
            ("lib/below.zip", "home dir/lib/below.zip"),
            ("./../above.jar", "above.jar"),
            ("slash/", "home dir/slash/"),
            ("bare", "home dir/bare/"),
            (&escaped(&absolute.to_string_lossy()), "far/absolute.jar"),
            ("two%20words.jar", "home dir/two words.jar"),
            ("100%2525+%23.jar", "home dir/100%25+#.jar"),
            ("gr%C3%BCn%e2%82%ac.jar", "home dir/gr\u{fc}n\u{20ac}.jar"),
            ("%F0%9F%98%80.jar", "home dir/\u{1f600}.jar"),
        ],
    )
}

/// Entries are parted by one space or more, and searched in order, after the JDK's own classes and
/// before the class path. Malformed and missing ones are ignored. The agent's jar may be given by a
/// relative path.
#[jvm_test(requires = JAVA_AGENTS, covers = ["Boot-Class-Path"])]
fn entries_are_searched_in_order(jvm: Jvm) -> Outcome {
    let first = ["extra.Both", "agents.Specimen", "javax.net.SocketFactory"];
    Jar::default().specimens(&jvm, "z", &first)?.write(&jvm, "home dir/z.jar")?;
    Jar::default()
        .specimens(&jvm, "a", &["extra.Both", "extra.Last"])?
        .write(&jvm, "home dir/a.jar")?;
    agent_with(&jvm, "missing.jar   z.jar bad%zz.jar <bad>.jar /no/such/ cut%2  a.jar ")?;
    let scratch = jvm.scratch()?;
    // The folder of a launch lies beside the scratch folder.
    let relative = std::path::Path::new("..").join(scratch.file_name().unwrap_or_default());
    let jvm = jvm.flags(format!("-javaagent:{}/home dir/agent.jar", relative.display()));
    play(&jvm, "class_path.Search.find", [&first[..], &["extra.Last"]].concat())?.check_facts(&[
        ("extra.Both", "[z] by Bootstrap"),
        ("extra.Last", "[a] by Bootstrap"),
        ("agents.Specimen", "[z] by Bootstrap"),
        ("javax.net.SocketFactory", "[the JDK's] by Bootstrap"),
    ])
}

/// The entries are in place before the agent class is loaded, so an agent can name its own jar.
#[jvm_test(requires = JAVA_AGENTS, covers = ["Boot-Class-Path"])]
fn agent_may_put_itself_on_it(jvm: Jvm) -> Outcome {
    let jar = Jar::new(&[("Premain-Class", KEEPER), ("Boot-Class-Path", "agent.jar")])
        .class(KEEPER, class_file(&jvm, KEEPER, KEEPER)?);
    let jvm = jvm.flags(format!("-javaagent:{}", jar.write(&jvm, "agent.jar")?));
    play(&jvm, "class_path.Search.keeper", NO_ARGUMENTS)?
        .check_facts(&[("loader", "null"), ("agents", "1")])
}
