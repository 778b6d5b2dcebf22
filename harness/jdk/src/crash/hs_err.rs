//! Reads HotSpot's `hs_err` file.

use super::report::version;
use super::{CrashReport, JAVA_FRAMES, NATIVE_FRAMES, fault_at};
use crate::options::VmOptions;
use crate::usage::{Agents, Usage};
use jvm_conform_base::Collector;
use std::path::Path;

const OPENINGS: [&str; 3] = [
    "# A fatal error has been detected",
    "# There is insufficient memory for the Java Runtime",
    "# Problematic frame:",
];
/// How the line `Java VM:` names each collector.
const COLLECTORS: [(&str, Collector); 7] = [
    (" serial gc", Collector::Serial),
    (" parallel gc", Collector::Parallel),
    (" g1 gc", Collector::G1),
    (" shenandoah gc", Collector::Shenandoah),
    (" z gc", Collector::Z),
    (" epsilon gc", Collector::Epsilon),
    (" concurrent mark sweep gc", Collector::Cms),
];

/// Takes a user's report, which may be cut off or lie in a log.
pub fn parse(text: &str) -> Option<CrashReport> {
    let start = OPENINGS.iter().find_map(|opening| text.find(opening))?;
    // A log may put its own prefix before each line.
    let width = text[..start].rsplit('\n').next().unwrap_or_default().len();
    let lines = text[start - width..].lines().map(|it| it.get(width..).unwrap_or_default());
    let text = &Vec::from_iter(lines).join("\n");
    let after = |label: &str| text.lines().find_map(|it| it.strip_prefix(label)).map(str::trim);
    // The last line of a file that is cut off may lack some options.
    let options = after("jvm_args:").or(after("Command Line:")).filter(|it| !text.ends_with(it));
    let options = (options.or(after("VM Arguments:").filter(|_| text.contains("java_command"))))
        .map(|line| Vec::from_iter(line.split_whitespace().map(str::to_owned)));
    let (vm, stack) = (after("# Java VM:").unwrap_or_default(), stack(text));
    let agents = options.as_deref().map(Agents::among).map(|named| {
        // An agent may have been attached later.
        let listed = text.lines().skip_while(|it| *it != "JVMTI agents:").skip(1);
        let mut listed = listed.take_while(|line| !line.is_empty());
        let has_java = named.has_java || text.contains("libinstrument.");
        let is_called = !has_java && stack.iter().any(|frame| frame.contains("Jvmti"));
        let has_native = is_called || listed.any(|line| !line.contains("instrumentlib"));
        Agents { has_java, has_native: named.has_native || has_native, seen: None }
    });
    let collector = COLLECTORS.iter().find(|(name, _)| vm.contains(name)).map(|it| it.1);
    let jvm = text.lines().filter(|line| line.ends_with("/libjvm.so")).find_map(|line| {
        let path = Path::new(&line[line.find('/')?..]);
        let home = path.ancestors().find(|it| it.ends_with("lib"))?.parent()?;
        // JDK 8 keeps the JVM in a JRE of its own.
        Some(home.parent().filter(|_| home.ends_with("jre")).unwrap_or(home).to_owned())
    });
    Some(CrashReport {
        lacks_callers: false,
        vm: vm.split([',', ')']).next().unwrap_or_default().replacen(" (", " ", 1),
        is_hotspot: true,
        version: after("# JRE version:")
            .and_then(version)
            .or_else(|| version(&text[text.rfind(" JRE (")?..]).or_else(|| version(vm))),
        headline: headline(text),
        lacks_stack: !text.contains("Native frames: (") && !text.contains("Java frames:"),
        usage: Usage { collector, options: options.map(VmOptions), agents },
        stack,
        home: jvm,
    })
}

/// The error and the problematic frame, from the comment that opens a report.
pub fn headline(report: &str) -> String {
    let lines = opening(report);
    let error = lines.iter().take_while(|line| !line.starts_with("JRE version")).take(2).copied();
    let parts: Vec<&str> = (error.chain(problematic_frame(report)))
        .map(|line| line.split(", pid=").next().unwrap_or(line))
        .collect();
    if parts.is_empty() { "a fatal error".to_owned() } else { parts.join(", ") }
}

fn opening(report: &str) -> Vec<&str> {
    (report.lines().take_while(|line| line.starts_with('#')))
        .map(|line| line[1..].trim())
        .filter(|line| !line.is_empty() && !line.starts_with("A fatal error"))
        .collect()
}

fn problematic_frame(report: &str) -> Option<&str> {
    opening(report).into_iter().skip_while(|line| *line != "Problematic frame:").nth(1)
}

/// The innermost native frames, then those of Java, and then what even a build without symbols
/// tells: the VM's operation, that the thread is none of its own, an assertion and a bad address.
pub fn stack(report: &str) -> Vec<String> {
    let section = |heading: &'static str| {
        let lines = report.lines().skip_while(move |line| !line.starts_with(heading)).skip(1);
        let is_heading = |line: &str| line.starts_with("Java frames") || line.ends_with(':');
        lines.take_while(move |line| !line.is_empty() && !is_heading(line))
    };
    let mut native: Vec<&str> = section("Native frames: (").take(NATIVE_FRAMES).collect();
    // A failed assertion names its source file, also on Zero, which has no native frames.
    let assertion = opening(report).into_iter().find(|line| line.starts_with("Internal Error"));
    let assertion = assertion.and_then(|line| line.split(", pid=").next());
    if native.is_empty() {
        native.extend(problematic_frame(report).or(assertion));
    }
    let mut java: Vec<&str> = section("Java frames: (").take(JAVA_FRAMES).collect();
    if java.is_empty() {
        // Zero lists each word of each frame.
        let methods = report
            .lines()
            .filter_map(|line| line.split_once("istate->_method ")?.1.split_once("= "));
        java.extend(methods.map(|(_, method)| method).take(JAVA_FRAMES));
    }
    let is_circumstance = |line: &&str| {
        line.starts_with("VM_Operation") || *line == "Current thread is native thread"
    };
    let assertion = assertion.filter(|line| !native.contains(line));
    let circumstances =
        report.lines().filter(is_circumstance).chain(assertion).chain(fault(report));
    let all = native.into_iter().chain(java).chain(circumstances);
    all.map(|frame| frame.trim().to_owned()).collect()
}

fn fault(report: &str) -> Option<&'static str> {
    let line =
        report.lines().find(|line| line.starts_with("siginfo:") && line.contains("SIGSEGV"))?;
    let address = u64::from_str_radix(line.rsplit_once("0x")?.1.trim(), 16).ok()?;
    Some(fault_at(address, line.contains("(SEGV_")))
}

#[test]
fn zero_has_its_methods_among_the_words_of_its_frames() {
    let words = " 0x10: stack_word[0]   = 0x2\n 0x18: istate->_method       = a.B.c(I)J\n\n";
    assert_eq!(stack(&format!("#\n\nJava frames:\n{words}{words}")), ["a.B.c(I)J"; 2]);
}
