//! Defects for a JVM's JVMTI function table. All HotSpot agents share that table, so an agent
//! that rewrites an entry makes a defective JVM for the suite's agent.

mod catalogue;
mod libraries;
mod occasion;
mod plant;

pub use catalogue::{Mutant, catalogue};
pub use plant::plant;
