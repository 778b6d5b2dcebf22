//! A native agent's misuse of JVMTI and JNI.

use super::*;

const SOURCE: &str = include_str!("careless.c");

pub(super) fn careless() -> Sandbox {
    let sandbox = Sandbox::new();
    build_agent(&sandbox, SOURCE);
    sandbox
}

pub(super) fn check_native(sandbox: &Sandbox, fault: &str, options: &[&str]) -> Ran {
    let agent = format!("--agent=-agentpath:libmine.so={fault}");
    let mut command = sandbox.command(&["check-agent", &agent, "--runs=1"]);
    ran(command.args(options).args(["--", "-cp"]).arg(&*BUILT).args(["Program", "steady"]))
}

/// Each fault has the finding of this id, in this callback, on the line that has this text.
fn assert_found(faults: &[(&str, &str, Option<&str>, &str)]) {
    let sandbox = careless();
    for (fault, id, callback, code) in faults {
        let ran = check_native(&sandbox, fault, &["--json=-"]).expect(1, &[]);
        let all = findings(&ran);
        let found = all.iter().find(|it| it["id"] == *id).expect(&ran.stderr);
        let line = SOURCE.lines().position(|line| line.contains(code)).unwrap() + 1;
        assert_eq!(
            (found["callback"].as_str(), &found["place"]["line"]),
            (*callback, &line.into()),
            "{fault}"
        );
        assert!(found["place"]["file"].as_str().unwrap().ends_with("agent.c"));
    }
}

#[test]
fn memory_that_is_lost_or_wrongly_freed_is_found() {
    let (prepare, start) = (Some("ClassPrepare"), Some("ThreadStart"));
    assert_found(&[
        ("leaks", "memory-leak GetClassSignature in prepared", prepare, "TI(GetClassSignature"),
        (
            "leaks-inside",
            "memory-leak GetLocalVariableTable in name_methods",
            prepare,
            "TI(GetLocalVariableTable",
        ),
        ("hoards", "memory-leak GetThreadInfo in thread_started", start, "] = info.name"),
        ("frees-twice", "bad-deallocation Deallocate in prepared", prepare, "!IS(\"leaks\")"),
        ("frees-foreign", "bad-deallocation Deallocate in thread_started", start, "FREE(malloc"),
    ]);
}

#[test]
fn calls_at_the_wrong_time_are_found() {
    assert_found(&[
        (
            "calls-early",
            "wrong-phase GetAllThreads in Agent_OnLoad",
            Some("Agent_OnLoad"),
            "calls-early",
        ),
        (
            "lacks-capability",
            "missing-capability GetSourceFileName in prepared",
            Some("ClassPrepare"),
            "lacks-capability",
        ),
        (
            "calls-in-gc",
            "forbidden-call GetPhase in collected",
            Some("GarbageCollectionFinish"),
            "calls-in-gc",
        ),
        (
            "calls-in-walk",
            "forbidden-call GetVersionNumber in visited",
            Some("jvmtiHeapIterationCallback"),
            "calls-in-walk",
        ),
        (
            "ignores-exception",
            "jni-misuse NewStringUTF in started",
            Some("VMInit"),
            "JNI(NewStringUTF, \"late",
        ),
    ]);
}

#[test]
fn references_ids_and_monitors_that_are_kept_too_long_are_found() {
    let start = Some("ThreadStart");
    assert_found(&[
        (
            "keeps-argument",
            "invalid-reference GetSuperclass in prepared",
            Some("ClassPrepare"),
            "JNI(GetSuperclass",
        ),
        (
            "keeps-result",
            "invalid-reference CallStaticObjectMethod in call_java",
            start,
            "JNI(CallStaticObjectMethod",
        ),
        (
            "shares-reference",
            "invalid-reference GetObjectClass in visit",
            None,
            "JNI(GetObjectClass",
        ),
        ("keeps-method-id", "invalid-id GetMethodName in thread_started", start, "keeps-method-id"),
        (
            "keeps-monitor",
            "raw-monitor RawMonitorEnter in thread_started",
            start,
            "TI(RawMonitorEnter, own",
        ),
        ("exits-unowned", "raw-monitor RawMonitorExit in thread_started", start, "exits-unowned"),
    ]);
}

#[test]
fn a_new_class_file_has_to_come_from_allocate() {
    let ran = check_native(&careless(), "gives-foreign", &["--json=-"]).expect(1, &[]);
    assert_eq!(ids(&ran), ["bad-deallocation ClassFileLoadHook in offered"]);
}

#[test]
fn what_only_looks_like_a_fault_is_none() {
    let sandbox = careless();
    for mode in ["sound-cache", "sound-java", "sound-monitor"] {
        check_native(&sandbox, mode, &[]).expect(0, &["The calls of libmine.so were watched"]);
    }
    if cfg!(target_arch = "x86_64") {
        check_native(&sandbox, "sound-probe", &[])
            .expect(0, &["handles an error that it provokes"]);
    }
}

#[test]
fn an_agent_is_watched_without_a_program_too() {
    let ran = careless().run(&["check-agent", "--agent=-agentpath:libmine.so=leaks", CASE]);
    ran.expect(1, &["changes none of 1 cases", "memory-leak GetClassSignature in prepared"]);
}

#[test]
fn stress_finds_a_fault_that_needs_a_late_attach() {
    let sandbox = careless();
    check_native(&sandbox, "fails-late", &[]).expect(0, &[]);
    let ran = check_native(&sandbox, "fails-late", &["--time=0.001s"]);
    ran.expect(
        1,
        &[
            "wrong-phase SetSystemProperty in Agent_OnAttach",
            "Under stress, the agent was watched in",
        ],
    );
}
