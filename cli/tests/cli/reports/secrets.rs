//! No secret reaches what is written.

use super::result;
use crate::support::*;
use serde_json::json;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Each secret here has this in it, and so has a folder on `PATH`.
const MARK: &str = "Zq7";
const REPORTS: [&str; 3] = ["--junit=out/junit.xml", "--tap=out/r.tap", "--html=out/r.html"];

#[track_caller]
fn assert_clean(output: &Ran, places: &[&Path]) {
    let terminal = format!("{}{}", output.stdout, output.stderr);
    assert!(!terminal.contains(MARK), "{terminal}");
    ran(Command::new("grep").args(["-ra", MARK]).args(places)).expect(1, &[]);
}

#[test]
fn a_crash_that_repeats_the_options_leaves_no_secret_in_any_report_or_kept_file() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("flags"), "-Dapi.token=\"in a file Zq7\"\n").unwrap();
    let file = format!("-XX:VMOptionsFile={}", sandbox.path("flags").display());
    // The excerpt of the output cuts the long line inside the secret.
    let crashes = r#"printf '%0290d%s\n' 0 'an Zq7 it'\''s, cut'; echo 'in a file Zq7' >&2
        exec "$real" -XshowSettings:properties -Xmx16m -XX:MaxMetaspaceSize=128k -Xshare:off \
            -XX:+CrashOnOutOfMemoryError -XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput "$@""#;
    let mut run = sandbox.stand_in(crashes, &[CASE]);
    for option in ["-Ddb.password=an Zq7 it's, cut", "-Durl=amqp://jo:Zq7@host/queue", &file] {
        run.args(["--vm-option", option]);
    }
    let path = format!("{}:/home/{MARK}/bin", std::env::var("PATH").unwrap());
    let output = ran(run.args(REPORTS).env("PATH", path));
    let result = sandbox.first_result();
    let kept = Path::new(result["files"].as_str().unwrap());
    assert_clean(&output, &[&sandbox.path("results.json"), &sandbox.path("out"), kept]);
    assert_eq!(sandbox.result_file()["vm_options"][2], "-Durl=amqp://jo:***@host/queue");
    let in_the_crash_report = ["-r", "--include=hs_err*", r"jvm_args:.*-Ddb.password=\*\*\* "];
    ran(Command::new("grep").args(in_the_crash_report).arg(kept)).expect(0, &[]);
}

#[test]
fn a_file_of_an_older_release_is_masked_when_it_is_read() {
    let sandbox = Sandbox::new();
    let option = "-Ddb.password=old Zq7";
    let mut failed = result(CASE, "21", "fail");
    failed["reason"] = "login with old Zq7 refused".into();
    failed["rerun"] = format!("jvm-conform run '--vm-option={option}'").into();
    failed["launches"] = json!([{
        "argv": ["java", option, "@gone"],
        "rerun": format!("(cd a && env -i PATH=/home/Zq7/bin LC_ALL=C java '{option}')"),
        "output": "stdout: jvm_args: -Dfrom.file.secret=Zq7 -Xint\n",
    }]);
    let file = json!({"format": 1, "vm_options": [option], "results": [failed]});
    fs::write(sandbox.path("old.json"), file.to_string()).unwrap();
    super::write_results(&sandbox, "new.json", [result(CASE, "21", "pass")]);
    let report = ran(sandbox.command(&["report", "old.json", "--json=out/r.json"]).args(REPORTS));
    assert_clean(&report.expect(1, &["login with *** refused"]), &[&sandbox.path("out")]);
    let diff = sandbox.run(&["diff", "new.json", "old.json", "--html=out/diff.html"]);
    assert_clean(&diff.expect(1, &[]), &[&sandbox.path("out")]);
}

#[test]
fn an_error_repeats_no_secret() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("out")).unwrap();
    for options in [
        &["--vm-option=-XX:+NoSuchFlag", "--vm-option=-Ddb.password=Zq7"][..],
        &["--vm-option", "Ddb.password=Zq7"],
    ] {
        let refused = ran(sandbox.command(&["run", CASE]).args(options));
        assert_clean(&refused.expect(2, &["password=***"]), &[&sandbox.path("out")]);
    }
}

#[test]
fn doctor_repeats_no_secret() {
    let option = "--vm-option=-Dcom.sun.management.password=Zq7secret";
    let output =
        Sandbox::new().run(&["doctor", option]).expect(0, &["password=*** rules that out"]);
    assert!(!output.stdout.contains(MARK));
}
