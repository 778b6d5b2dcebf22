//! Runs cases one after another in a shared JVM. A case that fails there runs again alone.

use super::alone::execute;
use super::context::Context;
use super::host::CaseHost;
use super::launcher::Launcher;
use super::shared_launch::{SharedLaunch, SharedSlot, sharing_key};
use super::verdict;
use crate::Runner;
use jvm_conform_base::{Case, Outcome};
use jvm_conform_jdk::Jdk;
use jvm_conform_results::known_defects::Defect;
use jvm_conform_results::{CaseResult, Verdict};
use std::sync::Arc;
use std::time::Instant;

/// A case that has had its turn. Its verdict waits until the JVM has ended.
struct Turn {
    index: usize,
    host: Arc<CaseHost>,
    outcome: Outcome,
    seconds: f64,
}

/// As [`execute`] for each case, in as few JVMs as they allow. `report` gets each case's index and
/// result; no case starts once `goes_on` says no.
pub fn execute_together(
    runner: &Arc<Runner>,
    cases: &[Arc<Case>],
    jdk: &Arc<Jdk>,
    goes_on: impl Fn() -> bool,
    mut report: impl FnMut(usize, CaseResult),
) {
    let mut waiting = cases.iter().enumerate().take_while(|_| goes_on()).peekable();
    while waiting.peek().is_some() {
        let (slot, mut turns) = (SharedSlot::default(), Vec::new());
        for (index, case) in &mut waiting {
            if sharing_key(runner, case, jdk).is_none() {
                report(index, execute(runner, case, jdk));
                continue;
            }
            let context = Context::new(runner, case, jdk, &runner.settings.under);
            let turn = Turn::take(index, context, &slot);
            let has_failed = turn.outcome.is_err();
            turns.push(turn);
            if has_failed || !slot.lock().as_ref().is_some_and(SharedLaunch::is_running) {
                break;
            }
        }
        settle(turns, &slot, &mut report);
    }
}

impl Turn {
    fn take(index: usize, context: Context, slot: &SharedSlot) -> Self {
        let supplied = context.supplier().supply(&context.case.setup);
        let host = CaseHost::new(Launcher::new(context, Some(slot.clone())));
        let started = Instant::now();
        let outcome = supplied.and_then(|_| host.run_body(&[]));
        Self { index, host, outcome, seconds: started.elapsed().as_secs_f64() }
    }

    fn repeat_alone(&self) -> CaseResult {
        let Context { runner, case, jdk, .. } = self.host.context();
        execute(runner, case, jdk)
    }

    /// Its result, without its launches and files.
    fn judge(&self, defects: &[&Defect]) -> CaseResult {
        let context = self.host.context();
        let mut result = CaseResult { seconds: self.seconds, ..context.blank_result() };
        verdict::decide(&mut result, self.outcome.clone(), defects, &context.jdk);
        result
    }

    fn conclude(&self, defects: &[&Defect], after: Vec<String>) -> CaseResult {
        let mut result = CaseResult { after, ..self.judge(defects) };
        self.host.complete(&mut result);
        result
    }
}

/// Ends the JVM, and gives each case that was in it its verdict.
fn settle(mut turns: Vec<Turn>, slot: &SharedSlot, report: &mut impl FnMut(usize, CaseResult)) {
    let Some(mut last) = turns.pop() else { return };
    let host = Arc::clone(&last.host);
    last.outcome = last.outcome.and_then(|()| host.launcher.end_shared_launch());
    let (shared, was_shared) = (slot.lock().take(), host.launcher.was_shared());
    let mut defects = host.context().defects();
    let alone =
        (last.outcome.is_err() && (was_shared || !defects.is_empty())).then(|| last.repeat_alone());
    // The known crash of an earlier case may come late.
    let earlier = turns.iter().flat_map(|turn| turn.host.context().defects());
    defects.extend(earlier.filter(|defect| !defect.frames.is_empty()));
    // A failure that does not recur may be a rare one, so it is never dropped.
    let verdict = last.judge(&defects).verdict;
    let stands = alone.as_ref().is_none_or(|alone| {
        verdict.rule_held() == Some(false)
            && !alone.verdict.went_wrong()
            && alone.verdict != verdict
    });
    let needs_shared_jvm = stands && was_shared && verdict == Verdict::Fail;
    // An earlier case may have done harm that showed late. Then the blame is its own.
    let mut is_explained = false;
    for turn in &turns {
        let result =
            if needs_shared_jvm { turn.repeat_alone() } else { turn.conclude(&[], Vec::new()) };
        is_explained |= result.verdict == Verdict::Fail;
        report(turn.index, result);
    }
    match alone {
        Some(alone) if !stands || is_explained => return report(last.index, alone),
        Some(alone) => alone.discard_files(),
        None => {}
    }
    if let Some(shared) = shared.filter(|_| was_shared && last.outcome.is_err()) {
        host.launcher.evidence().folder = Some(shared.folder);
    }
    let mut sequence = Vec::new();
    if needs_shared_jvm {
        sequence.extend(turns.iter().map(|turn| turn.host.context().case.name.clone()));
        let circumstance = circumstance(&host.context().case, sequence.len());
        last.outcome = last.outcome.map_err(|failure| failure.within(circumstance));
    }
    report(last.index, last.conclude(&defects, sequence));
}

/// Says where a failure showed that did not recur alone. A race may have had mere luck there.
fn circumstance(case: &Case, earlier_cases: usize) -> String {
    let place = if case.setup.is_race { "in a shared JVM" } else { "only in a shared JVM" };
    match earlier_cases {
        0 => format!("{place}, as its first case"),
        1 => format!("{place}, after 1 other case"),
        count => format!("{place}, after {count} other cases"),
    }
}
