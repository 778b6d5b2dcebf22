//! Runs a user's own program on both sides.

mod inspection;
mod launcher;
mod output;
mod sampling;
#[cfg(test)]
mod tests;

pub(super) use output::shape;
pub use sampling::Difference;

use super::frequency::Conclusion;
use super::side::{Side, own_agent};
use anyhow::{Result, bail};
use inspection::Inspection;
use jvm_conform_base::Suite;
use jvm_conform_jdk::process::Finished;
use jvm_conform_jdk::secrets::Secrets;
use jvm_conform_jdk::{Jdk, crash_reports};
use launcher::Launcher;
use sampling::{Ending, Run, Sampling};
use std::num::NonZero;
use std::path::PathBuf;

/// How many of the last lines of each stream explain why a program fails by itself.
const LAST_LINES: usize = 30;

/// Compares the runs of a program with the agent and without.
pub struct ProgramCheck<'a> {
    /// Without the agent, and with it.
    pub sides: &'a [Side; 2],
    /// One of them lends its agent to the conditions.
    pub suites: &'a [&'static Suite],
    /// What follows `java`.
    pub arguments: &'a [String],
    /// How many runs with the agent look for differences, if the user has chosen that.
    pub runs: Option<NonZero<usize>>,
}

/// What an agent changes in a program.
#[derive(Default)]
pub struct ProgramFindings {
    /// How often it ran without the agent, and with it.
    pub runs: [usize; 2],
    /// How many runs with the agent looked for differences. Later ones only followed those up.
    pub searched: usize,
    /// In how many lines of its output something was compared, and how many there are.
    pub lines: [usize; 2],
    /// How many classes the agent transformed, and how many were inspected.
    pub classes: Option<(usize, usize)>,
    /// What showed only with the agent.
    pub differences: Vec<Difference>,
    /// What the agent writes to stderr with any program.
    pub own_output: Vec<String>,
    /// What could not be checked.
    pub gaps: Vec<String>,
    /// The `hs_err` files of the runs that crashed.
    pub crash_reports: Vec<PathBuf>,
}

impl ProgramFindings {
    /// Whether a change is proven.
    pub fn has_changes(&self) -> bool {
        self.differences.iter().any(|it| it.conclusion == Conclusion::Proven)
    }

    /// Why the agent is not cleared, even if no change is proven.
    pub fn doubt(&self) -> Option<String> {
        let undecided = self.differences.iter().find(|it| it.conclusion == Conclusion::Undecided);
        let undecided = undecided.map(|it| format!("{}, too rarely to prove the cause", it.title));
        undecided.or_else(|| self.gaps.first().cloned())
    }

    fn mask(&mut self, secrets: &Secrets) {
        secrets.mask_each(self.own_output.iter_mut().chain(&mut self.gaps));
        for difference in &mut self.differences {
            difference.title = secrets.mask(&difference.title);
            for line in &mut difference.lines {
                // The sign would make a secret after it look like a part of another word.
                let (sign, text) = line.split_at(usize::from(line.starts_with(['-', '+'])));
                *line = format!("{sign}{}", secrets.mask(text));
            }
        }
    }

    fn add_change(&mut self, title: String, lines: Vec<String>) {
        let conclusion = Conclusion::Proven;
        self.differences.push(Difference { title, frequency: None, lines, conclusion });
    }
}

impl ProgramCheck<'_> {
    /// Fails if the program fails without the agent, since nothing can be checked then.
    pub fn run(&self) -> Result<ProgramFindings> {
        let folder = self.sides[0].runner.cache().new_run_folder("program")?;
        let options = &self.sides[1].runner.settings.vm_options.0;
        let secrets = Secrets::of(&[options, self.arguments].concat());
        let findings = Launcher::new(self, folder.path()).and_then(|mut launcher| {
            let mut findings = self.compare_runs(&mut launcher)?;
            inspect(&mut launcher, &self.sides[0].jdk, &mut findings)?;
            findings.gaps.extend(launcher.idle_conditions()?);
            findings.mask(&secrets);
            Ok(findings)
        });
        let crash_reports = crash_reports::keep_if_any(folder, &secrets);
        match (findings, crash_reports.first()) {
            (Err(error), Some(path)) => bail!("{error:#}\nthe crash report is {}", path.display()),
            (findings, _) => Ok(ProgramFindings { crash_reports, ..findings? }),
        }
    }

    fn compare_runs(&self, launcher: &mut Launcher) -> Result<ProgramFindings> {
        let banners = [launcher.banner(false)?, launcher.banner(true)?];
        let (shuffling, mut number) = (launcher.shuffling()?, 0);
        let (sampling, differences) = Sampling::run(
            self.runs.map(NonZero::get),
            banners,
            |has_agent| {
                number += 1;
                let run = launcher.run(has_agent, &shuffling(number), &[])?;
                let ending = Ending::of(&run);
                if !has_agent && ending != Ending::Success {
                    bail!(
                        "the program fails without the agent too, so nothing was checked: {ending}\n{}",
                        last_lines(&run).join("\n")
                    );
                }
                Ok(Run { ending, elapsed: run.elapsed, streams: [run.stdout, run.stderr] })
            },
        )?;
        let lines = sampling.compared_lines();
        let gaps = [
            (lines[1] == 0, "the program prints nothing, so no result of it was compared"),
            (
                lines[0] == 0 && lines[1] > 0,
                "all that the program prints varies by itself, so no result of it was compared",
            ),
            (
                launcher.has_cut_output,
                "only the first and the last MiB of the output were compared",
            ),
        ];
        Ok(ProgramFindings {
            runs: sampling.counts(),
            searched: sampling.searched(),
            lines,
            differences,
            own_output: sampling.own_output(),
            gaps: gaps.iter().filter(|(is_so, _)| *is_so).map(|(_, it)| it.to_string()).collect(),
            ..ProgramFindings::default()
        })
    }
}

fn last_lines(run: &Finished) -> Vec<&str> {
    let streams = [&run.stdout, &run.stderr].into_iter();
    streams.flat_map(|it| it.lines().skip(it.lines().count().saturating_sub(LAST_LINES))).collect()
}

/// Runs the program once more on each side, and has its classes verified and retransformed.
fn inspect(launcher: &mut Launcher, jdk: &Jdk, findings: &mut ProgramFindings) -> Result<()> {
    let first = [own_agent("conform.Inspector", jdk)?];
    let last = [format!("{}={}", first[0], launcher.folder.display())];
    let mut inspect = |has_agent| -> Result<_> {
        let ending = Ending::of(&launcher.run(has_agent, &first, &last)?);
        Ok((Inspection::take_from(launcher.folder)?, ending))
    };
    let unfinished = |ending: &Ending| {
        format!("no class was inspected, since the JVM skipped its shutdown hooks: {ending}")
    };
    let (usual, usual_ending) = inspect(false)?;
    let Some(usual) = usual else {
        findings.gaps.push(unfinished(&usual_ending));
        return Ok(());
    };
    let (inspection, ending) = inspect(true)?;
    let has_failed = inspection.is_none() || ending != usual_ending;
    if has_failed && !findings.has_changes() {
        let title = "the program fails in the run in which its classes are retransformed";
        findings.add_change(title.to_owned(), vec![format!("+{ending}")]);
    } else if inspection.is_none() {
        findings.gaps.push(unfinished(&ending));
    }
    if let Some(inspection) = inspection {
        let changed = inspection.count("changed");
        findings.classes = Some((changed, changed + inspection.count("same")));
        for (title, classes) in inspection.flaws_beyond(&usual) {
            findings.add_change(title, classes);
        }
    }
    Ok(())
}
