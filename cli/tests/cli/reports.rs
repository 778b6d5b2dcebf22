//! The summary, JUnit XML and TAP, drawn from result files.

mod gaps;
mod lost_files;
mod secrets;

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

fn one_shard_of_two(sandbox: &Sandbox) {
    let shards =
        json!([{"index": 1, "count": 2, "run": "r", "jdks": ["/21"], "jdk_versions": ["21"]}]);
    let file = json!({"format": 1, "shards": shards, "results": [result(CASE, "21", "pass")]});
    fs::write(sandbox.path("r.json"), file.to_string()).unwrap();
}

#[test]
fn a_missing_shard_turns_the_merged_reports_red_but_not_a_shards_own() {
    let sandbox = Sandbox::new();
    one_shard_of_two(&sandbox);
    let merged = sandbox.run(&["report", "r.json", "--junit", "junit.xml", "--tap", "-"]);
    merged.expect(2, &["1..2\n", "not ok 2 - missing_shard_2_2_on_JDK_21\n"]);
    assert_eq!((junit(&sandbox).tests, junit(&sandbox).errors), (2, 1));
    sandbox.run(&["run", CASE, "--shard", "1/2", "--junit", "junit.xml"]).expect(0, &[]);
    assert_eq!((junit(&sandbox).tests, junit(&sandbox).errors), (1, 0));
}

#[test]
fn tap_has_one_word_for_a_name_and_one_duration_per_result_whatever_a_reason_holds() {
    let sandbox = Sandbox::new();
    let results = ["pass", "pass", "skip", "known-defect", "fail", "error"].map(|verdict| {
        let mut result = result(&format!("gc::{verdict}[a=b] # TODO"), "21.0.1", verdict);
        result["reason"] = "a\nok 9\n  ...\nBail out!\u{2028}duration_ms".into();
        result["repetition"] = 2.into();
        result
    });
    write_results(&sandbox, "r.json", results);
    let tap = sandbox.run(&["report", "r.json", "--tap", "-"]).expect(2, &[]).stdout;
    let (rest, reason) = ("a_b_TODO_2_on_JDK_21_0_1", "a ok 9   ... Bail out! duration__ms");
    assert_eq!(
        Vec::from_iter(tap.lines().filter(|line| !line.starts_with(' '))),
        [
            "TAP version 13",
            "1..6",
            &format!("ok 1 - gc_pass_{rest}"),
            &format!("ok 2 - gc_pass_{rest}_2"),
            &format!("ok 3 - gc_skip_{rest} # SKIP does not apply to this JVM: {reason}"),
            &format!("ok 4 - gc_known_defect_{rest} # SKIP known defect: {reason}"),
            &format!("not ok 5 - gc_fail_{rest}"),
            &format!("not ok 6 - gc_error_{rest}"),
        ]
    );
    assert_eq!(tap.matches("duration_ms").count(), 6);
    assert_eq!(tap.matches("\n  duration_ms: 0\n  ...\n").count(), 6);
    assert!(tap.contains(r#"  name: "gc::fail[a=b] # TODO #2 on JDK 21.0.1""#), "{tap}");
}
