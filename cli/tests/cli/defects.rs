//! `defects`, which has only the lists to go by.

use crate::support::*;
use serde_json::{Value, json};
use std::fs;

const LIST: &str = r#"
[[defect]]
note = "A <wombat> | miscounts."
bug = "JDK-0000001"
harm = "wrong-result"
builds = "jdk >= 11 & jdk < 17.0.8 | jdk >= 18 & jdk <= 21.0.2"
case = "instrumentation::splicing::no_transformer_changes_nothing"
symptom = ["one", "two"]

[[defect]]
note = "A wombat miscounts elsewhere."
bug = "JDK-0000001"
builds = "jdk == 9"
case = "gone::since::then"
symptom = "three"

[[defect]]
note = "A virtual wombat crashes."
harm = "crash"
builds = "vm.hotspot"
case = "jvmti::monitors::owned_monitors_have_their_frames[kind=Virtual]"
symptom = "four"
"#;

/// With no JVM and no package manager to be found.
fn ask(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    fs::write(sandbox.path("list.toml"), LIST).unwrap();
    let mut command = sandbox.command(&["defects", "--known-defects", "list.toml"]);
    ran(command.args(arguments).env("PATH", "/none").env_remove("JAVA_HOME"))
}

fn found(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    let ran = ask(sandbox, &[arguments, &["--format", "json"]].concat()).expect(0, &[]);
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["defects"].take()
}

fn column(defects: &Value, key: &str) -> Value {
    defects.as_array().unwrap().iter().map(|defect| defect[key].clone()).collect()
}

#[test]
fn each_defect_stands_once_gravest_first_with_a_fix_per_release_line() {
    let sandbox = Sandbox::new();
    let all = found(&sandbox, &["WOMBAT"]);
    assert_eq!(column(&all, "harm"), json!(["crash", "wrong-result"]));
    assert_eq!(all[0]["releases"][0], 19, "its case needs virtual threads");
    assert_eq!(column(&all[1]["fixed_in"], "build"), json!(["10", "17.0.8", "21.0.3", "22"]));
    assert_eq!(column(&all, "measured"), json!([false, false]));
    let row =
        r"| wrong-result | A &lt;wombat\> \| miscounts. | each time | [JDK-0000001](<https://";
    ask(&sandbox, &["0000001", "--format", "markdown"]).expect(0, &[row, "| 9, 11 to 21 |"]);
}

#[test]
fn a_jdk_is_named_by_its_version_or_its_home() {
    let sandbox = Sandbox::new();
    write_script(&sandbox.path("jdk/bin/java"), "exit 1");
    ask(&sandbox, &["--jdk", "jdk"]).expect(2, &["no `release` file"]);
    fs::write(sandbox.path("jdk/release"), "JAVA_VERSION=\"17.0.7\"\r\n").unwrap();
    for (jdk, answer) in [
        ("jdk", "update to 17.0.8"),
        ("17", "1 known defect in some build of JDK 17"),
        ("jdk-17.0.8+7", "No known defect in JDK 17.0.8"),
        ("11.0.2", "no update of 11 is known to fix it; upgrade to 17.0.8"),
        ("8u472", "were measured on JDK 8.0.472"),
        ("17.0.5", "was not tried"),
        ("17.0.99", "newer than all builds of 17 that were tried"),
        ("99", "newer than all builds that were tried"),
    ] {
        ask(&sandbox, &["wombat", "--jdk", jdk]).expect(0, &[answer]);
    }
    ask(&sandbox, &["--jdk", "nowhere"]).expect(2, &["no JDK at nowhere"]);
}

#[test]
fn a_built_in_defect_is_found_by_its_item_and_tells_what_was_measured() {
    let sandbox = Sandbox::new();
    let all = found(&sandbox, &["--covers", "RetransformClasses", "7124710", "--jdk", "17.0.3"]);
    let fix = json!({"release": 20, "build": "20", "measured": true, "last_seen": "17.0.21"});
    assert_eq!(column(&all, "fix"), json!([fix]));
    assert_eq!(found(&sandbox, &["--covers", "GetPhase", "7124710"]), json!([]));
    ask(&sandbox, &["--covers", "GetFase"]).expect(0, &["did you mean `GetPhase`", "No known"]);
}
