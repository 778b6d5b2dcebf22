//! Compiles the programs of generated cases.

use super::guests::{TIMEOUT, javac, write};
use anyhow::Result;
use jvm_conform_base::Program;
use jvm_conform_jdk::Jdk;
use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Shrinking plays one program many times. A hunt makes too many to keep them in the cache.
const REMEMBERED: usize = 16;

struct Compiled {
    jdk: PathBuf,
    program: Program,
    classes: Vec<(PathBuf, Vec<u8>)>,
}

/// The programs that were used last.
#[derive(Default)]
pub struct Programs(Mutex<VecDeque<Arc<Compiled>>>);

impl Programs {
    /// Writes the sources and the classes into the folder, and gives the place of the classes.
    pub fn compile(&self, program: &Program, jdk: &Jdk, folder: &Path) -> Result<PathBuf> {
        let recent = || self.0.lock().expect("nothing panics under this lock");
        let (program, classes) =
            (Program { args: Vec::new(), ..program.clone() }, folder.join("classes"));
        fs::create_dir_all(&classes)?;
        program.files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
        let known = recent().iter().find(|it| it.jdk == jdk.home && it.program == program).cloned();
        let compiled = match known {
            Some(compiled) => compiled,
            None => Arc::new(Compiled::new(program, jdk, folder)?),
        };
        for (name, bytes) in &compiled.classes {
            write(&classes.join(name), bytes)?;
        }
        let mut recent = recent();
        recent.retain(|other| !Arc::ptr_eq(other, &compiled));
        recent.push_front(compiled);
        recent.truncate(REMEMBERED);
        Ok(classes)
    }
}

impl Compiled {
    fn new(program: Program, jdk: &Jdk, folder: &Path) -> Result<Self> {
        let mut command = javac(jdk, folder)?;
        command.arguments(program.javac_options());
        command
            .arguments(program.files.iter().map(|it| &it.0).filter(|name| name.ends_with(".java")));
        command.run(TIMEOUT)?.into_success("javac on a generated program")?;
        let (root, mut classes) = (folder.join("classes"), Vec::new());
        for entry in walkdir::WalkDir::new(&root) {
            let entry = entry?;
            if entry.file_type().is_file() {
                classes.push((entry.path().strip_prefix(&root)?.into(), fs::read(entry.path())?));
            }
        }
        Ok(Self { jdk: jdk.home.clone(), program, classes })
    }
}
