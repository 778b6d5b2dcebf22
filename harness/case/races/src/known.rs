//! Lets a race go on after a round that met a known defect, so that this defect hides no other.

use jvm_conform_base::prelude::*;
use jvm_conform_base::protocol::{SYMPTOMS_VARIABLE, in_rounds};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard};

#[derive(Default)]
pub(crate) struct KnownFailures {
    by_symptom: Mutex<BTreeMap<String, Deferred>>,
    /// How many rounds got to look at the suspended thread.
    pub looks: AtomicU64,
}

struct Deferred {
    first: Failure,
    count: u64,
    /// Whether the first came in a round that had looked at the suspended thread.
    needs_a_look: bool,
}

impl KnownFailures {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, Deferred>> {
        self.by_symptom.lock().expect("nothing panics under this lock")
    }

    /// Keeps a failure that has a known symptom for the end of the race, and gives any other back.
    pub fn defer(&self, failure: Failure, has_looked: bool) -> Outcome {
        let symptoms = std::env::var(SYMPTOMS_VARIABLE).unwrap_or_default();
        let symptom = match failure.findings()[..] {
            [finding] => symptoms.lines().find(|symptom| finding.contains(symptom)),
            _ => None,
        };
        let Some(symptom) = symptom else { return Err(failure) };
        let new = Deferred { first: failure, count: 0, needs_a_look: has_looked };
        self.lock().entry(symptom.to_owned()).or_insert(new).count += 1;
        Ok(())
    }

    /// How the race ended after so many rounds, with a finding for each symptom that was deferred.
    pub fn conclude(&self, ending: Outcome, rounds: u64) -> Outcome {
        let deferred = std::mem::take(&mut *self.lock()).into_values().map(|mut it| {
            // Most rounds miss a short-lived thread, which must not make its defects look rare.
            let chances = if it.needs_a_look { self.looks.load(SeqCst) } else { rounds };
            it.first.message = in_rounds(&it.first.message, it.count, chances.max(it.count));
            Err(it.first)
        });
        Findings::of([ending].into_iter().chain(deferred), |outcome| outcome)
    }
}
