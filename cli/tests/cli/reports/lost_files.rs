//! No report costs a file.

use super::{result, write_results};
use crate::support::*;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

/// The command is refused before it opens a JDK, and the file is as it was.
#[track_caller]
fn spares(sandbox: &Sandbox, file: &str, line: &str, cause: &str) {
    let before = fs::read(sandbox.path(file)).unwrap();
    let mut command = sandbox.command(&Vec::from_iter(line.split(' ')));
    let refused = ran(command.env("JAVA_HOME", "/none").env("PATH", "/none")).expect(2, &[cause]);
    assert_eq!(refused.stdout, "");
    assert_eq!(fs::read(sandbox.path(file)).unwrap(), before);
}

fn with_results(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        write_results(&sandbox, name, [result(&format!("gc::topic::{name}"), "21", "pass")]);
    }
    sandbox
}

#[test]
fn an_input_is_no_output_by_any_of_its_names() {
    let sandbox = with_results(&["a.json"]);
    symlink("a.json", sandbox.path("soft.json")).unwrap();
    symlink(".", sandbox.path("here")).unwrap();
    fs::hard_link(sandbox.path("a.json"), sandbox.path("hard.json")).unwrap();
    for name in ["a.json", "./a.json", "soft.json", "hard.json", "here/a.json", "new/../a.json"] {
        for line in ["report a.json --json", "run --rerun-failed a.json --json"] {
            spares(&sandbox, "a.json", &format!("{line} {name}"), "it is the input a.json");
        }
    }
    spares(&sandbox, "a.json", "report soft.json --junit a.json", "it is the input soft.json");
}

#[test]
fn a_file_that_an_option_names_is_an_input() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("in.tap"), "").unwrap();
    fs::write(sandbox.path("flags"), "-Dconfig=in.tap\n").unwrap();
    for option in [
        "--known-defects in.tap",
        "--jar in.tap",
        "--vm-option @in.tap",
        "--vm-option @flags",
        "--vm-option -XX:VMOptionsFile=flags",
        "--vm-option -javaagent:a.jar=config=in.tap,b=1",
    ] {
        for command in ["run", "hunt --time 1s"] {
            spares(&sandbox, "in.tap", &format!("{command} {option} --tap in.tap"), "the input");
        }
    }
}

#[test]
fn a_pattern_after_an_output_option_costs_no_result_file() {
    let sandbox = with_results(&["a.json", "b.json", "c.json"]);
    for option in ["--html", "--junit", "--tap", "--json"] {
        for others in ["b.json", "b.json c.json"] {
            spares(
                &sandbox,
                "a.json",
                &format!("report {option} a.json {others}"),
                "a result file",
            );
        }
    }
    for _ in 0..2 {
        sandbox.run(&["report", "--json", "all.json", "b.json", "c.json"]).expect(0, &[]);
    }
    sandbox.run(&["report", "--json=a.json", "b.json"]).expect(0, &[]);
}

#[test]
fn a_file_of_another_kind_is_not_replaced() {
    let sandbox = with_results(&["a.json"]);
    for (option, name, text) in [
        ("--junit", "pom.xml", "<?xml version=\"1.0\"?>\n<project/>"),
        ("--json", "package.json", "{\"name\": \"mine\"}"),
        ("--json", "list.toml", "format = 1"),
        ("--html", "Main.java", "class Main {}"),
        ("--tap", "page.tap", "\u{feff}<!DOCTYPE html>"),
    ] {
        fs::write(sandbox.path(name), text).unwrap();
        spares(&sandbox, name, &format!("report a.json {option} {name}"), "will not write");
    }
    symlink("out", sandbox.path("link")).unwrap();
    spares(&sandbox, "a.json", "report a.json --tap out --html link", "two reports");
}

#[test]
fn a_report_replaces_its_own_kind_and_keeps_the_mode() {
    let sandbox = with_results(&["a.json"]);
    let mode = || sandbox.path("out").metadata().unwrap().permissions().mode() & 0o777;
    for option in ["--json", "--junit", "--tap", "--html"] {
        fs::write(sandbox.path("out"), "").unwrap();
        for wanted in [0o600, 0o666] {
            fs::set_permissions(sandbox.path("out"), fs::Permissions::from_mode(wanted)).unwrap();
            sandbox.run(&["report", "a.json", option, "out"]).expect(0, &[]);
            assert_eq!(mode(), wanted);
        }
    }
}
