//! Lets a race go on after a round that met a known defect, so that this defect hides no other.

use jvm_conform_case::__private::{SYMPTOMS_VARIABLE, in_rounds};
use jvm_conform_case::prelude::*;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

/// For each known symptom that has shown, its first failure and the number of all.
#[derive(Default)]
pub(crate) struct KnownFailures(Mutex<BTreeMap<String, (Failure, u64)>>);

impl KnownFailures {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, (Failure, u64)>> {
        self.0.lock().expect("nothing panics under this lock")
    }

    /// Keeps a failure that has a known symptom for the end of the race, and gives any other back.
    pub fn defer(&self, failure: Failure) -> Outcome {
        let symptoms = std::env::var(SYMPTOMS_VARIABLE).unwrap_or_default();
        let symptom = match failure.findings()[..] {
            [finding] => symptoms.lines().find(|symptom| finding.contains(symptom)),
            _ => None,
        };
        let Some(symptom) = symptom else { return Err(failure) };
        self.lock().entry(symptom.to_owned()).or_insert((failure, 0)).1 += 1;
        Ok(())
    }

    /// How the race ended after so many rounds, with a finding for each symptom that was deferred.
    pub fn conclude(&self, ending: Outcome, rounds: u64) -> Outcome {
        let deferred = std::mem::take(&mut *self.lock()).into_values().map(|(mut first, count)| {
            first.message = in_rounds(&first.message, count, rounds);
            Err(first)
        });
        Findings::of([ending].into_iter().chain(deferred), |outcome| outcome)
    }
}
