//! An agent's manifest is read as the JAR File Specification says.

use crate::agent_kit::{
    JAVA_AGENTS, NO_ARGUMENTS, REDEFINE, check_aborts, play, require_abilities,
};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Jar;

const AGENT: &str =
    "Manifest-Version: 1.0\nPremain-Class: agents.Keeper\nCan-Redefine-Classes: true\n";

/// Lines end in LF, CR LF or CR and may be continued. The case of names is irrelevant. Only the
/// main section counts, however long it is and wherever the manifest is in the jar.
#[jvm_test(requires = JAVA_AGENTS, covers = ["Premain-Class", "Can-Redefine-Classes"])]
fn every_valid_form_is_read(jvm: Jvm) -> Outcome {
    let padding: String =
        (0..2000).map(|index| format!("Padding-{index}: {index:040}\n")).collect();
    let texts = [
        AGENT.to_owned(),
        AGENT.replace('\n', "\r\n"),
        AGENT.replace('\n', "\r"),
        AGENT.replace("Keeper", "Ke\n e\r\n per").replace("true", "\n tr\n ue"),
        AGENT.replace("Premain-Class", "PREMAIN-class").replace("Can-Redefine", "can-redefine"),
        AGENT.replace("Premain", "Premain-Class-2: Other\nX-Premain-Class: Other\nPremain"),
        AGENT.replace("Premain", &format!("{padding}Premain")),
        format!("{AGENT}\nName: a\nPremain-Class: Other\nCan-Retransform-Classes: true\n"),
    ];
    let mut jars = Vec::from(texts.map(|text| Jar::default().manifest(text)));
    let crowded =
        (0..500).fold(Jar::default(), |jar, index| jar.entry(&format!("file{index}"), "x"));
    jars.push(crowded.manifest(AGENT));
    let mut flags = Vec::new();
    for (index, jar) in jars.iter().enumerate() {
        flags.push(format!("-javaagent:{}", jar.write(&jvm, &format!("form-{index}.jar"))?));
    }
    let jvm = jvm.with(require_abilities(&[REDEFINE]));
    let run = play(&jvm.flags(flags), "manifest.Abilities.report", NO_ARGUMENTS)?;
    check_eq!(run.facts::<bool>("isRedefineClassesSupported")?, vec![true; jars.len()]);
    check_eq!(run.facts::<bool>("isRetransformClassesSupported")?, vec![false; jars.len()]);
    Ok(())
}

/// `Premain-Class` must be in the main section.
#[jvm_test(requires = JAVA_AGENTS, covers = ["Premain-Class"])]
fn agent_class_of_an_entry_does_not_count(jvm: Jvm) -> Outcome {
    let after = |lines: &str, name: &str| -> Outcome<Jvm> {
        let manifest = format!("Manifest-Version: 1.0\n{lines}Premain-Class: premain.Echo\n");
        let jar = Jar::default().manifest(manifest).write(&jvm, name)?;
        Ok(jvm.flags(format!("-javaagent:{jar}")))
    };
    check_aborts(&after("\nName: a\n", "entry.jar")?, &after("", "main.jar")?).map(drop)
}
