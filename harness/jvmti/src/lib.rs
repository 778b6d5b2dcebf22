//! Safe JVMTI and JNI for Rust code that runs inside a JVM.
//!
//! [`Jvmti`] has a method per JVMTI function, named as in the specification but in snake case.
//! Errors are typed, JVMTI memory and JNI references are released on drop, and no panic crosses
//! into the JVM: a callback that fails or panics is recorded in the [`journal`].
//!
//! On a JVM that works, no safe call leads to undefined behaviour: an argument that HotSpot would
//! take on trust is checked first. What the layer cannot check is the Java program that a case makes.
//! A local set to an object of the wrong class, where the method has no table of locals, and code
//! that the JVM does not verify are the case's to avoid.

pub mod calls;
mod error;
pub mod events;
mod jni;
pub mod journal;
mod jvmti;
pub mod pacing;
pub mod sys;
pub mod usage;

pub use error::{Code, Error, Result};
pub use jni::*;
pub use jvmti::*;
