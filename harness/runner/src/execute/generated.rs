//! Generates the scenarios of a case, and plays those of a run one after another.

use super::alone::execute_in;
use super::context::Context;
use super::host::CaseHost;
use super::launcher::Launcher;
use super::verdict;
use crate::Runner;
use crate::gate::Circumstances;
use jvm_conform_base::{Case, Failure, Generator, Jvm, Random, Scenario, Step};
use jvm_conform_jdk::Jdk;
use jvm_conform_results::known_defects::Defect;
use jvm_conform_results::{CaseResult, Mention, Verdict};
use std::collections::HashSet;
use std::sync::Arc;

/// The key under which a result counts the scenarios that were played.
const SCENARIOS: &str = "scenarios";

/// The patterns of the defects that have shown. Later scenarios avoid them, so that a known crash
/// does not hide what would come after it.
#[derive(Default)]
pub struct Steering(Vec<Vec<Step>>);

impl Steering {
    pub fn avoid(&mut self, patterns: &[Step]) {
        if !patterns.is_empty() && !self.0.iter().any(|known| known == patterns) {
            self.0.push(patterns.to_vec());
        }
    }

    pub fn learn(&mut self, result: &CaseResult, defects: &[&Defect]) {
        // Of a defect's ways, the first is the narrowest.
        let mut seen = HashSet::new();
        for defect in defects.iter().filter(|defect| defect.shows_in(result)) {
            if defect.id.as_ref().is_none_or(|id| seen.insert(id)) {
                self.avoid(&defect.steps);
            }
        }
    }

    pub fn steer(&self, mut scenario: Scenario) -> Scenario {
        self.0.iter().for_each(|patterns| scenario.avoid(patterns));
        scenario
    }
}

/// The scenario of a seed, or else the result that says why there is none.
pub fn generate(
    runner: &Arc<Runner>,
    case: &Arc<Case>,
    jdk: &Arc<Jdk>,
    seed: u64,
) -> Result<Scenario, Box<CaseResult>> {
    // What a seed gives must not depend on the conditions.
    let context = Context::new(runner, case, jdk, &Circumstances::default());
    let host = CaseHost::new(Launcher::new(context.clone(), None));
    let generator = case.setup.generator.expect("the case has a generator");
    let mut scenario = Scenario::default();
    let generated = Failure::catching_panics(|| {
        context.gate().admit(&case.setup)?;
        let jvm = Jvm::new(host.clone(), case.setup.clone());
        scenario = (generator.generate)(&mut Random::new(seed, &case.name), &jvm)?;
        Ok(())
    });
    generated.map(|()| scenario).map_err(|failure| {
        let mut result = context.blank_result();
        verdict::decide(&mut result, Err(failure), &context.defects(), jdk);
        host.complete(&mut result);
        Box::new(result)
    })
}

/// Gives the first result that went wrong, or else one that has all known defects that showed.
pub(super) fn play_seeds(context: &Context, generator: Generator) -> CaseResult {
    let Context { runner, case, jdk, under } = context;
    let (defects, mut steering) = (context.defects(), Steering::default());
    let count = generator.seeds.saturating_mul(runner.settings.effort);
    let mut whole = CaseResult {
        verdict: Verdict::Skip,
        reason: "it plays scenarios only in a hunt that selects no other generator".to_owned(),
        unchecked: true,
        ..context.blank_result()
    };
    let stored = runner.settings.scenarios.get(&case.name).map_or(&[][..], Vec::as_slice);
    let seeds =
        (0..count).filter(|_| stored.is_empty()).map(|it| under.seed.wrapping_add(it.into()));
    for scenario in
        stored.iter().cloned().map(Ok).chain(seeds.map(|seed| generate(runner, case, jdk, seed)))
    {
        let original = match scenario {
            Ok(scenario) => scenario,
            Err(result) => return CaseResult { under: under.names(), ..*result },
        };
        let mut played = context.clone();
        // A scenario that has met a known defect is played again without it.
        while let scenario = Some(Arc::new(steering.steer(original.clone())))
            && scenario != played.under.scenario
        {
            played.under.scenario = scenario;
            let result = execute_in(&played);
            steering.learn(&result, &defects);
            whole = merge(whole, result);
            if whole.verdict.went_wrong() {
                return whole;
            }
        }
    }
    whole
}

/// The graver result stands for both. A scenario that was skipped does not count.
fn merge(earlier: CaseResult, later: CaseResult) -> CaseResult {
    let played =
        earlier.did.get(SCENARIOS).unwrap_or(&0) + u64::from(later.verdict != Verdict::Skip);
    let rank = |it: &CaseResult| (it.verdict != Verdict::Skip, it.verdict);
    let is_graver = rank(&later) > rank(&earlier) || earlier.verdict == Verdict::Skip;
    let (mut kept, other) = if is_graver { (later, earlier) } else { (earlier, later) };
    other.discard_files();
    kept.seconds += other.seconds;
    kept.did.insert(SCENARIOS.to_owned(), played);
    if kept.verdict.went_wrong() {
        return kept;
    }
    let is_known = |it: &Mention| kept.defects.iter().any(|own| own.identity() == it.identity());
    let more = Vec::from_iter(other.defects.iter().filter(|it| !is_known(it)).cloned());
    if !more.is_empty() {
        let seen = format!("{}; in another scenario: {}", kept.seen(), other.seen());
        kept.defects.extend(more);
        let known = Vec::from_iter(kept.defects.iter().map(Mention::summary)).join("; ");
        kept.reason = format!("{seen} ({known})");
    }
    kept.unused.retain(|item| other.verdict == Verdict::Skip || other.unused.contains(item));
    kept
}
