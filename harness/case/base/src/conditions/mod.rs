//! The conditions that every suite has.

mod bystanders;
mod classes;
mod heap;
mod settings;
pub(crate) mod stage;
pub(crate) mod threads;

use crate::agent::{JavaMethod, Object};
use crate::{Assumption, Condition, Family, Manifest, Outcome};

const ATTACHED: Condition =
    Condition::setting("attached", "The case's agent is attached to a warm JVM", |setup| {
        setup.require("os.linux & module.jdk.attach");
        setup.add_flags(["-Djdk.attach.allowAttachSelf=true", "-XX:-DisableAttachMechanism"]);
        setup.add_flags_where("flag.EnableDynamicAgentLoading", "-XX:+EnableDynamicAgentLoading");
        setup.switch_on("attached");
        setup.agent_comes_late = true;
    })
    .counted_as(Family::WhenTheAgentCame)
    .breaking(&[Assumption::AgentFromTheStart, Assumption::NoOtherJavaCode])
    .unless(|setup| (!setup.checks_inside).then_some("its checks are not in an agent"));

const AUDIT: Condition = Condition::activity(
    "audit",
    "The case ends with a full collection and an audit of all classes, threads and references",
    crate::audit::CAPABILITIES,
    |vm| Ok(Box::new(move |_| vm.audit().map(|()| 1))),
)
.only_at_the_end()
.breaking(heap::COLLECTING);

static BUILT_IN: [&[Condition]; 7] = [
    threads::CONDITIONS,
    &[ATTACHED],
    heap::CONDITIONS,
    classes::CONDITIONS,
    bystanders::CONDITIONS,
    &[AUDIT],
    settings::CONDITIONS,
];

impl Condition {
    /// The conditions of the harness, without those that suites add.
    pub fn built_in() -> impl Iterator<Item = &'static Self> {
        BUILT_IN.iter().copied().flatten()
    }

    /// With those of each suite in this program.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        Self::built_in().chain(Manifest::all().flat_map(|manifest| manifest.conditions))
    }

    /// Looks among the built-in conditions and those of each suite in this program.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|condition| condition.name == name)
    }
}

/// A static method of `conform.Activities`, which has the rounds that are Java code.
fn activity_method(name: &str) -> Outcome<JavaMethod> {
    Ok(Object::find_class("conform/Activities")?.method(name)?)
}
