//! `verify` and `--bug`.

use crate::releases::MISCOUNTS;
use crate::support::*;
use std::fs;

/// The entry is for no build, as that of a defect is whose fix is said to be backported.
fn with_entry(rate: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let entry = format!(
        "[[defect]]\nid = 'miscount'\nbug = 'JDK-0000001'\nbuilds = 'jdk < 8'\ncase = '{CASE}'\n\
         symptom = \"-result = 13\\n+result = 14\"\n{rate}"
    );
    fs::write(sandbox.path("list.toml"), entry).unwrap();
    sandbox
}

fn verify(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    sandbox.run(&[&["verify", "0000001", "--known-defects", "list.toml"], arguments].concat())
}

#[test]
fn the_jdk_decides_and_not_the_list() {
    let sandbox = with_entry("");
    make_stand_in(&sandbox.path("bad"), MISCOUNTS);
    make_stand_in(&sandbox.path("other"), &MISCOUNTS.replace("14", "15"));
    verify(&sandbox, &["--jdk", "bad"]).expect(1, &["listed without", "present"]);
    verify(&sandbox, &[]).expect(0, &["absent: it would show each time"]);
    verify(&sandbox, &["--jdk", "other"]).expect(2, &["inconclusive"]);
    sandbox.run(&["verify", "null-property-crash"]).expect(2, &["`null-property-crashes`"]);
}

#[test]
fn a_race_is_absent_only_after_as_many_runs_as_its_rate_demands() {
    // 0.5 to the 7th is the first power below 1%.
    let rated = with_entry("min_rate = 0.5");
    verify(&rated, &["--jobs", "1"]).expect(0, &["did not show in 7 runs", "0.8%"]);
    verify(&rated, &["--runs", "2"]).expect(2, &["inconclusive", "25%"]);
    verify(&rated, &["--effort", "1"]).expect(2, &["inconclusive", "only from --effort 2"]);
    let unrated = with_entry("intermittent = true");
    verify(&unrated, &["--runs", "2"]).expect(2, &["its rate has not been measured"]);
}

#[test]
fn a_plain_reproducer_with_a_rate_decides() {
    let verify = |id| Sandbox::new().run(&["verify", id]);
    verify("forced-int-is-taken-for-a-reference").expect(1, &["its plain reproducer showed it"]);
    // 0.63 to the 10th is the first power below 1%.
    verify("openj9-thread-root-is-no-thread").expect(0, &["did not show in 10 runs"]);
}

#[test]
fn a_bug_id_selects_its_cases() {
    let listed = Sandbox::new().run(&["list", "--bug", "JDK-8338139"]);
    let listed = listed.expect(0, &["is_verbose_ignores_a_log_file"]).stdout;
    assert!(!listed.contains("jvmti::"), "{listed}");
}

#[test]
fn the_reproducer_of_a_finding_is_only_its_sources() {
    let sandbox = Sandbox::new();
    sandbox.run(&["repro", "--bug", "null-property-crashes", "--out", "out"]).expect(0, &["Wrote"]);
    let names = fs::read_dir(sandbox.path("out")).unwrap().map(|it| it.unwrap().file_name());
    let names = std::collections::BTreeSet::from_iter(names);
    assert_eq!(
        Vec::from_iter(names),
        ["Main.java", "libNullPropertyCrashes.c", "report.md", "run.sh"]
    );
}

#[test]
fn the_scenario_of_an_entry_is_played_in_place_of_new_ones() {
    let sandbox = Sandbox::new();
    let entry = "[[defect]]\nid = 'aimed'\nbuilds = 'jdk >= 8'\ncase = 'jvmti::generated::*'\n\
                 symptom = 'never seen'\nmin_rate = 0.99\nscenario = ['work kind=calls', 'STEP']";
    let verify = |step| {
        fs::write(sandbox.path("list.toml"), entry.replace("STEP", step)).unwrap();
        sandbox.run(&["verify", "aimed", "--known-defects", "list.toml"])
    };
    verify("GetTime by=actor1").expect(0, &["absent"]);
    verify("NoSuchStep by=actor1").expect(2, &["NoSuchStep"]);
}
