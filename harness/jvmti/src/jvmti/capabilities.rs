//! Sets of capabilities, and how an environment gets and gives up its own.

use crate::sys::jvmtiCapabilities;
use crate::{Error, Jvmti, Result, output};
use jvm_conform_requires::{JVMTI_CAPABILITIES, did_you_mean};
use std::fmt;

/// A set of JVMTI capabilities.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Capabilities(pub u128);

impl Capabilities {
    /// The set with these names, such as `can_suspend`.
    pub fn named(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        names.into_iter().try_fold(Self(0), |set, name| {
            let name = name.as_ref();
            let bit =
                JVMTI_CAPABILITIES.iter().position(|known| *known == name).ok_or_else(|| {
                    let hint = did_you_mean(name, JVMTI_CAPABILITIES.iter().copied());
                    Error::Usage(format!("unknown capability `{name}`{hint}"))
                })?;
            Ok(Self(set.0 | 1 << bit))
        })
    }

    /// The names of its members in bit order, without any reserved bits.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let known = JVMTI_CAPABILITIES.iter().enumerate();
        known.filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, name)| *name)
    }

    /// Takes a name such as `can_suspend`. An unknown name is in no set.
    pub fn contains(self, name: &str) -> bool {
        self.names().any(|member| member == name)
    }

    /// Reads the C structure, with its reserved bits.
    pub fn from_raw(words: jvmtiCapabilities) -> Self {
        Self(words.iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word)))
    }

    /// A JVM may leave the reserved bits of an output as they were.
    fn from_output(words: jvmtiCapabilities) -> Self {
        Self(Self::from_raw(words).0 & ((1 << JVMTI_CAPABILITIES.len()) - 1))
    }

    /// The set as the C structure.
    pub fn to_raw(self) -> jvmtiCapabilities {
        std::array::from_fn(|word| (self.0 >> (32 * word)) as u32)
    }
}

impl fmt::Debug for Capabilities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reserved = self.0 >> JVMTI_CAPABILITIES.len();
        f.debug_set()
            .entries(self.names())
            .entries((reserved != 0).then_some("reserved bits"))
            .finish()
    }
}

impl Jvmti {
    /// `GetPotentialCapabilities`: what this environment has or could add now.
    pub fn get_potential_capabilities(self) -> Result<Capabilities> {
        // SAFETY: `output` provides the place for the result.
        output(|set| unsafe { self.raw.GetPotentialCapabilities(set) })
            .map(Capabilities::from_output)
    }

    /// `GetCapabilities`: what this environment has.
    pub fn get_capabilities(self) -> Result<Capabilities> {
        // SAFETY: `output` provides the place for the result.
        output(|set| unsafe { self.raw.GetCapabilities(set) }).map(Capabilities::from_output)
    }

    /// `AddCapabilities`: asks for the whole set for this environment.
    pub fn add_capabilities(self, set: Capabilities) -> Result<()> {
        // SAFETY: the set outlives the call.
        unsafe { self.raw.AddCapabilities(&set.to_raw()) }
    }

    /// `RelinquishCapabilities`: gives these up.
    pub fn relinquish_capabilities(self, set: Capabilities) -> Result<()> {
        // SAFETY: the set outlives the call.
        unsafe { self.raw.RelinquishCapabilities(&set.to_raw()) }
    }
}

impl std::ops::BitOr for Capabilities {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::Sub for Capabilities {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
