//! `run --under` and `hunt`.

use crate::support::*;
use jvm_conform_core::hunt::Hunt;
use jvm_conform_core::plan::all_cases;
use jvm_conform_core::{Runner, Settings};
use jvm_conform_jdk::Cache;
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

const INSIDE: &str = "jvmti::methods::ids_from_jni_name_the_declaration";

#[test]
fn conditions_are_listed_and_a_wrong_name_gets_a_hint() {
    let sandbox = Sandbox::new();
    sandbox.run(&["list", "--conditions"]).expect(0, &["Who runs", "virtual-caller", "check-jni"]);
    let hint = ["there is no condition `ful-gc`", "`full-gc`"];
    sandbox.run(&["run", CASE, "--under", "ful-gc"]).expect(2, &hint);
    sandbox.run(&["hunt", CASE, "--time", "1s", "--among", "ful-gc"]).expect(2, &hint);
    for time in ["10", "0s", "1001h", "NaNm"] {
        sandbox.run(&["hunt", "--time", time]).expect(2, &["such as 90s, 10m or 2h"]);
    }
}

#[test]
fn doctor_counts_the_cases_under_each_condition() {
    let both = ["doctor", "--conditions", INSIDE, "heap[race=C", "--except=Cri", "--except=Com"];
    let output = Sandbox::new().run(&both).expect(0, &["2 cases would run"]).stdout;
    let share =
        |name| output.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap().trim();
    assert_eq!((share("full-gc"), share("check-jni")), ("1  50%", "2 100%"));
}

#[test]
fn a_race_counts_its_overlaps_and_takes_effort() {
    let sandbox = Sandbox::new();
    let overlaps = |effort| {
        let cell = ["run", "--covers=stacks/monitor", "trace_is", "--json=-", "--effort", effort];
        let file: serde_json::Value =
            serde_json::from_str(&sandbox.run(&cell).expect(0, &[]).stdout).unwrap();
        file["results"][0]["did"]["overlaps"].as_u64().unwrap()
    };
    assert_eq!([overlaps("1"), overlaps("2")], [100, 200]);
    sandbox.run(&["coverage"]).expect(0, &["Races: 141 of 144", "no case: beans/death, since"]);
}

#[test]
fn own_jars_go_through_the_round_trip() {
    let (sandbox, case) = (Sandbox::new(), "real_code::own_jars_survive");
    sandbox.run(&["run", case]).expect(2, &["name yours with --jar"]);
    sandbox.run(&["run", case, "--jar", "absent.jar"]).expect(2, &["--jar absent.jar is no file"]);
    let jar = sandbox.path("my lib.jar").display().to_string();
    std::fs::write(&jar, "no jar").unwrap();
    sandbox.run(&["run", case, "--jar", &jar]).expect(2, &["cannot read the jar"]);
    std::fs::write(sandbox.path("Own.java"), "class Own { long next(long n) { return n + 7; } }")
        .unwrap();
    for (tool, arguments) in
        [("javac", &["Own.java"][..]), ("jar", &["cf", "my lib.jar", "Own.class"])]
    {
        let mut command = Command::new(REAL_JDK.join("bin").join(tool));
        ran(command.args(arguments).env("LC_ALL", "C.UTF-8").current_dir(sandbox.path("")))
            .expect(0, &[]);
    }
    sandbox.run(&["run", case, "--jar", &jar, "--deny=skip"]).expect(0, &[]);
}

#[test]
fn each_activity_does_something_while_a_case_runs() {
    let sandbox = Sandbox::new();
    for condition in jvm_conform_case::Condition::built_in().filter(|it| it.activity.is_some()) {
        let name = condition.name;
        let ran =
            sandbox.run(&["run", INSIDE, "--under", name, "--seed", "5", "--json", "results.json"]);
        let result = sandbox.first_result();
        let lacks_release = result["reason"].as_str().unwrap().contains("needs jdk");
        ran.expect(if lacks_release { 2 } else { 0 }, &[]);
        assert!(lacks_release || result["did"][name].as_u64() > Some(0), "{result:#}");
        assert_eq!((&result["under"], &result["seed"]), (&json!([name]), &json!(5)));
    }
}

#[test]
fn shards_of_a_hunt_merge_into_one_report_that_tells_if_they_were_cut_short() {
    let sandbox = Sandbox::new();
    for index in ["1", "2"] {
        let (shard, file) = (format!("{index}/2"), format!("{index}.json"));
        let mut hunt =
            sandbox.command(&["hunt", INSIDE, "--time", "1h", "--seed", "3", "--shard", &shard]);
        hunt.args(["--among=serial", "--among=no-cds", "--among=no-tlab", "--json", &file]);
        let mut hunt = hunt.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(hunt.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.contains("3 of 3 pairs")));
        assert!(
            Command::new("kill").args(["-INT", &hunt.id().to_string()]).status().unwrap().success()
        );
        assert!(lines.any(|line| line == "No findings."));
        lines.for_each(drop);
        assert_eq!(hunt.wait().unwrap().code(), Some(130));
    }
    let merged = ["report", "1.json", "2.json", "--json", "results.json", "--html", "hunt.html"];
    let told = ["with seed 3", "3 of 3 pairs of conditions were exercised", "was cut short after"];
    sandbox.run(&merged).expect(2, &told);
    assert_eq!(sandbox.result_file()["hunts"].as_array().unwrap().len(), 2);
    sandbox.run(&["report", "1.json"]).expect(2, &["missing: shard 2/2"]);
}

#[test]
fn a_hunt_whose_time_is_up_waits_for_a_jvm_that_hangs() {
    let sandbox = Sandbox::new();
    let second_launch_hangs = r#"case "$*" in *conform.Main*)
        if [ -e "$0.ran" ]; then : > "$0.hangs"; exec /bin/sleep 600; fi; : > "$0.ran";; esac"#;
    make_stand_in(&sandbox.path("jdk"), second_launch_hangs);
    let mut settings = Settings::new(&jvm_conform::SUITES).unwrap();
    settings.timeout_factor = 0.15;
    let runner = Runner::new(settings, Cache::at(&shared_cache()).unwrap()).unwrap();
    let jdks = vec![runner.open_jdk(&sandbox.path("jdk")).unwrap()];
    let cases = all_cases(&jvm_conform::SUITES).unwrap().into_iter().filter(|it| it.name == CASE);
    let time = Duration::from_secs(2);
    let mut hunt = Hunt::new(cases.map(Arc::new).collect(), jdks, time, 1, NonZero::<usize>::MIN);
    hunt.conditions.clear();
    // The hunt looks at the clock only between two of these calls.
    let hold_until_it_hangs = |_, _: &[_]| {
        wait_until("a JVM hangs", || sandbox.path("jdk/bin/java.hangs").exists());
        ControlFlow::Continue(())
    };
    let (file, _) = hunt.run(&runner, hold_until_it_hangs).unwrap();
    assert_eq!(file.exit_code(&[]), 1, "{file:#?}");
    assert!(file.results[0].reason.contains("the JVM hung"), "{file:#?}");
}
