//! Compares what a user's own program prints, and how it ends, without the agent and with it.

mod chatter;
mod output;
mod sampling;
#[cfg(test)]
mod tests;

pub(super) use output::shape;
pub use sampling::Difference;

use super::frequency::Conclusion;
use super::launcher::{Ending, Launcher, VERIFY_ALL, last_lines};
use anyhow::{Result, bail};
use chatter::Chatter;
use jvm_conform_jdk::cache::Key;
use jvm_conform_jdk::secrets::Secrets;
use jvm_conform_results::agent_check::{Finding, Rule};
use sampling::{Run, Sampling};
use std::num::NonZero;

/// What an agent changes in a program.
pub struct ProgramFindings {
    /// How often it ran without the agent, and with it.
    pub runs: [usize; 2],
    /// How many runs with the agent looked for differences. Later ones only followed those up.
    pub searched: usize,
    /// In how many lines of its output something was compared, and how many there are.
    pub lines: [usize; 2],
    /// What showed only with the agent.
    pub differences: Vec<Difference>,
    /// What the agent writes with any program.
    pub own_output: Vec<String>,
    /// The warnings about agents that come or go with it.
    pub warnings: Vec<String>,
    /// What could not be checked.
    pub gaps: Vec<String>,
}

impl ProgramFindings {
    /// Fails if the program fails without the agent, since nothing can be checked then. `runs` is
    /// how many runs with the agent look for differences, if the user has chosen that.
    pub fn find(
        launcher: &mut Launcher,
        runs: Option<NonZero<usize>>,
        secrets: &Secrets,
    ) -> Result<Self> {
        let banners = [launcher.banner(false)?, launcher.banner(true)?];
        let (shuffling, mut number) = (launcher.shuffling()?, 0);
        let mut chatter = Chatter::new(launcher.program.agents);
        let (sampling, differences) = Sampling::run(
            runs.map(NonZero::get),
            banners,
            |has_agent| {
                number += 1;
                let run = launcher.run(has_agent, &shuffling(number), &[VERIFY_ALL.to_owned()])?;
                let ending = Ending::of(&run);
                if !has_agent && ending != Ending::Success {
                    bail!(
                        "the program fails without the agent too, so nothing was checked: {ending}\n{}",
                        last_lines(&run).join("\n")
                    );
                }
                let stderr = chatter.filter(has_agent, &run.stderr);
                Ok(Run { ending, elapsed: run.elapsed, streams: [run.stdout, stderr] })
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
        let gaps = gaps.iter().filter(|(is_so, _)| *is_so).map(|(_, it)| it.to_string());
        let idle = launcher.idle_conditions()?.into_iter();
        let idle =
            idle.map(|name| format!("the condition {name} did nothing while the program ran"));
        let mut findings = Self {
            runs: sampling.counts(),
            searched: sampling.searched(),
            lines,
            differences,
            own_output: sampling.own_output(),
            warnings: chatter.differences(),
            gaps: gaps.chain(idle).collect(),
        };
        findings.mask(secrets);
        Ok(findings)
    }

    /// The changes that are proven.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.differences.iter().filter(|it| it.conclusion == Conclusion::Proven).map(|it| {
            // So that accepting one difference does not accept all.
            let mut key = Key::default();
            it.lines.iter().for_each(|line| _ = key.add(shape(line).concat()));
            let (rule, subject) = match it.stream {
                Some(stream) => (Rule::Output, format!("{stream} {:.8}", key.hex())),
                None => (Rule::Ending, format!("{:.8}", key.hex())),
            };
            let message = format!("{} {}", it.title(), it.frequency);
            let count = it.frequency.counts[1] as u64;
            Finding { count, details: it.lines.clone(), ..Finding::new(rule, &subject, message) }
        })
    }

    /// Whether a change is proven.
    pub fn has_changes(&self) -> bool {
        self.findings().next().is_some()
    }

    /// Why the agent is not cleared, even if no change is proven.
    pub fn doubt(&self) -> Option<String> {
        let undecided = self.differences.iter().find(|it| it.conclusion == Conclusion::Undecided);
        let undecided =
            undecided.map(|it| format!("{}, too rarely to prove the cause", it.title()));
        undecided.or_else(|| self.gaps.first().cloned())
    }

    fn mask(&mut self, secrets: &Secrets) {
        secrets.mask_each(self.own_output.iter_mut().chain(&mut self.gaps));
        for line in
            self.differences.iter_mut().flat_map(|it| &mut it.lines).chain(&mut self.warnings)
        {
            // The sign would make a secret after it look like a part of another word.
            let (sign, text) = line.split_at(usize::from(line.starts_with(['-', '+'])));
            *line = format!("{sign}{}", secrets.mask(text));
        }
    }
}
