//! Checks two agents that are not jvm-conform's: one in Java and one in C.

mod java_agent;
mod native_agent;

jvm_conform_case::suite!();
