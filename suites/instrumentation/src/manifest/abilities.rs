//! The three `Can-...` attributes.

use crate::agent_kit::{
    JAVA_AGENTS, KEEPER, NO_ARGUMENTS, REDEFINE, RETRANSFORM, SET_PREFIX, play,
};
use jvm_conform_case::prelude::*;

/// Each attribute, the query that answers for it, and the calls that need it.
const ABILITIES: [(&str, &str, &[&str]); 3] = [
    (REDEFINE, "isRedefineClassesSupported", &["redefineClasses"]),
    (RETRANSFORM, "isRetransformClassesSupported", &["retransformClasses", "addTransformer"]),
    (SET_PREFIX, "isNativeMethodPrefixSupported", &["setNativeMethodPrefix"]),
];

/// Starts one agent for each triple of values, in which `None` leaves the attribute out.
fn check_abilities(jvm: &Jvm, manifests: &[[Option<&str>; 3]]) -> Outcome {
    let mut jvm = jvm.clone();
    for values in manifests {
        let present =
            ABILITIES.iter().zip(values).filter_map(|(row, value)| Some((row.0, (*value)?)));
        jvm =
            jvm.agent(present.fold(JavaAgent::new(KEEPER), |agent, (n, v)| agent.attribute(n, v)));
    }
    let run = play(&jvm, "manifest.Abilities.report", NO_ARGUMENTS)?;
    let check = |key: &str, agent: usize, expected: &str| -> Outcome {
        let reports: Vec<String> = run.facts(key)?;
        check_eq!(reports.len(), manifests.len());
        check_eq!(reports[agent], expected, "{key} with {:?}", manifests[agent]);
        Ok(())
    };
    for (agent, values) in manifests.iter().enumerate() {
        let granted =
            values.map(|value| value.is_some_and(|text| text.eq_ignore_ascii_case("true")));
        for ((_, query, calls), granted) in ABILITIES.into_iter().zip(granted) {
            check(query, agent, &granted.to_string())?;
            check(&format!("{query} afterwards"), agent, &granted.to_string())?;
            for call in calls {
                check(call, agent, if granted { "done" } else { "UnsupportedOperationException" })?;
            }
        }
        // A transformer that was refused is not registered.
        check("removeTransformer", agent, &granted[1].to_string())?;
        check("isModifiableClass", agent, "true")?;
        check("transforms at load", agent, "true")?;
    }
    Ok(())
}

/// An agent has just the abilities that its own manifest asks for, whatever the other agents have.
/// What needs another is unsupported. Transforming at load and `isModifiableClass` need none.
/// The case of `true` is irrelevant, and any other value is false.
#[jvm_test(requires = JAVA_AGENTS, covers = [
    "Can-Redefine-Classes",
    "Can-Retransform-Classes",
    "Can-Set-Native-Method-Prefix",
    "Instrumentation.isRedefineClassesSupported",
    "Instrumentation.isRetransformClassesSupported",
    "Instrumentation.isNativeMethodPrefixSupported",
    "Instrumentation.isModifiableClass",
])]
fn each_is_granted_on_its_own(jvm: Jvm) -> Outcome {
    let subset = |bits: u32| [1, 2, 4].map(|bit| (bits & bit != 0).then_some("true"));
    let values = ["false", "TRUE", "tRuE", "yes", "1", "", "tru", "truer"];
    let manifests = [[7, 0, 1, 2, 3, 4, 5, 6].map(subset), values.map(|value| [Some(value); 3])];
    check_abilities(&jvm, manifests.as_flattened())
}
