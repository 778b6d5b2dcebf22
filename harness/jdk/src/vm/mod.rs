//! All that differs between HotSpot and OpenJ9, behind one interface.

mod hotspot;
mod openj9;

pub use hotspot::{FLAG_TABLE, HotSpot};
pub use openj9::OpenJ9;

use crate::crash::{Crash, CrashReport};
use crate::options::VmOptions;
use crate::probe::{Answer, Answers, Prober, Profile};
use crate::process::Finished;
use std::fmt::Debug;
use std::path::Path;

/// OpenJ9 comes first, since its name may also have a word of HotSpot's.
pub const ALL: [&dyn Implementation; 2] = [&OpenJ9, &HotSpot];

/// A thread in a thread dump: its name, and its methods from the innermost outwards.
pub type DumpedThread = (String, Vec<String>);

/// The ways of one kind of JVM.
pub trait Implementation: Debug + Sync {
    /// Its name in requirements, such as `vm.hotspot`.
    fn capability(&self) -> &'static str;

    /// Whether a VM of this name and build is of this kind.
    fn is_named(&self, title: &str) -> bool;

    /// The variables that keep a launch from writing dumps, or anything outside its folder.
    fn environment(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Its flags, compilers and collectors. `same_vm` is what it said without the user's options.
    fn probe(&self, prober: &Prober, same_vm: Option<&Answers>) -> Answer;

    /// A case's flags, which are written for HotSpot, as this JVM takes them.
    fn translate(&self, flags: &[String]) -> Vec<String> {
        flags.to_vec()
    }

    /// The options with which a start shows whether the flags after them act.
    fn flag_check(&self) -> &'static [&'static str];

    /// The first flag that does not act, although such a start has succeeded.
    fn overruled<'a>(&self, _flags: &'a VmOptions, _check: &Finished) -> Option<&'a str> {
        None
    }

    /// The options that suit a program which ends within seconds, such as javac.
    fn quick_start(&self, profile: &Profile) -> &'static [&'static str];

    /// Has it write its crash reports into the folder, and not where it runs.
    fn crash_folder_option(&self, folder: &Path) -> String;

    /// Whether it gives this name to a crash report.
    fn is_crash_report(&self, file_name: &str) -> bool;

    /// What it writes to stderr as it begins a crash report, if it may never finish that.
    fn crash_mark(&self) -> Option<&'static str> {
        None
    }

    /// What it has printed about its own crash.
    fn printed_crash<'a>(&self, finished: &'a Finished) -> Option<&'a str>;

    /// Reads a crash report of a launch, or what was printed. Gives none if it is another JVM's.
    fn read_crash(&self, report: &str) -> Option<Crash>;

    /// Reads a user's crash report, which may be cut off or lie in a log.
    fn read_users_report(&self, text: &str) -> Option<CrashReport>;

    /// The texts with which the thread dump that SIGQUIT asks for starts and ends.
    fn dump_marks(&self) -> [&'static str; 2];

    /// The threads in what follows the start of a dump.
    fn threads_in(&self, dump: &str) -> Vec<DumpedThread>;
}

/// The kind of a VM of this name and build, if it is a known one.
pub fn named(title: &str) -> Option<&'static dyn Implementation> {
    ALL.into_iter().find(|kind| kind.is_named(title))
}
