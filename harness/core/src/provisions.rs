//! What some conditions need built from a suite's guests: other versions, and archives.

use crate::Runner;
use crate::cache::Key;
use crate::jdk::Jdk;
use crate::launch::{Command, Supplies};
use anyhow::{Context, Result, anyhow};
use jvm_conform_case::__private::CHANGED_VARIABLE;
use jvm_conform_case::{Outcome, Provision, Setup};
use jvm_conform_classes::{ClassFile, Jar};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(300);
const LOAD_LOG: &str = "loaded.log";

impl Runner {
    pub(crate) fn provide(
        &self,
        provision: Provision,
        jdk: &Jdk,
        setup: &mut Setup,
        supplies: &mut Supplies,
    ) -> Outcome {
        let classes = supplies.guests[0].clone();
        let build = |name: &str, fill: &dyn Fn(&Path) -> Result<()>| {
            self.product(format!("{name} {}", classes.display()), || {
                let mut key = Key::default();
                key.add(name)
                    .add(classes.as_os_str().as_encoded_bytes())
                    .add(include_str!("provisions.rs"));
                Ok(jdk
                    .cache
                    .entry("provisions", &key, |folder| fill(&folder.join(name)))?
                    .join(name))
            })
        };
        if provision == Provision::ChangedGuests {
            let folder = build("changed", &|folder| write_changed(&classes, folder))?;
            setup.environment.push((CHANGED_VARIABLE.to_owned(), folder.display().to_string()));
            return Ok(());
        }
        // An archive takes classes only from jars, and remembers where those are.
        let jar = build("guests.jar", &|path| write_jar(&classes, path))?;
        let (flag, archive) = match provision {
            Provision::AotCache => {
                ("AOTCache", build("guests.aot", &|path| train(jdk, &classes, &jar, path))?)
            }
            _ => {
                ("SharedArchiveFile", build("guests.jsa", &|path| dump(jdk, &classes, &jar, path))?)
            }
        };
        setup.add_flags(format!("-XX:{flag}={}", archive.display()));
        setup.add_flags(format!("-Xlog:class+load:file={LOAD_LOG}:none"));
        supplies.guests.insert(0, jar);
        Ok(())
    }
}

/// How many classes of the class path a launch took from its archive.
pub(crate) fn archived_guests(directory: &Path, supplies: &Supplies) -> u64 {
    let log = fs::read(directory.join(LOAD_LOG)).unwrap_or_default();
    let is_guest = |name: &&str| {
        let file = name.trim().replace('.', "/") + ".class";
        supplies.guests.iter().any(|folder| folder.join(&file).exists())
    };
    let log = String::from_utf8_lossy(&log);
    let archived = log.lines().filter_map(|line| line.split_once(" source: shared objects file"));
    archived.map(|(name, _)| name).filter(is_guest).count() as u64
}

/// Each class's name, with slashes, and its file.
fn class_files(classes: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(classes).sort_by_file_name() {
        let path = entry?.into_path();
        if let Some(name) = path.strip_prefix(classes)?.to_string_lossy().strip_suffix(".class") {
            files.push((name.to_owned(), path.clone()));
        }
    }
    Ok(files)
}

/// HotSpot takes a method with more room on its stack for another method, while each location and
/// each line stays. The constants move too, so that the pools have to be merged.
fn write_changed(classes: &Path, folder: &Path) -> Result<()> {
    let change = |path: &Path| -> Outcome<Vec<u8>> {
        let mut class = ClassFile::read(path)?;
        class.edit_all_code(|code| {
            code.max_stack = code.max_stack.saturating_add(1);
            Ok(())
        })?;
        // Reversing could make an `ldc` wide, and so move the code behind it.
        let size = class.to_bytes().len();
        let mut reversed = class.clone();
        let keeps_locations =
            reversed.reverse_constants().is_ok() && reversed.to_bytes().len() == size;
        Ok(if keeps_locations { reversed } else { class }.to_bytes())
    };
    let mut changed = Jar::default();
    for (name, path) in class_files(classes)? {
        changed =
            changed.class(&name, change(&path).map_err(|it| anyhow!("{name}: {}", it.message))?);
    }
    Ok(changed.unpack(folder)?)
}

fn write_jar(classes: &Path, path: &Path) -> Result<()> {
    let mut jar = Jar::new(&[]);
    for (name, path) in class_files(classes)? {
        jar = jar.class(&name, fs::read(path)?);
    }
    Ok(fs::write(path, jar.to_bytes()?)?)
}

/// Runs in the archive's folder.
fn java(jdk: &Jdk, jar: &Path, archive: &Path, arguments: &[&str]) -> Result<()> {
    let mut command = Command::new(&jdk.tool("java"), archive.parent().context("no folder")?);
    command.arguments(["-cp", &jar.to_string_lossy()]);
    command.arguments(arguments);
    command.run(TIMEOUT)?.into_success("java, archiving the guests,").map(drop)
}

fn list(classes: &Path) -> Result<String> {
    Ok(class_files(classes)?.into_iter().map(|(name, _)| name + "\n").collect())
}

fn dump(jdk: &Jdk, classes: &Path, jar: &Path, archive: &Path) -> Result<()> {
    let own = fs::read_to_string(jdk.home.join("lib/classlist")).unwrap_or_default();
    fs::write(archive.with_file_name("classes"), own + &list(classes)?)?;
    let target = format!("-XX:SharedArchiveFile={}", archive.display());
    java(jdk, jar, archive, &["-Xshare:dump", "-XX:SharedClassListFile=classes", &target])
}

fn train(jdk: &Jdk, classes: &Path, jar: &Path, cache: &Path) -> Result<()> {
    const TRAINING: &str = "-XX:AOTConfiguration=training";
    fs::write(cache.with_file_name("classes"), list(classes)?)?;
    java(jdk, jar, cache, &["-XX:AOTMode=record", TRAINING, "conform.Chores", "classes"])?;
    let target = format!("-XX:AOTCache={}", cache.display());
    java(jdk, jar, cache, &["-XX:AOTMode=create", TRAINING, &target])?;
    Ok(fs::remove_file(cache.with_file_name("training"))?)
}
