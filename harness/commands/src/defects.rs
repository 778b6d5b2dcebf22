//! `defects`: looks up known defects.

use crate::Suites;
use anyhow::Result;
use jvm_conform_core::plan;
use jvm_conform_jdk::install::declared_version;
use jvm_conform_report::Answer;
use jvm_conform_requires::did_you_mean;
use jvm_conform_results::known_defects::{Catalogue, Catalogued, KnownDefects, Measured};
use jvm_conform_results::printable;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Defects {
    /// Show only defects that have all these words in their id, note, bug id, rule or cases
    #[arg(value_name = "TEXT")]
    texts: Vec<String>,
    /// Show only defects of this JDK, which need not be installed; 17 means any build of 17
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
        let (mut list, cases) = (KnownDefects::of(suites)?, plan::all_cases(suites)?);
        self.known_defects.iter().try_for_each(|path| list.add_file(path))?;
        let items = || cases.iter().flat_map(|case| &case.setup.covers).map(String::as_str);
        for unknown in self.covers.iter().filter(|wanted| items().all(|item| item != *wanted)) {
            let hint = did_you_mean(unknown, items());
            eprintln!("warning: no case covers `{}`{hint}", printable(unknown));
        }
        let catalogue = Catalogue::of(&list, &cases, Measured::of(suites)).with_history();
        let is_wanted = |defect: &&Catalogued| {
            let mut words = self.texts.iter().flat_map(|text| text.split_whitespace());
            words.all(|word| defect.mentions(word))
                && jdk.as_ref().is_none_or(|jdk| defect.affects(jdk))
                && (self.covers.is_empty()
                    || self.covers.iter().any(|it| defect.covers.contains(it)))
        };
        let defects = catalogue.defects.iter().filter(is_wanted).collect();
        let answer = Answer { defects, jdk: jdk.as_ref(), measured: &catalogue.measured };
        let text = match self.format {
            Format::Table => answer.to_text(),
            Format::Json => format!("{:#}\n", answer.to_json()),
            Format::Markdown => answer.to_markdown(),
        };
        std::io::stdout().write_all(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}
