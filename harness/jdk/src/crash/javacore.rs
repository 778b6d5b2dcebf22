//! Reads OpenJ9's javacore, in which each line starts with a tag, and what it prints as it crashes.

use super::report::version;
use super::{Crash, CrashReport, JAVA_FRAMES, NATIVE_FRAMES, fault_at, symbols};
use crate::options::VmOptions;
use crate::usage::{Agents, Usage};
use crate::vm::DumpedThread;
use jvm_conform_base::Collector;
use nix::sys::signal::Signal;

/// The events for which a javacore tells of a crash. It is also written on request.
const FATAL_EVENTS: [(&str, &str); 3] =
    [("\"gpf\"", FAULT), ("\"abort\"", "SIGABRT"), ("\"traceassert\"", ASSERTION)];
const FAULT: &str = "a fatal signal";
const ASSERTION: &str = "a failed assertion";
const PRINTED_FAULT: &str = "Unhandled exception\nType=";
const PRINTED_ASSERTION: &str = "** ASSERTION FAILED **";

/// What OpenJ9 has printed of a crash.
pub fn printed(stderr: &str) -> Option<&str> {
    let start = [PRINTED_FAULT, PRINTED_ASSERTION].iter().filter_map(|it| stderr.find(it)).min();
    Some(&stderr[start?..])
}

/// Takes a javacore, what [`printed`] gives, or both in that order.
pub fn crash(text: &str) -> Option<Crash> {
    let event = match tagged(text, "1TISIGINFO").next() {
        Some(line) => FATAL_EVENTS.iter().find(|(event, _)| line.contains(event))?.1,
        None if text.starts_with(PRINTED_ASSERTION) => ASSERTION,
        None if text.starts_with(PRINTED_FAULT) => FAULT,
        None => return None,
    };
    // A javacore may run out of room for the names of a deep stack.
    let trace = text.lines().skip_while(|line| !line.contains("- Stack Backtrace -")).skip(1);
    let mut native = Vec::from_iter(trace.take_while(|line| !line.starts_with("---")));
    // What is printed may start at the fault.
    let mut below = 0;
    if native.is_empty() {
        native.extend(tagged(own_thread(text), "4XENATIVESTACK"));
        below = native.len();
    }
    // A native stack starts in the code that reports the crash, which ends in such a frame.
    let is_reporter = |line: &&str| match event {
        ASSERTION => line.contains("[libj9trc"),
        _ => line.contains("SignalHandler") || line.contains("abortHandler"),
    };
    let below = native.iter().rposition(is_reporter).map_or(below, |last| last + 1);
    let number = |name| u64::from_str_radix(field(text, name)?, 16).ok();
    let mut stack = Vec::from_iter(native[below..].iter().filter_map(|line| native_frame(line)));
    if super::culprit(&stack).is_none() {
        // The stack ends at the signal, or is missing.
        let module = field(text, "Module").and_then(|path| path.rsplit(['/', '\\']).next());
        let symbol = field(text, "Symbol").unwrap_or_default();
        let offset = || number("RIP").or(number("PC"))?.checked_sub(number("Module_base_address")?);
        let offset = offset().map_or("0x?".to_owned(), |it| format!("{it:#x}"));
        stack = Vec::from_iter(module.map(|name| native_frame_in(name, &offset, symbol)));
    }
    stack.truncate(NATIVE_FRAMES);
    let compiled = field(text, "Compiled_method").or(field(text, "Compiled method"));
    stack.splice(0..0, compiled.map(|method| format!("J  {}", java_method(method))));
    let signal = number("Signal_Number").and_then(|it| Signal::try_from(it as i32).ok());
    let error = signal.map_or(event, |signal| signal.as_str());
    let place = super::culprit(&stack).map(|frame| format!(", {frame}")).unwrap_or_default();
    let java = methods(own_thread(text)).take(JAVA_FRAMES).map(|method| format!("j  {method}"));
    let fault = number("InaccessibleAddress")
        .filter(|_| signal == Some(Signal::SIGSEGV))
        .map(|address| fault_at(address, matches!(number("Signal_Code"), Some(1 | 2))));
    let assertion = text.lines().find_map(|line| Some(&line[line.find(PRINTED_ASSERTION)?..]));
    stack.extend(java.chain(fault.into_iter().chain(assertion).map(str::to_owned)));
    Some(Crash { headline: format!("{error}{place}"), stack })
}

/// Takes a user's javacore, which may be cut off, or a log with what OpenJ9 has printed.
pub fn parse(text: &str) -> Option<CrashReport> {
    let text = &text.replace("\r\n", "\n");
    let Crash { headline, stack } = crash(text).or_else(|| crash(printed(text)?))?;
    let vm = tagged(text, "1CIJAVAVERSION").next().unwrap_or_default();
    let options = Vec::from_iter(tagged(text, "2CIUSERARG").map(str::to_owned));
    let is_named = |gc: &Collector| gc.is_selected_by(&options);
    let collector = Collector::of_openj9().find(is_named).unwrap_or(Collector::Gencon);
    let options = Some(options).filter(|it| !it.is_empty());
    Some(CrashReport {
        vm: format!("OpenJ9 {vm}").trim().to_owned(),
        version: version(vm),
        headline,
        lacks_callers: stack.iter().filter_map(|frame| super::library(frame)).count() == 1,
        stack,
        home: tagged(text, "1CIJAVAHOMEDIR")
            .find_map(|it| Some(it.split_once(':')?.1.trim().into())),
        lacks_stack: own_thread(text).is_empty() && !text.contains("Stack Backtrace"),
        usage: Usage {
            collector: options.is_some().then_some(collector),
            agents: options.as_deref().map(Agents::among),
            options: options.map(VmOptions),
        },
        ..CrashReport::default()
    })
}

/// Each thread of a javacore.
pub fn threads(text: &str) -> Vec<DumpedThread> {
    let threads = text.split("\n3XMTHREADINFO ").skip(1).filter_map(|thread| {
        Some((thread.trim_start().strip_prefix('"')?.split('"').next()?, methods(thread)))
    });
    threads.map(|(name, methods)| (name.to_owned(), methods.collect())).collect()
}

fn own_thread(text: &str) -> &str {
    let own = text.split_once("1XMCURTHDINFO").map_or("", |(_, rest)| rest);
    own.split("1XMTHDINFO").next().unwrap_or_default()
}

fn methods(thread: &str) -> impl Iterator<Item = String> {
    tagged(thread, "4XESTACKTRACE")
        .map(|line| java_method(line.trim_start_matches("at ")))
        .filter(|it| !it.is_empty())
}

/// `a.B.c` for `a/B.c(B.java:1)`.
fn java_method(frame: &str) -> String {
    frame.split('(').next().unwrap_or(frame).replace('/', ".")
}

/// Takes such as `name+0xf (0x7FF1F570FE6C [libj9vm29.so+0x25e6c])`.
fn native_frame(line: &str) -> Option<String> {
    let (library, offset) =
        line.rsplit_once('[')?.1.trim_end_matches([']', ')']).split_once('+')?;
    let name = line.split_once("(0x")?.0.split("+0x").next()?.trim();
    Some(native_frame_in(library, offset, name))
}

fn native_frame_in(library: &str, offset: &str, name: &str) -> String {
    let kind = if library.starts_with("libj9") { 'V' } else { 'C' };
    format!("{kind}  [{library}+{offset}]  {}", symbols::demangled(name)).trim_end().to_owned()
}

/// A javacore has `Name: value` on a line of its own, and the console has several `Name=value`.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let lines = ["1XHEXCPCODE", "1XHEXCPMODULE", "2XHREGISTER"]
        .into_iter()
        .flat_map(|tag| tagged(text, tag));
    let mut in_javacore = lines.filter_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    let words = printed(text).unwrap_or_default().split_whitespace();
    let mut printed = words.filter_map(|word| word.strip_prefix(name)?.strip_prefix('='));
    in_javacore.next().or_else(|| printed.next())
}

fn tagged<'a>(text: &'a str, tag: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| Some(line.strip_prefix(tag)?.strip_prefix(' ')?.trim()))
}
