//! Finds out which of the user's options and files a defect needs, by trying without them.
//!
//! Each change to the options stands only if the defect still shows with it. So what a reproducer
//! holds has been seen to work.

use anyhow::{Context, Result};
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::options::{named_files, with_files_expanded};
use jvm_conform_jdk::secrets::{Secrets, is_credential};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// Stands before a jar of the user's among the JVM's options.
pub const JAR: &str = "--jar=";

/// Runs the case with these options, and gives whether it came out as it did at first.
pub type Trial<'a> = &'a mut dyn FnMut(&[String]) -> Result<bool>;

/// The options of a reproducer.
pub struct Needs {
    pub(super) options: Vec<Needed>,
    /// How many others there were.
    pub(super) left_out: usize,
    /// The names of the files that the options no longer lead to.
    pub(super) spared: Vec<String>,
    /// The copies, by their paths in [`copies`](Self::copies).
    pub(super) taken: Vec<String>,
    pub(super) secrets: Secrets,
    stage: TempDir,
    jdk_home: PathBuf,
}

pub(super) struct Needed {
    pub option: String,
    /// What it needs that a reproducer must not or cannot hold. Whoever runs that gives the option.
    pub lacks: Option<&'static str>,
}

impl Needs {
    /// Takes the JVM's options, and a [`JAR`] for each of the user's jars. Without a defect, no
    /// option can be shown to be needless.
    pub fn find(options: &[String], jdk: &Jdk, has_defect: bool, trial: Trial) -> Result<Self> {
        let all = as_single_words(with_files_expanded(options, Path::new("")));
        let mut needs = Self {
            options: all.iter().map(|it| Needed { option: it.clone(), lacks: None }).collect(),
            left_out: 0,
            spared: Vec::new(),
            taken: Vec::new(),
            secrets: Secrets::of(options),
            stage: tempfile::tempdir()?,
            jdk_home: jdk.home.clone(),
        };
        fs::create_dir(needs.absent())?;
        if has_defect {
            needs.drop_needless(trial)?;
            needs.left_out = all.len() - needs.options.len();
        }
        for index in 0..needs.options.len() {
            needs.options[index].lacks = needs.make_portable(index, trial)?;
        }
        Ok(needs)
    }

    /// The folder with the copies of the user's files.
    pub(super) fn copies(&self) -> PathBuf {
        self.stage.path().join("files")
    }

    /// Where a path leads whose file is not needed. The JVM may write there.
    pub(super) fn absent(&self) -> PathBuf {
        self.stage.path().join("absent")
    }

    fn words(&self) -> Vec<String> {
        self.options.iter().map(|needed| needed.option.clone()).collect()
    }

    fn drop_needless(&mut self, trial: Trial) -> Result<()> {
        // Most defects need none.
        if self.options.len() > 1 && trial(&[])? {
            self.options.clear();
        }
        // From the end, since an option that unlocks others comes before them.
        for index in (0..self.options.len()).rev() {
            let mut fewer = self.words();
            fewer.remove(index);
            if trial(&fewer)? {
                self.options.remove(index);
            }
        }
        Ok(())
    }

    /// Gives whether the change stands.
    fn change(&mut self, index: usize, option: String, trial: Trial) -> Result<bool> {
        let mut changed = self.words();
        if changed[index] == option {
            return Ok(true);
        }
        changed[index].clone_from(&option);
        let stands = trial(&changed)?;
        if stands {
            self.options[index].option = option;
        }
        Ok(stands)
    }

    /// Takes the secrets and the paths out of an option. Gives what it cannot do without.
    fn make_portable(&mut self, index: usize, trial: Trial) -> Result<Option<&'static str>> {
        let original = self.options[index].option.clone();
        let (spared, taken) = (self.spared.len(), self.taken.len());
        let masked = self.secrets.mask(&original);
        let mut lacks = (!self.change(index, masked.clone(), trial)?).then_some("its secret");
        // From the end, so that the places of the others stay.
        for span in named_files::readable_or_writable(&masked).into_iter().rev() {
            if lacks.is_none() {
                lacks = self.replace_path(index, span, trial)?;
            }
        }
        if lacks.is_some() {
            self.spared.truncate(spared);
            self.taken.truncate(taken);
        }
        Ok(lacks)
    }

    fn replace_path(
        &mut self,
        index: usize,
        span: std::ops::Range<usize>,
        trial: Trial,
    ) -> Result<Option<&'static str>> {
        let option = self.options[index].option.clone();
        let (before, text, after) =
            (&option[..span.start], &option[span.clone()], &option[span.end..]);
        let path = Path::new(text);
        let is_everywhere = path.starts_with("/dev") && !path.starts_with("/dev/shm")
            || path.starts_with(&self.jdk_home)
            || ["/", "/tmp", ".", ".."].iter().any(|it| path == Path::new(it));
        let Some(name) = path.file_name().filter(|_| !is_everywhere) else { return Ok(None) };
        let name = name.to_string_lossy().into_owned();
        let with = |path: &Path| format!("{before}{}{after}", path.display());
        if self.change(index, with(&self.absent().join(&name)), trial)? {
            if path.exists() && !self.spared.contains(&name) {
                self.spared.push(name);
            }
            return Ok(None);
        }
        let lacks = if !path.is_file() {
            "a folder of its own machine"
        } else if is_credential(named_files::setting_before(before), path) {
            "a file of credentials"
        } else {
            let mut places =
                (1..).map(|n| if n == 1 { name.clone() } else { format!("{n}/{name}") });
            let place =
                places.find(|it| !self.taken.contains(it)).expect("there is no last number");
            let copy = self.copies().join(&place);
            let bytes = fs::read(path).with_context(|| format!("cannot read {text}"))?;
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::write(&copy, self.secrets.mask_bytes(&bytes))?;
            if self.change(index, with(&copy), trial)? {
                self.taken.push(place);
                return Ok(None);
            }
            "a file that does not work without its secrets, or in another place"
        };
        // A mere word may be the name of a file by chance.
        Ok((text.contains(['/', '.']) || lacks == "a file of credentials").then_some(lacks))
    }

    /// Whether an option still leads to a file of the user's, of which a launch may have a copy.
    pub(super) fn names_users_files(&self) -> bool {
        self.options.iter().any(|Needed { option, lacks }| {
            let is_relative = |span| Path::new(&option[span]).is_relative();
            lacks.is_some() || named_files::existing(option).into_iter().any(is_relative)
        })
    }
}

/// In a file of options, a value may be the word after its option.
fn as_single_words(words: Vec<String>) -> Vec<String> {
    let mut options: Vec<String> = Vec::new();
    for word in words {
        match options.last_mut().filter(|_| !word.starts_with(['-', '@'])) {
            Some(option) => {
                let long = match option.as_str() {
                    "-p" => "--module-path",
                    "-cp" | "-classpath" => "--class-path",
                    long => long,
                };
                *option = format!("{long}={word}");
            }
            None => options.push(word),
        }
    }
    options
}
