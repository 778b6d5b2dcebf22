//! What the user's agents really do, as far as a case's assumptions depend on it.
//!
//! The probe sees what they do in a JVM that only starts and ends, and the gate skips for that. An
//! agent may do more later, so a launch whose assumption rests on its restraint is watched too.

use super::Relocated;
use crate::process::Command;
use anyhow::Result;
use jvm_conform_base::Assumption;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Each reason that names what an agent did has this in it.
pub const AGENT_REASON: &str = "an agent from --vm-option rules that out: ";

/// What an agent may be seen to do. Each includes the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Conduct {
    /// It adds a capability, enables an event, starts a thread or changes the JVM in another way.
    Acts,
    /// It enables `ClassFileLoadHook`, as a Java agent's transformer does, or it redefines or
    /// retransforms a class.
    Transforms,
}

/// The first call of each kind that the agents made, as in `libx.so calls RedefineClasses`.
pub type Seen = BTreeMap<Conduct, String>;

impl Conduct {
    /// What an agent has to do to break the assumption, if its mere presence does not.
    pub fn against(assumption: Assumption) -> Option<Self> {
        match assumption {
            Assumption::NoOtherAgent => Some(Self::Acts),
            Assumption::NoOtherTransformer
            | Assumption::NoOtherRetransformation
            | Assumption::NoObsoleteMethods => Some(Self::Transforms),
            _ => None,
        }
    }
}

/// The reason of a skip, up to what the agent did.
pub fn opening(assumption: Assumption) -> String {
    format!("assumes that {assumption}, and {AGENT_REASON}")
}

/// Has a launch skipped as soon as one of the user's agents shows some conduct.
pub struct Watch {
    /// The least that an agent has to do for the launch to be skipped.
    pub conduct: Conduct,
    /// How the reason begins.
    pub opening: String,
    /// The file names of the native agents that are not the user's.
    pub own_libraries: Vec<String>,
}

impl Watch {
    /// Adds the user's options between two loads of the probe's agent, which `probe` loads.
    /// `probe/watch.rs` has the format.
    pub fn add_around(
        &self,
        options: &Relocated,
        probe: &str,
        command: &mut Command,
    ) -> Result<()> {
        let conduct = if self.conduct == Conduct::Acts { "acts" } else { "transforms" };
        let (own, opening) = (self.own_libraries.join("/"), &self.opening);
        command.arguments([format!("{probe}=watch={conduct};{own};{opening}")]);
        options.add_to(command)?;
        command.arguments([format!("{probe}=loaded")]);
        Ok(())
    }
}
