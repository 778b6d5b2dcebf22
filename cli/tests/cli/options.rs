//! The user's options, with which the JVM is probed as it will run.

use crate::support::*;
use std::fs;

const G1_CASE: &str = "gc::g1_pauses::log_shows_the_pause[pause=Full]";
const DEBUGGER: &str = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0";

#[test]
fn a_capability_that_another_agent_holds_is_a_skip() {
    let reason = format!("needs jvmti.can_suspend: --vm-option {DEBUGGER} rules it out");
    Sandbox::new()
        .run(&["run", "suspension::list_may_hold_the_caller", "--vm-option", DEBUGGER])
        .expect(0, &[&reason]);
}

#[test]
fn options_from_a_wrapper_or_a_file_are_seen() {
    let sandbox = Sandbox::new();
    let reason = "needs gc.g1: --vm-option -XX:+UseSerialGC rules it out";
    let guests_and_probe =
        r#"case "$*" in -XshowSettings*|*conform.Main*) set -- -XX:+UseSerialGC "$@";; esac"#;
    make_stand_in(&sandbox.path("jdk"), guests_and_probe);
    sandbox.run(&["run", G1_CASE, "--jdk", "jdk"]).expect(0, &[reason]);
    if real_release() >= 9 {
        fs::write(sandbox.path("options"), "-XX:+UseSerialGC\n").unwrap();
        let file = format!("@{}", sandbox.path("options").display());
        sandbox.run(&["run", G1_CASE, "--vm-option", &file]).expect(0, &[reason]);
    }
}

#[test]
fn flags_that_the_jvm_takes_only_apart_are_a_skip() {
    let sandbox = Sandbox::new();
    let refusal = r#"case "$*" in -Dpicky*UseG1GC*)
        echo 'Error occurred during initialization of VM'; echo 'Not with G1'; exit 1;; esac"#;
    make_stand_in(&sandbox.path("jdk"), refusal);
    sandbox
        .run(&["run", G1_CASE, "--jdk", "jdk", "--vm-option=-Dpicky"])
        .expect(0, &["refuses the case's flags beside the --vm-options: Not with G1"]);
}

#[test]
fn doctor_tells_what_the_build_lacks_from_what_cannot_be_checked_here() {
    let [never, not_here] = ["Does not apply to this JVM (", "Could not be checked here ("];
    let expect = |arguments: &[&str], group: &str, other: &str| {
        let said = Sandbox::new().run(&[&["doctor"], arguments].concat()).expect(0, &[group]);
        assert!(!said.stdout.contains(other), "{}", said.stdout);
    };
    expect(&[G1_CASE, "--vm-option=-XX:+UseSerialGC"], not_here, never);
    let has_rtm = Sandbox::new().run(&["doctor", CASE]).stdout.contains("vm.rtm          yes");
    let (group, other) = if has_rtm { (not_here, never) } else { (never, not_here) };
    expect(&["rtm::statistics::count_each_abort_kind", "--rtm=off"], group, other);
    if real_release() != 25 {
        // The option rules it out too, but no other option would help.
        expect(&["counts_stay_exact", "--vm-option=-Xint"], never, not_here);
    }
}
