//! The parts of the kit that suites reach through this crate without naming them. Released suites
//! count on that; nothing else in the harness knows the kit.

use crate::{Manifest, Specification};
use jvm_conform_instrumentation::{METHODS, TITLE, TRUFFLE};

pub use jvm_conform_contexts::{
    AllocationContextStats, Amount, ContextUsage, PauseKind, PauseRecord,
};

impl Manifest {
    /// What a bare `suite!()` declares.
    pub const IMPLIED: Self = Self {
        libraries: &[TRUFFLE],
        specifications: &[
            Specification::JVMTI_FUNCTIONS,
            Specification::JVMTI_EVENTS,
            Specification { title: TITLE, items: || METHODS.to_vec() },
        ],
        guests: &[jvm_conform_contexts::GUEST],
        ..Self::EMPTY
    };
}
