//! Jars, and classes for them that are on no class path.

use jvm_conform_case::prelude::*;
use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use zip::write::SimpleFileOptions;

const MANIFEST: &str = "META-INF/MANIFEST.MF";

#[derive(Default)]
pub struct Jar {
    entries: Vec<(String, Vec<u8>)>,
}

impl Jar {
    /// A jar with a well-formed manifest.
    pub fn new(attributes: &[(&str, &str)]) -> Self {
        let mut text = b"Manifest-Version: 1.0\r\n".to_vec();
        for (name, value) in attributes {
            let line = format!("{name}: {value}").into_bytes();
            text.extend(line.chunks(69).collect::<Vec<_>>().join(&b"\r\n "[..]));
            text.extend(b"\r\n");
        }
        Self::default().manifest(text)
    }

    pub fn manifest(self, text: impl Into<Vec<u8>>) -> Self {
        self.entry(MANIFEST, text)
    }

    pub fn entry(mut self, name: &str, content: impl Into<Vec<u8>>) -> Self {
        self.entries.push((name.to_owned(), content.into()));
        self
    }

    pub fn class(self, name: &str, file: Vec<u8>) -> Self {
        self.entry(&format!("{}.class", name.replace('.', "/")), file)
    }

    /// Adds copies of the specimen under these names, all with one trail.
    pub fn specimens(self, jvm: &Jvm, trail: &str, names: &[&str]) -> Outcome<Self> {
        names.iter().try_fold(self, |jar, name| Ok(jar.class(name, specimen(jvm, name, trail)?)))
    }

    fn bytes(&self) -> Outcome<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        for (name, content) in &self.entries {
            zip.start_file(name, stored)?;
            zip.write_all(content)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// Writes the jar below the case's scratch folder, and gives its absolute path.
    pub fn write(&self, jvm: &Jvm, path: &str) -> Outcome<String> {
        Ok(write_file(jvm, path, &self.bytes()?)?.display().to_string())
    }

    /// Writes the entries as files of a folder below the case's scratch folder.
    pub fn unpack(&self, jvm: &Jvm, folder: &str) -> Outcome {
        for (name, content) in &self.entries {
            write_file(jvm, &format!("{folder}/{name}"), content)?;
        }
        Ok(())
    }

    /// Writes the jar, with what it takes to run a case's guest by `-jar`, and has the JVM do so.
    pub fn execute(jvm: &Jvm, name: &str, attributes: &[(&str, &str)]) -> Outcome<Jvm> {
        // A link spares escaping the path of the guests.
        let link = jvm.scratch()?.join("guests");
        if !link.exists() {
            std::os::unix::fs::symlink(jvm.guest_classes()?, link)?;
        }
        let runnable = [("Main-Class", "manifest.Executable"), ("Class-Path", "guests/")];
        let jar = Self::new(&[&runnable, attributes].concat()).write(jvm, name)?;
        Ok(jvm.flags(["-jar", &jar]))
    }
}

fn write_file(jvm: &Jvm, path: &str, content: &[u8]) -> Outcome<PathBuf> {
    let path = std::path::absolute(jvm.scratch()?.join(path))?;
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(&path, content)?;
    Ok(path)
}

/// A `CONSTANT_Utf8`, in which each half of a surrogate pair has three bytes of its own.
fn text_constant(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for unit in text.encode_utf16() {
        let tail = |shift: u16| 0x80 | (unit >> shift & 0x3f) as u8;
        match unit {
            1..0x80 => bytes.push(unit as u8),
            0 | 0x80..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
        }
    }
    [&[1][..], &(bytes.len() as u16).to_be_bytes(), &bytes].concat()
}

fn replace_constant(mut file: Vec<u8>, before: &str, after: &str) -> Outcome<Vec<u8>> {
    let old = text_constant(before);
    let Some(start) = file.windows(old.len()).position(|bytes| bytes == old) else {
        return Err(Failure::harness(format_args!("the guest has no constant {before:?}")));
    };
    file.splice(start..start + old.len(), text_constant(after));
    Ok(file)
}

/// The file of a guest class, changed to define the class `name`.
pub fn class_file(jvm: &Jvm, guest: &str, name: &str) -> Outcome<Vec<u8>> {
    let guest = guest.replace('.', "/");
    let file = fs::read(jvm.guest_classes()?.join(format!("{guest}.class")))?;
    replace_constant(file, &guest, &name.replace('.', "/"))
}

/// `agents.Specimen` under another name, with a trail that tells it from other copies.
fn specimen(jvm: &Jvm, name: &str, trail: &str) -> Outcome<Vec<u8>> {
    replace_constant(class_file(jvm, "agents.Specimen", name)?, "trail:", &format!("trail:{trail}"))
}
