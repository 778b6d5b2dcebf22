//! Options that several commands share.

use crate::SUITES;
use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jvm_conform_case::Case;
use jvm_conform_core::gate::{RtmMode, VmOptions};
use jvm_conform_core::jdk::{Jdk, default_home};
use jvm_conform_core::plan::Selection;
use jvm_conform_core::{Cache, Runner, Settings};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Args)]
pub struct SelectionArguments {
    /// Take cases whose name contains any of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Take cases of this suite: rtm, instrumentation, jvmti or gc (repeatable)
    #[arg(long = "suite", value_name = "NAME")]
    suites: Vec<String>,
    /// Take cases that cover this function, event, method or flag (repeatable)
    #[arg(long, value_name = "ITEM")]
    covers: Vec<String>,
}

impl SelectionArguments {
    pub fn cases(self) -> Result<Vec<Case>> {
        Selection { filters: self.filters, suites: self.suites, covers: self.covers }.cases(&SUITES)
    }
}

#[derive(Args)]
pub struct JdkArguments {
    /// The JDK to check (repeatable) [default: JAVA_HOME, then the java on PATH]
    #[arg(long = "jdk", value_name = "HOME")]
    jdks: Vec<PathBuf>,
    /// An option for every JVM under test (repeatable)
    #[arg(long = "vm-option", value_name = "OPTION", allow_hyphen_values = true, value_parser = vm_option)]
    vm_options: Vec<String>,
    /// What executes RTM transactions; auto takes hardware where the CPU has it, else software
    #[arg(long, value_name = "MODE", default_value = "auto", value_parser = one_of(RtmMode::NAMES))]
    rtm: RtmMode,
}

/// Parses one of these names into its value.
pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    values: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.map(|(name, _)| name)).map(move |given| {
        values.iter().find(|(name, _)| *name == given).expect("clap checked it").1
    })
}

fn vm_option(text: &str) -> Result<String, &'static str> {
    if text.starts_with(['-', '@']) {
        Ok(text.to_owned())
    } else {
        Err("a JVM option starts with '-'")
    }
}

impl JdkArguments {
    pub fn open(self, mut settings: Settings) -> Result<(Arc<Runner>, Vec<Arc<Jdk>>)> {
        settings.vm_options = VmOptions(self.vm_options);
        settings.rtm = self.rtm;
        let runner = Runner::new(settings, Cache::from_environment()?)?;
        let homes = if self.jdks.is_empty() { vec![default_home()?] } else { self.jdks };
        let mut jdks: Vec<Arc<Jdk>> = Vec::new();
        for home in homes {
            let jdk = runner.open_jdk(&home)?;
            if jdks.iter().all(|earlier| earlier.home != jdk.home) {
                jdks.push(jdk);
            }
        }
        if let Some(note) = Runner::environment_note() {
            eprintln!("{note}");
        }
        Ok((runner, jdks))
    }
}
