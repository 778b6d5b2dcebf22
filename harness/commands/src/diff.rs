use crate::arguments::{Choice, ExecutionArguments, LaunchArguments, warn_of_idle_parts};
use crate::{INTERRUPTED, SelectionArguments, Suites};
use anyhow::{Result, bail, ensure};
use jvm_conform_core::jdk::find_home;
use jvm_conform_core::report::{Progress, differences, gaps, printable};
use jvm_conform_core::results::{Cell, Column, Grid, ResultFile, Verdict};
use jvm_conform_core::{Ending, Settings};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Diff {
    /// A JDK by path or version, or a result file
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The same, to compare with
    #[arg(value_name = "B")]
    after: PathBuf,
    #[command(flatten)]
    selection: SelectionArguments,
    #[command(flatten)]
    launch: LaunchArguments,
    #[command(flatten)]
    execution: ExecutionArguments,
}

impl Diff {
    pub fn execute(self, suites: Suites) -> Result<ExitCode> {
        let (names, selection) = ([&self.before, &self.after], self.selection.selection());
        let [before, after] = names.map(|name| stored(name, &selection));
        let mut sides = [before?, after?];
        if sides.iter().any(Option::is_none) {
            let cases = selection.cases(suites)?.into_iter().map(Arc::new).collect();
            let runner =
                self.launch.runner(self.execution.configure(Settings::new(suites)?, suites)?)?;
            let to_run = names.iter().zip(&sides).filter(|(_, side)| side.is_none());
            let jdks: Vec<_> =
                to_run.map(|(name, _)| runner.open_jdk(name)).collect::<Result<_>>()?;
            let schedule = self.execution.schedule(cases, jdks.clone())?;
            let progress = Progress::bar_only(schedule.planned());
            let (file, ending) = schedule.run(&runner, |result| progress.show(result))?;
            if ending == Ending::Interrupted {
                return Ok(INTERRUPTED.into());
            }
            for (side, jdk) in sides.iter_mut().filter(|side| side.is_none()).zip(jdks) {
                let own =
                    file.results.iter().filter(|result| result.jdk == jdk.home.to_string_lossy());
                *side = Some(ResultFile::new(own.cloned().collect(), 0));
            }
        }
        let sides = sides.map(|side| side.expect("it was read or run"));
        let results = sides.iter().flat_map(|side| &side.results);
        warn_of_idle_parts(&selection, results.map(|result| (&result.case, &result.covers)));
        let code = compare(&sides)?;
        for (name, side) in names.iter().zip(&sides) {
            for gap in gaps(side) {
                eprintln!("warning: {} is only part of a run: {}", name.display(), printable(&gap));
            }
        }
        // What did not run may differ.
        ensure!(
            code != 0 || sides.iter().all(|side| side.not_run == 0),
            "not all cases were compared"
        );
        Ok(code.into())
    }
}

/// The selected results of a result file, or none if the name is a JDK's.
fn stored(name: &Path, selection: &Choice) -> Result<Option<ResultFile>> {
    let is_file = name.exists() && !name.is_dir() || name.extension() == Some("json".as_ref());
    if !is_file || find_home(name).is_ok() {
        return Ok(None);
    }
    let mut file = ResultFile::read(name)?;
    file.results.retain(|result| selection.takes(&result.case, &result.covers));
    ensure!(!file.results.is_empty(), "the selection matches no result in {}", name.display());
    Ok(Some(file))
}

/// Exits as diff(1) does: 0 for no difference, 1 for some, 2 for trouble.
fn compare(sides: &[ResultFile; 2]) -> Result<u8> {
    let [before, after] = sides.each_ref().map(|file| Grid::of(file).jdks);
    let mut code = 0;
    for pair in pairs(&before, &after)? {
        let mut cases: BTreeMap<&str, [Cell; 2]> = BTreeMap::new();
        for (side, jdk) in pair.iter().enumerate() {
            for result in &jdk.results {
                cases.entry(&result.case).or_default()[side].0.push(result);
            }
        }
        let labels = match pair.map(|jdk| jdk.label.clone()) {
            [old, new] if old == new => [format!("{old} (A)"), format!("{new} (B)")],
            labels => labels,
        };
        let cases: Vec<[Cell; 2]> = cases.into_values().collect();
        let (text, count) = differences(labels.each_ref().map(String::as_str), &cases);
        // With the reader gone, the exit code still counts.
        let _ = write!(std::io::stdout(), "{text}");
        code = code.max(u8::from(count > 0));
    }
    let mut results = sides.iter().flat_map(|file| &file.results);
    if let Some(broken) = results.find(|result| result.verdict == Verdict::Error) {
        bail!("{} has no judgement on JDK {}: {}", broken.case, broken.jdk_version, broken.reason);
    }
    Ok(code)
}

/// Where a file has several JDKs, each is compared with the one of the same feature release.
fn pairs<'a>(before: &'a [Column], after: &'a [Column]) -> Result<Vec<[&'a Column<'a>; 2]>> {
    if let ([old], [new]) = (before, after) {
        return Ok(vec![[old, new]]);
    }
    let mut releases: BTreeMap<&str, [Vec<&Column>; 2]> = BTreeMap::new();
    for (side, jdks) in [before, after].into_iter().enumerate() {
        for jdk in jdks {
            let release = jdk.version.split('.').next().unwrap_or_default();
            releases.entry(release).or_default()[side].push(jdk);
        }
    }
    let mut pairs = Vec::new();
    for (release, [old, new]) in &releases {
        match (old.as_slice(), new.as_slice()) {
            ([old], [new]) => pairs.push([*old, *new]),
            ([], _) | (_, []) => eprintln!("note: only one side has JDK {}", printable(release)),
            _ => bail!("one side has several builds of JDK {release}; give each its own file"),
        }
    }
    ensure!(!pairs.is_empty(), "one side has several JDKs, and the two share no feature release");
    Ok(pairs)
}
