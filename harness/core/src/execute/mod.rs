//! Takes one case on one JDK from the gate to its verdict.

mod controls;
mod host;
mod verdict;

use crate::Runner;
use crate::jdk::Jdk;
use crate::results::CaseResult;
use host::CaseHost;
use jvm_conform_case::{Body, Case, Failure, Jvm, Outcome};
use std::sync::Arc;
use std::time::Instant;

impl Runner {
    pub fn execute(self: &Arc<Self>, case: &Arc<Case>, jdk: &Arc<Jdk>) -> CaseResult {
        let declaration = case.declaration;
        let mut result = CaseResult {
            case: case.name.clone(),
            jdk: jdk.home.display().to_string(),
            jdk_version: jdk.version.to_string(),
            vm: Some(jdk.vm().clone()),
            covers: case.setup.covers.clone(),
            rule: declaration.rule.to_owned(),
            source: format!("{}:{}", declaration.file, declaration.line),
            bug: declaration.bug.map(str::to_owned),
            repetition: 1,
            ..CaseResult::default()
        };
        let host = Arc::new(CaseHost::new(self, case, jdk));
        let gate = self.gate(jdk);
        // The guests are built first, so that the case's time is its own.
        let prepared =
            gate.admit(&case.setup).and_then(|()| self.class_path(case.suite, jdk, &case.setup));
        result.rtm = prepared.as_ref().ok().and_then(|_| gate.tsx_for(&case.setup));
        let started = Instant::now();
        let outcome = prepared.and_then(|_| run_body(case, &host));
        result.seconds = started.elapsed().as_secs_f64();
        verdict::decide(
            &mut result,
            outcome,
            &self.settings.known_defects.listed_for(&case.name, &gate.within(&case.setup)),
        );
        if let Some(fault) = host.fault_behind(result.verdict) {
            verdict::blame_machine(&mut result, &fault);
        }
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
