//! The terms on which a case runs: what it requires, what it assumes, and what it is given.
//!
//! Only this reads such meanings into a case's keys. The gate checks the terms, and the launch gets
//! what they supply.

use super::parse;
use jvm_conform_base::libraries;
use jvm_conform_base::{Agent, Assumption, Library, Outcome, Setup};
use jvm_conform_jdk::options::{Setting, is_java_agent};
use jvm_conform_requires::Requirement;

/// What the harness gives to a case that requires it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Supply {
    /// A CPU or a supervisor that executes transactions.
    Tsx,
    SoftwareTsx,
    Library(&'static Library),
}

impl Supply {
    pub fn named(capability: &str) -> Option<Self> {
        match capability {
            "rtm" => Some(Self::Tsx),
            "rtm.software" => Some(Self::SoftwareTsx),
            _ => libraries::named(capability).map(Self::Library),
        }
    }
}

pub(crate) struct Terms<'a> {
    pub requirements: Vec<Requirement>,
    pub supplies: Vec<Supply>,
    pub assumptions: &'a [Assumption],
    pub loads_java_agent: bool,
    /// The case's own settings, which no option may contradict.
    pub(super) settings: Vec<Setting<'a>>,
    /// What it covers without setting it, and so checks at its default.
    pub(super) defaults: Vec<&'a str>,
}

impl<'a> Terms<'a> {
    pub fn of(setup: &'a Setup) -> Outcome<Self> {
        let requirements: Vec<Requirement> =
            setup.requires.iter().map(|text| parse(text)).collect::<Outcome<_>>()?;
        let demanded = requirements.iter().flat_map(Requirement::demanded);
        let settings: Vec<Setting> =
            setup.flags.iter().filter_map(|it| Setting::parse(it)).collect();
        let is_unset = |item: &&str| settings.iter().all(|setting| setting.name != *item);
        Ok(Self {
            supplies: demanded.filter_map(Supply::named).collect(),
            requirements,
            assumptions: &setup.assumes,
            loads_java_agent: setup.agents.iter().any(|it| !matches!(it, Agent::Native { .. }))
                || setup.flags.iter().any(|flag| is_java_agent(flag)),
            defaults: setup.covers.iter().map(String::as_str).filter(is_unset).collect(),
            settings,
        })
    }

    pub fn libraries(&self) -> Vec<&'static Library> {
        let mut libraries: Vec<&Library> = (self.supplies.iter())
            .filter_map(|supply| if let Supply::Library(it) = supply { Some(*it) } else { None })
            .collect();
        libraries.sort_by_key(|library| library.name);
        libraries.dedup();
        libraries
    }
}
