//! Takes one case on one JDK from the gate to its verdict.

pub(crate) mod cause;
mod condition_counts;
mod controls;
mod host;
mod launched;
mod recurrence;
mod shared_launch;
mod together;
mod verdict;

use crate::Runner;
use crate::gate::Circumstances;
use crate::jdk::Jdk;
use crate::known_defects::Defect;
use crate::launch::symbols;
use crate::results::CaseResult;
use host::CaseHost;
use jvm_conform_case::__private::SYMPTOMS_VARIABLE;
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
            errors_only: case.setup.checks_only_errors,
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
        self.execute_under(case, jdk, &self.settings.under)
    }

    /// The same, under these conditions in place of those of the settings.
    pub fn execute_under(
        self: &Arc<Self>,
        case: &Arc<Case>,
        jdk: &Arc<Jdk>,
        under: &Circumstances,
    ) -> CaseResult {
        let facts = under.narrow(self.gate(jdk).within(&case.setup));
        let defects = self.settings.known_defects.listed_under(&case.name, &facts, &under.names());
        let run = || self.execute_once(case, jdk, under, &defects);
        recurrence::confirm(run(), &defects, run)
    }

    fn execute_once(
        self: &Arc<Self>,
        case: &Arc<Case>,
        jdk: &Arc<Jdk>,
        under: &Circumstances,
        defects: &[&Defect],
    ) -> CaseResult {
        let mut result = CaseResult::of(case, jdk);
        result.under = under.names();
        result.seed = (!result.under.is_empty()).then_some(under.seed);
        let host = Arc::new(CaseHost::new(self, case, jdk, None).under(under));
        // The guests are built first, so that the case's time is its own.
        let prepared = host.prepare(&case.setup);
        result.rtm = prepared.as_ref().ok().and_then(|(_, supplies)| supplies.tsx);
        let started = Instant::now();
        let outcome = prepared.and_then(|_| run_body(case, &host, defects));
        result.seconds = started.elapsed().as_secs_f64();
        let outcome = outcome.map_err(|failure| {
            let stack = symbols::with_names(failure.stack(), jdk);
            failure.with_stack(stack)
        });
        verdict::decide(&mut result, outcome, defects);
        host.finish(&mut result);
        result
    }
}

fn run_body(case: &Case, host: &Arc<CaseHost>, defects: &[&Defect]) -> Outcome {
    let mut setup = case.setup.clone();
    let survivable = defects.iter().filter(|defect| setup.is_race && defect.frames.is_empty());
    if let symptoms @ [_, ..] = &Vec::from_iter(survivable.map(|it| it.symptom.as_str()))[..] {
        setup.environment.push((SYMPTOMS_VARIABLE.to_owned(), symptoms.join("\n")));
    }
    let jvm = Jvm::new(host.clone(), setup);
    let outcome = Failure::catching_panics(|| match &case.body {
        Body::Empty => jvm.snapshot(jvm.run()?.guest_output()),
        Body::Outside(body) => body(jvm),
        Body::Inside(_) => jvm.run().map(drop),
    });
    host.overrule(outcome)
}
