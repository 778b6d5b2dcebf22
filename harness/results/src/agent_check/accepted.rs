//! The file of findings that a project has accepted.

use anyhow::{Context, Result, ensure};
use jvm_conform_jdk::text::without_bom;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

const LARGEST: u64 = 16 << 20;

/// The ids of findings that do not fail a check.
#[derive(Default)]
pub struct Accepted(pub BTreeSet<String>);

#[derive(Deserialize)]
struct Report {
    findings: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
}

impl Accepted {
    /// Reads a text with one id on each line, or the JSON report of an earlier check.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            std::fs::File::open(path)?.take(LARGEST + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() as u64 <= LARGEST, "it is larger than {} MiB", LARGEST >> 20);
            let text = str::from_utf8(without_bom(&bytes)).context("it is not UTF-8")?;
            if text.trim_start().starts_with('{') {
                let report: Report = serde_json::from_str(text)?;
                return Ok(Self(report.findings.into_iter().map(|it| it.id).collect()));
            }
            let lines = text.lines().map(super::one_line);
            Ok(Self(lines.filter(|it| !it.is_empty() && !it.starts_with('#')).collect()))
        };
        read().with_context(|| format!("cannot read the accepted findings in {}", path.display()))
    }
}
