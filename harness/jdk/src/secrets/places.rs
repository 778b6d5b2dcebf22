//! Masks the secrets in files and folders.

use super::Secrets;
use super::credentials::holds_keys;
use std::fs;
use std::io;
use std::path::Path;

/// A larger file is a dump or a recording, in which only a value that is known can be found.
const LARGEST_TEXT: usize = 16 << 20;

/// Text may have a zero byte, as a JVM's output does, but other files have one early, or many.
pub(super) fn is_text(bytes: &[u8]) -> bool {
    let zeros = |length: usize| bytes.iter().take(length).filter(|byte| **byte == 0).count();
    bytes.len() <= LARGEST_TEXT && zeros(16) == 0 && zeros(4096) < 256
}

impl Secrets {
    /// Masks each text in place.
    pub fn mask_each<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|text| *text = self.mask(text));
    }

    /// Masks the text of a file, or overwrites the values in any other so that it keeps its layout.
    pub fn mask_bytes(&self, bytes: &[u8]) -> Vec<u8> {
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
    pub fn mask_folder(&self, folder: &Path) {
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
