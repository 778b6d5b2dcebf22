//! Makes a full collection, and then asks about everything in the JVM.
//!
//! A case looks only at its own subject, so it misses damage that its calls do elsewhere. The
//! answers must fit the structural rules of the JVMTI specification, each other, and Java's view.

mod classes;
mod heap;
mod layout;
mod members;
mod standing;
mod threads;

use crate::agent::Capabilities;
use crate::{Findings, Outcome, Vm};

pub(crate) const CAPABILITIES: &[&str] =
    &["can_tag_objects", "can_get_bytecodes", "can_get_line_numbers"];
/// Asking for these as the JVM starts would switch optimisations off, so they are taken if on offer.
const WISHES: [&str; 5] = [
    "can_access_local_variables",
    "can_get_monitor_info",
    "can_get_owned_monitor_info",
    "can_get_current_contended_monitor",
    "can_support_virtual_threads",
];

impl Vm {
    /// Audits the whole JVM, with an environment of its own. Each broken rule is a finding.
    pub fn audit(&self) -> Outcome {
        let vm = self.second_party()?;
        let (wishes, offered) = (Capabilities::named(WISHES)?, vm.get_potential_capabilities()?);
        vm.add_capabilities(Capabilities::named(CAPABILITIES)? | (wishes - (wishes - offered)))?;
        vm.force_garbage_collection()?;
        let (loaded, mut findings) = (vm.get_loaded_classes()?, Findings::default());
        let known = classes::audit(vm, &loaded, &mut findings)?;
        threads::audit(vm, &mut findings)?;
        let threads = heap::audit(vm, &known, &mut findings)?;
        standing::audit(vm, &threads, &mut findings)?;
        findings.verdict()
    }
}
