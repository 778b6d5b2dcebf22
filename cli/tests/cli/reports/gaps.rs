//! Results that cannot tell are green in no report.

use super::{junit, result, write_results};
use crate::support::*;
use serde_json::{Value, json};
use std::fs;

/// `report` exits 2, and each format has the gap as something that went wrong.
#[track_caller]
fn is_red_everywhere(sandbox: &Sandbox, file: &str, gap: &str) -> Ran {
    let arguments = ["report", file, "--junit=junit.xml", "--tap=r.tap", "--html=r.html"];
    let ran = sandbox.run(&arguments).expect(2, &[gap]);
    assert_eq!(junit(sandbox).errors, 1);
    let [tap, html] = ["r.tap", "r.html"].map(|it| fs::read_to_string(sandbox.path(it)).unwrap());
    assert!(tap.contains("\nnot ok ") && tap.contains(gap), "{tap}");
    assert!(html.contains(gap));
    ran
}

#[test]
fn a_jdk_on_which_each_case_is_skipped_is_a_gap() {
    let sandbox = Sandbox::new();
    write_results(&sandbox, "r.json", [result(CASE, "17", "pass"), result(CASE, "25", "skip")]);
    is_red_everywhere(&sandbox, "r.json", "nothing was checked on JDK 25");
    sandbox.run(&["report", "r.json", "--deny=skip"]).expect(1, &[]);
}

#[test]
fn no_results_are_a_gap_unless_nothing_was_to_run_again() {
    let sandbox = Sandbox::new();
    write_results(&sandbox, "r.json", []);
    is_red_everywhere(&sandbox, "r.json", "there are no results");
    write_results(&sandbox, "r.json", [result(CASE, "21", "pass")]);
    sandbox.run(&["run", "--rerun-failed=r.json", "--json=again.json"]).expect(0, &[]);
    sandbox.run(&["report", "again.json"]).expect(0, &[]);
}

#[test]
fn a_rule_that_does_not_apply_is_told_from_one_that_was_not_checked() {
    let sandbox = Sandbox::new();
    let mut unchecked = result("gc::topic::b", "21", "skip");
    (unchecked["unchecked"], unchecked["reason"]) = (true.into(), "no ptrace".into());
    let others = [result("gc::topic::a", "21", "skip"), result(CASE, "21", "pass")];
    write_results(&sandbox, "r.json", others.into_iter().chain([unchecked]));
    let summary = ["apply to this JVM:\n     1  the cause\n", "checked here:\n     1  no ptrace\n"];
    sandbox.run(&["report", "r.json"]).expect(0, &summary);
    for format in ["--junit=-", "--tap=-"] {
        let told =
            ["does not apply to this JVM: the cause", "could not be checked here: no ptrace"];
        sandbox.run(&["report", "r.json", format]).expect(0, &told);
    }
}

#[test]
fn a_hunt_that_could_not_tell_is_a_gap() {
    let sandbox = Sandbox::new();
    let write = |mut hunt: Value| {
        hunt["jdk_version"] = "21".into();
        let file = json!({"format": 1, "hunts": [hunt], "results": [result(CASE, "21", "pass")]});
        fs::write(sandbox.path("r.json"), file.to_string()).unwrap();
    };
    for (hunt, gap) in [
        (json!({"trials": 0, "cut_off": 4}), "had no trial"),
        (json!({"trials": 8, "cut_off": 4}), "4 of 12 trials"),
        (json!({"trials": 30, "hung": 10}), "10 of 30 trials"),
        (json!({"trials": 60, "hung": 1, "retired": 30}), "31 of 90 trials"),
    ] {
        write(hunt);
        assert!(!is_red_everywhere(&sandbox, "r.json", gap).stdout.contains("No findings"));
    }
    write(json!({"trials": 900, "is_cut_short": true, "seconds": 7}));
    is_red_everywhere(&sandbox, "r.json", "was cut short after 7 s");

    write(json!({"trials": 900, "hung": 2, "retired": 30, "cut_off": 1}));
    for format in ["--junit=-", "--tap=-"] {
        let output = sandbox.run(&["report", "r.json", format]).expect(0, &["No findings."]);
        assert!(output.stdout.contains("2 ended in a known hang, and 30 were left out"));
    }
}
