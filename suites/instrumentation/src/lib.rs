//! Instrumentation sees exactly what ran, and changes no result.

mod agent_kit;
mod allocation_sites;
mod attach;
mod class_files;
mod class_path;
mod generated;
mod hidden_classes;
mod manifest;
mod modules;
mod native_prefix;
mod premain;
mod queries;
mod redefinition;
mod retransformation;
mod round_trip;
mod sharing;
mod splicing;
mod transformers;
mod truffle;

use jvm_conform_case::Specification;
use jvm_conform_instrumentation::{GRAAL, METHODS, TITLE, TRUFFLE, TRUFFLE_RUNTIME};
use round_trip::real_code::{GUAVA, KOTLIN, SCALA};

jvm_conform_case::suite!(
    measured_builds = [include_str!("../../measured-builds.txt")],
    libraries = [TRUFFLE, TRUFFLE_RUNTIME, GRAAL, GUAVA, KOTLIN, SCALA],
    conditions = [truffle::TRUFFLE_COMPILER],
    specifications = [Specification { title: TITLE, items: || METHODS.to_vec() }],
    shared_topics = ["truffle"],
);
