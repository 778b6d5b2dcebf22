//! Splitting a run, merging its parts, and the order in which cases start.

use crate::support::*;
use serde_json::json;
use std::fs;

const TOPIC: &str = "instrumentation::splicing";

fn cases_in(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let file = jvm_conform_results::ResultFile::read(&sandbox.path(file)).unwrap();
    file.results.into_iter().map(|result| result.case).collect()
}

#[test]
fn shards_cover_each_case_once_and_a_missing_one_is_named() {
    let sandbox = Sandbox::new();
    for index in ["1", "2", "3"] {
        let (shard, file) = (format!("{index}/3"), format!("{index}.json"));
        let ran = sandbox.run(&["run", TOPIC, "--shard", &shard, "--json", &file]);
        assert!(!ran.expect(0, &[&format!("This was shard {shard}")]).stdout.contains("missing"));
    }
    // As if this shard had run on a machine with the JDK elsewhere.
    let second = fs::read_to_string(sandbox.path("2.json")).unwrap();
    fs::write(sandbox.path("2.json"), second.replace(REAL_JDK.to_str().unwrap(), "/there"))
        .unwrap();

    let report = |files: &[&str]| ran(sandbox.command(&["report", "--json=all.json"]).args(files));
    let merged = report(&["1.json", "2.json", "3.json"]).expect(0, &[]);
    assert!(!merged.stdout.contains("/there"));
    let listed = sandbox.run(&["list", TOPIC]).stdout;
    let mut listed: Vec<&str> = listed.lines().collect();
    listed.sort_unstable();
    assert_eq!(cases_in(&sandbox, "all.json"), listed);

    report(&["3.json", "1.json"]).expect(2, &["missing: shard 2/3"]);
    fs::rename(sandbox.path("all.json"), sandbox.path("two.json")).unwrap();
    report(&["two.json", "2.json"]).expect(0, &[]);
    sandbox.run(&["report", "all.json", "2.json"]).expect(2, &["shard 2/3", "given twice"]);
    assert_eq!(cases_in(&sandbox, "all.json"), listed);
}

#[test]
fn shards_are_of_one_run_only_if_their_options_agree() {
    let sandbox = Sandbox::new();
    let shard = |file: &str, part: &str, options: &[&str]| {
        let mut run = sandbox.command(&["run", CASE, "--shard", part, "--json", file]);
        ran(run.args(options)).expect(0, &[]);
    };
    let report = |files: &[&str]| ran(sandbox.command(&["report"]).args(files));
    shard("1", "1/2", &[]);
    // The second shard is dealt no case, and so costs no launch.
    shard("2", "2/2", &["--timeout-factor=3", "--jobs=1"]);
    report(&["1", "2"]).expect(0, &[]);
    for option in ["--effort=2", "--under=serial", "--repeat=2", "--rtm=off", "--vm-option=-Xint"] {
        shard("other-2", "2/2", &[option]);
        let named = option.trim_start_matches("--vm-option=");
        report(&["1", "other-2"]).expect(2, &["missing: shard 1/2", "with no options", named]);
    }
    shard("other-1", "1/2", &["--vm-option=-Xint"]);
    report(&["1", "other-1", "2", "other-2"]).expect(0, &["Run: with -Xint"]);

    for name in ["1", "2", "other-1", "other-2"] {
        let text = fs::read_to_string(sandbox.path(name)).unwrap();
        let mut older: serde_json::Value = serde_json::from_str(&text).unwrap();
        older["shards"][0].as_object_mut().unwrap().remove("options").unwrap();
        fs::write(sandbox.path(name), older.to_string()).unwrap();
    }
    report(&["1", "other-1", "2", "other-2"]).expect(0, &[]);
    report(&["1", "other-2", "--json=merged"]).expect(2, &["missing: shard 1/2"]);
    report(&["merged"]).expect(2, &["missing: shard 1/2"]);
}

#[test]
fn a_shard_of_only_skips_is_green_only_if_another_has_something_to_check() {
    let sandbox = Sandbox::new();
    let skipped = ["run", "uncontended_lock_is_a_transaction[lock=Inflated]", "--rtm=off"];
    let first_shard = |more: &[&str]| ran(sandbox.command(&skipped).arg("--shard=1/2").args(more));
    first_shard(&[CASE, "--json=results.json"]).expect(0, &[]);
    assert_eq!(sandbox.first_result()["verdict"], "skip");
    first_shard(&["uncontended_lock_is_a_transaction"]).expect(2, &["nothing was checked"]);
}

#[test]
fn a_shard_may_be_empty_but_not_out_of_range() {
    let sandbox = Sandbox::new();
    sandbox.run(&["run", CASE, "--shard", "2/2", "--json", "results.json"]).expect(0, &[]);
    assert_eq!(sandbox.result_file()["results"], json!([]));
    for (shard, cause) in
        [("0/2", "from 1 to N"), ("3/2", "from 1 to N"), ("2", "I/N"), ("1/99999", "at most")]
    {
        sandbox.run(&["run", "--shard", shard]).expect(2, &[cause]);
    }
}

#[test]
fn the_case_that_took_longest_starts_first() {
    let sandbox = Sandbox::new();
    let run = |more: &[&str]| {
        let mut command = sandbox.command(&["run", TOPIC, "--jobs", "1"]);
        let ran = ran(command.args(more).env("JVM_CONFORM_CACHE", "cache")).expect(0, &[]);
        let passed = ran.stdout.lines().filter_map(|line| line.strip_prefix("pass  "));
        passed.map(|line| line.split(' ').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    run(&["--json", "results.json"]);
    let file = jvm_conform_results::ResultFile::read(&sandbox.path("results.json")).unwrap();
    let milliseconds = |case: &String| {
        (file.results.iter().find(|result| result.case == *case).unwrap().seconds * 1000.0) as u64
    };
    let order = run(&[]);
    assert!(order.len() > 1 && order.iter().rev().map(milliseconds).is_sorted(), "{order:?}");
}
