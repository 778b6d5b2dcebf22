//! `defects --crash`, on reports that the real JDK writes.

use crate::support::*;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::Command;

const FINDING: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/findings/null-property-crashes");

/// Crashes as its option says, by a fault of its own.
const FAULTY_AGENT: &str = r#"
#include <jvmti.h>
#include <string.h>
static char *how;
static void JNICALL started(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    if (strcmp(how, "itself") == 0) *(volatile int *)8 = 0;
    how = (char *)(*jni)->GetObjectClass(jni, (jobject)16);
}
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *option, void *reserved) {
    jvmtiEnv *jvmti;
    jvmtiEventCallbacks callbacks = {.VMInit = started};
    how = strdup(option);
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
}"#;

/// The report of a JVM with the agent that this source makes.
fn crash(sandbox: &Sandbox, source: &str, option: &str) -> String {
    build_agent(sandbox, source);
    let mut java = Command::new("sh");
    java.args(["-c", r#"ulimit -c 0; "$@""#, "sh"]).arg(REAL_JDK.join("bin/java"));
    java.args([
        "-Dexample=old",
        "-XX:ErrorFile=hs_err.log",
        &format!("-agentpath:./libmine.so={option}"),
        "-version",
    ]);
    ran(java.current_dir(sandbox.path("")));
    let report = sandbox.path("hs_err.log");
    let text = String::from_utf8_lossy(&fs::read(&report).unwrap()).into_owned();
    fs::remove_file(report).unwrap();
    text
}

fn look_up(sandbox: &Sandbox, report: &str) -> Value {
    fs::write(sandbox.path("crash é.log"), report).unwrap();
    let ran =
        sandbox.run(&["defects", "--crash", "crash é.log", "--format", "json"]).expect(0, &[]);
    serde_json::from_str(&ran.stdout).unwrap()
}

#[test]
fn a_listed_crash_is_recognised_also_cut_off_or_from_a_log() {
    let sandbox = Sandbox::new();
    let source = fs::read_to_string(Path::new(FINDING).join("libNullPropertyCrashes.c")).unwrap();
    let report = crash(&sandbox, &source, "");
    let logged = String::from_iter(report.lines().map(|line| format!("12:00:01 app | {line}\r\n")));
    let cut = &report[..report.find("Registers:").unwrap()];
    for text in [&report, cut, &format!("\u{feff}{logged}")] {
        let answer = look_up(&sandbox, text);
        assert_eq!(answer["defects"][0]["id"], "null-property-crashes", "{answer:#}");
        assert!(
            answer["crash"]["version"].as_str().unwrap().starts_with(&real_release().to_string())
        );
    }
    sandbox.run(&["defects", "crash é.log"]).expect(0, &["a known defect", "null value"]);
    sandbox.run(&["defects", "JvmtiEnv::SetSystemProperty"]).expect(0, &["null-property-crashes"]);
}

#[test]
fn an_agents_own_fault_is_no_known_defect() {
    let sandbox = Sandbox::new();
    let answer = look_up(&sandbox, &crash(&sandbox, FAULTY_AGENT, "itself"));
    assert_eq!(answer["defects"], json!([]));
    assert_eq!(answer["crash"]["origin"], json!({"kind": "agent", "library": "libmine.so"}));
    look_up(&sandbox, &crash(&sandbox, FAULTY_AGENT, "through-jni"));
    let parts = ["No known defect matches", "in a call from libmine"];
    sandbox.run(&["defects", "--crash", "crash é.log", "--format", "markdown"]).expect(0, &parts);
}

#[test]
fn a_javacore_tells_its_place_and_another_file_is_refused() {
    let sandbox = Sandbox::new();
    let javacore = "1TISIGINFO     Dump Event \"gpf\" (00002000) received
1XHEXCPCODE    Signal_Number: 0000000B
1XHEXCPMODULE  Module: /opt/tools/libtool.so
1XHEXCPMODULE  Symbol: sample
1CIJAVAVERSION JRE 21 Linux amd64-64 (build 21.0.7+6)
2CIUSERARG               -agentlib:tool
";
    let crash = look_up(&sandbox, javacore)["crash"].take();
    assert_eq!(crash["version"], "21.0.7");
    assert_eq!(crash["origin"], json!({"kind": "agent", "library": "libtool.so"}));
    fs::write(sandbox.path("other"), javacore.replace("gpf", "user")).unwrap();
    sandbox.run(&["defects", "--crash", "other"]).expect(2, &["neither"]);
}

#[test]
fn openj9_has_its_own_defects_and_none_of_hotspots() {
    let sandbox = Sandbox::new();
    let printed = include_str!("../../../harness/jdk/src/crash/recorded/fault.stderr.txt");
    let answer = look_up(&sandbox, &format!("an earlier line\n{printed}").replace('\n', "\r\n"));
    assert_eq!(answer["defects"][0]["id"], "openj9-named-module-crashes", "{answer:#}");

    // A javacore may have only the frame that crashed.
    let javacore = include_str!("../../../harness/jdk/src/crash/recorded/fault.javacore.txt");
    let answer = look_up(&sandbox, javacore);
    assert_eq!(answer["defects"], json!([]));
    assert!(answer["crash"]["limits"].to_string().contains("lacks the callers"), "{answer:#}");
    let symbol = "1XHEXCPMODULE  Symbol: findModuleForPackageUTF8\n2XHREGISTER";
    let found = look_up(&sandbox, &javacore.replace("2XHREGISTER", symbol))["defects"][0].take();
    assert_eq!([&found["id"], &found["match"]], ["openj9-named-module-crashes", "possible"]);

    // `defects` reads only this file of a JDK.
    fs::create_dir_all(sandbox.path("semeru/bin")).unwrap();
    fs::copy(REAL_JDK.join("bin/java"), sandbox.path("semeru/bin/java")).unwrap();
    let release = "IMPLEMENTOR=\"Eclipse OpenJ9\"\nJAVA_VERSION=\"21.0.12\"\n";
    fs::write(sandbox.path("semeru/release"), release).unwrap();
    let ids = |jdk: &str| -> Vec<String> {
        let ran = sandbox.run(&["defects", "--jdk", jdk, "--format", "json"]).expect(0, &[]);
        let answer: Value = serde_json::from_str(&ran.stdout).unwrap();
        let defects = answer["defects"].as_array().unwrap();
        defects.iter().map(|defect| defect["id"].as_str().unwrap().to_owned()).collect()
    };
    assert!(ids("21.0.12").iter().all(|id| !id.starts_with("openj9-")));
    let (own, mut shared): (Vec<_>, Vec<_>) =
        ids("./semeru").into_iter().partition(|id| id.starts_with("openj9-"));
    assert!(own.contains(&"openj9-pop-keeps-monitors".to_owned()), "{own:?}");
    // These are in the class library or in Truffle, which the two JVMs have in common.
    shared.retain(|id| !id.starts_with("truffle-"));
    shared.sort();
    assert_eq!(
        shared,
        [
            "agent-options-are-garbled",
            "empty-class-file-is-ignored",
            "jar-path-is-refused",
            "wrong-transformer-is-removed"
        ]
    );
}
