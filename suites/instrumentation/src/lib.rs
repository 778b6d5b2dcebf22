//! Instrumentation sees exactly what ran, and changes no result.

mod splicing;

jvm_conform_case::suite!();
