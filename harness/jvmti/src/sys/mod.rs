//! JVMTI as C sees it, under the specification's names.
#![allow(non_camel_case_types, non_snake_case)]
#![allow(missing_docs, reason = "the C types and constants have the names of jvmti.h")]

mod constants;
mod functions;
mod types;

pub use constants::*;
pub use functions::{FUNCTIONS, Function, RawEnv};
pub use types::*;
