//! Runs the cases on both sides, and repeats those that differ until the cause is clear.

mod effect;
mod symptom;
#[cfg(test)]
mod tests;

pub use effect::{Effect, Instance};

use super::Side;
use crate::gate::option_breaks;
use crate::results::{CaseResult, Verdict};
use crate::{Ending, Schedule};
use anyhow::Result;
use effect::CaseRuns;
use jvm_conform_case::{Assumption, Case};
use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::Arc;

/// How many more times a case that differs runs on each side, for as long as it stays in doubt.
const FURTHER_RUNS: [u32; 4] = [3, 4, 8, 16];

/// Compares the results of cases with the agent and without.
pub struct CaseCheck<'a> {
    /// Without the agent, and with it.
    pub sides: &'a [Side; 2],
    /// The options that load the agent.
    pub agents: &'a [String],
    /// How often each case runs at least on each side.
    pub repeat: NonZero<u32>,
    /// How many cases run at once.
    pub workers: NonZero<usize>,
}

/// What an agent changes in the cases.
#[derive(Default)]
#[non_exhaustive]
pub struct CaseFindings {
    /// How many cases were selected.
    pub selected: usize,
    /// How many of those were really compared.
    pub compared: usize,
    /// The cases in which something differs, or which were not compared.
    pub effects: BTreeMap<Effect, Vec<Instance>>,
    /// Those of the capabilities on offer without the agent that are gone with it.
    pub taken: Vec<String>,
    /// The first result with the verdict `error`.
    pub first_error: Option<CaseResult>,
}

impl CaseFindings {
    /// How many cases the agent is proven to change.
    pub fn changed(&self) -> usize {
        self.effects.iter().filter(|(effect, _)| effect.is_a_change()).map(|(_, it)| it.len()).sum()
    }

    /// Why the agent is not cleared, even if no change is proven.
    pub fn doubt(&self) -> Option<String> {
        let error = self.first_error.as_ref();
        let error = error.map(|it| format!("{} has no judgement: {}", it.case, it.reason));
        let undecided = self.effects.iter().find_map(|(effect, cases)| match effect {
            Effect::Undecided(why) => Some(format!("{} is undecided: {why}", cases[0].case())),
            _ => None,
        });
        let nothing = (self.compared == 0).then(|| "no selected case was compared".to_owned());
        error.or(undecided).or(nothing)
    }

    fn add(&mut self, runs: &CaseRuns) {
        let effect = runs.effect(&self.taken);
        let is_changed = effect.as_ref().is_some_and(|(effect, _)| effect.is_a_change());
        self.selected += 1;
        self.compared += usize::from(is_changed || runs.is_compared());
        let error = runs.sides.iter().flatten().find(|result| result.verdict == Verdict::Error);
        self.first_error = self.first_error.take().or(error.cloned());
        if let Some((effect, instance)) = effect {
            self.effects.entry(effect).or_default().push(instance);
        }
    }
}

impl CaseCheck<'_> {
    /// Gives none after an interrupt. `plan` hears how many more results there will be.
    pub fn run(
        &self,
        mut cases: Vec<Case>,
        mut plan: impl FnMut(usize),
        mut report: impl FnMut(&CaseResult),
    ) -> Result<Option<CaseFindings>> {
        // The gate would skip these cases, but most do not mind this very agent.
        let is_broken =
            |it: &mut Assumption| self.agents.iter().any(|agent| option_breaks(agent, *it));
        let mut runs = BTreeMap::new();
        for case in &mut cases {
            let waived = case.setup.assumes.extract_if(.., is_broken).collect();
            runs.insert(case.name.clone(), CaseRuns::new(&case.setup, waived));
        }
        let mut findings = CaseFindings { taken: self.taken(), ..CaseFindings::default() };
        let mut cases = Vec::from_iter(cases.into_iter().map(Arc::new));
        for repeat in
            [self.repeat].into_iter().chain(FURTHER_RUNS.into_iter().flat_map(NonZero::new))
        {
            plan(2 * cases.len() * repeat.get() as usize);
            for (index, Side { runner, jdk }) in self.sides.iter().enumerate() {
                let (cases, jdks, workers) = (cases.clone(), vec![Arc::clone(jdk)], self.workers);
                let schedule = Schedule { cases, jdks, repeat, workers, stop_at: Vec::new() };
                let (file, ending) = schedule.run(runner, &mut report)?;
                if ending == Ending::Interrupted {
                    return Ok(None);
                }
                for result in file.results {
                    let own = runs.get_mut(&result.case).expect("only these cases have run");
                    own.sides[index].push(result);
                }
            }
            cases.retain(|case| runs[&case.name].needs_more_runs(&findings.taken));
            if cases.is_empty() {
                break;
            }
        }
        runs.values().for_each(|runs| findings.add(runs));
        Ok(Some(findings))
    }

    fn taken(&self) -> Vec<String> {
        let [without, with] = self.sides.each_ref().map(|it| it.runner.gate(&it.jdk));
        let gone = without.profile().capabilities.difference(&with.profile().capabilities);
        gone.filter_map(|name| name.strip_prefix("jvmti.")).map(str::to_owned).collect()
    }
}
