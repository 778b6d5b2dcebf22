//! Takes one case on one JDK from the gate to its verdict.

mod alone;
pub(crate) mod cause;
mod conclusion;
mod condition_counts;
mod context;
mod controls;
mod evidence;
pub(crate) mod generated;
mod host;
mod launched;
mod launcher;
mod recurrence;
mod shared_launch;
mod together;
mod verdict;

pub use alone::{execute, execute_under};
pub(crate) use shared_launch::sharing_key;
pub use together::execute_together;
