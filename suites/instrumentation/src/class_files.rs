//! Further versions of a guest's classes, in folders from which `ClassVersions.java` takes them.
//!
//! A guest writes "alpha" wherever its versions are to differ, and each has another word there.

use crate::agent_kit::require_agents;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, Instruction, table};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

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

/// The class file with another word, and with another exception.
pub fn reworded(file: &ClassFile, word: &str) -> Vec<u8> {
    let file = file.replacing(FIRST_WORD, word);
    file.replacing("IllegalStateException", "NumberFormatException").to_bytes()
}

/// How far [`rearranged`] moves each line.
pub const LINE_SHIFT: u16 = 1000;

/// The class with each instruction, line and constant in another place, and with the source file
/// `alpha.java`.
pub fn rearranged(mut file: ClassFile) -> Outcome<ClassFile> {
    file.edit_all_code(|code| {
        if code.attributes.get("LineNumberTable").is_some() {
            let mut lines = code.attributes.rows("LineNumberTable")?;
            lines.iter_mut().for_each(|[_, line]| *line += LINE_SHIFT);
            code.attributes.set("LineNumberTable", table(&lines));
        }
        code.insert(0, &[Instruction::Nop], 0)
    })?;
    if file.attributes.get("SourceFile").is_some() {
        file.set_text("SourceFile", &format!("{FIRST_WORD}.java"));
    }
    file.reverse_constants()?;
    Ok(file)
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
            let file = rearranged(ClassFile::of_guest(jvm, class)?)?;
            for word in words {
                versions.add(word, class, &reworded(&file, word))?;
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

/// A file that the JVM was to write.
pub fn read_bytes(path: &Path) -> Outcome<Vec<u8>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fail!("cannot read {}: {error}", path.file_name().unwrap_or_default().display())
        }
        result => Ok(result?),
    }
}
