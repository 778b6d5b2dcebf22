//! The JVMTI functions, one file per section of the specification.

#![allow(unused_imports)]

mod breakpoints;
mod capabilities;
mod class_search;
mod classes;
mod early_return;
mod env;
mod extensions;
mod fields;
mod frames;
mod general;
mod groups;
mod heap;
mod jni_table;
mod legacy_heap;
mod locals;
mod memory;
mod methods;
mod modules;
mod monitors;
mod objects;
mod properties;
mod raw_monitors;
mod redefinition;
mod threads;
mod timers;
mod virtual_threads;

pub use breakpoints::*;
pub use capabilities::*;
pub use class_search::*;
pub use classes::*;
pub use early_return::*;
pub use env::*;
pub use extensions::*;
pub use fields::*;
pub use frames::*;
pub use general::*;
pub use groups::*;
pub use heap::*;
pub use jni_table::*;
pub use legacy_heap::*;
pub use locals::*;
pub use memory::*;
pub use methods::*;
pub use modules::*;
pub use monitors::*;
pub use objects::*;
pub use properties::*;
pub use raw_monitors::*;
pub use redefinition::*;
pub use threads::*;
pub use timers::*;
pub use virtual_threads::*;
