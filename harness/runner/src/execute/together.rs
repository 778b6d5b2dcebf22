//! Runs cases one after another in a shared JVM. Only a pass counts there.

use super::alone::execute;
use super::context::Context;
use super::host::CaseHost;
use super::launcher::Launcher;
use super::shared_launch::{SharedLaunch, SharedSlot, sharing_key};
use super::verdict;
use crate::Runner;
use jvm_conform_base::{Case, FailureKind, Outcome};
use jvm_conform_jdk::Jdk;
use jvm_conform_results::{CaseResult, Verdict};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

/// A case that has had its turn. Its verdict waits until the JVM has ended.
struct Turn<'a> {
    index: usize,
    case: &'a Arc<Case>,
    host: Arc<CaseHost>,
    outcome: Outcome,
    seconds: f64,
}

/// As [`execute`] for each case, in as few JVMs as they allow. `report` gets
/// each case's index and result; no case starts once `goes_on` says no.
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
        let _ = waiting.try_for_each(|(index, case)| {
            if sharing_key(runner, case, jdk).is_none() {
                report(index, execute(runner, case, jdk));
                return ControlFlow::Continue(());
            }
            let host = CaseHost::new(Launcher::new(
                Context::new(runner, case, jdk, &runner.settings.under),
                Some(slot.clone()),
            ));
            let supplied = host.context().supplier().supply(&case.setup);
            let started = Instant::now();
            let outcome = supplied.and_then(|_| host.run_body(&[]));
            let is_last =
                outcome.is_err() || !slot.lock().as_ref().is_some_and(SharedLaunch::is_running);
            turns.push(Turn {
                index,
                case,
                host,
                outcome,
                seconds: started.elapsed().as_secs_f64(),
            });
            if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        settle(runner, turns, &slot, jdk, &mut report);
    }
}

/// Ends the JVM, and gives each case that was in it its verdict.
fn settle(
    runner: &Arc<Runner>,
    mut turns: Vec<Turn>,
    slot: &SharedSlot,
    jdk: &Arc<Jdk>,
    report: &mut impl FnMut(usize, CaseResult),
) {
    let Some(mut last) = turns.pop() else { return };
    last.outcome = last.outcome.and_then(|()| last.host.launcher.end_shared_launch());
    let shared = slot.lock().take();
    let alone = (last.outcome.is_err() && last.host.launcher.was_shared())
        .then(|| execute(runner, last.case, jdk));
    let needs_shared_jvm = alone.as_ref().is_some_and(|it| it.verdict == Verdict::Pass)
        && last.outcome.as_ref().is_err_and(|failure| {
            !matches!(failure.kind, FailureKind::Skip | FailureKind::Harness)
        });
    let sequence: Vec<String> = turns.iter().map(|turn| turn.case.name.clone()).collect();
    // An earlier case may have done harm that showed late. Then the blame is its own.
    let mut is_explained = false;
    for turn in turns {
        let index = turn.index;
        let result = if needs_shared_jvm {
            execute(runner, turn.case, jdk)
        } else {
            conclude(turn, Vec::new())
        };
        is_explained |= result.verdict == Verdict::Fail;
        report(index, result);
    }
    let index = last.index;
    match alone {
        Some(alone) if !needs_shared_jvm || is_explained => report(index, alone),
        Some(_) => {
            let circumstance = match sequence.len() {
                0 => "only in a shared JVM, as its first case".to_owned(),
                1 => "only in a shared JVM, after 1 other case".to_owned(),
                count => format!("only in a shared JVM, after {count} other cases"),
            };
            last.outcome = last.outcome.map_err(|failure| failure.within(circumstance));
            if let Some(shared) = shared {
                last.host.launcher.evidence().folder = Some(shared.folder);
            }
            report(index, conclude(last, sequence));
        }
        None => report(index, conclude(last, Vec::new())),
    }
}

fn conclude(turn: Turn, after: Vec<String>) -> CaseResult {
    let mut result =
        CaseResult { seconds: turn.seconds, after, ..turn.host.context().blank_result() };
    verdict::decide(&mut result, turn.outcome, &[]);
    turn.host.complete(&mut result);
    result
}
