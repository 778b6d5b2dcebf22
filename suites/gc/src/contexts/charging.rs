//! Which context an object is charged to, and `clear`.

use super::{FLAGS, KIB, Shelf, Tenant, kinds_of};
use crate::compiled;
use jvm_conform_case::PauseKind::{Full, Remark, Young};
use jvm_conform_case::prelude::*;
use jvm_conform_case::{AllocationContextStats, Amount, ContextUsage};

/// Threads that allocate at once, through pauses, are each charged to their own context, and
/// those that share a context add up.
#[jvm_test(
    requires = "gc.g1",
    guest = "contexts.Tenant",
    flags = ["-XX:+UseG1GC", FLAGS],
    covers = ["SampledObjectAlloc", "ObjectFree"],
)]
fn threads_are_charged_to_their_contexts(vm: &Vm) -> Outcome {
    const CONTEXTS: [i32; 6] = [1, 2, 2, i32::MAX, i32::MAX, i32::MAX];
    let (held, stride, length) = (50, 16, 10 * KIB);
    let tenant = Tenant::start(vm)?;
    let arrays = vm.call("allocateInThreads", (&CONTEXTS[..], held, stride, length))?;
    let records = tenant.stats.take_records()?;
    check_within!(records.len(), 2.., "the number of pauses");
    for usage in records.iter().flat_map(|record| record.contexts.values()) {
        let allocated = usage.allocated.objects as i32;
        check_eq!(usage.allocated, tenant.amount(allocated, length));
        check_eq!(usage.live, tenant.amount(usage.live.objects as i32, length));
        check_within!(usage.live.objects as i32, allocated / stride..=allocated);
    }
    let expected = CONTEXTS.map(|context| {
        let held = held * CONTEXTS.iter().filter(|other| **other == context).count() as i32;
        let shelf =
            Shelf { arrays: Object::clone(&arrays), length, allocated: held * stride, held };
        (context, tenant.usage(&shelf))
    });
    check_eq!(tenant.pause(Full)?.contexts, expected.into());
    Ok(())
}

/// An array goes to the context that its thread entered last, and to none after `leave`.
/// `Contexts.charge` charges an array that is in no context, once, and leaves the others be.
#[jvm_test(
    requires = "gc.g1",
    guest = "contexts.Tenant",
    flags = ["-XX:+UseG1GC", FLAGS],
    covers = ["SetTag", "GetObjectSize"],
)]
fn each_object_is_charged_once(vm: &Vm) -> Outcome {
    let tenant = Tenant::start(vm)?;
    let all_live = |(context, arrays)| {
        let amount = tenant.amount(arrays, KIB);
        (context, ContextUsage { allocated: amount, live: amount })
    };
    let shelf: Object = vm.call("wander", (&[1, 2, 1, 1, 2][..], KIB))?;
    check_eq!(tenant.pause(Young)?.contexts, [(1, 3), (2, 2)].map(all_live).into());
    vm.run("chargeAll", (3, &shelf))?;
    vm.run("chargeAll", (3, &shelf))?;
    check_eq!(tenant.pause(Full)?.contexts, [(1, 3), (2, 2), (3, 1)].map(all_live).into());
    Ok(())
}

/// `clear` forgets figures and records. Objects from before it are not credited when they are
/// freed, and later ones count from zero. An update by hand leaves a record of its kind.
#[jvm_test(
    requires = "gc.g1",
    guest = "contexts.Tenant",
    flags = ["-XX:+UseG1GC", FLAGS],
    covers = ["ObjectFree"],
)]
fn clear_starts_from_zero(vm: &Vm) -> Outcome {
    let tenant = Tenant::start(vm)?;
    let mut earlier = tenant.allocate(1, 500, 2, KIB)?;
    let _other = tenant.allocate(2, 10, 1, KIB)?;
    vm.force_garbage_collection()?;
    tenant.stats.clear();
    check_eq!(tenant.stats.take_records()?, []);

    tenant.stats.update(false);
    tenant.stats.update_at_remark();
    tenant.stats.update(true);
    let by_hand = tenant.stats.take_records()?;
    check_eq!(kinds_of(&by_hand), [Young, Remark, Full]);
    check!(by_hand.iter().all(|record| record.contexts.is_empty()), "figures remain: {by_hand:?}");

    let later = tenant.allocate(1, 100, 3, 2 * KIB)?;
    tenant.release(&mut earlier, 400)?;
    for kind in [Young, Full] {
        check_eq!(tenant.pause(kind)?.contexts, [(1, tenant.usage(&later))].into());
    }
    Ok(())
}

/// Instances, clones and arrays of any shape are charged with as many bytes as the thread's
/// allocation counter gives for the same work. JDK 11 does not sample them all.
#[jvm_test(
    requires = "gc.g1 & jdk >= 17 & module.jdk.management",
    assumes = [PlatformCaller],
    guest = "contexts.Assortment",
    flags = ["-XX:+UseG1GC", FLAGS],
    capabilities = [can_generate_compiled_method_load_events],
    each(tier = [Interpreted, C2, Graal]),
    covers = ["SampledObjectAlloc", "ThreadMXBean.getThreadAllocatedBytes"],
)]
fn charges_match_the_allocation_counter(vm: &Vm, tier: Tier) -> Outcome {
    let stats = AllocationContextStats::start()?;
    let bytes = vm.call::<i64>("allocate", 1)? as u64;
    let amount = Amount { objects: vm.get::<i32>("OBJECTS")? as u64, bytes };
    compiled::require_code(vm, tier, "fill")?;
    vm.force_garbage_collection()?;
    let Some(record) = stats.take_records()?.pop() else { fail!("no pause was recorded") };
    check_eq!(record.context(1), ContextUsage { allocated: amount, live: amount }, "the charge");
    Ok(())
}

/// A context belongs to a virtual thread, not to the carrier that it shares with another.
#[jvm_test(
    requires = "gc.g1",
    capabilities = [can_support_virtual_threads],
    guest = "contexts.VirtualTenants",
    flags = ["-XX:+UseG1GC", FLAGS, "-Djdk.virtualThreadScheduler.parallelism=1"],
    covers = ["SampledObjectAlloc", "GetThreadLocalStorage"],
)]
fn context_follows_a_virtual_thread(vm: &Vm) -> Outcome {
    let (turns, length) = (5, 400 * KIB);
    let stats = AllocationContextStats::start()?;
    vm.run("alternate", (turns, length))?;
    vm.force_garbage_collection()?;
    let Some(record) = stats.take_records()?.pop() else { fail!("no pause was recorded") };
    // Parking allocates too, but far less than one array.
    let arrays = [1, 2].map(|context| record.context(context).allocated.bytes / length as u64);
    check_eq!(arrays, [turns as u64, 2 * turns as u64]);
    Ok(())
}
