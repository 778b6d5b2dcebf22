//! Several rules on one launch, none of which hides another.

use jvm_conform_case::prelude::*;
use std::collections::BTreeMap;

/// The first failure of each rule. The case's failure lists all broken rules in braces, so a
/// known defect whose symptom is that list stops excusing the case when one more rule breaks.
#[derive(Default)]
pub struct Rules(BTreeMap<String, Failure>);

impl Rules {
    /// A rule may be checked any number of times.
    pub fn check(&mut self, rule: &str, check: impl FnOnce() -> Outcome) {
        if let Err(failure) = check() {
            self.0.entry(rule.to_owned()).or_insert(failure);
        }
    }

    /// Adds the rules of one part or witness, under its name.
    pub fn include(&mut self, part: &str, rules: Self) {
        self.0.extend(
            rules.0.into_iter().map(|(rule, failure)| (format!("{part}: {rule}"), failure)),
        );
    }

    pub fn verdict(self, witness: &str) -> Outcome {
        let names = self.0.keys().cloned().collect::<Vec<_>>().join(", ");
        let details: Vec<_> = self.0.values().map(|failure| failure.message.as_str()).collect();
        let message = format!("{witness}: wrong {{{names}}}: {}", details.join("; "));
        self.0.into_values().next().map_or(Ok(()), |mut first| {
            first.message = message;
            Err(first)
        })
    }
}
