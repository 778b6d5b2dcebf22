//! Tries a program's own command line on a JVM, without running the program.

mod agents;
mod command_line;
mod fates;

pub use command_line::JavaOption;
pub use fates::Fate;

use crate::options::{Relocated, VmOptions, flag_values};
use crate::process::Finished;
use crate::properties::TIMEOUT;
use crate::usage::{Agents, Usage};
use crate::vm::FLAG_TABLE;
use crate::{Jdk, machine};
use anyhow::{Context, Result, ensure};
use jvm_conform_base::Collector;
use std::collections::BTreeMap;
use std::path::Path;

/// Follows the program's options, so that a large heap is not filled only to be thrown away.
const NO_PRETOUCH: &str = "-XX:-AlwaysPreTouch";

/// How one JVM takes a command line.
pub struct Startup {
    /// One for each option.
    pub fates: Vec<Fate>,
    /// The value of each flag, once the fatal options are left out.
    pub flags: BTreeMap<String, String>,
    /// What the program then uses of this JVM.
    pub usage: Usage,
}

/// Starts JVMs that only print their version.
struct Launcher<'a> {
    jdk: &'a Jdk,
    user_folder: &'a Path,
}

impl Startup {
    /// Relative paths in the options start in `user_folder`.
    pub fn of(jdk: &Jdk, options: &[JavaOption], user_folder: &Path) -> Result<Self> {
        ensure!(
            jdk.profile.capabilities.contains("vm.hotspot"),
            "{} is not HotSpot, whose flags are the only ones that can be tried",
            jdk.profile.vm
        );
        let launcher = Launcher { jdk, user_folder };
        let (mut fates, table) = fates::find(&launcher, options)?;
        let seen = agents::watch(&launcher, options, &mut fates)?;
        let in_force = options.iter().zip(&fates).filter(|(_, fate)| fate.is_in_force());
        let words = Vec::from_iter(in_force.flat_map(|(option, _)| option.words.clone()));
        let flags = flag_values(&table);
        let is_used = |gc: &Collector| flags.get(gc.flag_name().as_str()) == Some(&"true");
        let usage = Usage {
            // JDK 8 sets no flag if it picks Serial GC by itself.
            collector: Collector::ALL.into_iter().find(is_used).or(Some(Collector::Serial)),
            agents: Some(Agents { seen, ..Agents::among(&words) }),
            options: Some(VmOptions(words)),
        };
        let flags = flags.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned()));
        Ok(Self { fates, flags: flags.collect(), usage })
    }
}

impl Launcher<'_> {
    /// `first` comes before the options. Gives the folder too, with what the JVM has left there.
    fn launch(
        &self,
        first: &[String],
        options: &[&JavaOption],
    ) -> Result<(Finished, tempfile::TempDir)> {
        let folder = self.jdk.cache.new_run_folder("service")?;
        let mut command = self.jdk.command("java", folder.path());
        let words = Vec::from_iter(options.iter().flat_map(|option| option.harmless_words()));
        command.arguments(first);
        Relocated::confined(&words, self.user_folder).add_to(&mut command)?;
        command.arguments(FLAG_TABLE.into_iter().chain([NO_PRETOUCH, "-version"]));
        let finished = command.run(TIMEOUT)?;
        if !finished.succeeded() {
            machine::signs(&[&finished.stdout, &finished.stderr]).with_context(|| {
                format!("cannot try the options on JDK {}; use a machine like the program's own, on which the program is not running", self.jdk.version)
            })?;
        }
        Ok((finished, folder))
    }
}
