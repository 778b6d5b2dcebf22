//! Garbage collection, as specifications and flags promise it.

mod g1_pauses;
mod log;

jvm_conform_case::suite!();
