//! Runs the cases on both sides, and repeats those that differ until the cause is clear.

mod effect;
mod symptom;
#[cfg(test)]
mod tests;

pub use effect::{Effect, Instance};

use super::side::{SHUFFLE, Side, own_agent};
use anyhow::Result;
use console::strip_ansi_codes;
use effect::CaseRuns;
use jvm_conform_base::{Assumption, Case};
use jvm_conform_core::{Ending, Schedule};
use jvm_conform_jdk::options::option_breaks;
use jvm_conform_results::agent_check::{Finding, Rule};
use jvm_conform_results::{CaseResult, Verdict, details};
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
    /// Opens the JDK with this option in place of the agent.
    pub side_with: &'a dyn Fn(String) -> Result<Side>,
    /// How often each case runs at least on each side.
    pub repeat: NonZero<u32>,
    /// How many cases run at once.
    pub workers: NonZero<usize>,
}

/// What an agent changes in the cases.
#[derive(Default)]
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

    /// One for each case that the agent is proven to change.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let changes = self.effects.iter().filter_map(|(effect, cases)| match effect {
            Effect::Breaks(what) | Effect::Shifts(what) => {
                Some(cases.iter().map(move |it| (what, it)))
            }
            _ => None,
        });
        changes.flatten().map(|(what, it)| Finding {
            count: it.frequency.map_or(1, |frequency| frequency.counts[1] as u64),
            details: details(&it.results[1])
                .lines()
                .map(|it| strip_ansi_codes(it).into_owned())
                .collect(),
            ..Finding::new(
                Rule::Case,
                it.case(),
                format!("{}: {}", it.case(), what.replace('\n', " ")),
            )
        })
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
        let mut runs = BTreeMap::new();
        for case in &mut cases {
            let waived = waive_assumptions(case, self.agents);
            runs.insert(case.name.clone(), CaseRuns::new(&case.setup, waived));
        }
        let mut findings = CaseFindings { taken: self.taken(), ..CaseFindings::default() };
        let mut cases = Vec::from_iter(cases.into_iter().map(Arc::new));
        let mut run_on = |Side { runner, jdk }: &Side, cases: &[Arc<Case>], repeat| {
            let (cases, jdks, workers) = (cases.to_vec(), vec![Arc::clone(jdk)], self.workers);
            let schedule = Schedule { cases, jdks, repeat, workers, stop_at: Vec::new() };
            plan(schedule.planned());
            let (file, ending) = schedule.run(runner, &mut report)?;
            anyhow::Ok((ending != Ending::Interrupted).then_some(file.results))
        };
        let has_java_agent = self.agents.iter().any(|agent| agent.starts_with("-javaagent:"));
        let further = FURTHER_RUNS.into_iter().flat_map(NonZero::new);
        for repeat in [self.repeat].into_iter().chain(further) {
            for (index, side) in self.sides.iter().enumerate() {
                let Some(results) = run_on(side, &cases, repeat)? else { return Ok(None) };
                results.into_iter().for_each(|it| of(&mut runs, &it).sides[index].push(it));
            }
            // Some cases go wrong as soon as the JVM has to load any Java agent.
            let mut failing = cases.clone();
            failing
                .retain(|case| has_java_agent && runs[&case.name].needs_control(&findings.taken));
            if !failing.is_empty() {
                let idle = format!("{}=0", own_agent(SHUFFLE, &self.sides[0].jdk)?);
                let results = run_on(&(self.side_with)(idle)?, &failing, NonZero::<u32>::MIN)?;
                let Some(results) = results else { return Ok(None) };
                results.into_iter().for_each(|it| of(&mut runs, &it).control.push(it));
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

/// Takes away those that the agents break. The gate would skip the case, but most do not mind this
/// very agent.
pub fn waive_assumptions(case: &mut Case, agents: &[String]) -> Vec<Assumption> {
    let is_broken = |it: &mut Assumption| agents.iter().any(|agent| option_breaks(agent, *it));
    case.setup.assumes.extract_if(.., is_broken).collect()
}

fn of<'a>(runs: &'a mut BTreeMap<String, CaseRuns>, result: &CaseResult) -> &'a mut CaseRuns {
    runs.get_mut(&result.case).expect("only these cases have run")
}
