//! Safe JVMTI and JNI for Rust code that runs inside a JVM.
//!
//! [`Jvmti`] has a method per JVMTI function, named as in the specification but in snake case.
//! Errors are typed, JVMTI memory and JNI references are released on drop, and no panic crosses
//! into the JVM: a callback that fails or panics is recorded in the [`journal`].

mod error;
pub mod events;
mod jni;
pub mod journal;
mod jvmti;
pub mod sys;

pub use error::{Code, Error, Result};
pub use jni::*;
pub use jvmti::*;
