//! The folder of build products and of the files of failed cases.

pub mod runs;

use anyhow::{Context, Result, ensure};
use nix::sys::signal::{SigSet, Signal};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Attaching takes paths of up to 1024 bytes, and those of a case add up to 250.
const LONGEST_PATH: usize = 768;
/// A file in an entry, with the hash of all others.
const CHECKSUM: &str = ".checksum";
/// A file in an entry that has the next run build it again.
const CONDEMNED: &str = ".damaged";

/// A folder that all runs share, with a subfolder (a section) for each kind of entry.
#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
}

/// A hash of all that an entry depends on.
#[derive(Default)]
pub struct Key(blake3::Hasher);

impl Key {
    /// Hashes a part with its length, so that `ab`, `c` differs from `a`, `bc`.
    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        let part = part.as_ref();
        self.0.update(&part.len().to_le_bytes()).update(part);
        self
    }

    /// The first 24 hexadecimal digits of the hash, which name the entry's folder.
    pub fn hex(&self) -> String {
        self.0.finalize().to_hex()[..24].to_owned()
    }
}

impl Cache {
    /// `JVM_CONFORM_CACHE`, or `jvm-conform` in the user's cache folder.
    pub fn from_environment() -> Result<Self> {
        // So that a write past `ulimit -f` gives an error, and does not end the process.
        SigSet::from(Signal::SIGXFSZ).thread_block()?;
        match std::env::var_os("JVM_CONFORM_CACHE").filter(|path| !path.is_empty()) {
            Some(path) => Self::at(Path::new(&path)),
            None => {
                let base = dirs::cache_dir().context("no cache folder; set JVM_CONFORM_CACHE")?;
                Self::at(&base.join("jvm-conform"))
            }
        }
    }

    /// Opens or creates a cache in this folder. Refuses a path that a JVM cannot load from.
    pub fn at(root: &Path) -> Result<Self> {
        let root = std::path::absolute(root)?;
        ensure!(
            root.to_str().is_some_and(|path| !path.contains([':', '='])),
            "a JVM cannot load classes and agents from {}, since the path has ':' or '=' or is \
             not UTF-8; set JVM_CONFORM_CACHE to another folder",
            root.display()
        );
        ensure!(
            root.as_os_str().len() <= LONGEST_PATH,
            "the path of the cache is longer than {LONGEST_PATH} bytes, which a JVM cannot cope \
             with; set JVM_CONFORM_CACHE to another folder"
        );
        fs::create_dir_all(&root).with_context(|| {
            format!("cannot create the cache {}; JVM_CONFORM_CACHE moves it", root.display())
        })?;
        Ok(Self { root })
    }

    /// The cache's folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn section(&self, name: &str) -> Result<PathBuf> {
        let section = self.root.join(name);
        fs::create_dir_all(&section)
            .with_context(|| format!("cannot create {}", section.display()))?;
        Ok(section)
    }

    pub(crate) fn has(&self, section: &str, key: &Key) -> bool {
        self.root.join(section).join(key.hex()).exists()
    }

    /// The folder that `build` fills, once for all threads and processes. It appears whole or
    /// not at all.
    pub fn entry(
        &self,
        section: &str,
        key: &Key,
        build: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        self.named_entry(section, &key.hex(), |folder| {
            build(folder)?;
            Ok(fs::write(folder.join(CHECKSUM), checksum(folder)?)?)
        })
    }

    /// Fails if the entry that holds this path is no longer as it was built.
    pub fn verify(&self, path: &Path) -> Result<()> {
        let entry = path.ancestors().find(|it| it.ancestors().nth(2) == Some(&self.root));
        let Some(entry) = entry else { return Ok(()) };
        let stored = fs::read_to_string(entry.join(CHECKSUM));
        let is_sound = stored.is_ok_and(|stored| checksum(entry).is_ok_and(|it| it == stored));
        ensure!(is_sound, Self::condemn(entry));
        Ok(())
    }

    /// Marks an entry as damaged, and says so. Launches may still be using it, so it stays.
    pub(crate) fn condemn(entry: &Path) -> String {
        let remedy = match File::create(entry.join(CONDEMNED)) {
            Ok(_) => "the next run builds it again",
            Err(_) => "delete it",
        };
        format!("the cache entry {} is damaged; {remedy}", entry.display())
    }

    /// A folder that `build` fills once, under a name that people read.
    pub fn named_entry(
        &self,
        section: &str,
        name: &str,
        build: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let entry = self.root.join(section).join(name);
        let is_usable = || entry.exists() && !entry.join(CONDEMNED).exists();
        if is_usable() {
            return Ok(entry);
        }
        let section = self.section(section)?;
        let lock_path = entry.with_added_extension("lock");
        let _lock = File::create(&lock_path)
            .and_then(|lock| lock.lock().map(|()| lock))
            .with_context(|| format!("cannot lock {}", lock_path.display()))?;
        if !is_usable() {
            let draft = (tempfile::Builder::new().prefix("draft-").tempdir_in(&section))
                .with_context(|| format!("cannot create a folder in {}", section.display()))?;
            build(draft.path())?;
            if entry.exists() {
                fs::remove_dir_all(&entry)?;
            }
            fs::rename(draft.path(), &entry)?;
        }
        Ok(entry)
    }

    /// An embedded file, on disk under this name.
    pub fn file(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let write = |folder: &Path| {
            fs::write(folder.join(name), bytes)
                .with_context(|| format!("cannot write {name} to {}", self.root.display()))
        };
        Ok(self.entry("files", Key::default().add(name).add(bytes), write)?.join(name))
    }
}

fn checksum(folder: &Path) -> Result<String> {
    let mut key = Key::default();
    for file in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let file = file?;
        if file.file_type().is_file() && file.file_name() != CHECKSUM {
            key.add(file.path().strip_prefix(folder)?.as_os_str().as_encoded_bytes());
            key.add(fs::read(file.path())?);
        }
    }
    Ok(key.hex())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[test]
    fn concurrent_callers_share_one_build_and_a_failed_one_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path()).unwrap();
        let half_done = |draft: &Path| {
            fs::write(draft.join("half"), "")?;
            anyhow::bail!("interrupted")
        };
        assert!(cache.entry("section", &Key::default(), half_done).is_err());
        let builds = AtomicUsize::new(0);
        let build = |draft: &Path| {
            builds.fetch_add(1, Ordering::SeqCst);
            Ok(fs::write(draft.join("whole"), "")?)
        };
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let entry = cache.entry("section", &Key::default(), build).unwrap();
                    assert!(entry.join("whole").exists() && !entry.join("half").exists());
                });
            }
        });
        assert_eq!(builds.into_inner(), 1);
    }
}
