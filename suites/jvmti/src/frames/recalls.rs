//! `PopFrame` for each way to call a method, and as a debugger uses it after a redefinition.

use crate::redefinition::{OLD, with_moved_constants};
use crate::support::compiled::Proof;
use crate::support::definer::file_of;
use crate::support::listing::Listing;
use crate::support::worker::Subject;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

/// Each way, and the class and the method that it reaches.
const WAYS: [(&str, &str, &str); 10] = [
    ("statically", "Callee", "fixed"),
    ("virtually", "Callee", "virtual"),
    ("by an interface", "Callee", "virtual"),
    ("by default", "Face", "byDefault"),
    ("by super", "Callee", "virtual"),
    ("by a constructor", "Made", "<init>"),
    ("by a reference", "Callee", "fixed"),
    ("by a static handle", "Callee", "fixed"),
    ("by a virtual handle", "Callee", "virtual"),
    ("by an interface's handle", "Callee", "virtual"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Popped {
    Current,
    /// Its class is redefined first.
    Obsolete,
}

impl Parameter for Popped {
    fn configure(self, setup: &mut Setup) {
        if self == Self::Obsolete {
            setup.add_capability("can_redefine_classes");
            setup.covers.push("RedefineClasses".to_owned());
        }
    }
}

/// However a method was called, popping its frame makes the call again with the same arguments, and
/// in the version that is then the newest. The tier is the caller's.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "frames.Recalled",
    capabilities = [can_pop_frame, can_suspend, can_generate_breakpoint_events, can_get_bytecodes],
    // C2 gives up on a caller if this analysis has read a method with a breakpoint.
    flags = [tier.is_top().then_some("-XX:-DoEscapeAnalysis")],
    each(popped = [Current, Obsolete], tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["PopFrame"],
)]
fn each_way_of_calling_is_repeated(vm: &Vm, popped: Popped, tier: Tier) -> Outcome {
    let mut findings = Findings::default();
    for (way, name, method) in WAYS {
        let class = vm.nested(name)?;
        let listing = Listing::of_method(vm, class.method(method)?.id())?;
        let place = listing.break_at(vm, Opcode::INVOKESTATIC)?;
        vm.run("choose", way)?;
        tier.rehearse(vm, &["call"], || Ok(vm.run("call", ())?))?;
        vm.run("choose", way)?;
        let (word, version) = match popped {
            Popped::Current => (OLD.to_owned(), None),
            Popped::Obsolete => {
                let (word, file) =
                    (format!("<{way}>"), file_of(&format!("frames/Recalled${name}"))?);
                let version = with_moved_constants(&file, &word)?.to_bytes();
                (word, Some(version))
            }
        };
        Subject::Suspended.at_breakpoints(vm, 1, move |vm, stop| {
            tier.prove_frame(vm, &stop.worker, "call")?;
            vm.clear_breakpoint(listing.method, place.location)?;
            if let Some(version) = &version {
                vm.redefine_classes(&[(&class, version)])?;
            }
            Ok(vm.pop_frame(&stop.worker)?)
        })?;
        vm.disable::<Breakpoint>(None)?;
        findings.check(|| {
            let due = format!("got -7 {word} 5 {} text", 1i64 << 40);
            check_eq!(vm.get::<String>("result")?, due, "the result of the call {way}");
            check_eq!(vm.get::<i32>("calls")?, 2, "the number of calls {way}");
            Ok(())
        });
    }
    findings.verdict()
}
