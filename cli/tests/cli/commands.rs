//! Selection, options and exit codes.

use crate::support::*;
use std::process::Stdio;

const G1_CASE: &str = "gc::g1_pauses::log_shows_the_pause[pause=Full]";

#[test]
fn list_selects_without_a_jdk() {
    let sandbox = Sandbox::new();
    let list = |arguments: &[&str]| {
        ran(sandbox.command(&["list"]).args(arguments).env("JAVA_HOME", "/none"))
            .expect(0, &[])
            .stdout
    };
    assert_eq!(list(&[CASE, G1_CASE]), format!("{CASE}\n{G1_CASE}\n"));
    assert_eq!(list(&[CASE, G1_CASE, "--suite", "gc"]), format!("{G1_CASE}\n"));
    assert_eq!(list(&[CASE, G1_CASE, "--covers", "UseG1GC"]), format!("{G1_CASE}\n"));
}

#[test]
fn bad_usage_exits_2_and_names_the_cause() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        (&["no_such_case"][..], "matches no case"),
        (&["--suite", "jvmpi"], "no suite `jvmpi`"),
        (&["--covers", "SampledObjectAloc"], "did you mean `SampledObjectAlloc`"),
        (&["--jdk", "/no/such/jdk"], "no JDK at /no/such/jdk"),
        (&["--jdk", "."], "no bin/java"),
        (&["--jobs", "0"], "--jobs"),
        (&["--repeat", "0"], "--repeat"),
        (&["--timeout-factor", "-1"], "above 0"),
        (&["--timeout-factor", "NaN"], "above 0"),
        (&["--deny", "flaky"], "unexpected-pass"),
        (&["--vm-option", "-XX:+NoSuchFlag"], "NoSuchFlag"),
        (&["--known-defects", "absent.toml"], "absent.toml"),
        (&["--json", "."], "it is a folder"),
        (&["--junit", "a", "--html", "./a"], "two reports"),
        (&["--rerun-failed", "absent.json"], "absent.json"),
        (&["--compile-jdk", "."], "--compile-jdk is unusable"),
    ] {
        ran(sandbox.command(&["run"]).args(arguments)).expect(2, &[cause]);
    }
    ran(sandbox.command(&["run"]).env("JVM_CONFORM_CACHE", "a:b"))
        .expect(2, &["JVM_CONFORM_CACHE"]);
}

#[test]
fn a_part_of_a_selection_that_matches_nothing_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run(&["list", CASE, "splicng"]).expect(0, &["warning: the filter `splicng`"]);
    sandbox.run(&["list", "--covers=UseG1GC", "--covers=UseG2GC"]).expect(0, &["covers `UseG2GC`"]);
    assert_eq!(sandbox.run(&["list", CASE, G1_CASE]).stderr, "");
}

#[test]
fn a_report_on_stdout_has_it_to_itself() {
    let ran = Sandbox::new().run(&["run", CASE, "--json", "-"]).expect(0, &["total"]);
    let file: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let vm = &file["results"][0]["vm"];
    for key in ["name", "vendor", "build"] {
        assert!(ran.stderr.contains(vm[key].as_str().unwrap()), "{vm}");
    }
}

#[test]
fn a_contradicting_option_skips_with_its_reason() {
    let sandbox = Sandbox::new();
    let reason = "needs gc.g1: --vm-option -XX:+UseSerialGC rules it out";
    let arguments = [G1_CASE, "--vm-option", "-XX:+UseSerialGC"];
    let counted = format!("1  {reason}");
    ran(sandbox.command(&["run"]).args(arguments))
        .expect(2, &[&format!("skip  {G1_CASE}: {reason}"), &counted, "nothing was checked"]);
    ran(sandbox.command(&["run", "--deny", "skip"]).args(arguments)).expect(1, &[]);
    ran(sandbox.command(&["doctor"]).args(arguments)).expect(0, &["1 would be skipped", &counted]);
}

#[test]
fn rtm_off_skips_and_a_result_says_which_tsx_ran() {
    let sandbox = Sandbox::new();
    let case = "rtm::elision::uncontended_lock_is_a_transaction[lock=Inflated]";
    sandbox.run(&["run", case, "--rtm", "off"]).expect(2, &[&format!("skip  {case}: needs rtm: ")]);
    sandbox.run(&["run", case, CASE, "--rtm", "software", "--json", "results.json"]).expect(0, &[]);
    let result = sandbox.first_result();
    // The JDK may have no RTM locking, or the machine no ptrace.
    assert_eq!(result["rtm"] == "software", result["verdict"] == "pass", "{result}");
}

#[test]
fn an_option_reaches_the_jvm_and_its_logs_disturb_no_snapshot() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["run", CASE, "--vm-option=-verbose:class", "--json", "results.json"])
        .expect(0, &["pass"]);
    assert_eq!(sandbox.first_result()["launches"][0]["argv"][1], "-verbose:class");
}

#[test]
fn option_variables_are_dropped_and_mentioned_once() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["run", CASE, "--repeat", "2"]);
    let ran = ran(command.env("_JAVA_OPTIONS", "-XX:+NoSuchFlag").env("JAVA_TOOL_OPTIONS", ""))
        .expect(0, &[]);
    assert_eq!(ran.stderr.matches("_JAVA_OPTIONS").count(), 1);
}

#[test]
fn concurrent_runs_share_a_cold_cache() {
    let sandbox = Sandbox::new();
    let start = || {
        sandbox
            .command(&["run", CASE])
            .env("JVM_CONFORM_CACHE", "cache")
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut run in [start(), start(), start()] {
        assert!(run.wait().unwrap().success());
    }
    let builds = std::fs::read_dir(sandbox.path("cache/guests"))
        .unwrap()
        .flatten()
        .filter(|entry| entry.path().is_dir());
    assert_eq!(builds.count(), 1);
    assert_eq!(std::fs::read_dir(sandbox.path("cache/runs")).unwrap().count(), 0);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for arguments in [&["list"][..], &["coverage"], &["run", CASE]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(ran(sandbox.command(arguments).stdout(writer)).expect(0, &[]).stderr, "");
    }
}

#[test]
fn coverage_names_the_cases_and_the_gaps() {
    let sandbox = Sandbox::new();
    let case = "jvmti::sampling::negative_interval_is_observed";
    let covered = format!("  SetHeapSamplingInterval (1)\n    {case}\n");
    sandbox
        .run(&["coverage", case])
        .expect(0, &[&covered, "functions: 1 of 151", "events: 0 of 34", "no case: PopFrame"]);
    let for_errors = ["functions: 0 of 151", "tried for errors only: PopFrame"];
    sandbox.run(&["coverage", "universal_errors"]).expect(0, &for_errors);
}

#[test]
fn coverage_has_a_case_for_each_method_that_the_jdk_declares() {
    let interfaces = ["Instrumentation", "ClassFileTransformer"];
    let coverage =
        Sandbox::new().run(&["coverage"]).expect(0, &["methods: 17 of 17 covered"]).stdout;
    for interface in interfaces {
        let mut javap = std::process::Command::new(REAL_JDK.join("bin/javap"));
        let members = ran(javap.arg(format!("java.lang.instrument.{interface}"))).expect(0, &["("]);
        for (head, _) in members.stdout.lines().filter_map(|line| line.split_once('(')) {
            let item = format!("  {interface}.{} (", head.rsplit(' ').next().unwrap());
            assert!(coverage.contains(&item), "{item}");
        }
    }
}
