//! A circumstance in which a case's rule must still hold.

use crate::{Assumption, Outcome, Setup, Vm};

/// Written once, and applied to any case by `run --under` and `hunt`. A suite adds its own with
/// `suite!(conditions = [...])`.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Condition {
    /// What `--under` and the known defects call it.
    pub name: &'static str,
    /// The group in which it is listed.
    pub family: Family,
    /// A one-line description for the list of conditions.
    pub about: &'static str,
    /// Adds its requirements, flags and agents to a launch.
    pub configure: fn(&mut Setup),
    /// Why it cannot be applied to a launch, whatever the JVM.
    pub objection: fn(&Setup) -> Option<&'static str>,
    /// Beside those that its flags break.
    pub breaks: &'static [Assumption],
    /// What a case cannot require under it, such as `jvmti.can_suspend`.
    pub rules_out: &'static [&'static str],
    /// What runs beside the case, if flags alone do not bring the condition about.
    pub activity: Option<Activity>,
    /// What the harness has to build for it before the launch.
    pub provision: Option<Provision>,
    /// Whether it counts what it did. If not, it is in force once the JVM has taken its flags.
    pub counts: bool,
}

/// The aspect of a run that a condition changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// The kind of thread that runs the case's code.
    WhoRuns,
    /// Whether the case's agent was loaded at the start or attached later.
    WhenTheAgentCame,
    /// What other threads and agents do while the case runs.
    WhatElseGoesOn,
    /// The options with which the JVM starts.
    HowTheJvmIsSet,
}

/// Work that goes on beside the case, on an agent thread and with an environment of its own.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Activity {
    /// The JVMTI capabilities that its environment must have.
    pub capabilities: &'static [&'static str],
    /// Added too, where the JVM offers them.
    pub wishes: &'static [&'static str],
    /// Sets the work up once, and gives the round that is then repeated.
    pub prepare: fn(Vm) -> Outcome<Round>,
    /// Whether it has a single round, when the case and the other activities have ended.
    pub is_final: bool,
}

/// Takes a number that follows from the seed, and gives how many times it did its thing.
pub type Round = Box<dyn FnMut(u64) -> Outcome<u64>>;

/// What the harness builds from the guests for a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Provision {
    /// Other versions of their classes, which behave the same.
    ChangedGuests,
    /// A class data sharing (CDS) archive.
    ClassArchive,
    /// An ahead-of-time cache, made from a training run.
    AotCache,
    /// OpenJ9's shared class cache, made from a training run.
    SharedClasses,
    /// The same cache, of which the compiled code counts.
    SharedCode,
}

impl Family {
    /// In the order in which they are listed.
    pub const ALL: [Self; 4] =
        [Self::WhoRuns, Self::WhenTheAgentCame, Self::WhatElseGoesOn, Self::HowTheJvmIsSet];

    /// Its heading in the list of conditions.
    pub fn title(self) -> &'static str {
        match self {
            Self::WhoRuns => "Who runs",
            Self::WhenTheAgentCame => "When the agent came",
            Self::WhatElseGoesOn => "What else goes on",
            Self::HowTheJvmIsSet => "How the JVM is set",
        }
    }
}

impl Condition {
    /// One that `configure` brings about, mostly by flags.
    pub const fn setting(
        name: &'static str,
        about: &'static str,
        configure: fn(&mut Setup),
    ) -> Self {
        Self {
            name,
            family: Family::HowTheJvmIsSet,
            about,
            configure,
            objection: |_| None,
            breaks: &[],
            rules_out: &[],
            activity: None,
            provision: None,
            counts: false,
        }
    }

    /// One whose rounds are repeated while the case runs, and between its calls into the JVM.
    pub const fn activity(
        name: &'static str,
        about: &'static str,
        capabilities: &'static [&'static str],
        prepare: fn(Vm) -> Outcome<Round>,
    ) -> Self {
        let activity = Some(Activity { capabilities, wishes: &[], prepare, is_final: false });
        Self { activity, ..Self::setting(name, about, |_| {}).counted_as(Family::WhatElseGoesOn) }
    }

    /// Replaces the function that adds its requirements, flags and agents to a launch.
    #[must_use]
    pub const fn configuring(self, configure: fn(&mut Setup)) -> Self {
        Self { configure, ..self }
    }

    /// Names the assumptions that do not hold under it.
    #[must_use]
    pub const fn breaking(self, breaks: &'static [Assumption]) -> Self {
        Self { breaks, ..self }
    }

    /// Names the capabilities that a case cannot require under it.
    #[must_use]
    pub const fn ruling_out(self, rules_out: &'static [&'static str]) -> Self {
        Self { rules_out, ..self }
    }

    /// Names the capabilities that its activity takes if offered. Panics without an activity.
    #[must_use]
    pub const fn wishing(mut self, wishes: &'static [&'static str]) -> Self {
        self.activity.as_mut().expect("only an activity has capabilities").wishes = wishes;
        self
    }

    pub(crate) const fn only_at_the_end(mut self) -> Self {
        self.activity.as_mut().expect("only an activity has rounds").is_final = true;
        self
    }

    pub(crate) const fn counted_as(self, family: Family) -> Self {
        Self { family, counts: true, ..self }
    }

    pub(crate) const fn provided_with(self, provision: Provision) -> Self {
        Self { provision: Some(provision), counts: true, ..self }
    }

    pub(crate) const fn unless(self, objection: fn(&Setup) -> Option<&'static str>) -> Self {
        Self { objection, ..self }
    }

    /// Whatever its flags do.
    pub fn is_against(&self, assumption: Assumption) -> bool {
        self.breaks.contains(&assumption)
            || assumption == Assumption::Undisturbed && self.activity.is_some()
    }

    /// Changes a launch so that it runs under this condition.
    pub fn apply(&self, setup: &mut Setup) {
        (self.configure)(setup);
        if let Some(activity) = self.activity {
            setup.load_suite_agent();
            setup.switch_on("activities");
            activity.capabilities.iter().for_each(|can| setup.require(format!("jvmti.{can}")));
        }
    }
}
