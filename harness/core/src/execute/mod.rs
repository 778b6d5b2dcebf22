//! Takes one case on one JDK from the gate to its verdict.

mod company;
mod controls;
mod host;
mod launched;
mod together;
mod verdict;

use crate::Runner;
use crate::jdk::Jdk;
use crate::results::CaseResult;
use host::CaseHost;
use jvm_conform_case::{Body, Case, Failure, Jvm, Outcome};
use std::sync::Arc;
use std::time::Instant;

impl CaseResult {
    /// With no verdict yet.
    fn of(case: &Case, jdk: &Jdk) -> Self {
        let declaration = case.declaration;
        Self {
            case: case.name.clone(),
            jdk: jdk.home.display().to_string(),
            jdk_version: jdk.version.to_string(),
            vm: Some(jdk.vm().clone()),
            covers: case.setup.covers.clone(),
            rule: declaration.rule.to_owned(),
            source: format!("{}:{}", declaration.file, declaration.line),
            bug: declaration.bug.map(str::to_owned),
            repetition: 1,
            ..Self::default()
        }
    }
}

impl Runner {
    /// Runs a case in JVMs of its own.
    pub fn execute(self: &Arc<Self>, case: &Arc<Case>, jdk: &Arc<Jdk>) -> CaseResult {
        let mut result = CaseResult::of(case, jdk);
        let host = Arc::new(CaseHost::new(self, case, jdk, None));
        let gate = self.gate(jdk);
        // The guests are built first, so that the case's time is its own.
        let prepared = self.supply(case.suite, jdk, &case.setup);
        result.rtm = prepared.as_ref().ok().and_then(|supplies| supplies.tsx);
        let started = Instant::now();
        let outcome = prepared.and_then(|_| run_body(case, &host));
        result.seconds = started.elapsed().as_secs_f64();
        verdict::decide(
            &mut result,
            outcome,
            &self.settings.known_defects.listed_for(&case.name, &gate.within(&case.setup)),
        );
        host.finish(&mut result);
        result
    }
}

fn run_body(case: &Case, host: &Arc<CaseHost>) -> Outcome {
    let jvm = Jvm::new(host.clone(), case.setup.clone());
    let outcome = Failure::catching_panics(|| match &case.body {
        Body::Empty => jvm.snapshot(jvm.run()?.guest_output()),
        Body::Outside(body) => body(jvm),
        Body::Inside(_) => jvm.run().map(drop),
    });
    host.overrule(outcome)
}
