//! Decides whether a case can run on a JDK, and says why not.

mod applicability;
mod circumstances;
pub mod cpu;
mod rtm;
mod terms;

pub(crate) use circumstances::Narrowed;
pub use circumstances::{Circumstances, Staged};
pub use jvm_conform_tsx::model::Strictness;
pub use rtm::RtmMode;
pub(crate) use terms::Terms;

use jvm_conform_base::libraries;
use jvm_conform_base::{Assumption, Failure, Outcome, Setup};
use jvm_conform_jdk::maven;
use jvm_conform_jdk::options::agents::{self, Conduct, Seen, Watch};
use jvm_conform_jdk::options::{Relocated, USER, VmOptions};
use jvm_conform_jdk::probe::Answers;
use jvm_conform_jdk::{Jdk, Profile};
use jvm_conform_requires::{Facts, LIBRARY_FAMILY, Requirement, Version};
use jvm_conform_results::Tsx;
use std::borrow::Cow;
use terms::Supply;

/// A JDK as this run uses it: on this CPU, with the user's options.
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    /// The JDK under test.
    pub jdk: &'a Jdk,
    /// The user's `--vm-option`s.
    pub options: &'a VmOptions,
    /// The user's choice of what executes transactions.
    pub rtm: RtmMode,
}

impl Gate<'_> {
    /// Fails with a skip if a requirement is missing or a `--vm-option` contradicts the case. The
    /// skip is [inapplicable](Failure::inapplicable) if the build itself lacks what is required.
    pub fn admit(&self, setup: &Setup) -> Outcome {
        let terms = Terms::of(setup)?;
        let mut requirements = terms.requirements.clone();
        // Without the module, older releases say only that a library is missing.
        if terms.loads_java_agent && self.lacks("module.java.base").is_none() {
            requirements.push(parse("module.java.instrument")?);
        }
        self.require(&Requirement::All(requirements))?;
        let broken = terms.assumptions.iter().find_map(|assumption| self.breaks(*assumption));
        let reason = broken.or_else(|| {
            self.options_in_force().contradiction(&terms.settings, &terms.defaults, USER)
        });
        reason.map_or(Ok(()), |reason| Err(Failure::skip(reason)))
    }

    /// A requirement that cannot be parsed does not hold.
    pub fn holds(&self, requirement: &str) -> bool {
        parse(requirement).is_ok_and(|parsed| parsed.holds(self))
    }

    /// Why the assumption does not hold with the user's options.
    pub(crate) fn breaks(&self, assumption: Assumption) -> Option<String> {
        match Conduct::against(assumption).zip(self.agents_seen()) {
            Some((conduct, seen)) => Some(agents::opening(assumption) + seen.get(&conduct)?),
            None => self.options_in_force().breaks(assumption, USER),
        }
    }

    fn agents_seen(&self) -> Option<&Seen> {
        self.as_run()?.agents.as_ref()
    }

    /// What the user's agents must not begin to do during a launch that was admitted.
    pub(crate) fn watch_for(&self, setup: &Setup) -> Option<Watch> {
        self.agents_seen()?;
        let at_stake = setup.assumes.iter().filter_map(|it| Some((Conduct::against(*it)?, *it)));
        let (conduct, assumption) = at_stake.min_by_key(|(conduct, _)| *conduct)?;
        Some(Watch { conduct, opening: agents::opening(assumption), own_libraries: Vec::new() })
    }

    /// The user's options as a launch gets them.
    pub(crate) fn launch_options(&self) -> Cow<'_, Relocated> {
        match self.as_run() {
            Some(_) => Cow::Borrowed(&self.jdk.relocated),
            None => Cow::Owned(Relocated::verbatim(&self.options.0)),
        }
    }

    /// What the JVM said when it was asked with this run's options.
    fn as_run(&self) -> Option<&Answers> {
        let (asked_with, answers) = &self.jdk.as_run;
        (asked_with == self.options).then_some(answers)
    }

    /// The options that reach the JVM, also from a wrapper or a file.
    pub(crate) fn options_in_force(&self) -> &VmOptions {
        self.as_run().map_or(self.options, |answers| &answers.options)
    }

    /// The capabilities of the JVM as it will run.
    pub fn profile(&self) -> &Profile {
        self.as_run().map_or(&self.jdk.profile, |answers| &answers.profile)
    }

    fn lacks_as_run(&self, capability: &str) -> Option<String> {
        let taken_away = self.options_in_force().takes_away(capability, USER);
        if self.profile().capabilities.contains(capability) {
            return taken_away;
        }
        self.jdk.lacks(capability).or(taken_away).or_else(|| {
            Some(match self.options.0.as_slice() {
                [only] => format!("--vm-option {only} rules it out"),
                _ => "the JVM lacks it with these --vm-options".to_owned(),
            })
        })
    }

    fn cannot_supply(&self, supply: Supply) -> Option<String> {
        match supply {
            Supply::Tsx => (self.lacks("vm.rtm").or_else(|| self.lacks("compiler.c2")))
                .or_else(|| self.rtm.tsx().err()),
            Supply::SoftwareTsx => {
                self.cannot_supply(Supply::Tsx).or_else(|| self.rtm.software_tsx().err())
            }
            Supply::Library(library) => libraries::unsupported_by(library, self).or_else(|| {
                Some(maven::obstacle(&library.artifacts(), &self.jdk.cache)?.to_string())
            }),
        }
    }

    fn require(&self, requirement: &Requirement) -> Outcome {
        let is_undeclared =
            |name: &&str| name.starts_with(LIBRARY_FAMILY) && libraries::named(name).is_none();
        if let Some(name) = requirement.demanded().into_iter().find(is_undeclared) {
            return Err(Failure::harness(format_args!("no suite! declares the {name}")));
        }
        let Some(unmet) = requirement.unmet(self) else { return Ok(()) };
        Err(match self.never_met(requirement).and_then(|part| part.unmet(self)) {
            Some(unmet) => Failure::inapplicable(format_args!("needs {unmet}")),
            None => Failure::skip(format_args!("needs {unmet}")),
        })
    }

    /// What executes the transactions of a case that was admitted, if it requires any.
    pub fn tsx_for(&self, setup: &Setup) -> Option<Tsx> {
        let supplies = Terms::of(setup).ok()?.supplies;
        match supplies.contains(&Supply::SoftwareTsx) {
            true => self.rtm.software_tsx().ok(),
            false => supplies.contains(&Supply::Tsx).then(|| self.rtm.tsx().ok())?,
        }
    }

    /// The gate as a running case sees it: on hardware, `rtm.software` does not hold.
    pub(crate) fn within(self, setup: &Setup) -> Self {
        let on_hardware = self.tsx_for(setup) == Some(Tsx::Hardware);
        Self { rtm: if on_hardware { RtmMode::Hardware } else { self.rtm }, ..self }
    }
}

pub(crate) fn parse(requirement: &str) -> Outcome<Requirement> {
    let invalid =
        |error| Failure::harness(format_args!("in the requirement `{requirement}`: {error}"));
    requirement.parse().map_err(invalid)
}

impl Facts for Gate<'_> {
    fn version(&self) -> &Version {
        &self.jdk.version
    }

    fn lacks(&self, capability: &str) -> Option<String> {
        if let Some(supply) = Supply::named(capability) {
            return self.cannot_supply(supply);
        }
        match capability {
            "cpu.rtm" => cpu::lacks_rtm().map(str::to_owned),
            "gc.reclaims" => self.options_in_force().takes_away(capability, USER),
            _ => self.lacks_as_run(capability),
        }
    }
}
