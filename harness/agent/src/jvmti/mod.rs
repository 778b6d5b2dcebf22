//! The JVMTI functions, one file per section of the specification.

mod breakpoints;
mod capabilities;
mod classes;
mod env;
mod fields;
mod frames;
mod memory;
mod methods;
mod objects;
mod threads;

pub use capabilities::Capabilities;
pub use classes::*;
pub use env::{Jvmti, Phase};
pub use fields::*;
pub use frames::*;
pub use memory::{Allocation, Unwritten, boolean, modified_utf8, output, read_text};
pub use methods::*;
pub use threads::*;
