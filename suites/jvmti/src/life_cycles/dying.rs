//! What a tool asks about just as the collector finds it dead.

use super::MORTAL;
use crate::gc_events::small_start;
use crate::support::definer::{Define, file_of};
use jvm_conform_case::agent::{Jni, MethodId, Primitive};
use jvm_conform_case::prelude::*;
use std::time::{Duration, Instant};

const CLASSES: usize = 40;
const CYCLES: u32 = 4;

/// Asks for the class of one id after another over the time of a cycle, and keeps each answer.
fn ask_during_a_cycle(
    vm: &Vm,
    ids: Vec<MethodId>,
    pace: Duration,
) -> Outcome<Vec<(MethodId, Class)>> {
    let (collector, mut held): (Thread, _) = (vm.call("startCollection", ())?, Vec::new());
    for id in ids {
        std::thread::sleep(pace);
        match vm.get_method_declaring_class(id) {
            Err(error) if error.code() == Some(Code::INVALID_METHODID) => {}
            class => held.push((id, class?)),
        }
    }
    Ok(collector.call::<()>("join()", ()).map(|()| held)?)
}

/// A class that `GetMethodDeclaringClass` returns is alive as long as the reference is, also if
/// nothing else had reached it when a concurrent cycle began.
#[jvm_test(
    requires = "vm.hotspot",
    assumes = [NoOtherTransformer, Unset("ClassUnloading"), Unset("DisableExplicitGC")],
    guest = "life_cycles.Aids",
    flags = [small_start(gc)],
    each(gc = [G1Concurrent, Shenandoah, Z]),
    covers = ["GetMethodDeclaringClass"],
)]
fn returned_class_is_alive(vm: &Vm, gc: Collector) -> Outcome {
    if gc == Collector::Z && vm.release() < 12 {
        not_applicable!("ZGC unloads classes from JDK 12 on");
    }
    let (file, mut split_cycles) = (file_of(MORTAL)?, 0);
    for _ in 0..CYCLES * vm.effort() {
        let classes = (0..CLASSES).map(|_| file.load()).collect::<Outcome<Vec<_>>>()?;
        let ids = classes.iter().map(|class| Ok(vm.get_class_methods(class)?[0]));
        let ids = ids.collect::<Outcome<_>>()?;
        // G1's cycle unloads only what is old.
        vm.force_garbage_collection()?;
        let started = Instant::now();
        vm.call::<Thread>("startCollection", ())?.call::<()>("join()", ())?;
        let pace = started.elapsed() / CLASSES as u32;
        drop(classes);
        let held = ask_during_a_cycle(vm, ids, pace)?;
        split_cycles += u32::from((1..CLASSES).contains(&held.len()));
        for (id, class) in held {
            match vm.get_method_name(id) {
                Err(error) => fail!("a class that the agent holds was unloaded: {error}"),
                Ok(_) => {
                    check_eq!(vm.get_class_signature(&class)?.signature, format!("L{MORTAL};"))
                }
            }
        }
    }
    if split_cycles == 0 {
        skip!("no class was unloaded between two questions");
    }
    Ok(())
}

/// A monitor that JNI has entered need not keep its object alive. Once that is gone, the monitor is
/// in no list of the thread's, nor does a hole stand for it.
#[jvm_test(
    requires = "gc.reclaims & module.java.management | gc.reclaims & jdk == 8",
    // The main thread never exits the monitor.
    assumes = [PlatformCaller, OwnJvm],
    guest = "life_cycles.Aids",
    capabilities = [can_get_owned_monitor_info, can_get_owned_monitor_stack_depth_info],
    covers = ["GetOwnedMonitorInfo", "GetOwnedMonitorStackDepthInfo"],
)]
fn monitor_of_a_dead_object_is_not_listed(vm: &Vm) -> Outcome {
    let (lock, env) = (u8::new_array(&[])?, Jni::current()?.pointer());
    // SAFETY: the environment is this thread's, and the reference is live.
    check_eq!(unsafe { ((**env).v1_6.MonitorEnter)(env, lock.raw()) }, 0);
    let weak = lock.downgrade()?;
    drop(lock);
    vm.force_garbage_collection()?;
    let survivor = weak.upgrade()?;
    vm.observe("an owned monitor keeps its object", survivor.is_some());
    let count = usize::from(survivor.is_some());
    check_eq!(vm.get_owned_monitor_info(None)?.len(), count, "the number of owned monitors");
    check_eq!(vm.get_owned_monitor_stack_depth_info(None)?.len(), count, "the number of depths");
    check_eq!(vm.call::<i32>("dumpedMonitors", ())? as usize, count, "the number in a dump");
    Ok(())
}
