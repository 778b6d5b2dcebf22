//! Writes jars.

use flate2::Compression;
use flate2::write::DeflateEncoder;
use jvm_conform_base::prelude::*;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchiveWriter};
use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

const MANIFEST: &str = "META-INF/MANIFEST.MF";
/// A line of a manifest has at most 72 bytes, with its end and the space that continues it.
const LINE_LENGTH: usize = 69;

/// Its entries keep the order in which they were added. The default has none, not even a manifest.
#[derive(Clone, Default)]
#[must_use]
pub struct Jar {
    entries: Vec<(String, Vec<u8>)>,
}

impl Jar {
    /// A jar with a well-formed manifest.
    pub fn new(attributes: &[(&str, &str)]) -> Self {
        let mut text = b"Manifest-Version: 1.0\r\n".to_vec();
        for (name, value) in attributes {
            let line = format!("{name}: {value}").into_bytes();
            text.extend(line.chunks(LINE_LENGTH).collect::<Vec<_>>().join(&b"\r\n "[..]));
            text.extend(b"\r\n");
        }
        Self::default().manifest(text)
    }

    /// Adds `META-INF/MANIFEST.MF` with exactly this text.
    pub fn manifest(self, text: impl Into<Vec<u8>>) -> Self {
        self.entry(MANIFEST, text)
    }

    /// Adds a file, whose name is its path in the jar.
    pub fn entry(mut self, name: &str, content: impl Into<Vec<u8>>) -> Self {
        self.entries.push((name.to_owned(), content.into()));
        self
    }

    /// The name may have dots or slashes.
    pub fn class(self, name: &str, file: Vec<u8>) -> Self {
        self.entry(&format!("{}.class", name.replace('.', "/")), file)
    }

    /// The entries are deflated. Their sizes come after them, with which neither `JarInputStream`
    /// nor OpenJ9's boot loader can read a stored entry.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        self.deflated_by(|content| {
            let mut encoder = DeflateEncoder::new(Vec::new(), Compression::none());
            encoder.write_all(content)?;
            encoder.finish()
        })
    }

    /// The entries are stored, with their sizes after them.
    pub fn to_stored_bytes(&self) -> io::Result<Vec<u8>> {
        self.zip(CompressionMethod::STORE, |content| Ok(content.into()))
    }

    /// Like [`Jar::to_bytes`], with each entry as the raw deflate stream that `deflate` makes of it.
    pub fn deflated_by(
        &self,
        deflate: impl Fn(&[u8]) -> io::Result<Vec<u8>>,
    ) -> io::Result<Vec<u8>> {
        self.zip(CompressionMethod::DEFLATE, |content| deflate(content).map(Cow::Owned))
    }

    fn zip(
        &self,
        method: CompressionMethod,
        encode: impl Fn(&[u8]) -> io::Result<Cow<[u8]>>,
    ) -> io::Result<Vec<u8>> {
        let mut zip = ZipArchiveWriter::new(Vec::new());
        for (name, content) in &self.entries {
            let file = zip.new_file(name.as_str()).compression_method(method);
            let (mut entry, _) = file.start().map_err(io::Error::other)?;
            entry.write_all(&encode(content)?)?;
            let sums = DataDescriptorOutput::new(rawzip::crc32(content), content.len() as u64);
            entry.finish(sums).map_err(io::Error::other)?;
        }
        zip.finish().map_err(io::Error::other)
    }

    /// Writes the jar below the case's scratch folder, and gives its absolute path.
    pub fn write(&self, jvm: &Jvm, path: &str) -> Outcome<String> {
        let path = std::path::absolute(jvm.scratch()?.join(path))?;
        write_file(&path, &self.to_bytes()?)?;
        Ok(path.display().to_string())
    }

    /// Writes the entries as files below a folder.
    pub fn unpack(&self, folder: impl AsRef<Path>) -> io::Result<()> {
        let mut entries = self.entries.iter();
        entries.try_for_each(|(name, content)| write_file(&folder.as_ref().join(name), content))
    }
}

fn write_file(path: &Path, content: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(path, content)
}
