//! One case, on one JDK, under some conditions.

use crate::Runner;
use crate::gate::{Circumstances, Gate, Narrowed};
use crate::supplies::Supplier;
use jvm_conform_base::{Case, Setup};
use jvm_conform_jdk::Jdk;
use jvm_conform_results::CaseResult;
use jvm_conform_results::known_defects::Defect;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone)]
pub struct Context {
    pub runner: Arc<Runner>,
    pub case: Arc<Case>,
    pub jdk: Arc<Jdk>,
    pub under: Circumstances,
}

impl Context {
    pub fn new(
        runner: &Arc<Runner>,
        case: &Arc<Case>,
        jdk: &Arc<Jdk>,
        under: &Circumstances,
    ) -> Self {
        Self { runner: runner.clone(), case: case.clone(), jdk: jdk.clone(), under: under.clone() }
    }

    pub fn gate(&self) -> Gate<'_> {
        self.runner.gate(&self.jdk)
    }

    pub fn supplier(&self) -> Supplier<'_> {
        self.runner.supplier(self.case.suite, &self.jdk)
    }

    /// The JDK as the running case sees it.
    pub fn facts(&self) -> Narrowed<'_> {
        self.under.narrow(self.gate().within(&self.case.setup))
    }

    pub fn timeout(&self, setup: &Setup) -> Duration {
        let timeout = self.under.hang_limit.map_or(setup.timeout, |limit| limit.min(setup.timeout));
        self.runner.settings.stretch(timeout, &self.jdk)
    }

    /// The entries that may excuse a failure.
    pub fn defects(&self) -> Vec<&Defect> {
        let known = &self.runner.settings.known_defects;
        known.listed_under(&self.case.name, &self.facts(), &self.under.names())
    }

    /// A JVM that is wrong gets a known-defect entry, never a snapshot. An entry that may show in
    /// any case, such as a rare crash, says nothing about this one's output.
    pub fn may_bless(&self) -> bool {
        self.defects().iter().all(|defect| defect.case.contains('*'))
    }

    /// With no verdict yet.
    pub fn blank_result(&self) -> CaseResult {
        let Self { case, jdk, under, .. } = self;
        let declaration = case.declaration;
        CaseResult {
            case: case.name.clone(),
            jdk: jdk.home.display().to_string().into(),
            jdk_version: jdk.version.to_string().into(),
            vm: Some(jdk.vm().clone().into()),
            covers: case.setup.covers.clone().into(),
            errors_only: case.setup.checks_only_errors,
            rule: declaration.rule.to_owned().into(),
            source: format!("{}:{}", declaration.file, declaration.line).into(),
            bug: declaration.bug.map(str::to_owned),
            repetition: 1,
            under: under.names(),
            scenario: case.setup.generator.and(under.scenario.as_ref()).map(|it| it.to_string()),
            seed: (!under.conditions.is_empty()).then_some(under.seed),
            ..CaseResult::default()
        }
    }
}
