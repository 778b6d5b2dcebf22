//! Writes a folder that shows a case's result on another machine.
//!
//! Many checks run outside the JVM, and a launch depends on the JDK. So the folder has a copy of
//! this program for its verdict, and beside that the one launch as it was, for people.

use super::folder::{Folder, publish};
use super::needs::Needs;
use super::paths::Places;
use super::{plain, report, scripts};
use anyhow::{Result, ensure};
use jvm_conform_base::{Case, EmbeddedFile, Scenario};
use jvm_conform_core::Runner;
use jvm_conform_jdk::Jdk;
use jvm_conform_results::CaseResult;
use std::fs;
use std::path::Path;

/// A case as it has just run.
pub struct Reproducer<'a> {
    pub runner: &'a Runner,
    pub case: &'a Case,
    pub jdk: &'a Jdk,
    pub result: &'a CaseResult,
    /// The agents of the suites that have no part in it.
    pub unused_agents: Vec<&'static [u8]>,
    /// The user's options and jars with which it ran.
    pub needs: &'a Needs,
    /// The other options that bear on the verdict, as they would be typed.
    pub options: Vec<String>,
    /// How many runs it took to get this result.
    pub runs: u32,
    /// How many `run.sh` makes before it finds a JDK sound.
    pub tries: u32,
}

impl Reproducer<'_> {
    /// Finds out before the case runs that its folder could not be written.
    pub fn check_target(target: &Path) -> Result<()> {
        let is_empty = fs::read_dir(target).is_ok_and(|mut entries| entries.next().is_none());
        ensure!(is_empty || !target.exists(), "{} exists and is no empty folder", target.display());
        Ok(())
    }

    /// Gives a list of what it took of the user's.
    pub fn write(&self, target: &Path) -> Result<Vec<String>> {
        publish(target, |root| {
            let folder =
                || Folder::new(root, Places::of_this_machine(self.jdk, self.runner.cache()));
            match self.fill_plainly(&folder(), root)? {
                true => Ok(report::inventory(self.needs, &folder().places, str::to_owned)),
                false => self.fill(folder()),
            }
        })
    }

    /// Gives whether plain sources show the defect. If they do not, it leaves nothing.
    fn fill_plainly(&self, folder: &Folder, root: &Path) -> Result<bool> {
        let is_wanted =
            self.needs.options.is_empty() && self.result.verdict.rule_held() == Some(false);
        if !is_wanted || !plain::write(self, folder, "")? {
            return Ok(false);
        }
        if plain::shows_the_defect(root, self.jdk)? != Some(true) {
            eprintln!(
                "note: the plain sources did not show the defect, so the folder has the runner too"
            );
            return Ok(fs::remove_dir_all(root).map(|()| false)?);
        }
        self.write_scenario(folder)?;
        folder.write("report.md", report::markdown(self, folder, None).as_bytes())?;
        Ok(true)
    }

    /// The source file of the case.
    fn check(&self) -> Option<&'static EmbeddedFile> {
        let mut sources = self.case.suite.manifest().sources.iter();
        sources.find(|it| self.case.declaration.file.ends_with(&format!("src/{}", it.path)))
    }

    fn write_scenario(&self, folder: &Folder) -> Result<()> {
        self.result
            .scenario
            .iter()
            .try_for_each(|text| folder.write(Scenario::FILE_NAME, text.as_bytes()))
    }

    fn fill(&self, mut folder: Folder) -> Result<Vec<String>> {
        folder.take_users_files(self.needs)?;
        let is_private = self.needs.names_users_files();
        folder.take_program(&self.unused_agents)?;
        let mut is_movable = true;
        for launch in &self.result.launches {
            is_movable = folder.take_products(&launch.words(), self.runner.cache())?;
        }
        let last = self
            .result
            .launches
            .last()
            .filter(|launch| is_movable && !launch.shared && !is_private);
        let launch = last.and_then(|launch| launch.command.as_ref());
        if let Some(command) = launch {
            let values = Vec::from_iter(command.environment.iter().map(|(_, value)| value.clone()));
            folder.take_products(&values, self.runner.cache())?;
        }
        let own_source = self.check().map_or(&[][..], |file| file.bytes);
        let words = Vec::from_iter(self.result.launches.iter().flat_map(|launch| launch.words()));
        folder.drop_unused_packages(&[words.join(" ").as_bytes(), own_source].concat())?;
        if let Some(files) = &self.result.files {
            folder.take_files_of_the_case(files.as_ref(), is_private)?;
        }
        let check = self.check().map(|file| (format!("sources/checks/{}", file.path), file.bytes));
        if let Some((path, bytes)) = &check {
            folder.write(path, bytes)?;
        }
        self.write_scenario(&folder)?;
        plain::write(self, &folder, "plain/")?;
        folder.write_script("run.sh", scripts::run(self, &folder.places))?;
        if let Some(command) = launch {
            folder.write_script("launch.sh", scripts::launch(command, &folder.places))?;
        }
        let report = report::markdown(self, &folder, check.as_ref().map(|(path, _)| path.as_str()));
        folder.write("report.md", report.as_bytes())?;
        Ok(report::inventory(self.needs, &folder.places, str::to_owned))
    }
}
