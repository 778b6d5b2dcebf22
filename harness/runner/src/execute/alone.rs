//! Runs a case in JVMs of its own.

use super::context::Context;
use super::host::CaseHost;
use super::launcher::Launcher;
use super::{generated, recurrence, verdict};
use crate::Runner;
use crate::gate::Circumstances;
use jvm_conform_base::Case;
use jvm_conform_jdk::Jdk;
use jvm_conform_results::CaseResult;
use jvm_conform_results::known_defects::Defect;
use std::sync::Arc;
use std::time::Instant;

/// Runs a case in JVMs of its own, under the conditions of the runner's settings.
pub fn execute(runner: &Arc<Runner>, case: &Arc<Case>, jdk: &Arc<Jdk>) -> CaseResult {
    execute_under(runner, case, jdk, &runner.settings.under)
}

/// Like [`execute`], under these conditions.
pub fn execute_under(
    runner: &Arc<Runner>,
    case: &Arc<Case>,
    jdk: &Arc<Jdk>,
    under: &Circumstances,
) -> CaseResult {
    let context = Context::new(runner, case, jdk, under);
    match case.setup.generator {
        Some(generator) if under.scenario.is_none() => generated::play_seeds(&context, generator),
        _ => execute_in(&context),
    }
}

pub(super) fn execute_in(context: &Context) -> CaseResult {
    let defects = context.defects();
    let run = || execute_once(context, &defects);
    recurrence::confirm(run(), &defects, run)
}

fn execute_once(context: &Context, defects: &[&Defect]) -> CaseResult {
    let mut result = context.blank_result();
    let host = CaseHost::new(Launcher::new(context.clone(), None));
    // The guests are built first, so that the case's time is its own.
    let setup = context.under.setup_of(&context.case);
    let prepared = setup.and_then(|setup| host.launcher.prepare(&setup));
    result.rtm = prepared.as_ref().ok().and_then(|(_, supplies)| supplies.tsx);
    let started = Instant::now();
    let outcome = prepared.and_then(|_| host.run_body(defects));
    result.seconds = started.elapsed().as_secs_f64();
    verdict::decide(&mut result, outcome, defects, &context.jdk);
    host.complete(&mut result);
    result
}
