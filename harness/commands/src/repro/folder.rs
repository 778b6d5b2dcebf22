//! Copies what a case used into a reproducer's folder, and notes where each thing went.

use super::Needs;
use super::paths::{HERE, Places, blank_build_folders};
use anyhow::{Context, Result};
use jvm_conform_base::agent::journal;
use jvm_conform_jdk::cache::runs::DISPENSABLE;
use jvm_conform_jdk::{Cache, maven};
use memchr::memmem;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub const PROGRAM: &str = "bin/jvm-conform";
pub const FILES: &str = "files";
/// Laid out as the cache's section of fetched jars.
pub const LIBRARIES: &str = "libraries";
/// A larger file of a launch is a dump or a recording, which the next run writes again.
const LARGEST_FILE: u64 = 4 << 20;

pub struct Folder<'a> {
    root: &'a Path,
    pub places: Places,
    taken: BTreeSet<PathBuf>,
}

impl<'a> Folder<'a> {
    pub fn new(root: &'a Path, places: Places) -> Self {
        Self { root, places, taken: BTreeSet::new() }
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let path = self.root.join(path);
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(fs::write(path, bytes)?)
    }

    pub fn write_script(&self, path: &str, text: impl AsRef<[u8]>) -> Result<()> {
        self.write(path, text.as_ref())?;
        Ok(fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(0o755))?)
    }

    fn note(&mut self, from: &Path, to: &str) {
        self.places.add(from, format!("{HERE}/{to}"));
    }

    /// Takes a file or a folder.
    fn copy(&self, from: &Path, to: &str) -> Result<()> {
        for (relative, path) in files_in(from)? {
            let mut bytes =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            if path.extension() == Some(std::env::consts::DLL_EXTENSION.as_ref()) {
                blank_build_folders(&mut bytes);
            }
            self.write(Path::new(to).join(relative).components().as_path(), &bytes)?;
        }
        Ok(())
    }

    /// The first of `stem`, `stem-2` and so on that is free.
    fn free(&self, stem: &str) -> String {
        let mut names = [stem.to_owned()].into_iter().chain((2..).map(|n| format!("{stem}-{n}")));
        names.find(|name| !self.has(name)).expect("there is no last number")
    }

    /// Blanks these parts of it, so that an archive of the folder is as small as if they were gone.
    pub fn take_program(&mut self, unused: &[&[u8]]) -> Result<()> {
        let program = std::env::current_exe()?;
        let mut bytes = fs::read(&program)?;
        for part in unused {
            if let Some(start) = memmem::find(&bytes, part) {
                bytes[start..start + part.len()].fill(0);
            }
        }
        blank_build_folders(&mut bytes);
        self.note(&program, PROGRAM);
        self.write_script(PROGRAM, bytes)
    }

    /// Takes the copies of the user's files.
    pub fn take_users_files(&mut self, needs: &Needs) -> Result<()> {
        for place in &needs.taken {
            self.copy(&needs.copies().join(place), &format!("{FILES}/{place}"))?;
        }
        self.note(&needs.copies(), FILES);
        // What the JVM writes can as well go to its working directory.
        self.places.add(&needs.absent(), ".".to_owned());
        Ok(())
    }

    /// Takes the parts of the cache that these words name. Gives whether all work elsewhere.
    pub fn take_products(&mut self, words: &[String], cache: &Cache) -> Result<bool> {
        let (root, mut is_movable) = (format!("{}/", cache.root().display()), true);
        for named in words.iter().flat_map(|word| word.split(&root).skip(1)) {
            let parts =
                Vec::from_iter(named.split([':', '=']).take(1).flat_map(|it| it.split('/')));
            let [section, key, name, ..] = parts[..] else { continue };
            let entry = cache.root().join(section).join(key);
            let (from, to) = match section {
                "guests" => (entry.join("classes"), self.free("classes")),
                "files" => (entry.join(name), format!("agents/{name}")),
                maven::SECTION => (entry.clone(), format!("{LIBRARIES}/{key}")),
                "provisions" if name == "changed" => {
                    (entry.join(name), self.free("classes-changed"))
                }
                // An archive holds the paths of its jars, and is for one build.
                "provisions" => {
                    is_movable = false;
                    continue;
                }
                _ => continue,
            };
            if self.taken.insert(from.clone()) {
                self.copy(&from, &to)?;
                self.note(&from, &to);
                if section == "guests" {
                    self.copy(&entry.join("sources"), "sources/guests")?;
                }
            }
        }
        Ok(is_movable)
    }

    /// Removes the guests' packages that neither this text nor a class that stays names.
    pub fn drop_unused_packages(&self, text: &[u8]) -> Result<()> {
        let classes = self.root.join("classes");
        if !classes.is_dir() {
            return Ok(());
        }
        let (mut unused, mut texts) = (BTreeMap::<_, Vec<_>>::new(), vec![text.to_vec()]);
        for (relative, path) in files_in(&classes)? {
            match relative.to_string_lossy().split_once('/') {
                Some((package, _)) => unused.entry(package.to_owned()).or_default().push(path),
                None => texts.push(fs::read(path)?),
            }
        }
        while let Some(text) = texts.pop() {
            let is_named = |package: &String| {
                ['.', '/']
                    .iter()
                    .any(|end| memmem::find(&text, format!("{package}{end}").as_bytes()).is_some())
            };
            for (_, paths) in unused.extract_if(.., |package, _| is_named(package)) {
                texts.extend(paths.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?);
            }
        }
        let parts = ["classes", "sources/guests"].map(|part| self.root.join(part));
        let folders =
            unused.keys().flat_map(|package| parts.iter().map(move |it| it.join(package)));
        Ok(folders.filter(|it| it.is_dir()).try_for_each(fs::remove_dir_all)?)
    }

    /// What the JVMs left goes to `evidence`, and what they started with to `launches`.
    pub fn take_files_of_the_case(&mut self, folder: &Path, only_evidence: bool) -> Result<()> {
        self.note(folder, "launches");
        for (relative, path) in files_in(folder)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_output = ["stdout", "stderr", "hs_err", journal::FILE_NAME];
            let is_output = is_output.iter().any(|start| name.starts_with(start));
            if name == DISPENSABLE || path.metadata()?.len() > LARGEST_FILE {
                continue;
            }
            let bytes = fs::read(&path)?;
            if is_output && !name.ends_with(".jfr") {
                let text = self.places.scrubbed(&String::from_utf8_lossy(&bytes)).replace('\0', "");
                self.write(Path::new("evidence").join(relative), text.as_bytes())?;
            } else if !only_evidence && !self.places.occur_in(&bytes) {
                self.write(Path::new("launches").join(relative), &bytes)?;
            }
        }
        Ok(())
    }
}

/// Has `fill` make a folder, and moves its content to the target. A failure leaves no part of it.
pub fn publish<T>(target: &Path, fill: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let write = || -> Result<T> {
        let target = target.canonicalize().or_else(|_| std::path::absolute(target))?;
        let parent = target.parent().context("it has no parent")?;
        fs::create_dir_all(parent)?;
        let draft = tempfile::tempdir_in(parent)?;
        let root = draft.path().join("folder");
        let outcome = fill(&root)?;
        // An empty folder may be somebody's working directory, so it stays the same one.
        fs::create_dir_all(&target)?;
        for entry in fs::read_dir(&root)? {
            let name = entry?.file_name();
            fs::rename(root.join(&name), target.join(&name))?;
        }
        Ok(outcome)
    };
    write().with_context(|| format!("cannot write {}", target.display()))
}

/// Each file's path below the top, and its whole one.
fn files_in(top: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(top) {
        let path = entry?.into_path();
        if path.is_file() {
            files.push((path.strip_prefix(top)?.to_owned(), path));
        }
    }
    Ok(files)
}
