//! What Java agents need of a JVM, so that the gate skips a case where an option takes it away.

use super::{REDEFINE, RETRANSFORM, SET_PREFIX};
use jvm_conform_case::prelude::*;

/// For `requires`, where only the body adds the agents.
pub const JAVA_AGENTS: &str = "jdk < 9 | module.java.instrument";

/// A JVM grants what a manifest asks for only if it has the capability.
const CAPABILITIES: [(&str, &str); 3] = [
    (REDEFINE, "jvmti.can_redefine_classes"),
    (RETRANSFORM, "jvmti.can_retransform_classes"),
    (SET_PREFIX, "jvmti.can_set_native_method_prefix"),
];

/// Requires that Java agents can start in any way, and what the manifests in `agents` ask for.
pub fn require_agents(setup: &mut Setup) {
    setup.require(JAVA_AGENTS);
    for agent in setup.agents.clone() {
        let Agent::Java(agent) = agent else { continue };
        let asked = agent.manifest.iter().filter(|(_, value)| value.eq_ignore_ascii_case("true"));
        require_abilities(&Vec::from_iter(asked.map(|(name, _)| name.as_str())))(setup);
    }
}

/// For a jar that the case writes itself, whose manifest the gate does not see.
pub fn require_abilities(attributes: &[&str]) -> impl FnOnce(&mut Setup) {
    move |setup| {
        let asked = CAPABILITIES.iter().filter(|(attribute, _)| attributes.contains(attribute));
        asked.for_each(|(_, capability)| setup.require(*capability));
    }
}
