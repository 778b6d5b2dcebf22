//! Builds this crate a second time, as the library that a JVM loads.

fn main() {
    jvm_conform_build::embed_library();
}
