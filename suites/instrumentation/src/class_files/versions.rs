//! Further versions of a guest's classes, in folders from which `ClassVersions.java` takes them.
//!
//! A guest writes "alpha" wherever its versions are to differ, and each has another word there.

use super::{ClassFile, code_attributes, insert};
use crate::agent_kit::require_agents;
use jvm_conform_case::prelude::*;
use ristretto_classfile::attributes::{Attribute, Instruction};
use std::path::PathBuf;

const FIRST_WORD: &str = "alpha";

/// The two methods that install a new version of a class.
#[derive(Clone, Copy, Debug)]
pub enum Route {
    Redefine,
    Retransform,
}

impl Route {
    pub const BOTH: [Self; 2] = [Self::Redefine, Self::Retransform];
    pub const METHODS: [&str; 2] =
        ["Instrumentation.redefineClasses", "Instrumentation.retransformClasses"];
}

impl Parameter for Route {
    fn configure(self, setup: &mut Setup) {
        setup.covers.push(Self::METHODS[self as usize].to_owned());
    }
}

/// A class file with one text for another that is as long, so that no length or offset changes.
pub fn replaced(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let (mut bytes, from) = (bytes.to_vec(), from.as_bytes());
    let mut at = 0;
    while at < bytes.len() {
        if bytes[at] == from[0] && bytes[at..].starts_with(from) {
            bytes[at..at + from.len()].copy_from_slice(to.as_bytes());
        }
        at += 1;
    }
    bytes
}

/// The class file with another word of five letters, and with another exception.
pub fn reworded(file: &ClassFile, word: &str) -> Outcome<Vec<u8>> {
    let bytes = replaced(&file.to_bytes()?, FIRST_WORD, word);
    Ok(replaced(&bytes, "IllegalStateException", "NumberFormatException"))
}

impl ClassFile {
    /// How far [`Self::rearranged`] moves each line.
    pub const LINE_SHIFT: u16 = 1000;

    /// The class with each instruction, line and constant in another place, and with the source
    /// file `alpha.java`.
    pub fn rearranged(mut self) -> Outcome<Self> {
        for method in &mut self.methods {
            insert(method, 0, &[Instruction::Nop], 0)?;
            for table in code_attributes(method).into_iter().flatten() {
                if let Attribute::LineNumberTable { line_numbers, .. } = table {
                    line_numbers.iter_mut().for_each(|line| line.line_number += Self::LINE_SHIFT);
                }
            }
        }
        let source = self.add_text(&format!("{FIRST_WORD}.java"))?;
        for attribute in &mut self.attributes {
            if let Attribute::SourceFile { source_file_index, .. } = attribute {
                *source_file_index = source;
            }
        }
        self.reverse_constants()?;
        Ok(self)
    }
}

pub struct Versions {
    /// The JVM, which knows where the versions are.
    pub jvm: Jvm,
    folder: PathBuf,
}

impl Versions {
    pub fn new(jvm: &Jvm) -> Outcome<Self> {
        let folder = jvm.scratch()?;
        Ok(Self {
            jvm: jvm.with(require_agents).flags(format!("-Dversions={}", folder.display())),
            folder,
        })
    }

    /// With a version of these classes of the guests for each word, and named after it.
    pub fn of(jvm: &Jvm, classes: &[&str], words: &[&str]) -> Outcome<Self> {
        let versions = Self::new(jvm)?;
        for class in classes {
            let file = ClassFile::of_guest(jvm, class)?.rearranged()?;
            for word in words {
                versions.add(word, class, &reworded(&file, word)?)?;
            }
        }
        Ok(versions)
    }

    /// The root of a version's class files.
    pub fn folder(&self, version: &str) -> PathBuf {
        self.folder.join(version)
    }

    pub fn add(&self, version: &str, class: &str, bytes: &[u8]) -> Outcome {
        let path = self.folder(version).join(format!("{class}.class"));
        let folder = path.parent().expect("the path is inside a folder");
        std::fs::create_dir_all(folder)?;
        Ok(std::fs::write(&path, bytes)?)
    }
}
