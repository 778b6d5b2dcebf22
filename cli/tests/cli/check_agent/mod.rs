//! `check-agent`, with an agent whose faults are known.

mod native;
mod reports;
mod transformers;

use crate::support::*;
use jvm_conform_classes::Jar;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

const JDWP: &str =
    "--agent=-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0";
/// A case that assumes that no other agent retransforms classes.
const UNLOADING: &str = "gc::reachability::unloading::class_goes_with_its_loader[gc=Serial]";

/// The folder of `meddler.jar`, the program's classes, and `library.jar` with one of those.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
    let sources = [
        ("Meddler.java", include_str!("Meddler.java")),
        ("Program.java", include_str!("Program.java")),
    ];
    sources.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    let mut javac = Command::new(REAL_JDK.join("bin/javac"));
    javac.args(["-Xlint:all", "-Werror"]).args(sources.map(|(name, _)| name));
    ran(javac.current_dir(&folder)).expect(0, &[]);
    let jar = Jar::new(&[("Premain-Class", "Meddler"), ("Can-Retransform-Classes", "true")]);
    let jar = jar.class("Meddler", fs::read(folder.join("Meddler.class")).unwrap());
    fs::write(folder.join("meddler.jar"), jar.to_bytes().unwrap()).unwrap();
    // On the class path, the agent would get to transform itself.
    fs::remove_file(folder.join("Meddler.class")).unwrap();
    let unused = fs::read(folder.join("Program$Unused.class")).unwrap();
    let library = Jar::new(&[]).class("Program$Unused", unused);
    fs::write(folder.join("library.jar"), library.to_bytes().unwrap()).unwrap();
    folder
});

fn check(fault: &str, arguments: &[&str]) -> Ran {
    let agent = format!("--agent=-javaagent:meddler.jar={fault}");
    ran(Sandbox::new().command(&["check-agent", &agent]).args(arguments).current_dir(&*BUILT))
}

/// Plans few runs. A difference that shows in them is followed up all the same.
fn check_program(fault: &str, arguments: &[&str]) -> Ran {
    check(fault, &[&["--runs=2", "--", "-cp", ".", "Program"], arguments].concat())
}

/// The findings in a JSON report on stdout.
fn findings(ran: &Ran) -> Vec<serde_json::Value> {
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    report["findings"].as_array().unwrap().clone()
}

fn ids(ran: &Ran) -> Vec<String> {
    findings(ran).iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect()
}

/// The text of the first crash report that the output names.
fn crash_report(ran: &Ran) -> String {
    let mut lines = ran.stdout.lines().skip_while(|line| *line != "Crash reports");
    String::from_utf8_lossy(&fs::read(lines.nth(1).unwrap().trim()).unwrap()).into_owned()
}

#[test]
fn a_harmless_agent_changes_neither_cases_nor_a_program_whose_output_varies() {
    check("none", &[CASE, "--under", "retransform", "--runs=4", "--", "-cp", ".", "Program"])
        .expect(
            0,
            &[
                "changes none of 1 cases",
                "does not change the program",
                "53% of the",
                "meddler 1.0",
            ],
        );
}

#[test]
fn a_value_that_changes_at_times_is_found_amid_what_varies() {
    check("skews-at-times", &["--", "-cp", ".", "Program"])
        .expect(1, &["stdout differs in ", " runs with the agent, and in 0 of ", "|7\n", "|8\n"]);
}

#[test]
fn a_banner_and_a_warning_that_goes_away_are_no_changes() {
    let ran = check("greets", &["--runs=2", "--", "-cp", ".:meddler.jar", "Program", "complains"]);
    ran.expect(
        0,
        &["stdout: Profiling started", "-Meddler attaches itself", "-WARNING: A Java agent"],
    );
}

#[test]
fn an_error_is_shown_with_its_lines_in_order() {
    let text = check_program("invalid", &["links"]).expect(1, &["the program fails in "]).stdout;
    let parts = ["+Exception in thread", "Exception Details:", "Location:", "Reason:", "Bytecode:"];
    assert!(parts.map(|part| text.find(part).expect(&text)).is_sorted(), "{text}");
}

#[test]
fn crash_reports_are_kept_and_named_without_secrets() {
    for fault in ["crashes", "crashes-programs"] {
        let options = format!("{fault},token=first-Secret-1");
        let ran = check_program(&options, &["steady", "--password", "second-Secret-2"]);
        let ran = ran.expect(1, &["SIGSEGV"]);
        let report = crash_report(&ran);
        assert!(report.contains("Native frames") && report.contains("token=***"), "{report}");
        for text in [report, ran.stdout, ran.stderr] {
            assert!(!text.contains("-Secret-"), "{text}");
        }
    }
}

#[test]
fn a_program_that_fails_or_prints_nothing_clears_no_agent() {
    let ran = check_program("none", &["--password", "a-Secret-1"]);
    ran.expect(2, &["fails without the agent too", "IllegalArgumentException: --password ***"]);
    check("none", &["--", "-cp", ".", "Absent"]).expect(2, &["nothing was checked", "Absent"]);
    check_program("none", &["silent"]).expect(2, &["could not be cleared", "prints nothing"]);
}

#[test]
fn cases_that_an_agent_breaks_are_grouped_by_cause() {
    check("garbles", &["running::earlier_links_reach_the_new_version", CASE])
        .expect(1, &["changes 2 of 3", "   2  java.lang.ClassFormatError"]);
}

#[test]
fn a_leak_is_a_change_although_the_case_assumes_no_agent() {
    check("leaks", &[UNLOADING]).expect(1, &["changes 1 of 1", "Rules that break"]);
}

#[test]
fn a_failure_that_an_idle_agent_causes_too_is_expected() {
    check("none", &["custom_system_loader_may_not_support_it", CASE])
        .expect(0, &["changes none of 1", "with a Java agent that does nothing"]);
}

#[test]
fn a_pass_that_becomes_a_known_defect_is_a_change() {
    let sandbox = Sandbox::new();
    let list = sandbox.path("known.toml");
    let entry = format!(
        "case = '{UNLOADING}'\nbuilds = 'jdk >= 8'\nsymptom = 'classes'\nnote = 'They stay.'"
    );
    fs::write(&list, format!("[[defect]]\n{entry}")).unwrap();
    check("leaks", &[UNLOADING, "--known-defects", list.to_str().unwrap()])
        .expect(1, &["a known defect shows: ", "They stay."]);
}

#[test]
fn a_class_of_a_jar_that_no_longer_verifies_is_named() {
    check("invalid", &["own_jars_survive", "--jar", "library.jar"])
        .expect(1, &["Program$Unused: java.lang.VerifyError"]);
}

#[test]
fn what_a_debugger_must_take_is_set_apart() {
    let (sandbox, needy) = (Sandbox::new(), "breakpoints_that_are_refused");
    sandbox.run(&["check-agent", JDWP, needy, "offers_all_at_load", CASE]).expect(
        0,
        &[
            "changes none of 2",
            "Expected with any agent of this kind",
            "    can_generate_breakpoint_events\n",
        ],
    );
    sandbox.run(&["check-agent", JDWP, needy]).expect(2, &["no selected case was compared"]);
}

#[test]
fn what_cannot_be_compared_is_an_error() {
    check("none", &["--under", "app-cds", "--", "Program"]).expect(2, &["only for cases"]);
    check("none", &["--jar", "library.jar", "--", "Program"]).expect(2, &["own_jars_survive"]);
    let sandbox = Sandbox::new();
    let ran = sandbox.run(&["check-agent", "--agent=-javaagent:no.jar=token=a-Secret-1"]);
    assert!(!ran.expect(2, &["`no.jar` is no file"]).stderr.contains("-Secret-"));
    sandbox.run(&["check-agent", "--agent=a.jar"]).expect(2, &["expected -javaagent:"]);
}
