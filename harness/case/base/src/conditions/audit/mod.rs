//! Ends a case with a full collection, and then asks about everything in the JVM.
//!
//! A case looks only at its own subject, so it misses damage that its calls do elsewhere. The
//! answers must fit the structural rules of the JVMTI specification, each other, and Java's view.

mod classes;
mod heap;
mod members;
mod threads;

use super::heap::COLLECTING;
use crate::{Condition, Findings, Outcome, Vm};

pub(super) const AUDIT: Condition = Condition::activity(
    "audit",
    "The case ends with a full collection and an audit of all classes, threads and references",
    &["can_tag_objects", "can_get_bytecodes", "can_get_line_numbers"],
    |vm| Ok(Box::new(move |_| audit(vm).map(|()| 1))),
)
.only_at_the_end()
.breaking(COLLECTING);

fn audit(vm: Vm) -> Outcome {
    vm.force_garbage_collection()?;
    let (loaded, mut findings) = (vm.get_loaded_classes()?, Findings::default());
    let known = classes::audit(vm, &loaded, &mut findings)?;
    threads::audit(vm, &mut findings)?;
    heap::audit(vm, &known, &mut findings)?;
    findings.verdict()
}
