//! Masks each part of a result, of a result file and of a folder that is kept.

use super::Secrets;
use super::credentials::holds_keys;
use crate::results::{CaseResult, ResultFile};
use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::Path;

/// A larger file is a dump or a recording, in which only a value that is known can be found.
const LARGEST_TEXT: usize = 16 << 20;

/// Text may have a zero byte, as a JVM's output does, but other files have one early.
pub(super) fn is_text(bytes: &[u8]) -> bool {
    bytes.len() <= LARGEST_TEXT && !bytes.iter().take(16).any(|byte| *byte == 0)
}

impl Secrets {
    pub(crate) fn mask_each<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|text| *text = self.mask(text));
    }

    /// Leaves alone what identifies the case and the JDK.
    pub(crate) fn mask_result(&self, result: &mut CaseResult) {
        let CaseResult { reason, cause, diff, findings, stack, observed, rerun, .. } = result;
        self.mask_each([reason].into_iter().chain(cause).chain(diff).chain(rerun));
        self.mask_each(findings.iter_mut().chain(stack).chain(observed.values_mut()));
        for launch in &mut result.launches {
            if let Some(command) = &mut launch.command {
                let values = command.environment.iter_mut().map(|(_, value)| value);
                self.mask_each(command.argv.iter_mut().chain(values));
            }
            self.mask_each(&mut launch.argv);
            self.mask_each(launch.rerun.iter_mut().chain(&mut launch.output));
        }
    }

    /// Masks the text of a file, or overwrites the values in any other so that it keeps its layout.
    pub(crate) fn mask_bytes(&self, bytes: &[u8]) -> Vec<u8> {
        if is_text(bytes) {
            let chunks = bytes.utf8_chunks();
            return chunks
                .flat_map(|it| [self.mask(it.valid()).as_bytes(), it.invalid()].concat())
                .collect();
        }
        let mut masked = bytes.to_vec();
        self.find(bytes).into_iter().for_each(|span| masked[span].fill(b'*'));
        masked
    }

    /// A file of keys, and one that cannot be masked, is removed.
    pub(crate) fn mask_folder(&self, folder: &Path) {
        let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            // A JVM's output may merely speak of a key.
            let is_output = |name: &str| ["std", "hs_err"].iter().any(|it| name.starts_with(it));
            let is_secret =
                !is_output(&file.file_name().to_string_lossy()) && holds_keys(file.path());
            if is_secret || self.mask_file(file.path()).is_err() {
                let _ = fs::remove_file(file.path());
            }
        }
    }

    fn mask_file(&self, path: &Path) -> io::Result<()> {
        if path.metadata()?.len() <= LARGEST_TEXT as u64 || !self.values.is_empty() {
            let bytes = fs::read(path)?;
            let masked = self.mask_bytes(&bytes);
            if masked != bytes {
                fs::write(path, masked)?;
            }
        }
        Ok(())
    }
}

impl ResultFile {
    /// An older release has left the secrets in its files.
    pub(crate) fn mask_secrets(&mut self) {
        let options = self.runs.iter().flat_map(|run| &run.vm_options).chain(&self.vm_options);
        let launches = self.results.iter().flat_map(|result| &result.launches);
        let words: BTreeSet<&String> =
            options.chain(launches.flat_map(|launch| &launch.argv)).collect();
        // Only here are the words out of their order, so none may be taken for another's value.
        let secrets = Secrets::in_words(words.into_iter().filter(|word| word.contains(['=', '@'])));
        secrets.mask_each(&mut self.vm_options);
        secrets.mask_each(self.runs.iter_mut().flat_map(|run| &mut run.vm_options));
        secrets.mask_each(self.shards.iter_mut().flat_map(|it| it.options.iter_mut().flatten()));
        let findings = self.hunts.iter_mut().flat_map(|hunt| &mut hunt.findings);
        secrets.mask_each(findings.map(|finding| &mut finding.cause));
        self.results.iter_mut().for_each(|result| secrets.mask_result(result));
    }
}
