//! RTM lock elision, which HotSpot has on x86 from 8u20 to 23.

mod flags;
mod lifecycle;

jvm_conform_case::suite!();
