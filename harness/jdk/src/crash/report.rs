//! A crash report from a user, which may be of any build and may be cut off anywhere.

use super::{JDK_LIBRARIES, JVM_LIBRARIES, culprit, is_in, library};
use crate::options::is_agent;
use crate::usage::Usage;
use crate::vm;
use jvm_conform_base::Version;
use serde::Serialize;
use std::path::PathBuf;

/// What an `hs_err` file or a javacore tells.
#[derive(Debug, Default)]
pub struct CrashReport {
    /// The JVM's name and build, as far as the report has them.
    pub vm: String,
    /// Whether it is HotSpot's, and not OpenJ9's.
    pub is_hotspot: bool,
    /// The version of the JDK.
    pub version: Option<Version>,
    /// The error, and the frame in which it happened.
    pub headline: String,
    /// As in a [`Crash`](super::Crash).
    pub stack: Vec<String>,
    /// Whether it ends before the stack of the thread that crashed.
    pub lacks_stack: bool,
    /// Whether it has only the native frame that crashed, as a javacore that ran out of room for names.
    pub lacks_callers: bool,
    /// What the program used.
    pub usage: Usage,
    /// The JDK's home on the machine that crashed.
    pub home: Option<PathBuf>,
}

/// Whose code crashed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "library", rename_all = "kebab-case")]
pub enum Origin {
    /// The JVM, or a library of the JDK.
    Jdk,
    /// The library of an agent.
    Agent(String),
    /// Another native library.
    Library(String),
    /// Java code, or code that the JVM has generated.
    JavaCode,
    /// The report has no frame.
    Unknown,
}

impl CrashReport {
    /// Gives none if the text is no crash report. What HotSpot prints to the console is one too.
    pub fn parse(text: &str) -> Option<Self> {
        vm::ALL.iter().find_map(|kind| kind.read_users_report(text))
    }

    /// Goes by the innermost frame that is not the system's.
    pub fn origin(&self) -> Origin {
        let frames =
            self.stack.iter().filter(|frame| frame.contains("  ") || frame.starts_with("J "));
        let frames = Vec::from_iter(frames.cloned());
        let Some(frame) = culprit(&frames).or(frames.first()) else {
            let has_assertion = self.headline.starts_with("Internal Error");
            return if has_assertion { Origin::Jdk } else { Origin::Unknown };
        };
        let Some(name) = library(frame) else {
            return if frame.starts_with('C') { Origin::Unknown } else { Origin::JavaCode };
        };
        let stem = name.trim_start_matches("lib").split('.').next().unwrap_or(name);
        let loads_it = |option: &String| {
            let agent = option.split('=').next().unwrap_or_default();
            is_agent(option) && (agent.ends_with(name) || agent.ends_with(&format!(":{stem}")))
        };
        let mut options = self.usage.options.iter().flat_map(|it| &it.0);
        match () {
            () if is_in(&JDK_LIBRARIES, frame) => Origin::Jdk,
            () if options.any(loads_it) => Origin::Agent(name.to_owned()),
            () => Origin::Library(name.to_owned()),
        }
    }

    /// The library that called into the JVM, if the crash is in such a call from outside the JDK.
    pub fn foreign_caller(&self) -> Option<&str> {
        let mut frames = self.stack.iter().skip_while(|it| super::is_of_the_system(it)).peekable();
        frames.peek().filter(|frame| is_in(&JVM_LIBRARIES, frame))?;
        let caller = frames.find(|frame| !is_in(&JVM_LIBRARIES, frame))?;
        library(caller)
            .filter(|_| !is_in(&JDK_LIBRARIES, caller) && !super::is_of_the_system(caller))
    }
}

/// The first version in brackets, from such as `(8.0_472-b08) (build 1.8.0_472-b08)`.
pub(super) fn version(line: &str) -> Option<Version> {
    let mut parts = line.split('(').skip(1).map(|it| it.trim_start_matches("build "));
    parts.find_map(|part| {
        let numbers = part.split([')', '+', '-', ',']).next().filter(|it| it.len() < part.len())?;
        let version = Version::from_property(&numbers.replacen("8.0_", "8.0.", 1))?;
        // HotSpot 8 calls itself 25.472.
        (numbers.matches('.').count() != 1 || numbers.contains('_')).then(|| version.update())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_is_read_as_each_release_writes_it() {
        for (line, expected) in [
            ("OpenJDK Runtime Environment (8.0_472-b08) (build 1.8.0_472-b08)", "8.0.472"),
            ("Java(TM) SE Runtime Environment (11.0+28) (build 11+28)", "11.0.0"),
            (
                "OpenJDK Runtime Environment (Red_Hat-17.0.8.0.7-1) (17.0.8+7) (build 17.0.8+7)",
                "17.0.8",
            ),
            (" (21.0.2+13) (build )", "21.0.2"),
            ("OpenJDK Runtime Environment (28.0+18) (build 28-ea+18-1-Debian)", "28.0.0"),
        ] {
            assert_eq!(
                version(line),
                Some(expected.parse::<Version>().unwrap().update()),
                "{line}"
            );
        }
        assert_eq!(version("OpenJDK Runtime Environment (17.0.1"), None);
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded_proptest())]

        #[test]
        fn no_text_makes_it_panic(prefix in ".{0,4}", lines in proptest::collection::vec("(# JRE version:|jvm_args:|V  \\[|1TISIGINFO |4XENATIVESTACK )?[ (é/.+\\]0-9a-z]{0,12}", 0..8)) {
            let lines = lines.join("\n");
            for opening in ["# A fatal error has been detected", "0SECTION TITLE", "Unhandled exception"] {
                CrashReport::parse(&format!("{prefix}{opening}\n{lines}")).inspect(|it| _ = it.origin());
            }
        }
    }
}
