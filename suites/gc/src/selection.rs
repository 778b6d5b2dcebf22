//! Which collector runs.

use crate::sizing::refusals::{check_accepted, check_refused};
use crate::sizing::script::LEAN;
use jvm_conform_case::prelude::*;

/// The names of the collector beans of a JVM with these flags.
fn beans(jvm: &Jvm, flags: &[&str]) -> Outcome<Vec<String>> {
    jvm.flags(LEAN).flags(["-Xms64m", "-Xmx256m"]).flags(flags).run()?.facts("collector")
}

/// The collector at work, known by the names of its beans.
fn selected(jvm: &Jvm, flags: &[&str]) -> Outcome<Collector> {
    let beans = beans(jvm, flags)?;
    let is_named = |gc: &Collector| {
        let prefixes: &[&str] = match gc {
            Collector::Serial => &["Copy", "MarkSweepCompact"],
            Collector::Parallel => &["PS "],
            Collector::Cms => &["ParNew", "ConcurrentMarkSweep"],
            other => &[&format!("{other:?}")],
        };
        beans.iter().all(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
    };
    match Collector::ALL.into_iter().find(is_named) {
        Some(gc) if !beans.is_empty() => Ok(gc),
        _ => fail!("the beans {beans:?} are not those of one collector"),
    }
}

fn available(jvm: &Jvm) -> Vec<Collector> {
    Collector::ALL.into_iter().filter(|gc| jvm.has(&gc.capability())).collect()
}

/// Each collector's flag selects it. ZGC and Shenandoah need no unlocking from 15 on (JEP 377 and
/// JEP 379), and Epsilon always does (JEP 318).
#[jvm_test(
    requires = "vm.hotspot",
    guest = "selection.SelectedCollector",
    covers = [
        "UseSerialGC", "UseParallelGC", "UseG1GC", "UseShenandoahGC", "UseZGC", "UseEpsilonGC",
        "UseConcMarkSweepGC", "UnlockExperimentalVMOptions",
    ],
)]
fn flag_selects_its_collector(jvm: Jvm) -> Outcome {
    for gc in available(&jvm) {
        let flag = format!("-XX:+{}", gc.flag_name());
        let is_locked = gc == Collector::Epsilon || gc == Collector::Z && jvm.release() < 15;
        if is_locked {
            check_refused(&jvm, &flag, "UnlockExperimentalVMOptions")?;
        }
        // Whether a Shenandoah before 15 is locked is its vendor's choice.
        let may_be_locked = is_locked || gc == Collector::Shenandoah && jvm.release() < 15;
        let jvm = jvm.flags(may_be_locked.then_some("-XX:+UnlockExperimentalVMOptions"));
        check_eq!(selected(&jvm, &[&flag])?, gc, "the collector with {flag}");
    }
    Ok(())
}

/// The JVM refuses any two collectors together.
#[jvm_test(
    requires = "gc.serial & gc.parallel & gc.g1",
    covers = ["UseSerialGC", "UseParallelGC", "UseG1GC"],
)]
fn two_collectors_are_refused(jvm: Jvm) -> Outcome {
    check_accepted(&jvm, "-XX:+UnlockExperimentalVMOptions -XX:+UseSerialGC")?;
    let collectors = available(&jvm);
    for (index, first) in collectors.iter().enumerate() {
        for second in &collectors[..index] {
            check_refused(&jvm, &[first.flags(), second.flags()].concat().join(" "), "collector")?;
        }
    }
    Ok(())
}

/// A server-class machine gets Parallel on 8 and G1 from 9 on (JEP 248). Any other machine gets
/// Serial, and from 27 on G1 too (JEP 523).
#[jvm_test(
    requires = "gc.serial & gc.parallel & gc.g1 & (flag.AlwaysActAsServerClassMachine | jdk >= 27)",
    guest = "selection.SelectedCollector",
    variants = [9, 27],
    covers = ["AlwaysActAsServerClassMachine", "NeverActAsServerClassMachine"],
)]
fn default_follows_the_class_of_machine(jvm: Jvm) -> Outcome {
    let (server, small): (&[&str], &[&str]) = match jvm.release() {
        27.. => (&["-XX:ActiveProcessorCount=2"], &["-XX:ActiveProcessorCount=1"]),
        // Zero never acts as a server unless it is told to.
        _ => (
            &["-XX:+AlwaysActAsServerClassMachine", "-XX:-NeverActAsServerClassMachine"],
            &["-XX:+NeverActAsServerClassMachine"],
        ),
    };
    let (on_server, on_small) = (selected(&jvm, server)?, selected(&jvm, small)?);
    jvm.snapshot(format_args!("server-class machine: {on_server:?}\nother machine: {on_small:?}"))
}

/// ZGC has generations on request in 21 and 22 (JEP 439), by default in 23 (JEP 474) and always
/// from 24 on (JEP 490). It then has beans for minor collections.
#[jvm_test(
    requires = "gc.z & jdk >= 21",
    guest = "selection.SelectedCollector",
    flags = ["-XX:+UseZGC"],
    variants = [23, 24],
    covers = ["ZGenerational"],
)]
fn zgc_is_generational_by_release(jvm: Jvm) -> Outcome {
    let mode = |flags: &[&str]| -> Outcome<_> {
        let has_minor = beans(&jvm, flags)?.iter().any(|name| name.contains("Minor"));
        Ok(if has_minor { "generational" } else { "one generation" })
    };
    let default = mode(&[])?;
    let other = if default == "generational" { "-XX:-ZGenerational" } else { "-XX:+ZGenerational" };
    let choice = match jvm.has("flag.ZGenerational") {
        true => format!("with {other}: {}", mode(&[other])?),
        false => "there is no choice".to_owned(),
    };
    jvm.snapshot(format_args!("by default: {default}\n{choice}"))
}
