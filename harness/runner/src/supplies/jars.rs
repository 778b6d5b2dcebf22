//! Packs a folder of compiled guests.

use anyhow::Result;
use jvm_conform_classes::Jar;
use std::fs;
use std::path::{Path, PathBuf};

/// Each class's name, with slashes, and its file.
pub fn class_files(classes: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(classes).sort_by_file_name() {
        let path = entry?.into_path();
        if let Some(name) = path.strip_prefix(classes)?.to_string_lossy().strip_suffix(".class") {
            files.push((name.to_owned(), path.clone()));
        }
    }
    Ok(files)
}

pub fn jar_of(classes: &Path, manifest: &[(&str, &str)]) -> Result<Vec<u8>> {
    let mut jar = Jar::new(manifest);
    for (name, path) in class_files(classes)? {
        jar = jar.class(&name, fs::read(path)?);
    }
    Ok(jar.to_bytes()?)
}
