//! What a JVM offers on retransformation means the same as the class file that it was given.

mod assembled;
mod comparison;
mod completeness;
mod corpus;
mod family;
mod platform;
pub mod real_code;
mod repetition;
mod replica;
mod trip;
mod value_class;

use crate::class_files::Route;
use family::Family;
use jvm_conform_case::prelude::*;
use replica::Replica;
use trip::{Start, Trip};

/// The bytes offered in two retransformations that change nothing parse, verify, and have each
/// attribute of the family as the class file had it that was loaded or, with `Redefinition`,
/// installed over another. Reflection, results and stack traces are then those of a fresh load of
/// that file. This holds in the application's loader and the boot loader, and before and after
/// the code has run.
///
/// The API lets attributes be absent. That is observed where a program cannot tell: for invisible
/// annotations, type annotations in code, stack maps, what only debuggers read, `Deprecated`,
/// `LoadableDescriptors`, unknown attributes, `ConstantValue` on an instance field, `Synthetic` if
/// the flag is set, and `EnclosingMethod` if reflection keeps it.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "RoundTrip",
    agents = ["agents.Keeper"],
    each(family = Family::ALL, start = Start::BOTH),
)]
fn attributes_survive(jvm: Jvm, family: Family, start: Start) -> Outcome {
    Trip::new(&jvm, family.classes(), family.attributes(), start)?.judge(&jvm, family.replicas())
}

/// A redefinition updates all attributes, so the signature and the constant value of a field are
/// then offered as the new version has them, and reflection shows that signature.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "RoundTrip",
    agents = ["agents.Keeper"],
    covers = [Route::METHODS],
)]
fn field_attributes_follow_a_redefinition(jvm: Jvm) -> Outcome {
    let trip = Trip::new(&jvm, &["Fields"], &["Signature", "ConstantValue"], Start::Redefinition)?;
    trip.judge(&jvm, &[Replica::APPLICATION_COLD])
}

/// A dynamic constant whose argument is another one keeps its meaning and its value when a
/// redefinition moves both.
#[jvm_test(
    requires = "jdk >= 11",
    assumes = [NoOtherTransformer],
    guest = "RoundTrip",
    agents = ["agents.Keeper"],
    covers = [Route::METHODS],
)]
fn nested_dynamic_constants_survive_a_redefinition(jvm: Jvm) -> Outcome {
    let attributes = Family::Bootstraps.attributes();
    let trip = Trip::new(&jvm, &["NestedConstants"], attributes, Start::Redefinition)?;
    trip.judge(&jvm, &[Replica::APPLICATION_COLD])
}
