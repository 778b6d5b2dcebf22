//! Takes the secrets out of results.
//!
//! A result is masked when it is made and when it is read from a file, so reporters need not care.

use super::CaseResult;
use crate::Interned;
use jvm_conform_jdk::secrets::Secrets;
use std::collections::HashMap;

impl CaseResult {
    /// Leaves alone what identifies the case and the JDK.
    pub fn mask(&mut self, secrets: &Secrets) {
        Self::mask_all(std::slice::from_mut(self), secrets);
    }

    pub(crate) fn mask_all(results: &mut [Self], secrets: &Secrets) {
        // Results have most of their words and observations in common.
        let (mut words, mut observations) = (HashMap::new(), HashMap::new());
        for Self { reason, cause, diff, findings, stack, observed, rerun, launches, .. } in results
        {
            secrets.mask_each([reason].into_iter().chain(cause).chain(diff).chain(rerun));
            secrets.mask_each(findings.iter_mut().chain(stack));
            *observed =
                Interned::clone(observations.entry(observed.clone()).or_insert_with(|| {
                    Interned::new(
                        observed.iter().map(|(key, it)| (key.clone(), secrets.mask(it))).collect(),
                    )
                }));
            for launch in launches {
                if let Some(command) = launch.command.as_deref_mut() {
                    let values = command.environment.iter_mut().map(|(_, value)| value);
                    secrets.mask_each(command.argv.iter_mut().chain(values));
                }
                for word in &mut launch.argv {
                    let masked = words.entry(word.clone());
                    word.clone_from(masked.or_insert_with(|| secrets.mask(word).into()));
                }
                secrets.mask_each(launch.rerun.iter_mut().chain(&mut launch.output));
            }
        }
    }
}
