//! Reads a JVM's report of a fatal error.

pub(crate) mod hs_err;
pub(crate) mod javacore;
mod report;
pub mod symbols;
#[cfg(test)]
mod tests;

pub use report::{CrashReport, Origin};

use crate::vm;

/// Stands in a stack for a fault at an address in the first page.
const NULL_POINTER: &str = "null pointer dereference";
/// Stands for a fault at any other address.
const INVALID_ADDRESS: &str = "invalid address";

/// How many frames count as the place of a crash.
const NATIVE_FRAMES: usize = 12;
const JAVA_FRAMES: usize = 3;

/// Libraries that crash on behalf of their caller.
const SYSTEM_LIBRARIES: [&str; 11] = [
    "libc.",
    "libc-",
    "libpthread",
    "libstdc++",
    "libgcc_s",
    "libsystem_",
    "ld-musl",
    "ntdll.",
    "KERNELBASE.",
    "ucrtbase.",
    "VCRUNTIME",
];
/// The JVM's own library, on any system.
const JVM_LIBRARIES: [&str; 2] = ["libjvm.", "jvm.dll"];
/// The JDK's own libraries, beside the JVM, in which a defect of it may show.
const JDK_LIBRARIES: [&str; 13] = [
    "libj9",
    "libjclse",
    "libomrsig.",
    "libjvm.",
    "jvm.dll",
    "libjava.",
    "libjli.",
    "libinstrument.",
    "libverify.",
    "libmanagement",
    "libzip.",
    "libjimage.",
    "libattach.",
];

/// How a JVM that the harness started has crashed.
#[derive(Debug, Default)]
pub struct Crash {
    /// The error, and the frame in which it happened.
    pub headline: String,
    /// The innermost native frames, then those of Java, and then what even a build without symbols
    /// tells, such as a failed assertion or a bad address. Frames are written as HotSpot does.
    pub stack: Vec<String>,
}

impl Crash {
    /// Takes a crash report, or what a JVM has printed of one.
    pub fn read(report: &str) -> Self {
        vm::ALL.iter().find_map(|kind| kind.read_crash(report)).unwrap_or_default()
    }
}

/// Names a fault at this address.
fn fault_at(address: u64, is_mapping_error: bool) -> &'static str {
    // For an address that is not even canonical, the kernel gives another code and the address 0.
    if address < 4096 && is_mapping_error { NULL_POINTER } else { INVALID_ADDRESS }
}

/// `libjvm.so` for `V  [libjvm.so+0x8d1c2f]  Method::name()+0xf`.
pub fn library(frame: &str) -> Option<&str> {
    Some(frame.strip_prefix(['V', 'C'])?.trim_start().strip_prefix('[')?.split_once("+0x")?.0)
}

/// The frames from the culprit outwards, without what differs between two runs.
pub fn innermost_names(stack: &[String]) -> impl Iterator<Item = &str> {
    let frames = stack.iter().skip_while(|frame| is_of_the_system(frame));
    frames.filter_map(|frame| {
        let name = match frame.split_once(']').filter(|_| library(frame).is_some()) {
            Some((place, _)) if !has_name(frame) => return place.split('[').nth(1),
            Some((_, function)) => function.trim(),
            None => frame
                .split_whitespace()
                .find(|word| word.contains(['.', '~']) && !word.starts_with('('))?,
        };
        name.split(['(', '+']).next()
    })
}

/// After a failed assertion, a frame without a name may still have its source line.
fn has_name(frame: &str) -> bool {
    frame.split_once(']').is_some_and(|(_, rest)| !rest.is_empty() && !rest.trim().starts_with('('))
}

fn is_in(libraries: &[&str], frame: &str) -> bool {
    library(frame).is_some_and(|name| libraries.iter().any(|known| name.starts_with(known)))
}

/// Whether the frame is in a library that only acts on behalf of its caller.
pub fn is_of_the_system(frame: &str) -> bool {
    is_in(&SYSTEM_LIBRARIES, frame)
}

/// The innermost frame that is not in a library of the system.
pub fn culprit(stack: &[String]) -> Option<&String> {
    stack.iter().find(|frame| !is_of_the_system(frame))
}

/// The frame that crashed, if it is in a library that is not the JDK's.
pub fn foreign_frame(stack: &[String]) -> Option<&String> {
    culprit(stack).filter(|frame| library(frame).is_some() && !is_in(&JDK_LIBRARIES, frame))
}

/// Whether the crash is in a JVM that has no symbols, so that its library is all that can be told.
pub fn is_stripped(stack: &[String]) -> bool {
    let own = stack.iter().filter(|frame| is_in(&JVM_LIBRARIES, frame));
    // Even a stripped JVM names the functions that it exports.
    let mut internal = own.filter(|frame| !frame.contains(" JVM_") && !frame.contains(" JNI_"));
    culprit(stack).is_some_and(|frame| is_in(&JVM_LIBRARIES, frame))
        && internal.all(|frame| !has_name(frame))
}
