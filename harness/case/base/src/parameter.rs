//! Values of the parameter matrix.

mod collector;
mod tier;

pub use collector::Collector;
pub use tier::Tier;

use crate::{Setup, ThreadKind};
use std::fmt::Debug;

/// A type whose values can stand in `each(...)`.
#[diagnostic::on_unimplemented(
    note = "derive Clone, Copy and Debug, and add `impl Parameter for {Self} {{}}`"
)]
pub trait Parameter: Copy + Debug + Send + Sync + 'static {
    /// The value's part of the case's name.
    fn label(self) -> String {
        format!("{self:?}")
    }

    /// Adds what this value brings with it, such as a flag and a requirement.
    fn configure(self, _setup: &mut Setup) {}
}

impl Parameter for bool {}
impl Parameter for i32 {}
impl Parameter for i64 {}
impl Parameter for u32 {}
impl Parameter for u64 {}
impl Parameter for usize {}

impl Parameter for &'static str {
    fn label(self) -> String {
        self.to_owned()
    }
}

/// Whether the guest's class files name their source, lines and local variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugInfo {
    /// The class files have all three.
    Present,
    /// The class files have none of them.
    Absent,
}

impl Parameter for DebugInfo {
    fn configure(self, setup: &mut Setup) {
        setup.debug_info = self == Self::Present;
    }
}

impl Parameter for ThreadKind {
    fn configure(self, setup: &mut Setup) {
        if self == Self::Virtual {
            setup.allow_virtual_threads();
            setup.add_flags(Self::ENOUGH_CARRIERS);
            if setup.suite_agent {
                setup.add_capability("can_support_virtual_threads");
            }
        }
    }
}
