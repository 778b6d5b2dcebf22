use super::*;
use crate::process::hang::java_threads;

// OpenJ9's reports, as release 0.60 wrote them. The javacores have only the lines that are read.
const FAULT: [&str; 2] =
    [include_str!("recorded/fault.javacore.txt"), include_str!("recorded/fault.stderr.txt")];
const ASSERTION: [&str; 2] = [
    include_str!("recorded/assertion.javacore.txt"),
    include_str!("recorded/assertion.stderr.txt"),
];

fn read([javacore, stderr]: [&str; 2]) -> Crash {
    Crash::read(&format!("{javacore}{}", javacore::printed(stderr).unwrap()))
}

fn names(crash: &Crash) -> Vec<&str> {
    innermost_names(&crash.stack).take(2).collect()
}

#[test]
fn a_fault_has_its_signal_its_frames_and_its_address() {
    for crash in [read(FAULT), read(["", FAULT[1]])] {
        assert!(crash.headline.starts_with("SIGSEGV, V  [libj9vm29.so+"), "{crash:?}");
        assert_eq!(names(&crash), ["findModuleForPackageUTF8", "jvmtiGetNamedModule"]);
        assert_eq!(crash.stack.last().unwrap(), NULL_POINTER);
        assert_eq!(foreign_frame(&crash.stack), None);
    }
    assert!(read(FAULT).stack.contains(&"j  conform.Agent.check".to_owned()));
}

#[test]
fn the_code_that_reports_a_crash_is_never_its_place() {
    // This javacore has no names for the frames from the signal on.
    let report = CrashReport::parse(FAULT[0]).unwrap();
    assert_eq!(report.stack[0], "V  [libj9vm29.so+0x5cadb]");
    assert!(report.lacks_callers && !CrashReport::parse(FAULT[1]).unwrap().lacks_callers);
    assert_eq!((report.origin(), report.is_hotspot), (Origin::Jdk, false));
    assert_eq!(report.version.unwrap().to_string(), "21.0.12");

    let crash = read(ASSERTION);
    assert_eq!(names(&crash)[0], "javaCheckAsyncMessages");
    assert!(crash.stack.last().unwrap().contains("AsyncMessageHandler.cpp:203"), "{crash:?}");
}

#[test]
fn a_javacore_on_request_is_a_thread_dump_and_no_crash() {
    let dump = ASSERTION[0].replace("\"traceassert\"", "\"user\"");
    assert!(CrashReport::parse(&dump).is_none());
    let threads = java_threads(&dump).unwrap();
    let start = "thread \"subject\" in races.Course.isRunning < races.Course$Marks.mark < ";
    assert!(threads.len() == 1 && threads[0].starts_with(start), "{threads:?}");
}

fn stack_of(frames: &str) -> Vec<String> {
    hs_err::stack(&format!(
        "#\n\nNative frames: (legend)\n{frames}\nJava frames: (legend)\nj  A.b()V+0\n\nrest"
    ))
}

#[test]
fn the_c_library_crashes_on_behalf_of_its_caller() {
    let in_agent =
        stack_of("C  [libc.so.6+0x1]  strlen+0x2\nC  [libother.so+0x3]\nV  [libjvm.so+0x4]");
    assert_eq!(foreign_frame(&in_agent).and_then(|frame| library(frame)), Some("libother.so"));
    let in_jvm = stack_of("C  [libc.so.6+0x1]\nV  [libjvm.so+0x4]  f()+0x5\nC  [libother.so+0x3]");
    assert_eq!(foreign_frame(&in_jvm), None);
    assert_eq!(in_jvm.last().unwrap(), "j  A.b()V+0");
}

#[test]
fn only_a_jvm_without_symbols_is_stripped() {
    assert!(is_stripped(&stack_of("V  [libjvm.so+0x4]\nV  [libjvm.so+0x5]  JVM_Gc+0x6")));
    assert!(!is_stripped(&stack_of("V  [libjvm.so+0x4]\nV  [libjvm.so+0x5]  f()+0x6")));
    assert!(is_stripped(&stack_of("V  [libjvm.so+0x4]  (method.cpp:7)")));
    assert!(!is_stripped(&stack_of("J 7 c2 A.c()V")));
    assert!(!is_stripped(&[]));
}
