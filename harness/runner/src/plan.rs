//! Chooses the cases of a run.

use anyhow::{Context, Result, bail, ensure};
use jvm_conform_base::libraries;
use jvm_conform_base::{Case, Condition, Suite};
use jvm_conform_requires::{Requirement, did_you_mean};
use std::collections::HashSet;

/// A case is chosen if it matches one entry of each list that is not empty.
#[derive(Debug, Default)]
pub struct Selection {
    /// Substrings of case names.
    pub filters: Vec<String>,
    /// Names of suites.
    pub suites: Vec<String>,
    /// Functions, events, methods or flags, one of which a case has to cover.
    pub covers: Vec<String>,
}

/// The cases of all these suites. Fails for a suite without cases, or with a flawed manifest.
pub fn all_cases(suites: &[&'static Suite]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for suite in suites {
        let own = suite.cases();
        // The linker drops the cases of a crate that nothing refers to.
        ensure!(!own.is_empty(), "the suite {} has no cases", suite.name);
        let is_idle = |topic: &&&str| {
            let start = format!("{}::{topic}", suite.name);
            **topic != "*" && !own.iter().any(|case| case.name.starts_with(&start))
        };
        let manifest = suite.manifest();
        for (key, topics) in [
            ("shared_topics", manifest.shared_topics),
            ("thread_topics", manifest.thread_topics),
            ("error_topics", manifest.error_topics),
        ] {
            if let Some(topic) = topics.iter().find(is_idle) {
                bail!("the suite {} has no topic `{topic}`, which its {key} name", suite.name);
            }
        }
        cases.extend(own);
    }
    let mut names = HashSet::new();
    if let Some(twin) = cases.iter().find(|case| !names.insert(&case.name)) {
        bail!("two cases are named {}", twin.name);
    }
    check_conditions().and(check_libraries()).map(|()| cases)
}

fn check_conditions() -> Result<()> {
    let mut names = HashSet::new();
    for Condition { name, .. } in Condition::all() {
        ensure!(names.insert(name), "two conditions are named {name}");
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-';
        ensure!(
            name.chars().all(is_plain),
            "the condition `{name}` has more than letters, digits and `-`"
        );
    }
    Ok(())
}

fn check_libraries() -> Result<()> {
    for library in libraries::all() {
        let name = library.name;
        ensure!(libraries::named(name) == Some(library), "two libraries are named {name}");
        if !library.requires.is_empty() {
            (library.requires.parse::<Requirement>())
                .with_context(|| format!("in what the library {name} requires"))?;
        }
    }
    Ok(())
}

impl Selection {
    /// Whether it chooses the case of this name, which covers these items.
    pub fn takes(&self, name: &str, covers: &[String]) -> bool {
        let any = |list: &[String], matches: &dyn Fn(&String) -> bool| {
            list.is_empty() || list.iter().any(matches)
        };
        any(&self.filters, &|filter| name.contains(filter))
            && any(&self.suites, &|suite| name.split("::").next() == Some(suite))
            && any(&self.covers, &|item| covers.contains(item))
    }

    /// The chosen cases. An unknown suite, or items that no case covers, are an error.
    pub fn cases(&self, suites: &[&'static Suite]) -> Result<Vec<Case>> {
        let names: Vec<&str> = suites.iter().map(|suite| suite.name).collect();
        if let Some(unknown) = self.suites.iter().find(|name| !names.contains(&name.as_str())) {
            bail!("there is no suite `{unknown}`; the suites are {}", names.join(", "));
        }
        let mut cases = all_cases(suites)?;
        let covered = || cases.iter().flat_map(|case| &case.setup.covers).map(String::as_str);
        if !self.covers.is_empty()
            && !covered().any(|item| self.covers.iter().any(|wanted| wanted == item))
        {
            bail!(
                "no case covers `{}`{}",
                self.covers.join("` or `"),
                did_you_mean(&self.covers[0], covered())
            );
        }
        cases.retain(|case| self.takes(&case.name, &case.setup.covers));
        ensure!(
            !cases.is_empty(),
            "the selection matches no case; `jvm-conform list` names them all"
        );
        Ok(cases)
    }
}
