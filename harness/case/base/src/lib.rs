//! The types that describe a case, and the code that runs it inside a JVM. Suites get these through
//! `jvm-conform-case`; the rest of the harness uses them from here.
//!
//! A suite is compiled twice, for the harness and as the agent that the JVM loads. So this crate
//! stays small, and the runner does the launching behind [`Host`].

mod agents;
mod assumption;
mod audit;
mod checks;
mod condition;
mod conditions;
mod declaration;
mod entry;
mod failure;
mod findings;
mod grid;
mod jvm;
pub mod libraries;
mod manifest;
mod native_stack;
mod parameter;
pub mod platform;
pub mod protocol;
mod risks;
mod run;
mod scenario;
mod session;
mod setup;
mod suite;
mod thread_kind;
mod vm;

pub use agents::{Agent, JavaAgent};
pub use assumption::Assumption;
pub use condition::{Activity, Condition, Family, Provision, Round};
pub use conditions::stage::seed;
pub use declaration::{Body, Declaration};
pub use failure::{Failure, FailureKind, Outcome};
pub use findings::Findings;
pub use grid::Grid;
pub use jvm::{Host, Jvm, SnapshotScope};
pub use jvm_conform_jvmti as agent;
pub use jvm_conform_requires::{Artifact, Library, Version};
pub use manifest::{EmbeddedFile, Manifest, Specification};
pub use parameter::{Collector, DebugInfo, Parameter, Tier};
pub use run::Run;
pub use scenario::{Generator, Program, Random, Scenario, Step};
pub use session::report;
pub use setup::{Exit, Setup, Words};
pub use suite::{Case, Suite};
pub use thread_kind::ThreadKind;
pub use vm::Vm;

/// The checks and the common types.
pub mod prelude {
    pub use crate::agent::events::*;
    pub use crate::agent::{Class, Code, Jvmti, Object, Thread, Value};
    pub use crate::{
        Agent, Assumption, Collector, DebugInfo, Exit, Failure, Findings, JavaAgent, Jvm, Outcome,
        Parameter, Run, Setup, ThreadKind, Tier, Vm, agent, check, check_contains, check_eq,
        check_err, check_within, fail, not_applicable, observe_err, skip,
    };
}

/// What the macros expand to.
#[doc(hidden)]
pub mod __private {
    pub use crate::checks::{compare, expect_code, expect_within};
    pub use crate::declaration::{DECLARATIONS, Declaration, Instance};
    pub use crate::manifest::{EmbeddedFile, MANIFESTS};
    pub use linkme;
}
