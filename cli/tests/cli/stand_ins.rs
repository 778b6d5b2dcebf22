//! JVMs that hang, crash, flood and lie.

use crate::support::*;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

/// Hangs, with a child, and both ignore the polite signals.
const HANG: &str = r#"trap '' QUIT TERM INT HUP; sleep 600 & echo $$ $! > "$box/draft"; mv "$box/draft" "$box/pids"; wait"#;

fn expect_no_survivor(sandbox: &Sandbox) {
    for pid in fs::read_to_string(sandbox.path("pids")).unwrap().split_whitespace() {
        wait_until("the process has ended", || {
            let state =
                Command::new("ps").args(["-o", "state=", "-p", pid]).output().unwrap().stdout;
            matches!(state.trim_ascii().first(), None | Some(b'Z'))
        });
    }
}

#[test]
fn a_hang_times_out_and_leaves_no_process() {
    let sandbox = Sandbox::new();
    ran(&mut sandbox.stand_in(HANG, &[CASE, "--timeout-factor", "0.02"]))
        .expect(1, &["the JVM hung", "no thread dump"]);
    expect_no_survivor(&sandbox);
}

#[test]
fn no_process_survives_the_harness() {
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL] {
        let sandbox = Sandbox::new();
        let mut harness = sandbox
            .stand_in(HANG, &[CASE, "--html", "page.html"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("the stand-in has started", || sandbox.path("pids").exists());
        kill(Pid::from_raw(harness.id() as i32), signal).unwrap();
        let status = harness.wait().unwrap();
        expect_no_survivor(&sandbox);
        if signal != Signal::SIGKILL {
            assert_eq!(status.code(), Some(130));
            assert_eq!(sandbox.result_file()["not_run"], 1);
            assert!(fs::read_to_string(sandbox.path("page.html")).unwrap().contains("1 not run"));
        }
    }
}

#[test]
fn a_child_left_behind_by_a_sound_jvm_is_ended() {
    let sandbox = Sandbox::new();
    let script = r#"sleep 600 & echo $! > "$box/pids"; "$real" "$@""#;
    ran(&mut sandbox.stand_in(script, &[CASE])).expect(0, &["pass"]);
    expect_no_survivor(&sandbox);
}

#[test]
fn a_crash_is_reported_as_one() {
    let sandbox = Sandbox::new();
    let with_report = r"printf '#\n# SIGSEGV (0xb) at pc=0x1, pid=7\n# JRE version: x\n# Problematic frame:\n# V [libjvm.so]\n' > hs_err_pid7.log; exit 1";
    ran(&mut sandbox.stand_in(with_report, &[CASE]))
        .expect(1, &["crashed: SIGSEGV (0xb) at pc=0x1, V [libjvm.so]; see hs_err_pid7.log"]);
    assert!(
        Path::new(sandbox.first_result()["files"].as_str().unwrap())
            .join("launch-1/hs_err_pid7.log")
            .exists()
    );
    for script in ["kill -s ABRT $$", "exit 134"] {
        ran(&mut sandbox.stand_in(script, &[CASE])).expect(1, &["crashed: ended by SIGABRT"]);
    }
}

#[test]
fn a_flood_keeps_its_head_and_tail() {
    let sandbox = Sandbox::new();
    let script = "echo first; yes flood | head -c 50000000; echo last; exit 1";
    let ran =
        ran(&mut sandbox.stand_in(script, &[CASE])).expect(1, &["first", "last", "past the cap"]);
    assert!(ran.stdout.len() < 10_000);
    let kept = Path::new(sandbox.first_result()["files"].as_str().unwrap()).join("launch-1/stdout");
    let kept = fs::read_to_string(kept).unwrap();
    assert!(kept.starts_with("first\n") && kept.ends_with("last\n") && kept.len() < 2_100_000);
    assert!(kept.contains("47902859 bytes omitted"));
}

#[test]
fn an_endless_flood_times_out() {
    let sandbox = Sandbox::new();
    ran(&mut sandbox.stand_in("trap '' QUIT; yes >&2", &[CASE, "--timeout-factor=0.02"]))
        .expect(1, &["the JVM hung"]);
}

#[test]
fn the_right_output_without_the_guest_is_a_lie() {
    let sandbox = Sandbox::new();
    let script = r"printf 'guest| count = 0\nguest| result = 13\nguest| count = 0\n'";
    ran(&mut sandbox.stand_in(script, &[CASE]))
        .expect(1, &["exited with 0 without running the checks"]);
    let with_agent = "gc::g1_pauses::jvmti_brackets_the_pause[pause=Full]";
    ran(&mut sandbox.stand_in("exit 0", &[with_agent])).expect(1, &["the agent never loaded"]);
}

#[test]
fn a_wrong_answer_shows_rule_diff_files_and_a_line_that_reruns_it() {
    let sandbox = Sandbox::new();
    let parts = [
        "rule:   An agent that adds no",
        "-result = 13",
        "+result = 14",
        "files:",
        "cargo xtask bless",
    ];
    let failed =
        ran(&mut sandbox.stand_in(r#""$real" "$@" | sed s/13/14/"#, &[CASE])).expect(1, &parts);
    let rerun = failed.stdout.lines().find_map(|line| line.trim().strip_prefix("rerun:")).unwrap();
    ran(Command::new("sh").args(["-c", rerun])).expect(0, &["result = 14"]);
    let again = failed.stdout.lines().find_map(|line| line.trim().strip_prefix("again:")).unwrap();
    ran(Command::new("sh").args(["-c", again]).env("JVM_CONFORM_CACHE", shared_cache()))
        .expect(1, &["+result = 14"]);
}

#[test]
fn output_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    let ran = ran(&mut sandbox.stand_in(r"printf '\033[2J\377'; exit 1", &[CASE]))
        .expect(1, &["\\u{1b}[2J\u{fffd}"]);
    assert!(!ran.stdout.contains('\x1b'));
}

#[test]
fn fail_fast_starts_no_further_case() {
    let sandbox = Sandbox::new();
    ran(&mut sandbox.stand_in("exit 1", &[CASE, "--repeat=5", "--jobs=1", "--fail-fast"]))
        .expect(1, &["4 not run"]);
}

#[test]
fn repetitions_that_disagree_are_named() {
    let sandbox = Sandbox::new();
    let script = r#"mkdir "$box/once" && "$real" "$@""#;
    ran(&mut sandbox.stand_in(script, &[CASE, "--repeat=2"]))
        .expect(1, &[&format!("{CASE}: fail, pass")]);
}

#[test]
fn a_build_is_asked_once_and_again_when_it_changes() {
    let sandbox = Sandbox::new();
    let log_calls = r#"echo >> "$(dirname "$0")/../calls""#;
    let calls = || {
        ran(sandbox.command(&["doctor", "--jdk", "jdk"]).env("JVM_CONFORM_CACHE", "cache"))
            .expect(0, &[]);
        fs::read(sandbox.path("jdk/calls")).unwrap().len()
    };
    make_stand_in(&sandbox.path("jdk"), log_calls);
    let once = calls();
    // A wrapper is only asked what is behind it.
    assert_eq!(calls(), once + 1);
    make_stand_in(&sandbox.path("jdk"), &format!("{log_calls} # rebuilt"));
    assert_eq!(calls(), 2 * once + 1);
}

#[test]
fn a_jdk_that_does_not_answer_is_unusable() {
    for (script, cause) in
        [("echo broken >&2; exit 1", "broken"), ("exit 0", "does not report java.version")]
    {
        let sandbox = Sandbox::new();
        make_stand_in(&sandbox.path("jdk"), script);
        sandbox.run(&["run", "--jdk", "jdk"]).expect(2, &["is unusable", cause]);
    }
}
