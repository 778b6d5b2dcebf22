//! Completes a result from what its case has left behind.

use super::context::Context;
use super::controls::Controls;
use super::evidence::Evidence;
use super::{cause, verdict};
use crate::Settings;
use jvm_conform_base::Scenario;
use jvm_conform_results::{CaseResult, Verdict};
use std::path::PathBuf;

/// Rules out the machine, adds the launches to the result, and keeps their files if the case went
/// wrong or met a known defect. No secret is left in either.
pub fn complete(result: &mut CaseResult, context: &Context, evidence: Evidence) {
    let Context { runner, case, jdk, under } = context;
    if let Some(fault) = fault_behind(result.verdict, context, &evidence) {
        verdict::blame_machine(result, &fault);
    }
    evidence.condition_counts.qualify(result, under);
    // The cause is cut from the reason, and half a secret could not be found.
    result.mask(&runner.secrets);
    result.cause = cause::of(result);
    let went_wrong = result.verdict.went_wrong() || result.verdict == Verdict::KnownDefect;
    result.launches =
        evidence.launches.iter().map(|it| it.record(went_wrong, &runner.secrets)).collect();
    result.observed = evidence.observed.into();
    result.scenario.take_if(|_| !went_wrong);
    let kept = evidence.folder.filter(|_| went_wrong).map(|folder| match result.verdict {
        Verdict::KnownDefect => runner.cache.keep_while_there_is_room(folder),
        _ => folder.keep(),
    });
    let stored = kept.as_ref().zip(result.scenario.as_ref()).and_then(|(folder, scenario)| {
        let file = folder.join(Scenario::FILE_NAME);
        std::fs::write(&file, scenario).ok().map(|()| file)
    });
    result.rerun = went_wrong.then(|| rerun_line(result, stored, &runner.settings)).flatten();
    kept.iter().for_each(|folder| runner.secrets.mask_folder(folder));
    result.mask(&runner.secrets);
    result.files = kept.map(|folder| folder.display().to_string());
    let Some(output) = evidence.snapshot else { return };
    if let Some(folder) = runner.settings.review_folders.get(case.suite.name) {
        let is_pending = result.verdict == Verdict::Fail && result.diff.is_some();
        if let Err(error) = output.set_pending(folder, is_pending && context.may_bless()) {
            eprintln!("warning: {error:#}");
        }
    }
    if let (Some(blessing), Verdict::Pass) = (&runner.settings.blessing, result.verdict) {
        blessing.offer(case, &jdk.version, output);
    }
}

/// Why the machine, and not the JVM, may have caused this verdict.
fn fault_behind(verdict: Verdict, context: &Context, evidence: &Evidence) -> Option<String> {
    let observations = Vec::from_iter(evidence.launches.iter().map(|it| &it.observation));
    let directory = evidence.folder.as_ref()?.path();
    let controls = Controls { runner: &context.runner, jdk: &context.jdk, directory };
    let checked = match verdict {
        Verdict::Fail | Verdict::Error => controls.after_failure(&observations, &evidence.products),
        Verdict::Skip => Ok(()),
        _ if observations.iter().any(|it| it.ended_early()) => {
            controls.after_refusal(&evidence.products)
        }
        _ => Ok(()),
    };
    checked.err().map(|fault| format!("{fault:#}"))
}

/// A shell line that runs the case again as it ran here.
fn rerun_line(
    result: &CaseResult,
    scenario: Option<PathBuf>,
    settings: &Settings,
) -> Option<String> {
    let mut words = settings.rerun_command.clone()?;
    if result.scenario.is_some() {
        words.push(format!("--scenario={}", scenario?.display()));
    }
    words.extend(result.under.iter().map(|name| format!("--under={name}")));
    words.extend(result.seed.map(|seed| format!("--seed={seed}")));
    words.extend((settings.effort > 1).then(|| format!("--effort={}", settings.effort)));
    words.extend(result.after.iter().cloned());
    words.extend([result.case.clone(), "--jdk".to_owned(), result.jdk.to_string()]);
    Some(shell_words::join(words))
}
