//! What a case is written against. A suite needs only [`prelude`].
//!
//! A suite is compiled twice, for the harness and as the agent that the JVM loads. So this crate
//! stays small, and `jvm-conform-core` does the launching behind [`Host`].

mod agents;
mod assumption;
mod checks;
mod condition;
mod conditions;
mod declaration;
mod entry;
mod failure;
mod findings;
mod jvm;
mod manifest;
mod native_stack;
mod parameter;
pub mod platform;
mod race;
mod released;
mod risks;
mod run;
mod session;
mod setup;
mod suite;
mod vm;

pub use agents::{Agent, JavaAgent};
pub use assumption::Assumption;
pub use condition::{Activity, Condition, Family, Provision, Round};
pub use declaration::{Body, Declaration};
pub use failure::{Failure, FailureKind, Outcome};
pub use findings::Findings;
pub use jvm::{Host, Jvm};
pub use jvm_conform_agent as agent;
pub use jvm_conform_macros::jvm_test;
pub use jvm_conform_requires::{Artifact, Library, Version};
pub use manifest::{Manifest, Specification};
pub use parameter::{Collector, DebugInfo, Parameter, ThreadKind, Tier};
pub use race::Grid;
pub use released::*;
pub use run::{GUEST_PREFIX, Run};
pub use setup::{Exit, Setup, Words};
pub use suite::{Case, EmbeddedFile, Suite};
pub use vm::Vm;

/// All that a case imports.
pub mod prelude {
    pub use crate::agent::events::*;
    pub use crate::agent::{Class, Code, Jvmti, Object, Thread, Value};
    pub use crate::{
        Agent, Assumption, Collector, DebugInfo, Exit, Failure, Findings, JavaAgent, Jvm, Outcome,
        Parameter, Run, Setup, ThreadKind, Tier, Vm, agent, check, check_contains, check_eq,
        check_err, check_within, fail, jvm_test, not_applicable, observe_err, skip,
    };
}

/// Defines `SUITE` from what the build script embedded. It stands once in a suite's `lib.rs`, bare
/// or with fields of a [`Manifest`]: `suite!(libraries = [ASM], shared_topics = ["fields"])`.
#[macro_export]
macro_rules! suite {
    () => {
        $crate::suite!(@with $crate::Manifest::IMPLIED);
    };
    ($($key:ident = $list:expr),+ $(,)?) => {
        $crate::suite!(@with {
            let mut manifest = $crate::Manifest::EMPTY;
            $(manifest.$key = const { &$list };)+
            manifest
        });
    };
    (@with $manifest:expr) => {
        pub static SUITE: $crate::Suite = include!(concat!(env!("OUT_DIR"), "/suite.rs"));

        const _: () = {
            use $crate::__private as __suite;

            #[__suite::linkme::distributed_slice(__suite::MANIFESTS)]
            #[linkme(crate = __suite::linkme)]
            static MANIFEST: (&str, $crate::Manifest) = {
                let mut manifest = $manifest;
                manifest.sources = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
                (env!("CARGO_CRATE_NAME"), manifest)
            };
        };
    };
}

#[doc(hidden)]
pub mod __private {
    pub use crate::checks::{compare, expect_code, expect_within};
    pub use crate::conditions::{CHANGED_VARIABLE, DID_FACT, UNDER_VARIABLE};
    pub use crate::declaration::{DECLARATIONS, Declaration, Instance, TWIN_LABEL};
    pub use crate::entry::{BESIDE_OPTION, LATE_OPTION, SHARED_OPTION, WITNESS_VARIABLE};
    pub use crate::manifest::MANIFESTS;
    pub use crate::native_stack::{STACK_END, STACK_FILE, STACK_SIGNAL};
    pub use crate::race::{
        EFFORT_VARIABLE, OVERLAPS_FACT, ROUNDS, SYMPTOMS_VARIABLE, failed_rounds, in_rounds, seed,
    };
    pub use crate::risks::{RISK_FACT, SPARED_VARIABLE};
    pub use crate::session::report;
    pub use linkme;
}
