//! `defects`: looks up known defects.

use crate::Suites;
use anyhow::{Context, Result, ensure};
use jvm_conform_base::Version;
use jvm_conform_core::plan;
use jvm_conform_jdk::crash::{CrashReport, symbols};
use jvm_conform_jdk::install::{declared_version, declared_vm, find_home};
use jvm_conform_jdk::text::{refuse_utf16, without_bom};
use jvm_conform_report::{Answer, CrashAnswer};
use jvm_conform_requires::did_you_mean;
use jvm_conform_results::known_defects::{
    Catalogue, Catalogued, KnownDefects, Measured, VmVariant,
};
use jvm_conform_results::printable;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A crash report has all that is needed well before this.
const MOST_READ: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Defects {
    /// Show only defects that have all these words in their id, text, bug id, frames or cases
    #[arg(value_name = "TEXT")]
    texts: Vec<String>,
    /// Look up the crash in this hs_err file or javacore
    #[arg(long, value_name = "FILE", conflicts_with_all = ["texts", "covers"])]
    crash: Option<PathBuf>,
    /// Show a paragraph for each defect, in place of a line
    #[arg(long)]
    details: bool,
    /// Show only defects of this JDK, which need not be installed; 17 means any build of 17. With
    /// --crash, the JDK that crashed
    #[arg(long, value_name = "HOME|VERSION")]
    jdk: Option<PathBuf>,
    /// Show only defects of this function, event, method or flag (repeatable)
    #[arg(long, value_name = "ITEM")]
    covers: Vec<String>,
    /// A list of known defects to add to the built-in ones (repeatable)
    #[arg(long, value_name = "FILE")]
    known_defects: Vec<PathBuf>,
    /// The output format
    #[arg(long, value_name = "FORMAT", default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Markdown,
}

impl Defects {
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        let jdk = self.jdk.as_deref().map(declared_version).transpose()?;
        let variant = self.jdk.as_deref().and_then(|jdk| VmVariant::named(&declared_vm(jdk)));
        let list = KnownDefects::with_files(suites, &self.known_defects)?;
        let cases = plan::all_cases(suites)?;
        let items = || cases.iter().flat_map(|case| &case.setup.covers).map(String::as_str);
        for unknown in self.covers.iter().filter(|wanted| items().all(|item| item != *wanted)) {
            let hint = did_you_mean(unknown, items());
            eprintln!("warning: no case covers `{}`{hint}", printable(unknown));
        }
        let catalogue = Catalogue::of(&list, &cases, Measured::of(suites)).with_history();
        let named = match self.texts.as_slice() {
            [text] if Path::new(text).is_file() => read_crash(text.as_ref()).ok(),
            _ => None,
        };
        if let Some(mut report) = self.crash.as_deref().map(read_crash).transpose()?.or(named) {
            self.complete(&mut report, jdk)?;
            let matches = catalogue.matching(&list, &report);
            let answer =
                CrashAnswer { report: &report, matches: &matches, measured: &catalogue.measured };
            return print(&match self.format {
                Format::Table => answer.to_document().to_text(),
                Format::Json => format!("{:#}\n", answer.to_json()),
                Format::Markdown => answer.to_document().to_markdown(),
            });
        }
        let is_wanted = |defect: &&Catalogued| {
            let mut words = self.texts.iter().flat_map(|text| text.split_whitespace());
            words.all(|word| defect.mentions(word))
                && jdk.as_ref().is_none_or(|jdk| defect.affects_variant(jdk, variant))
                && (self.covers.is_empty()
                    || self.covers.iter().any(|it| defect.covers.contains(it)))
        };
        let defects = catalogue.defects.iter().filter(is_wanted).collect();
        let answer = Answer { defects, jdk: jdk.as_ref(), variant, measured: &catalogue.measured };
        print(&match self.format {
            Format::Table if self.details => answer.to_detailed_text(),
            Format::Table => answer.to_text(),
            Format::Json => format!("{:#}\n", answer.to_json()),
            Format::Markdown => answer.to_markdown(),
        })
    }

    /// Takes the version and the names of frames from the JDK that crashed, if that is at hand.
    fn complete(&self, report: &mut CrashReport, given: Option<Version>) -> Result<()> {
        if let (Some(own), Some(given)) = (&report.version, &given) {
            ensure!(
                own.compare_with_bound(given).is_eq(),
                "the crash is of JDK {own}, not of {given}"
            );
        }
        report.version = report.version.take().or(given.filter(|it| !it.is_bare()));
        let named = self.jdk.as_deref().and_then(|name| find_home(name).ok());
        // The JDK at that path may have been updated since.
        let is_the_same = |home: &PathBuf| declared_version(home).ok() == report.version;
        if let Some(home) = named.or(report.home.clone().filter(is_the_same)) {
            report.stack = symbols::with_names(&report.stack, &home, &report.vm);
        }
        Ok(())
    }
}

fn print(text: &str) -> Result<ExitCode> {
    std::io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn read_crash(path: &Path) -> Result<CrashReport> {
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(MOST_READ).read_to_end(&mut bytes)?;
        refuse_utf16(&bytes)?;
        CrashReport::parse(&String::from_utf8_lossy(without_bom(&bytes))).context(
            "it is neither HotSpot's report of a fatal error nor OpenJ9's javacore of a crash",
        )
    };
    read().with_context(|| format!("cannot look up {}", path.display()))
}
