//! HotSpot's ways.

use super::{DumpedThread, Implementation};
use crate::crash::{Crash, CrashReport, hs_err};
use crate::options::{VmOptions, flag_values};
use crate::probe::{Answer, Answers, Prober, Profile, present};
use crate::process::Finished;
use anyhow::{Result, anyhow};
use jvm_conform_base::Collector;
use jvm_conform_base::protocol::names_hotspot;
use std::collections::BTreeSet;
use std::path::Path;

/// The options that make HotSpot print all its flags, also the diagnostic and experimental ones.
pub const FLAG_TABLE: [&str; 3] =
    ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions", "-XX:+PrintFlagsFinal"];
/// What it says of a collector that was left out of it, or that another option excludes.
const REFUSALS: [&str; 4] =
    ["not supported", "Unrecognized VM option", "Multiple garbage", "Conflicting collector"];

/// OpenJDK's own JVM, with any compiler.
#[derive(Debug)]
pub struct HotSpot;

impl Implementation for HotSpot {
    fn capability(&self) -> &'static str {
        "vm.hotspot"
    }

    fn is_named(&self, title: &str) -> bool {
        names_hotspot(title)
    }

    fn probe(&self, prober: &Prober, same_vm: Option<&Answers>) -> Answer {
        let table = prober.java(&[&FLAG_TABLE[..], &["-version"]].concat())?;
        let table = table.into_success("java -XX:+PrintFlagsFinal")?.stdout;
        let flags = BTreeSet::from_iter(flag_values(&table).into_keys());
        let mut capabilities: Vec<String> =
            flags.iter().map(|name| format!("flag.{name}")).collect();
        // A JVMCI compiler takes the place of C2, and does so by default in GraalVM.
        let is_replaced =
            VmOptions(vec!["-XX:+UseJVMCICompiler".into()]).overruled_in(&table).is_none();
        if is_replaced {
            check_jvmci_compiler(prober)?;
        }
        capabilities.extend(present([
            ("compiler.c1", table.contains("{C1 ")),
            ("compiler.c2", table.contains("{C2 ") && !is_replaced),
            ("compiler.graal", is_replaced),
            ("vm.rtm", flags.contains("UseRTMLocking")),
        ]));
        // A build has the flag of a collector that was left out of it, so try each.
        let trials = Collector::ALL.map(|collector| {
            let (name, is_named) =
                (collector.capability(), flags.contains(collector.flag_name().as_str()));
            move || {
                let is_there = match same_vm {
                    Some(bare) => bare.profile.capabilities.contains(&name),
                    None => is_named && prober.takes(collector.flags(), &REFUSALS)?,
                };
                Ok(present([(&name, is_there)]).collect())
            }
        });
        capabilities.extend(prober.ask(&trials)?);
        Ok(capabilities)
    }

    fn flag_check(&self) -> &'static [&'static str] {
        &FLAG_TABLE
    }

    fn overruled<'a>(&self, flags: &'a VmOptions, check: &Finished) -> Option<&'a str> {
        flags.overruled_in(&check.stdout)
    }

    fn quick_start(&self, profile: &Profile) -> &'static [&'static str] {
        match profile.capabilities.contains("compiler.c1") {
            true => &["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"],
            false => &[],
        }
    }

    fn crash_folder_option(&self, folder: &Path) -> String {
        format!(
            "-XX:ErrorFile={}/hs_err_pid%p.log",
            folder.display().to_string().replace('%', "%%")
        )
    }

    fn is_crash_report(&self, file_name: &str) -> bool {
        // JFR gives its emergency recording the same stem, also at a mere halt.
        file_name.starts_with("hs_err") && !file_name.ends_with(".jfr")
    }

    fn printed_crash<'a>(&self, finished: &'a Finished) -> Option<&'a str> {
        let stdout = &finished.stdout;
        stdout.find("# A fatal error has been detected").map(|start| &stdout[start..])
    }

    fn read_crash(&self, report: &str) -> Option<Crash> {
        Some(Crash { headline: hs_err::headline(report), stack: hs_err::stack(report) })
    }

    fn read_users_report(&self, text: &str) -> Option<CrashReport> {
        hs_err::parse(text)
    }

    fn dump_marks(&self) -> [&'static str; 2] {
        ["Full thread dump", "\nJNI global ref"]
    }

    fn threads_in(&self, dump: &str) -> Vec<DumpedThread> {
        let threads = dump.split("\n\n").filter_map(|thread| {
            let name = thread.strip_prefix('"')?.split('"').next()?;
            let frames = thread.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
            let methods = frames.filter_map(|frame| frame.split('(').next());
            Some((name.to_owned(), methods.map(str::to_owned).collect()))
        });
        threads.collect()
    }
}

/// A JVM that has none may start, and exit at the first hot method of a case.
fn check_jvmci_compiler(prober: &Prober) -> Result<()> {
    const REFUSAL: &str = "Cannot use JVMCI compiler";
    // JVMCI compiles nothing before start-up has ended, and this class then prints the version.
    let one_class = "-XX:CompileCommand=compileonly,java.lang.VersionProps::*";
    let trial = prober.java(&["-XX:-TieredCompilation", "-Xcomp", one_class, "-version"])?;
    match trial.stdout.lines().find(|line| line.contains(REFUSAL)) {
        Some(refusal) => Err(anyhow!("{refusal}")),
        None => Ok(()),
    }
}
