//! `diff` on result files.

use crate::reports::{result, write_results};
use crate::support::*;
use serde_json::{Value, json};
use std::fs;

/// `a.json` and `b.json`: two cases get one known defect, and three run only in the second.
pub fn write_an_upgrade(sandbox: &Sandbox, [old, new]: [&str; 2]) {
    let cases = |names: &[&str], version, verdict| {
        Vec::from_iter(names.iter().map(|name| result(&format!("gc::t::{name}"), version, verdict)))
    };
    let (broken, added) = (["one", "two"], ["x", "y", "z"]);
    write_results(
        sandbox,
        "a.json",
        [cases(&broken, old, "pass"), cases(&added, old, "skip")].concat(),
    );
    let mut known = cases(&broken, new, "known-defect");
    for result in &mut known {
        // As the first release wrote it.
        result["reason"] = "f() is 1 (JDK-8000001: <b>Adds</b> (one) | too many.)".into();
        result["bug"] = "JDK-8000001".into();
    }
    write_results(sandbox, "b.json", [known, cases(&added, new, "pass")].concat());
}

#[test]
fn each_format_groups_by_defect_and_folds_what_ran_on_one_side() {
    let sandbox = Sandbox::new();
    write_an_upgrade(&sandbox, ["17", "21"]);
    let diff = |format| sandbox.run(&["diff", "a.json", "b.json", "--format", format]);
    let text = diff("text").expect(1, &["2  worse, by 1 defect", "3  not on 17: the cause"]).stdout;
    assert_eq!((text.matches("too many").count(), text.contains("gc::t::x")), (1, false));
    let title = r"#### [JDK-8000001](<https://bugs.openjdk.org/browse/JDK-8000001>): &lt;b\>Adds";
    diff("markdown").expect(1, &[title, "| 3 | not on 17: the cause |"]);
    let all: Value = serde_json::from_str(&diff("json").expect(1, &[]).stdout).unwrap();
    let only = &all["comparisons"][0];
    assert_eq!(only["summary"], json!({"worse": 2, "better": 0, "behaviour": 0, "one_sided": 3}));
    assert_eq!(only["worse"][0]["defects"][0]["note"], "<b>Adds</b> (one) | too many.");
    assert_eq!(only["worse"][0]["cases"][1]["case"], "gc::t::two");
    assert_eq!(only["one_sided"][0]["cases"], json!(["gc::t::x", "gc::t::y", "gc::t::z"]));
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
    let mut new = changes.map(|(case, _, verdict)| result(&name(case), "17", verdict));
    new[1]["reason"] = "it is 2 (Miscounts.)".into();
    new[4]["reason"] = "another cause".into();
    write_results(
        &sandbox,
        "a.json",
        old.into_iter()
            .chain([observing("11", 1.to_string()), result("gc::t::gone", "11", "pass")]),
    );
    write_results(&sandbox, "b.json", new.into_iter().chain([observing("17", 2.to_string())]));
    let text =
        sandbox.run(&["diff", "a.json", "b.json"]).expect(1, &["6 of 7", "-1\n", "+2\n"]).stdout;
    let outline = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
    assert_eq!(
        Vec::from_iter(outline),
        [
            "From 11 to 17, 6 of 7 cases differ.",
            "Defects: 2 new, 1 gone, 0 in both.",
            "Worse",
            "gc::t::arrives_broken: skip -> fail",
            "gc::t::breaks: pass -> known-defect",
            "Better",
            "gc::t::heals: fail -> pass",
            "Different behaviour",
            "gc::t::observes: pass -> pass",
            "Run on one side only",
            "Run on neither side",
        ]
    );
    assert!(text.contains("1  not on 11: the cause\n     1  not on 17: no result\n"), "{text}");
    sandbox.run(&["diff", "a.json", "b.json", "same"]).expect(2, &["nothing was compared"]);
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

const FULL_POOL: &str = "jvmti::life_cycles::full_pool_takes_a_version_or_refuses_it";
const GARBAGE: &str =
    "gc::races::collections::garbage_never_fills_the_heap[race=CriticalRegion,gc=";

fn showing(case: &str, version: &str, defect: Value) -> Value {
    let mut result = result(case, version, "known-defect");
    result["reason"] = format!("it is wrong on {version} (a summary)").into();
    result["defects"] = json!([defect]);
    result
}

/// Gives the only comparison.
fn compare(old: Vec<Value>, new: Vec<Value>, code: i32) -> Value {
    let sandbox = Sandbox::new();
    write_results(&sandbox, "a.json", old);
    write_results(&sandbox, "b.json", new);
    let ran = sandbox.run(&["diff", "a.json", "b.json", "--format", "json"]).expect(code, &[]);
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["comparisons"][0].take()
}

/// Each group's defect or cause, with how the two sides stand to it.
fn groups(comparison: &Value, change: &str) -> Value {
    let group = |it: &Value| match &it["defects"][0]["id"] {
        Value::Null => it["title"].clone(),
        id => json!([id, it["from"], it["to"]]),
    };
    comparison[change].as_array().unwrap().iter().map(group).collect()
}

#[test]
fn one_defect_in_place_of_another_is_worse_and_better() {
    // The first release wrote no ids.
    let old = showing(FULL_POOL, "17.0.18", json!({"note": "Crashes.", "bug": "JDK-8311076"}));
    let new = showing(FULL_POOL, "21.0.10", json!({"id": "full-pool-loses-the-fields"}));
    let diff = compare(vec![old], vec![new], 1);
    assert_eq!(groups(&diff, "worse"), json!([["full-pool-loses-the-fields", "absent", "shown"]]));
    assert_eq!(
        groups(&diff, "better"),
        json!([["full-pool-loads-a-wrong-constant", "shown", "absent"]])
    );
    assert_eq!(diff["differ"], 1);
}

#[test]
fn a_defect_is_known_by_a_note_that_has_been_reworded_since() {
    const CASE: &str = "jvmti::groups::agent_thread_is_no_child";
    let old =
        showing(CASE, "21.0.10", json!({"note": "GetThreadGroupChildren lists agent threads."}));
    let new = showing(CASE, "25.0.2", json!({"id": "agent-thread-is-in-a-group"}));
    let diff = compare(vec![old], vec![new], 0);
    assert_eq!(diff["in_both"][0]["id"], "agent-thread-is-in-a-group");
}

#[test]
fn failures_are_equal_only_if_they_have_the_same_symptoms() {
    let failing = |version, reason: &str, cause: &str| {
        let mut result = result("gc::t::one", version, "fail");
        (result["reason"], result["cause"]) = (reason.into(), cause.into());
        vec![result]
    };
    let wrong = |version| failing(version, "it is 1, expected 2", "check at a.rs:1");
    let crash =
        |version, pc| failing(version, &format!("the JVM crashed: at {pc}"), "SIGSEGV in f");
    let diff = compare(wrong("17"), crash("21", 1), 1);
    assert_eq!(groups(&diff, "worse"), json!(["SIGSEGV in f"]));
    assert_eq!(groups(&diff, "better"), json!([]), "the crash may hide the wrong value");
    let diff = compare(wrong("17"), failing("21", "it is 3, expected 2", "check at a.rs:1"), 1);
    assert_eq!(groups(&diff, "behaviour"), json!(["check at a.rs:1"]));
    compare(wrong("17"), wrong("21"), 0);
    compare(crash("17", 1), crash("21", 2), 0);
}

#[test]
fn a_defect_that_both_builds_have_is_neither_worse_nor_better() {
    let (serial, parallel) = (format!("{GARBAGE}Serial]"), format!("{GARBAGE}Parallel]"));
    let defect = || json!({"id": "critical-regions-cause-out-of-memory"});
    let old = || vec![showing(&serial, "17.0.18", defect()), result(&parallel, "17.0.18", "pass")];
    let passing = |version| Vec::from([&serial, &parallel].map(|it| result(it, version, "pass")));
    let moved = vec![result(&serial, "21.0.10", "pass"), showing(&parallel, "21.0.10", defect())];
    for new in [moved, passing("21.0.10")] {
        assert_eq!(compare(old(), new, 0)["in_both"][0]["bug"], "JDK-8192647");
    }
    let fixed = compare(old(), passing("25.0.2"), 1);
    assert_eq!(fixed["better"][0]["defects"][0]["bug"], "JDK-8192647");
}

#[test]
fn a_listed_defect_is_worse_also_if_it_did_not_show() {
    let race = "gc::races::beans::each_answer_was_true_at_some_moment[race=Redefinition]";
    let monitors = "jvmti::monitors::awaited_monitor_is_not_owned[kind=Virtual]";
    let old = vec![result(race, "17.0.18", "pass"), result(monitors, "17.0.18", "skip")];
    let new = Vec::from([race, monitors].map(|case| result(case, "21.0.10", "pass")));
    assert_eq!(
        groups(&compare(old, new, 1), "worse"),
        json!([
            ["get-stack-trace-crashes", "absent", "race-did-not-show"],
            ["virtual-monitors-are-foreign-references", "lacks-feature", "needs-conditions"],
        ])
    );
}

#[test]
fn a_backport_is_better_although_the_lists_give_it_the_defect() {
    let old = showing(FULL_POOL, "21.0.10", json!({"id": "full-pool-loses-the-fields"}));
    let diff = compare(vec![old], vec![result(FULL_POOL, "21.0.10", "unexpected-pass")], 1);
    assert_eq!(groups(&diff, "better"), json!([["full-pool-loses-the-fields", "shown", "absent"]]));
}

#[test]
fn diff_does_not_write_over_its_input() {
    let sandbox = Sandbox::new();
    write_an_upgrade(&sandbox, ["17", "21"]);
    let before = fs::read(sandbox.path("a.json")).unwrap();
    sandbox.run(&["diff", "a.json", "b.json", "--html", "./a.json"]).expect(2, &["is the input"]);
    assert_eq!(fs::read(sandbox.path("a.json")).unwrap(), before);
}
