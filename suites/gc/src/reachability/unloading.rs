//! Class unloading.

use super::{Gc, check_facts};
use jvm_conform_case::prelude::*;

/// What keeps each copy of the class. A last copy is kept by a frame of its method.
const TIES: [&str; 8] =
    ["none", "instance", "class", "loader", "child", "array", "matrix", "long array"];

/// A class stays while its loader is reachable: directly, or through a child loader, the class, an
/// instance, an array without instances or a running method. With `ClassUnloading`, it is unloaded after that.
#[jvm_test(
    requires = "vm.hotspot & (jdk == 8 | module.java.management)",
    guest = "reachability.Unloading",
    args = [TIES],
    flags = ["-XX:+ClassUnloading"],
    each(gc = Gc::with_g1_cycles()),
    covers = ["ClassUnloading", "ClassLoadingMXBean.getUnloadedClassCount"],
)]
fn class_goes_with_its_loader(jvm: Jvm, gc: Gc) -> Outcome {
    if gc == Gc::Z && jvm.release() == 11 {
        skip!("ZGC unloads classes from 12 on");
    }
    let run = jvm.run()?;
    check_facts(&run, &[("classes", &["crrrrrrrr", "ccccccccc"])])?;
    // The JDK may have classes of its own to unload.
    let [first, second] = run.facts::<usize>("unloaded")?[..] else { fail!("a report is missing") };
    check_within!(first, 1.., "the number of classes unloaded at first");
    check_within!(second, first + TIES.len().., "the number of classes unloaded at last");
    Ok(())
}

/// With class unloading switched off, neither a full collection nor a cycle unloads a class.
#[jvm_test(
    requires = "vm.hotspot & (jdk == 8 | module.java.management)",
    guest = "reachability.Unloading",
    args = [TIES],
    each(gc = [Parallel, G1Concurrent]),
    covers = ["ClassUnloading"],
)]
fn no_class_goes_with_unloading_off(jvm: Jvm, gc: Gc) -> Outcome {
    let flag = if gc == Gc::Parallel { "-Xnoclassgc" } else { "-XX:-ClassUnloading" };
    check_facts(&jvm.flags(flag).run()?, &[("unloaded", &["0"; 2])])
}
