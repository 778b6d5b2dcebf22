//! What the cases of several topics use to put a JVM into a state, and to describe what they see.

pub mod actor;
pub mod compiled;
pub mod definer;
pub mod expected;
pub mod functions;
pub mod listing;
pub mod route;
pub mod scene;
pub mod specimens;
pub mod trace;
pub mod worker;
