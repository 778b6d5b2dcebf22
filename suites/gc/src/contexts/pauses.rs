//! What each kind of pause credits.

use super::{FLAGS, KIB, STOP_THE_WORLD, Shelf, Tenant};
use crate::provoke::G1_MIXED;
use jvm_conform_case::PauseKind::{Full, Young};
use jvm_conform_case::prelude::*;

/// A young pause frees the young garbage of each context, to the byte, and nothing that the guest
/// holds. A full pause then leaves exactly what is reachable, down to nothing.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "contexts.Tenant",
    flags = [FLAGS],
    each(gc = STOP_THE_WORLD),
    covers = ["ObjectFree", "GarbageCollectionFinish"],
)]
fn young_and_full_pauses_leave_what_is_held(vm: &Vm, gc: Collector) -> Outcome {
    let tenant = Tenant::start(vm)?;
    let mut small = tenant.allocate(1, 1000, 2, KIB)?;
    let mut large = tenant.allocate(2, 100, 3, 10 * KIB)?;
    for (kind, dropped) in [(Young, [0, 0]), (Full, [0, 0]), (Full, [999, 1]), (Full, [1, 99])] {
        tenant.release(&mut small, dropped[0])?;
        tenant.release(&mut large, dropped[1])?;
        let expected = [(1, tenant.usage(&small)), (2, tenant.usage(&large))].into();
        check_eq!(tenant.pause(kind)?.contexts, expected, "the record of a {kind:?} pause");
    }
    Ok(())
}

/// Old garbage stays through young pauses, also through the one that starts a cycle and frees the
/// young garbage. It leaves at remark, and cleanup changes nothing. The next cycle does the same.
#[jvm_test(
    requires = "gc.g1",
    guest = "contexts.Tenant",
    flags = ["-XX:+UseG1GC", FLAGS, G1_MIXED],
    covers = ["ObjectFree", "ExplicitGCInvokesConcurrent"],
)]
fn old_garbage_leaves_at_remark(vm: &Vm) -> Outcome {
    let tenant = Tenant::start(vm)?;
    for [old_context, young_context] in [[1, 2], [3, 4]] {
        let mut old = tenant.allocate(old_context, 1000, 1, KIB)?;
        let tenured = tenant.pause(Full)?.context(old_context);
        check_eq!(tenured, tenant.usage(&old));
        tenant.release(&mut old, 600)?;
        check_eq!(tenant.pause(Young)?.context(old_context), tenured);

        let young = tenant.allocate(young_context, 200, 4, KIB)?;
        let [start, remark] = tenant.cycle()?;
        check_eq!(start.context(old_context), tenured);
        check_eq!(start.context(young_context), tenant.usage(&young));
        check_eq!(remark.context(old_context), tenant.usage(&old));
        check_eq!(remark.context(young_context), tenant.usage(&young));
    }
    Ok(())
}

/// Old objects that are dropped after marking stay through the next young pause. The mixed pause
/// frees those in the regions that it evacuates, and the young garbage, and moves what is held.
#[jvm_test(
    requires = "gc.g1",
    guest = "contexts.Tenant",
    flags = ["-XX:+UseG1GC", FLAGS, G1_MIXED, "-XX:G1MixedGCLiveThresholdPercent=100"],
    covers = ["ObjectFree", "G1MixedGCCountTarget", "G1MixedGCLiveThresholdPercent"],
)]
fn mixed_pause_frees_old_garbage(vm: &Vm) -> Outcome {
    let tenant = Tenant::start(vm)?;
    let mut old = tenant.allocate(1, 1000, 1, KIB)?;
    tenant.pause(Young)?;
    // G1 passes over the region that it tenured into last, so other objects have to end up there.
    let mut filler = tenant.allocate(2, 1000, 1, 4 * KIB)?;
    tenant.pause(Young)?;
    tenant.release(&mut filler, 1000)?;
    tenant.release(&mut old, 500)?;
    let [_, remark] = tenant.cycle()?;
    let marked = tenant.usage(&old);
    check_eq!(remark.context(1), marked);

    tenant.release(&mut old, 300)?;
    check_eq!(tenant.pause(Young)?.context(1), marked, "the usage before the mixed pause");
    let young = tenant.allocate(3, 100, 5, KIB)?;
    let expected = [1, 2, 3].into_iter().zip([&old, &filler, &young].map(|s| tenant.usage(s)));
    check_eq!(tenant.pause(Young)?.contexts, expected.collect(), "the record of the mixed pause");
    Ok(())
}

/// A humongous array counts with its own size, not with that of its regions. No pause frees one
/// that is held, and a full pause frees each one that is not. Whether remark does is observed.
#[jvm_test(
    requires = "gc.g1",
    guest = "contexts.Tenant",
    flags = ["-XX:+UseG1GC", FLAGS, G1_MIXED],
    covers = ["ObjectFree", "G1HeapRegionSize"],
)]
fn humongous_arrays_count_to_the_byte(vm: &Vm) -> Outcome {
    let tenant = Tenant::start(vm)?;
    // With their headers: just over half a region, just over one, and two and a half.
    let lengths = (1..).zip([512 * KIB, 1024 * KIB, 2560 * KIB]);
    let shelves = lengths.map(|(context, length)| tenant.allocate(context, 3, 1, length));
    let mut shelves = shelves.collect::<Outcome<Vec<_>>>()?;
    let held = |shelves: &[Shelf]| (1..).zip(shelves.iter().map(|s| tenant.usage(s))).collect();
    check_eq!(tenant.pause(Young)?.contexts, held(&shelves));

    shelves.iter_mut().try_for_each(|shelf| tenant.release(shelf, 1))?;
    check_eq!(tenant.pause(Full)?.contexts, held(&shelves));

    shelves.iter_mut().try_for_each(|shelf| tenant.release(shelf, 1))?;
    let [_, remark] = tenant.cycle()?;
    vm.observe("remark frees them", remark.contexts == held(&shelves));
    for (context, shelf) in (1..).zip(&shelves) {
        let live = remark.context(context).live;
        check_within!(live.objects, 1..=2, "the number of arrays that remark left");
        check_eq!(live, tenant.amount(live.objects as i32, shelf.length));
    }
    check_eq!(tenant.pause(Full)?.contexts, held(&shelves));
    Ok(())
}

/// The pauses that allocation itself causes leave records too. In each, exactly those arrays are
/// live that the guest had kept by then.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "contexts.Tenant",
    flags = [FLAGS],
    each(gc = STOP_THE_WORLD),
    covers = ["ObjectFree", "GarbageCollectionFinish"],
)]
fn pauses_in_mid_allocation_are_exact(vm: &Vm, gc: Collector) -> Outcome {
    const STRIDE: i32 = 16;
    let tenant = Tenant::start(vm)?;
    let shelf = tenant.allocate(1, 200, STRIDE, 20 * KIB)?;
    let records = tenant.stats.take_records()?;
    check_within!(records.len(), 3.., "the number of pauses");
    let mut before = 0;
    for record in records {
        let usage = record.context(1);
        let allocated = usage.allocated.objects as i32;
        check_within!(allocated, before + 1..shelf.allocated, "the number of arrays allocated");
        check_eq!(usage.allocated, tenant.amount(allocated, shelf.length));
        check_eq!(usage.live, tenant.amount((allocated + STRIDE - 1) / STRIDE, shelf.length));
        before = allocated;
    }
    check_eq!(tenant.pause(Full)?.context(1), tenant.usage(&shelf));
    Ok(())
}
