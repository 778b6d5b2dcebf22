//! Events while a stack overflows.

use crate::support::worker::Worker;
use jvm_conform_case::prelude::*;

/// When a recursion ends in a `StackOverflowError`, each call that was reported to begin is reported
/// to end by it, and no other. The error is thrown and caught once, and leaves no monitor held.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "method_events.Overflow",
    capabilities = [
        can_generate_method_entry_events, can_generate_method_exit_events,
        can_generate_exception_events,
    ],
    flags = ["-Xss512k"],
    covers = ["MethodEntry", "MethodExit", "Exception", "ExceptionCatch"],
)]
fn entries_and_exits_stay_in_pairs(vm: &Vm) -> Outcome {
    let run = vm.method("run")?.id();
    let mut findings = Findings::default();
    for name in ["dive", "diveLocked"] {
        let dive = vm.method(name)?.id();
        vm.run("choose", name == "diveLocked")?;
        let entries = vm.listen(move |_, it: MethodEntry| Ok((it.method == dive).then_some(())))?;
        let exits = vm.listen(move |_, it: MethodExit| {
            Ok((it.method == dive).then_some(it.return_value.is_none()))
        })?;
        let throws =
            vm.listen(move |_, it: Exception| Ok((it.method == dive).then_some(it.catch_method)))?;
        let catches =
            vm.listen(move |_, it: ExceptionCatch| Ok((it.method == run).then_some(())))?;
        let worker = Worker::parked(vm, vm.subjects())?;
        for event in [MethodEntry::KIND, MethodExit::KIND, Exception::KIND, ExceptionCatch::KIND] {
            vm.set_event_notification_mode(true, event.number, &worker.thread)?;
        }
        worker.finish()?;
        let (entries, exits) = (entries.take().len() as i64, exits.take());
        let depth = i64::from(vm.get::<i32>("depth")?);
        findings.check(|| {
            // The last call may have failed before its first instruction.
            check_within!(entries - depth, 0..=1, "the surplus of entries of {name}");
            check!(!exits.contains(&false), "a call of {name} is reported to have returned");
            check_eq!(throws.take(), [Some(run)], "the handlers of what {name} has thrown");
            check_eq!(catches.take().len(), 1, "the number of catches around {name}");
            check!(!vm.get::<bool>("holdsLock")?, "the thread kept the monitor of {name}");
            Ok(())
        });
        findings.check(|| {
            let surplus = exits.len() as i64 - entries;
            check!(surplus == 0, "the exits of {name} differ from its entries by {surplus:+}");
            Ok(())
        });
    }
    findings.verdict()
}
