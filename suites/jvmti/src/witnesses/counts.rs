//! The beans count the classes and threads that JVMTI sees.

use crate::life_cycles::MORTAL;
use crate::support::definer::{Define, file_of, new_loader};
use jvm_conform_case::prelude::*;
use std::cell::RefCell;

const TIMES: usize = 20;

/// The bean's count less JVMTI's, which may have classes that were there before the bean counted.
fn surplus_of_classes(vm: &Vm) -> Outcome<i64> {
    (0..2).try_for_each(|_| vm.force_garbage_collection())?;
    let mut surplus = i64::from(vm.call::<i32>("loadedClasses", ())?);
    for class in vm.get_loaded_classes()? {
        surplus -= i64::from(!vm.is_array_class(&class)?);
    }
    Ok(surplus)
}

/// The number of loaded classes changes as the list of `GetLoadedClasses` does: with a load and an
/// unloading, and with neither a redefinition nor a definition that fails.
#[jvm_test(
    requires = "(gc.serial | gc.gencon) & (jdk == 8 | module.java.management)",
    assumes = [NoOtherAgent, NoOtherJavaCode],
    guest = "witnesses.Counts",
    flags = ["-XX:+UseSerialGC", "-Xint"],
    capabilities = [can_redefine_classes],
    covers = ["GetLoadedClasses", "ClassLoadingMXBean.getLoadedClassCount"],
)]
fn bean_counts_the_loaded_classes(vm: &Vm) -> Outcome {
    let (file, loader, kept) = (file_of(MORTAL)?, new_loader()?, RefCell::new(Vec::new()));
    let (class, bytes) = (file.define_in(&loader)?, file.to_bytes());
    let histories: [(&str, &dyn Fn() -> Outcome); 4] = [
        ("loads", &|| file.load().map(|class| kept.borrow_mut().push(class))),
        ("unloadings", &|| file.load().map(drop)),
        ("redefinitions", &|| Ok(vm.redefine_classes(&[(&class, &bytes)])?)),
        ("duplicate definitions", &|| {
            check!(file.define_in(&loader).is_err(), "a duplicate definition was accepted");
            Ok(())
        }),
    ];
    Findings::of(histories, |(name, step)| {
        // This loads what the step and the reading need.
        step().and_then(|()| surplus_of_classes(vm))?;
        let before = surplus_of_classes(vm)?;
        (0..TIMES).try_for_each(|_| step())?;
        let drift = surplus_of_classes(vm)? - before;
        check!(drift == 0, "after {TIMES} {name} the bean's count is off by {drift:+}");
        Ok(())
    })
}

/// A thread counts as live, and as a daemon if it is one, from the return of `start` and no longer
/// than to that of `join`. It counts as started once.
#[jvm_test(
    requires = "jdk == 8 | module.java.management",
    assumes = [NoOtherAgent, NoOtherJavaCode],
    guest = "witnesses.Counts",
    covers = ["ThreadMXBean.getThreadCount"],
)]
fn bean_counts_the_live_threads(vm: &Vm) -> Outcome {
    let (read, start, end) = (vm.method("threads")?, vm.method("start")?, vm.method("end")?);
    let first: Vec<i64> = read.call(())?;
    let mut findings = Findings::default();
    for round in 1..=200 * i64::from(vm.effort()) {
        let mut judge = |moment: &str, alive: i64, now: Vec<i64>| {
            findings.rule(moment, || {
                let changes =
                    Vec::from_iter(now.iter().zip(&first).map(|(now, first)| now - first));
                let due = [alive, alive, alive * (round % 2), round];
                check_eq!(changes, due, "the change of count, ids, daemons and starts");
                Ok(())
            });
        };
        let thread: Thread = start.call(round % 2 == 1)?;
        judge("counts after start", 1, read.call(())?);
        judge("counts after join", 0, end.call(&thread)?);
    }
    findings.verdict()
}

/// The bean's counts of how often a thread was blocked and has waited follow its states.
#[jvm_test(
    requires = "jdk == 8 | module.java.management",
    assumes = [NoOtherAgent, NoOtherJavaCode],
    guest = "witnesses.Counts",
    covers = ["ThreadMXBean.getThreadInfo"],
)]
fn bean_counts_each_rest(vm: &Vm) -> Outcome {
    let deeds = [
        ("pass", [0, 0]),
        ("enter", [1, 0]),
        ("wait", [0, 1]),
        ("sleep", [0, 1]),
        ("park", [0, 1]),
    ];
    Findings::of(deeds, |(deed, due)| {
        // The first time, a thread may have to wait for a class.
        vm.run("tally", deed)?;
        check_eq!(vm.call::<Vec<i64>>("tally", deed)?, due, "blocked and waited in `{deed}`");
        Ok(())
    })
}
