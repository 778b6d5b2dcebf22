//! `agent/pauses.c`, which counts the collector's pauses.

use jvm_conform_case::prelude::*;
use std::process::Command;

/// A real project would name the library that its own build has made.
fn pause_counter(jvm: &Jvm) -> Outcome<Agent> {
    let (folder, headers) = (jvm.scratch()?, jvm.home().join("include"));
    std::fs::write(folder.join("pauses.c"), include_str!("../agent/pauses.c"))?;
    let mut cc = Command::new("cc");
    cc.current_dir(&folder).args([
        "-shared",
        "-fPIC",
        "-Wall",
        "-Werror",
        "pauses.c",
        "-o",
        "pauses.so",
    ]);
    cc.arg("-I").arg(&headers).arg("-I").arg(headers.join("linux"));
    check!(cc.status()?.success(), "the agent does not compile");
    Ok(Agent::Native { path: folder.join("pauses.so"), options: None })
}

/// Under the serial collector each `System.gc()` is one pause, and the agent counts just those.
#[jvm_test(
    requires = "gc.serial & os.linux",
    guest = "Collections",
    flags = ["-XX:+UseSerialGC", "-Xmn32m"],
    args = ["{calls}"],
    each(calls = [0, 3]),
)]
fn counts_each_pause(jvm: Jvm, calls: u32) -> Outcome {
    let run = jvm.agent(pause_counter(&jvm)?).run()?;
    check_contains!(run.jvm_output(), format!("pauses: {calls}\n"));
    Ok(())
}
