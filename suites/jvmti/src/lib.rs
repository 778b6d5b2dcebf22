//! The JVM Tool Interface, one module per topic of its specification.

mod sampling;

jvm_conform_case::suite!();
