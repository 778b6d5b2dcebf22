//! The summary, JUnit XML and `diff`, drawn from result files.

use crate::support::*;
use quick_junit::{Report, TestCaseStatus};
use serde_json::{Value, json};
use std::fs;

/// Prints markup, control characters and invalid UTF-8, and fails.
pub const HOSTILE_JVM: &str = r#"printf '</pre></script><img src=x onerror="document.title=1">]]>&amp;\0\033[31m\377\357\277\277'; exit 1"#;
pub const HOSTILE_TEXT: &str = "</pre></script><img src=x onerror=\"document.title=1\">]]>&amp;\\u{0}\\u{1b}[31m\u{fffd}\\u{ffff}";

pub fn result(case: &str, version: &str, verdict: &str) -> Value {
    json!({"case": case, "jdk": format!("/{version}"), "jdk_version": version, "verdict": verdict,
           "rule": "The rule.", "reason": if verdict == "pass" { "" } else { "the cause" }})
}

pub fn write_results(sandbox: &Sandbox, name: &str, results: impl IntoIterator<Item = Value>) {
    let file = json!({"format": 1, "results": results.into_iter().collect::<Vec<_>>()});
    fs::write(sandbox.path(name), file.to_string()).unwrap();
}

fn junit(sandbox: &Sandbox) -> Report {
    Report::deserialize_from_str(&fs::read_to_string(sandbox.path("junit.xml")).unwrap()).unwrap()
}

#[test]
fn the_summary_gives_one_line_of_each_failures_reason() {
    let sandbox = Sandbox::new();
    let mut wordy = result("gc::topic::wordy", "21", "fail");
    wordy["reason"] = format!("\u{1b}{}\nmore", "x".repeat(1000)).into();
    let mut lines = result("gc::topic::lines", "21", "error");
    lines["reason"] = "first\nsecond".into();
    write_results(&sandbox, "r.json", [wordy, lines]);
    let summary = format!(
        "Went wrong:\n  fail  gc::topic::wordy\n        \\u{{1b}}{}...\n  \
         error gc::topic::lines\n        first\n\n",
        "x".repeat(291)
    );
    sandbox.run(&["report", "r.json"]).expect(2, &[&summary]);
}

#[test]
fn junit_maps_each_verdict_and_keeps_jdks_apart() {
    let sandbox = Sandbox::new();
    let verdicts = ["pass", "skip", "known-defect", "unexpected-pass", "fail", "error"];
    let on_17 = verdicts.map(|verdict| result(&format!("gc::topic::{verdict}"), "17.0.3", verdict));
    write_results(
        &sandbox,
        "r.json",
        on_17.into_iter().chain([result("gc::topic::pass", "21", "pass")]),
    );
    sandbox.run(&["report", "r.json", "--junit", "junit.xml"]).expect(2, &[]);
    let report = junit(&sandbox);
    assert_eq!((report.tests, report.failures, report.errors), (7, 1, 1));
    let cases: Vec<_> = report.test_suites.iter().flat_map(|suite| &suite.test_cases).collect();
    let skipped = cases.iter().filter(|case| matches!(case.status, TestCaseStatus::Skipped { .. }));
    assert_eq!(
        skipped.map(|case| case.name.as_str()).collect::<Vec<_>>(),
        ["gc::topic::skip", "gc::topic::known-defect"]
    );
    let classes = [0, 6].map(|index| cases[index].classname.as_deref().unwrap());
    assert_eq!(classes, ["jdk-17_0_3.gc.topic", "jdk-21.gc.topic"]);
}

#[test]
fn a_jvms_output_stays_text_in_junit() {
    let sandbox = Sandbox::new();
    ran(&mut sandbox.stand_in(HOSTILE_JVM, &[CASE, "--junit", "junit.xml"])).expect(1, &[]);
    let output = junit(&sandbox).test_suites[0].test_cases[0].system_out.clone().unwrap();
    assert!(output.contains(HOSTILE_TEXT), "{}", output.as_str());
}

#[test]
fn a_failed_write_leaves_the_earlier_file_and_costs_no_other() {
    let sandbox = Sandbox::new();
    write_results(&sandbox, "r.json", [result(CASE, "21", "pass")]);
    fs::write(sandbox.path("page.html"), "earlier").unwrap();
    let mut full_disk = std::process::Command::new("sh");
    // The page is larger than these 2 KiB, and the XML smaller.
    full_disk.args([
        "-c",
        r#"trap '' XFSZ; ulimit -f 4; exec "$0" "$@""#,
        env!("CARGO_BIN_EXE_jvm-conform"),
    ]);
    full_disk.args(["report", "r.json", "--html", "page.html", "--junit", "junit.xml"]);
    ran(full_disk.current_dir(sandbox.path(""))).expect(2, &["cannot write page.html"]);
    assert_eq!(fs::read_to_string(sandbox.path("page.html")).unwrap(), "earlier");
    assert_eq!(junit(&sandbox).tests, 1);
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 3);
}

#[test]
fn diff_sorts_changes_by_kind() {
    let sandbox = Sandbox::new();
    let observing = |version, value| {
        let mut result = result("gc::t::observes", version, "pass");
        result["observed"] = json!({"pauses": value});
        result
    };
    let changes = [
        ("same", "skip", "skip"),
        ("breaks", "pass", "known-defect"),
        ("heals", "fail", "pass"),
        ("arrives", "skip", "pass"),
        ("arrives_broken", "skip", "fail"),
    ];
    let name = |case| format!("gc::t::{case}");
    let old = changes.map(|(case, verdict, _)| result(&name(case), "11", verdict));
    let new = changes.map(|(case, _, verdict)| result(&name(case), "17", verdict));
    write_results(
        &sandbox,
        "a.json",
        old.into_iter()
            .chain([observing("11", 1.to_string()), result("gc::t::gone", "11", "pass")]),
    );
    write_results(&sandbox, "b.json", new.into_iter().chain([observing("17", 2.to_string())]));
    let text =
        sandbox.run(&["diff", "a.json", "b.json"]).expect(1, &["6 of 7", "-1\n", "+2\n"]).stdout;
    let outline: Vec<&str> =
        text.lines().filter(|line| line.starts_with(char::is_alphabetic)).collect();
    assert_eq!(
        outline[..10],
        [
            "Run on one side only",
            "gc::t::arrives: skip -> pass",
            "gc::t::gone: pass -> no result",
            "Different behaviour",
            "gc::t::observes: pass -> pass",
            "Better",
            "gc::t::heals: fail -> pass",
            "Worse",
            "gc::t::arrives_broken: skip -> fail",
            "gc::t::breaks: pass -> known-defect",
        ]
    );
    sandbox.run(&["diff", "a.json", "b.json", "same"]).expect(0, &["0 of 1"]);
}

#[test]
fn diff_pairs_several_jdks_by_feature_release() {
    let sandbox = Sandbox::new();
    write_results(
        &sandbox,
        "a.json",
        ["17.0.1", "21.0.1", "8"].map(|jdk| result(CASE, jdk, "pass")),
    );
    write_results(
        &sandbox,
        "b.json",
        [result(CASE, "21.0.2", "fail"), result(CASE, "17.0.2", "pass")],
    );
    sandbox.run(&["diff", "a.json", "b.json"]).expect(
        1,
        &["17.0.1 to 17.0.2, 0 of 1", "21.0.1 to 21.0.2, 1 of 1", "only one side has JDK 8"],
    );
}
