//! OpenJ9's ways.

mod jit;

use super::{DumpedThread, Implementation};
use crate::crash::{Crash, CrashReport, javacore};
use crate::probe::{Answer, Answers, Prober, Profile, present};
use crate::process::Finished;
use anyhow::bail;
use jvm_conform_base::{Collector, Words};
use std::path::Path;

/// These come before a launch's own options, also in javac and in the JVMs that a guest starts.
const DEFAULTS: [&str; 5] = [
    // It would else fill a cache in the user's home.
    "-Xshareclasses:none",
    // It would else write a core file, whatever the limit, and dump at an `OutOfMemoryError` too.
    "-Xdump:none",
    "-Xdump:java:events=gpf+abort+traceassert,file=javacore.crash.%pid.txt,request=preempt",
    // Without exclusive access, which a hung JVM may never give.
    "-Xdump:java:events=user,file=/STDOUT/,request=preempt",
    // Else only the last `-Xjit` counts.
    "-XX:+MergeCompilerOptions",
];
/// Has it refuse an `-XX` flag that it does not know, which it otherwise ignores in silence. It
/// crashes if that goes with `-Xshareclasses:none`, so it is told to read a cache that is not there.
const STRICT: [&str; 2] =
    ["-Xshareclasses:readonly,nonfatal,silent,cacheDir=.", "-XX:-IgnoreUnrecognizedXXColonOptions"];
const RECORDING: &str = "-XX:StartFlightRecording";
/// HotSpot's flags that mean the same on OpenJ9 if it knows them. It has no table of its flags.
const SHARED_FLAGS: [(&str, &str); 7] = [
    ("StartFlightRecording", RECORDING),
    ("MaxDirectMemorySize", "-XX:MaxDirectMemorySize=1m"),
    ("ActiveProcessorCount", "-XX:ActiveProcessorCount=1"),
    ("EnableDynamicAgentLoading", "-XX:+EnableDynamicAgentLoading"),
    ("ExitOnOutOfMemoryError", "-XX:+ExitOnOutOfMemoryError"),
    ("DisableExplicitGC", "-XX:+DisableExplicitGC"),
    ("HeapDumpOnOutOfMemoryError", "-XX:+HeapDumpOnOutOfMemoryError"),
];
/// The ids of its messages about an option that it does not know, which no locale changes.
const REFUSALS: [&str; 2] = ["JVMJ9VM007", "JVMJ9GC040"];

/// Eclipse OpenJ9, as in IBM Semeru.
#[derive(Debug)]
pub struct OpenJ9;

impl Implementation for OpenJ9 {
    fn capability(&self) -> &'static str {
        "vm.openj9"
    }

    fn is_named(&self, title: &str) -> bool {
        title.contains("OpenJ9")
    }

    fn environment(&self) -> Vec<(String, String)> {
        vec![("OPENJ9_JAVA_OPTIONS".to_owned(), DEFAULTS.join(" "))]
    }

    fn probe(&self, prober: &Prober, same_vm: Option<&Answers>) -> Answer {
        let plain = prober.java(&[&STRICT[..], &["-version"]].concat())?;
        if prober.has_options()
            && let Some(line) = plain.stderr.lines().find(|line| line.starts_with(REFUSALS[0]))
        {
            bail!("OpenJ9 would ignore an option in silence: {line}");
        }
        let has_jit = plain.into_success("java -version")?.says("JIT enabled");
        let mut capabilities = Vec::from_iter(present([("compiler.j9", has_jit)]));
        if let Some(bare) = same_vm {
            let is_fixed = |name: &&String| name.starts_with("gc.") || name.starts_with("flag.");
            capabilities.extend(bare.profile.capabilities.iter().filter(is_fixed).cloned());
            return Ok(capabilities);
        }
        let policies = Vec::from_iter(Collector::of_openj9().map(|policy| {
            move || {
                let has_it = prober.takes(policy.flags(), &REFUSALS)?;
                Ok(present([(&policy.capability(), has_it)]).collect())
            }
        }));
        let flags = SHARED_FLAGS.map(|(name, flag)| {
            move || {
                let is_known = prober.takes([&STRICT[..], &[flag]].words(), &REFUSALS)?;
                Ok(present([(&format!("flag.{name}"), is_known)]).collect())
            }
        });
        Ok([capabilities, prober.ask(&policies)?, prober.ask(&flags)?].concat())
    }

    fn translate(&self, flags: &[String]) -> Vec<String> {
        let mut flags = jit::translate(flags);
        flags.retain(|flag| !flag.starts_with("-XX:+Unlock"));
        for flag in &mut flags {
            if flag.starts_with(RECORDING) {
                // Its flight recorder has no settings to choose from.
                flag.truncate(RECORDING.len());
            } else if flag == "-XX:-UseGCOverheadLimit" {
                *flag = "-Xdisableexcessivegc".to_owned();
            }
        }
        flags
    }

    fn flag_check(&self) -> &'static [&'static str] {
        &STRICT
    }

    fn quick_start(&self, _: &Profile) -> &'static [&'static str] {
        &["-Xquickstart"]
    }

    fn crash_folder_option(&self, folder: &Path) -> String {
        format!("-Xdump:directory={}", folder.display())
    }

    fn is_crash_report(&self, file_name: &str) -> bool {
        file_name.starts_with("javacore.crash.")
    }

    /// The report waits for locks that the crashed thread may hold.
    fn crash_mark(&self) -> Option<&'static str> {
        Some("JVMDUMP039I Processing dump event \"gpf\"")
    }

    fn printed_crash<'a>(&self, finished: &'a Finished) -> Option<&'a str> {
        javacore::printed(&finished.stderr)
    }

    fn read_crash(&self, report: &str) -> Option<Crash> {
        javacore::crash(report)
    }

    fn read_users_report(&self, text: &str) -> Option<CrashReport> {
        javacore::parse(text)
    }

    fn dump_marks(&self) -> [&'static str; 2] {
        ["1TISIGINFO", "END OF DUMP"]
    }

    fn threads_in(&self, dump: &str) -> Vec<DumpedThread> {
        javacore::threads(dump)
    }
}
