//! `repro`, and the folder that it writes once that is elsewhere.

use crate::support::*;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Writes a reproducer and moves it.
fn export(sandbox: &Sandbox, arguments: &[&str]) -> PathBuf {
    sandbox.run(&[&["repro", "--out", "new/folder"], arguments].concat()).expect(0, &["Wrote"]);
    fs::rename(sandbox.path("new/folder"), sandbox.path("moved")).unwrap();
    let home = std::env::home_dir().unwrap();
    let own = [
        &*REAL_JDK,
        &shared_cache(),
        &sandbox.path("new").with_file_name(""),
        &home.join(".cargo/registry"),
    ];
    let mut grep = Command::new("grep");
    grep.arg("-rlF")
        .args(own.iter().flat_map(|path| [Path::new("-e"), path.components().as_path()]));
    assert_eq!(ran(grep.arg(sandbox.path("moved"))).expect(1, &[]).stdout, "");
    sandbox.path("moved")
}

/// With no program but the shell.
fn run(sandbox: &Sandbox, jdk: &Path) -> Ran {
    let mut shell = Command::new("/bin/sh");
    shell.env_clear().env("PATH", "/none").env("TMPDIR", sandbox.path(""));
    ran(shell.current_dir(sandbox.path("")).arg("moved/run.sh").arg(jdk))
}

#[test]
fn a_defect_shows_on_its_jdk_and_not_on_another() {
    let sandbox = Sandbox::new();
    let miscounts = r#"case "$*" in *conform.Main*) "$real" "$@" | /bin/sed s/13/14/; exit;; esac"#;
    make_stand_in(&sandbox.path("bad"), miscounts);
    let folder = export(&sandbox, &[CASE, "--jdk", "bad"]);
    let report = fs::read_to_string(folder.join("report.md")).unwrap();
    for part in [
        "An agent",
        "-result = 13",
        "+result = 14",
        "64-Bit",
        "-javaagent:$HERE/launches/",
        "splicing.rs",
    ] {
        assert!(report.contains(part), "no {part} in {report}");
    }
    run(&sandbox, "bad".as_ref()).expect(1, &["The defect is there"]);
    run(&sandbox, &REAL_JDK).expect(0, &["did not show"]);
    run(&sandbox, "moved".as_ref()).expect(2, &["not a JDK"]);
    ran(Command::new(folder.join("launch.sh")).arg(&*REAL_JDK)).expect(0, &["result = 13"]);
}

#[test]
fn a_race_keeps_its_conditions() {
    let sandbox = Sandbox::new();
    let case = "races::beans::each_answer_was_true_at_some_moment[race=Inflation]";
    let folder = export(
        &sandbox,
        &[case, "--vm-option=-Da=b", "--under", "stack-sampling", "--seed", "5", "--tries", "2"],
    );
    let script = fs::read_to_string(folder.join("run.sh")).unwrap();
    for option in ["--under=stack-sampling", "--seed=5", "--vm-option=-Da=b"] {
        assert!(script.contains(option), "{script}");
    }
    ran(Command::new(folder.join("run.sh")).arg(&*REAL_JDK).env("TRIES", "3")).expect(0, &["pass"]);
}

/// The names of the files in the folder that hold this text.
fn files_with(text: &str, folder: &Path) -> String {
    let mut grep = Command::new("grep");
    ran(grep.args(["-rlF", "--exclude-dir=bin", "-e", text]).current_dir(folder)).stdout
}

/// A JDK whose guests run out of Metaspace and crash, if `condition` holds. That has the options
/// as `$*`, and what the files of `-Dconfig` and `-Dstore` hold as `$read`.
fn make_crashing(sandbox: &Sandbox, condition: &str) {
    let prelude = format!(
        r#"for word; do case $word in -Dconfig=*|-Dstore=*)
            read="$read$(/bin/cat "${{word#*=}}" 2>/dev/null)";; esac; done
        case "$*" in *conform.Main*) {condition} &&
            set -- -XX:MaxMetaspaceSize=128k -Xshare:off -XX:+CrashOnOutOfMemoryError "$@";; esac"#
    );
    make_stand_in(&sandbox.path("bad"), &prelude);
}

#[test]
fn only_what_the_defect_needs_is_taken_and_nothing_that_is_private() {
    let sandbox = Sandbox::new();
    let needs = r#"case "$* $read" in *=https://host/v1/traces*keyStore=*mode=bad*) true;; *) false;; esac"#;
    make_crashing(&sandbox, needs);
    for (name, text) in [
        ("flags", "-Dx=https://host/v1/traces\n-Dunrelated=Zq7-option\n"),
        ("app.properties", "mode=bad\ndb.password = Zq7-setting\n"),
        ("a.p12", "Zq7-key"),
    ] {
        fs::write(sandbox.path(name), text).unwrap();
    }
    let options = [
        "--vm-option=-XX:VMOptionsFile=flags",
        "--vm-option=-Djavax.net.ssl.keyStore=a.p12",
        "--vm-option=-Dconfig=app.properties",
    ];
    let folder = export(&sandbox, &[&[CASE, "--jdk", "bad"], &options[..]].concat());
    assert_eq!(files_with("Zq7", &folder), "");
    let report = fs::read_to_string(folder.join("report.md")).unwrap();
    for part in [
        "Took the option `-Dx=https://host/v1/traces`",
        "Took the file `files/app.properties`",
        "Left out the file `a.p12`",
        "Left out 1 option",
    ] {
        assert!(report.contains(part), "no {part} in {report}");
    }
    assert!(files_with("jvm_args:", &folder).contains("hs_err"));
    let [login, host] = [["id", "-un"], ["uname", "-n"]]
        .map(|[program, option]| ran(Command::new(program).arg(option)).stdout.trim().to_owned());
    for private in
        [&format!("hsperfdata_{login}"), &format!("Host: {host}"), "Environment Var", "PATH="]
    {
        assert_eq!(files_with(private, &folder.join("evidence")), "", "{private}");
    }
    for name in ["flags", "app.properties", "a.p12"] {
        fs::remove_file(sandbox.path(name)).unwrap();
    }
    run(&sandbox, "bad".as_ref()).expect(1, &["The defect is there"]);
}

#[test]
fn a_secret_or_a_key_store_that_the_defect_needs_is_asked_for() {
    let sandbox = Sandbox::new();
    make_crashing(&sandbox, r#"case "$* $read" in *=Zq7-word*Zq7-key*) true;; *) false;; esac"#);
    fs::write(sandbox.path("a.jks"), "Zq7-key").unwrap();
    let options = ["-Ddb.password=Zq7-word", "-Dstore=a.jks"];
    let [first, second] = options.map(|option| format!("--vm-option={option}"));
    let folder = export(&sandbox, &[CASE, "--jdk", "bad", &first, &second]);
    assert_eq!(files_with("Zq7", &folder), "");
    run(&sandbox, "bad".as_ref()).expect(2, &["set OPTION_1 to your own -Ddb.password=***"]);
    let mut script = Command::new(folder.join("run.sh"));
    script.arg("bad").current_dir(sandbox.path("")).env("TMPDIR", sandbox.path(""));
    ran(script.env("OPTION_1", options[0]).env("OPTION_2", options[1])).expect(1, &["is there"]);
}

#[test]
fn nothing_is_written_over_or_without_a_verdict() {
    let sandbox = Sandbox::new();
    write_script(&sandbox.path("full/mine"), "");
    sandbox.run(&["repro", CASE, "--out", "full"]).expect(2, &["no empty folder"]);
    let skipped =
        ["repro", "count_each_abort_kind[abort=Nested,lock=Stack]", "--rtm", "off", "--out", "out"];
    sandbox.run(&skipped).expect(2, &["nothing to reproduce", "needs rtm"]);
    assert!(!sandbox.path("out").exists());
}
