//! Plants defects in the cases that have a known-defect entry, to find entries that are too wide.

use super::{Laboratory, Witness, planting};
use anyhow::Result;
use jvm_conform::SUITES;
use jvm_conform_core::{Runner, Settings};
use jvm_conform_mutant::Mutant;
use jvm_conform_results::{CaseResult, Verdict};
use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::Arc;

/// A defect that shows in so many runs with the mutant, and in none without, is the mutant's.
const RUNS: usize = 4;

fn defects_of(result: &CaseResult) -> BTreeSet<String> {
    let known = result.defects.iter().filter(|_| result.verdict == Verdict::KnownDefect);
    known.map(|defect| defect.identity().to_owned()).collect()
}

impl Laboratory {
    /// Exits 1 if an entry excuses a mutant.
    pub(super) fn try_entries(&self, mutants: &[Mutant]) -> Result<ExitCode> {
        let (list, gate) = (&self.sound.settings.known_defects, self.sound.gate(&self.jdk));
        let (mut planted, mut killed, mut excused) = (0, 0, 0);
        for mutant in mutants {
            let mut settings = Settings::new(&SUITES)?;
            settings.planted_options = planting(&self.library, mutant);
            let runner = Runner::new(settings, self.cache.clone())?;
            let is_listed = |it: &&Witness| !list.listed_for(&it.case.name, &gate).is_empty();
            for witness in self.witnesses_of(mutant).filter(is_listed) {
                let result = self.run(&runner, &witness.case);
                planted += usize::from(result.verdict != Verdict::Skip);
                killed += usize::from(result.verdict == Verdict::Fail);
                if let Some(defect) = self.excuse(&runner, witness, &result) {
                    println!("excused  {} in {} as {defect}", mutant.name, result.case);
                    excused += 1;
                }
            }
        }
        println!("\nOf {planted} runs with a mutant, {killed} failed and {excused} were excused.");
        Ok(ExitCode::from(u8::from(excused > 0)))
    }

    /// A known defect that only the mutant shows.
    fn excuse(
        &self,
        mutated: &Arc<Runner>,
        witness: &Witness,
        first: &CaseResult,
    ) -> Option<String> {
        let mut suspects = defects_of(first);
        for round in 0..2 * RUNS - 1 {
            suspects.first()?;
            let is_mutated = round % 2 == 1;
            let runner = if is_mutated { mutated } else { &self.sound };
            let shown = defects_of(&self.run(runner, &witness.case));
            suspects.retain(|defect| shown.contains(defect) == is_mutated);
        }
        suspects.pop_first()
    }
}
