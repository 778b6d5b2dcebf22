//! The class-file format, and bytecode statistics of classes, folders and archives.
//!
//! [`Opcode`], [`Instruction`] and [`pool`] are the format's tables, for all that read or write it.
//! A [`modes::Mode`] says what to count. A [`Tally`] counts it in classes that are at hand, and
//! [`Scan`] does so on all cores for whole inputs.

pub mod access;
mod bytecode;
mod class;
mod damage;
#[cfg(feature = "inputs")]
mod input;
mod instruction;
pub mod modes;
mod overlong;
pub mod pool;
#[cfg(feature = "inputs")]
mod scan;
mod signature;
mod tally;

pub use bytecode::Located;
pub use class::Method;
pub use damage::{Damage, Listener};
pub use instruction::{Form, Instruction, Opcode, Operand};
#[cfg(feature = "inputs")]
pub use scan::Scan;
pub use signature::parameters as parameter_types;
pub use tally::Tally;
