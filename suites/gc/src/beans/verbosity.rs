//! `setVerbose` and `isVerbose` of `MemoryMXBean` and `ClassLoadingMXBean`.

use jvm_conform_case::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bean {
    Memory,
    ClassLoading,
}

impl Parameter for Bean {
    fn configure(self, setup: &mut Setup) {
        if self == Self::ClassLoading {
            setup.assumes.push(Assumption::LoadsOnUse);
        }
    }
}

/// How the launcher sets up the bean's kind of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Start {
    Quiet,
    Verbose,
    LogFile,
}

impl Parameter for Start {
    fn configure(self, setup: &mut Setup) {
        if self == Self::LogFile {
            setup.require("jdk >= 9");
        }
    }
}

/// Switches off what the user's options, which come before the case's, have made verbose.
fn from_silence(jvm: &Jvm) -> Jvm {
    let off: &[&str] = match jvm.release() {
        8 => &["-XX:-PrintGC", "-XX:-PrintGCDetails", "-XX:-TraceClassLoading"],
        _ => &["-Xlog:disable"],
    };
    jvm.with(|setup| {
        setup.flags = [off.iter().map(|it| it.to_string()).collect(), setup.flags.clone()].concat()
    })
}

impl Bean {
    fn flag(self, start: Start) -> Option<&'static str> {
        match (self, start) {
            (_, Start::Quiet) => None,
            (Self::Memory, Start::Verbose) => Some("-verbose:gc"),
            (Self::Memory, Start::LogFile) => Some("-Xlog:gc*:file=verbose.log"),
            (Self::ClassLoading, Start::Verbose) => Some("-verbose:class"),
            (Self::ClassLoading, Start::LogFile) => Some("-Xlog:class+load*:file=verbose.log"),
        }
    }

    fn other(self) -> Self {
        if self == Self::Memory { Self::ClassLoading } else { Self::Memory }
    }

    /// What `isVerbose` said in each stage.
    fn states(self, run: &Run) -> Outcome<Vec<bool>> {
        run.facts(&format!("{self:?}"))
    }

    /// Whether the JVM printed the stage's collection or class, for each stage.
    fn printed(self, run: &Run) -> Vec<bool> {
        let mark = if self == Self::Memory { "System.gc()" } else { "Verbosity$Loaded" };
        run.stdout.split("stage = ").skip(1).map(|stage| stage.contains(mark)).collect()
    }
}

/// `MemoryMXBean.isVerbose` says what `setVerbose` last set, also while collections are logged to
/// a file.
#[jvm_test(
    requires = "vm.hotspot & jdk >= 9",
    guest = "beans.Verbosity",
    args = ["Memory", "true", "false"],
    flags = ["-Xlog:gc:file=verbose.log"],
    bug = "JDK-8338139",
    covers = ["MemoryMXBean.setVerbose", "MemoryMXBean.isVerbose"],
)]
fn is_verbose_ignores_a_log_file(jvm: Jvm) -> Outcome {
    let states = Bean::Memory.states(&from_silence(&jvm).run()?)?;
    check_eq!(states[1..], [true, false], "isVerbose after setVerbose(true) and setVerbose(false)");
    Ok(())
}

/// The output starts and stops with `-verbose` and `setVerbose`, and `isVerbose` says whether it
/// is on. Neither the other bean nor a log file is affected.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "beans.Verbosity",
    assumes = [Unset("asynchronous logging")],
    args = ["{bean:?}"],
    flags = [Collector::Serial.flags(), "-XX:-DisableExplicitGC", "-Xint", bean.flag(start)],
    each(bean = [Memory, ClassLoading], start = [Quiet, Verbose, LogFile]),
    covers = [
        "MemoryMXBean.setVerbose",
        "MemoryMXBean.isVerbose",
        "MemoryMXBean.gc",
        "ClassLoadingMXBean.setVerbose",
        "ClassLoadingMXBean.isVerbose",
    ],
)]
fn output_follows_set_verbose(jvm: Jvm, bean: Bean, start: Start) -> Outcome {
    let expected = [start == Start::Verbose, false, true, true, false];
    let settings: Vec<String> = expected[1..].iter().map(bool::to_string).collect();
    let run = from_silence(&jvm).args(settings).run()?;
    let states = bean.states(&run)?;
    let mut findings = Findings::default();
    let mut compare = |rule, actual: &[bool], expected: &[bool]| {
        findings.rule(rule, || {
            check_eq!(actual, expected, "{rule}, stage by stage,");
            Ok(())
        });
    };
    // A file is verbose output of a sort, until `setVerbose` has had its say. And by the release
    // note of JDK-8338139, `-verbose:class` prints too little to count.
    if start == Start::LogFile || (bean, start) == (Bean::ClassLoading, Start::Verbose) {
        jvm.observe("isVerbose at first", states[0]);
    } else {
        compare("isVerbose at first", &states[..1], &expected[..1]);
    }
    compare("isVerbose", &states[1..], &expected[1..]);
    compare("output", &bean.printed(&run), &expected);
    compare("the other's isVerbose", &bean.other().states(&run)?, &[false; 5]);
    compare("the other's output", &bean.other().printed(&run), &[false; 5]);
    compare("the file's growth", &run.facts("file grew")?, &[start == Start::LogFile; 5]);
    findings.verdict()
}
