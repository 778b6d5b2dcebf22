//! The conditions of a run, and whether a case can run under them.

use super::{Gate, Terms};
use anyhow::{Context, Result};
use jvm_conform_base::protocol::{UNDER_VARIABLE, WITNESS_VARIABLE};
use jvm_conform_base::{Case, Condition, Failure, Outcome, Scenario, Setup};
use jvm_conform_jdk::options::VmOptions;
use jvm_conform_requires::{Facts, Requirement, Version, did_you_mean};
use std::sync::Arc;
use std::time::Duration;

/// The conditions that a case runs under, and their seed.
#[derive(Clone)]
pub struct Circumstances {
    /// All of these apply at once. It is empty for a plain run.
    pub conditions: Vec<&'static Condition>,
    /// Decides when the conditions act, as far as the machine's timing lets it, and what
    /// generated cases play.
    pub seed: u64,
    /// What a generated case plays, in place of the scenarios of the seed.
    pub scenario: Option<Arc<Scenario>>,
    /// After this long a launch counts as hung, if its own timeout is longer.
    pub(crate) hang_limit: Option<Duration>,
    /// Whether a condition that did nothing is left out of a pass, which is else a skip.
    pub(crate) drops_idle: bool,
}

impl Default for Circumstances {
    fn default() -> Self {
        Self {
            conditions: Vec::new(),
            seed: 1,
            scenario: None,
            hang_limit: None,
            drops_idle: false,
        }
    }
}

/// A launch with the conditions applied.
pub struct Staged {
    /// The case's setup, with what the conditions added.
    pub setup: Setup,
    /// Those of its flags that the conditions brought.
    pub flags: VmOptions,
}

/// A JDK without what some flags and conditions take away.
pub(crate) struct Narrowed<'a> {
    gate: Gate<'a>,
    flags: VmOptions,
    conditions: &'a [&'static Condition],
}

impl Facts for Narrowed<'_> {
    fn version(&self) -> &Version {
        self.gate.version()
    }

    fn lacks(&self, capability: &str) -> Option<String> {
        let rules_out = |condition: &&&Condition| condition.rules_out.contains(&capability);
        (self.gate.lacks(capability))
            .or_else(|| self.flags.takes_away(capability, "the flag"))
            .or_else(|| {
                Some(format!("{} rules it out", self.conditions.iter().find(rules_out)?.name))
            })
    }
}

/// What the gate has and only flags or conditions take away can never go together with them.
fn meet(setup: &Setup, facts: &Narrowed) -> Outcome {
    let requirement = Requirement::All(Terms::of(setup)?.requirements);
    facts.gate.require(&requirement)?;
    let unmet = requirement.unmet(facts);
    unmet.map_or(Ok(()), |unmet| Err(Failure::inapplicable(format_args!("needs {unmet}"))))
}

/// What a condition alone asks of a launch with this guest.
fn own_part(condition: &Condition, guest: &Option<String>, gate: &Gate) -> Setup {
    let mut own = Setup::default();
    own.guest.clone_from(guest);
    condition.apply(&mut own);
    own.settle_flags(|requirement| gate.holds(requirement));
    own
}

impl Circumstances {
    /// The order of the names, and their repetition, make no difference.
    pub fn named(names: &[String], seed: u64) -> Result<Self> {
        for name in names {
            Condition::named(name).with_context(|| {
                let hint = did_you_mean(name, Condition::all().map(|it| it.name));
                format!("there is no condition `{name}` in `list --conditions`{hint}")
            })?;
        }
        let is_named = |condition: &&Condition| names.iter().any(|name| name == condition.name);
        Ok(Self {
            conditions: Condition::all().filter(is_named).collect(),
            seed,
            ..Self::default()
        })
    }

    /// The names of the conditions, as results record them.
    pub fn names(&self) -> Vec<String> {
        self.conditions.iter().map(|condition| condition.name.to_owned()).collect()
    }

    /// The JDK as a case sees it under these conditions.
    pub(crate) fn narrow<'a>(&'a self, gate: Gate<'a>) -> Narrowed<'a> {
        let flags = self.conditions.iter().flat_map(|it| own_part(it, &None, &gate).flags);
        Narrowed { gate, flags: VmOptions(flags.collect()), conditions: &self.conditions }
    }

    /// The case's setup, with the scenario if it plays one.
    pub fn setup_of(&self, case: &Case) -> Outcome<Setup> {
        let mut setup = case.setup.clone();
        if let Some(scenario) = self.scenario.as_ref().filter(|_| setup.generator.is_some()) {
            setup.play(Arc::clone(scenario))?;
        }
        Ok(setup)
    }

    /// Whether the case can run under them, as far as its keys tell.
    pub fn admits(&self, case: &Case, gate: Gate) -> bool {
        let staged = self.setup_of(case).and_then(|setup| self.stage(case, &setup, gate));
        staged.is_ok_and(|staged| gate.admit(&staged.setup).is_ok())
    }

    /// Applies the conditions to one launch of a case, or says why it is skipped.
    pub(crate) fn stage(&self, case: &Case, setup: &Setup, gate: Gate) -> Outcome<Staged> {
        let mut staged = self.combine(setup, gate)?;
        // A shared JVM would be watched only for what its first case assumes.
        staged.setup.may_share_jvm &= gate.watch_for(&staged.setup).is_none();
        let is_own = |name: &str| case.suite.manifest().conditions.iter().any(|it| it.name == name);
        for condition in &self.conditions {
            let name = condition.name;
            let needs_agent = own_part(condition, &None, &gate).suite_agent;
            let obstacle = if !is_own(name) && Condition::built_in().all(|it| it.name != name) {
                "that is another suite's condition"
            } else if needs_agent && case.suite.agent.is_empty() {
                "needs the suite's agent; call .agent() in its build.rs"
            } else if needs_agent && case.setup.suite_agent && !setup.suite_agent
                || needs_agent && setup.environment.iter().any(|(key, _)| key == WITNESS_VARIABLE)
            {
                "needs the suite's agent, which the case loads in a way of its own"
            } else {
                continue;
            };
            return Err(Failure::inapplicable(format_args!("under {name}: {obstacle}")));
        }
        Ok(staged)
    }

    /// Holds each condition against the launch and the conditions before it.
    pub fn combine(&self, original: &Setup, gate: Gate) -> Outcome<Staged> {
        let mut setup = original.clone();
        if self.conditions.is_empty() {
            return Ok(Staged { setup, flags: VmOptions::default() });
        }
        gate.admit(original)?;
        if original.flags.iter().any(|flag| ["-jar", "-cp"].contains(&flag.as_str())) {
            return Err(Failure::inapplicable(
                "no condition reaches a program that the case starts itself",
            ));
        }
        setup.settle_flags(|requirement| gate.holds(requirement));
        let own_flags = setup.flags.len();
        for condition in &self.conditions {
            admit(condition, original, &setup, gate).map_err(|mut failure| {
                failure.message = format!("under {}: {}", condition.name, failure.message);
                failure
            })?;
            condition.apply(&mut setup);
            setup.settle_flags(|requirement| gate.holds(requirement));
        }
        // What a condition rules out for the case, it may need itself.
        meet(original, &self.narrow(gate))?;
        meet(&setup, &Narrowed { conditions: &[], ..self.narrow(gate) })?;
        if setup.agent_comes_late {
            self.admit_late(&setup, gate)?;
        }
        let variable = [vec![self.seed.to_string()], self.names()].concat().join(",");
        setup.environment.push((UNDER_VARIABLE.to_owned(), variable));
        setup.may_share_jvm = false;
        setup.timeout = setup.timeout.saturating_mul(2);
        Ok(Staged { flags: VmOptions(setup.flags[own_flags..].to_vec()), setup })
    }

    fn admit_late(&self, setup: &Setup, gate: Gate) -> Outcome {
        let mut wanted = setup.clone();
        let activities = self.conditions.iter().filter_map(|condition| condition.activity);
        wanted
            .capabilities
            .extend(activities.flat_map(|it| it.capabilities).map(|it| it.to_string()));
        gate.profile().start_only(&wanted).first().map_or(Ok(()), |can| {
            Err(Failure::inapplicable(format_args!("an agent that is attached does not get {can}")))
        })
    }
}

fn admit(condition: &Condition, original: &Setup, so_far: &Setup, gate: Gate) -> Outcome {
    let own = own_part(condition, &so_far.guest, &gate);
    if let Some(objection) = (condition.objection)(so_far) {
        return Err(Failure::inapplicable(objection));
    }
    meet(&own, &Narrowed { gate, flags: VmOptions(so_far.flags.clone()), conditions: &[] })?;
    let flags = VmOptions(own.flags.clone());
    let broken =
        original.assumes.iter().find_map(|assumption| match condition.is_against(*assumption) {
            true => Some(format!("assumes that {assumption}")),
            false => flags.breaks(*assumption, "its flag"),
        });
    let terms = Terms::of(so_far)?;
    let reason =
        broken.or_else(|| flags.contradiction(&terms.settings, &terms.defaults, "its flag"));
    reason.map_or(Ok(()), |reason| Err(Failure::inapplicable(reason)))?;
    gate.admit(&own)
}
