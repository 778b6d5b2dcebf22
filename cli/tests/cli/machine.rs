//! Faults of the machine, which are never the JVM's `fail` nor its `pass`.

use crate::support::*;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const COLLECTOR_TRIAL: &str =
    r#"case "$*" in *UseSerialGC*-version) . "$(dirname "$0")/../trial";; esac"#;

fn limited(limit: &str, command: Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"ulimit {limit} && exec "$@""#), "sh"]);
    shell.arg(command.get_program()).args(command.get_args());
    shell.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.current_dir(command.get_current_dir().unwrap());
    shell
}

fn verdicts(sandbox: &Sandbox) -> Vec<String> {
    let results = sandbox.result_file()["results"].as_array().unwrap().clone();
    let mut verdicts: Vec<_> =
        results.iter().map(|result| result["verdict"].as_str().unwrap().to_owned()).collect();
    verdicts.retain(|verdict| verdict != "skip");
    verdicts.dedup();
    verdicts
}

#[test]
fn where_no_jvm_starts_no_refusal_passes() {
    let sandbox = Sandbox::new();
    sandbox.run(&["run", CASE]).expect(0, &[]);
    let run = ["run", "instrumentation::premain", "--jobs=1", "--json=results.json"];
    ran(&mut limited("-v 400000", sandbox.command(&run))).expect(2, &["ulimit -v"]);
    assert_eq!(verdicts(&sandbox), ["error"]);
}

#[test]
fn a_cache_that_cannot_be_filled_is_an_error_and_leaves_no_trace() {
    let sandbox = Sandbox::new();
    let run = || {
        let mut command = sandbox.command(&["run", CASE, "--deny=skip"]);
        command.env("JVM_CONFORM_CACHE", sandbox.path("own cache"));
        command
    };
    ran(&mut limited("-f 8", run())).expect(2, &["the size of files is limited"]);
    ran(&mut run()).expect(0, &[]);
}

#[test]
fn what_the_system_says_or_does_is_an_error() {
    let sandbox = Sandbox::new();
    for (script, cause) in [
        ("echo 'cannot write: No space left on device' >&2; exit 1", "the disk is full"),
        ("echo 'libx.so: failed to map segment from shared object'; exit 1", "noexec"),
        ("kill -s KILL $$", "ended the JVM with SIGKILL"),
    ] {
        ran(&mut sandbox.stand_in(script, &[CASE])).expect(2, &[cause, "the case saw: the JVM"]);
    }
}

#[test]
fn a_collector_that_the_machine_kept_from_starting_is_not_cached_as_absent() {
    let sandbox = Sandbox::new();
    make_stand_in(&sandbox.path("jdk"), COLLECTOR_TRIAL);
    let doctor = |trial: &str, answer: &str| {
        fs::write(sandbox.path("jdk/trial"), trial).unwrap();
        sandbox.run(&["doctor", "--jdk", "jdk"]).expect(0, &[&format!("gc.serial       {answer}")]);
    };
    doctor("echo 'Failed to truncate backing file'; exit 1", "yes");
    doctor("echo 'Option -XX:+UseSerialGC not supported'; exit 1", "no");
    doctor("", "no");
}

#[test]
fn a_damaged_cache_is_named_and_built_again() {
    let sandbox = Sandbox::new();
    let run = || ran(sandbox.command(&["run", CASE]).env("JVM_CONFORM_CACHE", "cache"));
    run().expect(0, &[]);
    let entries = fs::read_dir(sandbox.path("cache/guests")).unwrap().flatten();
    let entry = entries.map(|entry| entry.path()).find(|path| path.is_dir()).unwrap();
    fs::write(entry.join("classes/conform/Report.class"), "").unwrap();
    run().expect(2, &["is damaged; the next run builds it again"]);
    run().expect(0, &[]);
}

#[test]
fn a_cache_path_past_the_limit_is_refused() {
    let sandbox = Sandbox::new();
    let path = ["x".repeat(200).as_str(); 4].join("/");
    ran(sandbox.command(&["run", CASE]).env("JVM_CONFORM_CACHE", path))
        .expect(2, &["longer than 768 bytes"]);
}

#[test]
fn a_wrapper_is_the_jdk_that_is_behind_it_now() {
    let sandbox = Sandbox::new();
    // The inner JDK tells of a home of its own, as another build would.
    for name in ["a", "b"] {
        let rename = format!(
            r#"case "$1" in -XshowSettings*) "$real" "$@" 2>&1 |
               sed 's/java.vendor = .*/java.vendor = {name}/; s,java.home = .*,java.home = /{name},' >&2; exit;; esac"#
        );
        make_stand_in(&sandbox.path(name), &rename);
    }
    make_stand_in(&sandbox.path("wrapper"), r#"real="$(dirname "$0")/../../current/bin/java""#);
    for name in ["a", "b"] {
        let _ = fs::remove_file(sandbox.path("current"));
        std::os::unix::fs::symlink(name, sandbox.path("current")).unwrap();
        sandbox.run(&["doctor", "--jdk", "wrapper"]).expect(0, &[&format!("({name})")]);
    }
    for program in ["b/bin/java", "wrapper/bin/java"] {
        fs::set_permissions(sandbox.path(program), fs::Permissions::from_mode(0o644)).unwrap();
        sandbox.run(&["run", CASE, "--jdk", "wrapper"]).expect(2, &["is unusable", "denied"]);
    }
}

#[test]
fn a_version_managers_shim_leads_to_its_jdk() {
    let sandbox = Sandbox::new();
    write_script(&sandbox.path("shims/java"), r#"exec "$CHOSEN/bin/java" "$@""#);
    let path = format!("{}:/usr/bin:/bin", sandbox.path("shims").display());
    let mut command = sandbox.command(&["doctor"]);
    command.env_remove("JAVA_HOME").env("PATH", path).env("CHOSEN", &*REAL_JDK);
    let home = REAL_JDK.canonicalize().unwrap();
    ran(&mut command).expect(0, &[&format!(" at {}\n", home.display())]);
}
