//! Heap monitoring: `SampledObjectAlloc` and `SetHeapSamplingInterval`.

mod data;
mod rates;

use jvm_conform_case::prelude::*;
use std::ops::RangeInclusive;

const DEFAULT_INTERVAL: i64 = 524_288;
const ARRAY_LENGTH: i32 = 1000;

/// The counts that `expected` samples allow. Samples are a Poisson process, and the range is six
/// standard deviations each way: a right JVM falls outside it about once in 10^8 runs.
fn plausible(expected: i64) -> RangeInclusive<i64> {
    let margin = (6.0 * (expected as f64).sqrt()) as i64;
    expected - margin..=expected + margin
}

/// A thread that is ready to allocate `bytes` in small arrays.
fn allocator(vm: &Vm, bytes: i64) -> Outcome<Thread> {
    let size = vm.get_object_size(&vm.call::<Object>("sample", ARRAY_LENGTH)?)?;
    Ok(vm.call("ready", (bytes / size, ARRAY_LENGTH))?)
}

fn sampled_threads(vm: &Vm) -> Outcome<Recorder<Thread>> {
    Ok(vm.listen(|_, sample: SampledObjectAlloc| Ok(Some(sample.thread)))?)
}

fn count_in(samples: &[Thread], thread: &Thread) -> i64 {
    samples.iter().filter(|sampled| *sampled == thread).count() as i64
}

/// With no interval set, a thread is sampled once per 524288 bytes on average.
#[jvm_test(
    requires = "gc.reclaims",
    guest = "sampling.Allocator",
    capabilities = [can_generate_sampled_object_alloc_events],
    covers = ["SampledObjectAlloc"],
)]
fn default_interval_is_512_kib(vm: &Vm) -> Outcome {
    let samples = sampled_threads(vm)?;
    vm.enable::<SampledObjectAlloc>(None)?;
    let thread = allocator(vm, 2000 * DEFAULT_INTERVAL)?;
    thread.call::<()>("complete", ())?;
    check_within!(count_in(&samples.take(), &thread), plausible(2000), "the number of samples");
    Ok(())
}

/// The mean distance between samples is the interval that was set.
#[jvm_test(
    guest = "sampling.Allocator",
    capabilities = [can_generate_sampled_object_alloc_events],
    each(interval = [32_768, 131_072]),
    covers = ["SampledObjectAlloc", "SetHeapSamplingInterval"],
)]
fn rate_follows_interval(vm: &Vm, interval: i32) -> Outcome {
    vm.set_heap_sampling_interval(interval)?;
    let samples = sampled_threads(vm)?;
    vm.enable::<SampledObjectAlloc>(None)?;
    let thread = allocator(vm, 2000 * i64::from(interval))?;
    thread.call::<()>("complete", ())?;
    check_within!(count_in(&samples.take(), &thread), plausible(2000), "the number of samples");
    Ok(())
}

/// Any interval from 0 up is accepted. Whether a negative one is refused is observed.
#[jvm_test(capabilities = [can_generate_sampled_object_alloc_events], covers = ["SetHeapSamplingInterval"])]
fn negative_interval_is_observed(vm: &Vm) -> Outcome {
    vm.set_heap_sampling_interval(0)?;
    vm.set_heap_sampling_interval(i32::MAX)?;
    for interval in [-1, i32::MIN] {
        let key = format!("SetHeapSamplingInterval(sampling_interval={interval})");
        observe_err!(vm, vm.set_heap_sampling_interval(interval), ILLEGAL_ARGUMENT, "{key}");
    }
    Ok(())
}

/// Once the event is disabled, a thread that goes on allocating reports at most the one sample
/// that was already under way.
#[jvm_test(
    requires = "gc.reclaims",
    guest = "sampling.Allocator",
    capabilities = [can_generate_sampled_object_alloc_events],
    covers = ["SampledObjectAlloc", "SetEventNotificationMode"],
)]
fn at_most_one_escapes_after_disabling(vm: &Vm) -> Outcome {
    let thread = allocator(vm, i64::MAX)?;
    let own = thread.clone();
    let samples = vm.record(move |_, e: SampledObjectAlloc| Ok((e.thread == own).then_some(())))?;
    thread.call::<()>("go", ())?;
    samples.wait_for(20)?;
    vm.disable::<SampledObjectAlloc>(None)?;
    samples.take();
    thread.call::<()>("stopAfter", 100 * DEFAULT_INTERVAL / i64::from(ARRAY_LENGTH))?;
    check_within!(samples.take().len(), 0..=1, "the number of samples after disabling");
    Ok(())
}

/// If the event is enabled for one thread, only that thread is sampled. 11 may refuse that.
#[jvm_test(
    requires = "jdk == 11 | jdk >= 17",
    guest = "sampling.Allocator",
    capabilities = [can_generate_sampled_object_alloc_events],
    covers = ["SampledObjectAlloc", "SetEventNotificationMode"],
)]
fn enabling_for_one_thread(vm: &Vm) -> Outcome {
    let chosen = allocator(vm, 200 * DEFAULT_INTERVAL)?;
    let samples = sampled_threads(vm)?;
    let enabled = vm.enable::<SampledObjectAlloc>(Some(&chosen));
    vm.observe(
        "enabling",
        enabled.as_ref().map_or_else(ToString::to_string, |()| "succeeded".into()),
    );
    allocator(vm, 200 * DEFAULT_INTERVAL)?.call::<()>("complete", ())?;
    chosen.call::<()>("complete", ())?;
    let samples = samples.take();
    if vm.release() == 11 && enabled.is_err() {
        check_eq!(samples.len(), 0, "the number of samples after a refusal");
    } else {
        enabled?;
        check_within!(count_in(&samples, &chosen), plausible(200), "the chosen thread's samples");
        check_eq!(
            samples.len() as i64 - count_in(&samples, &chosen),
            0,
            "the other threads' samples"
        );
    }
    Ok(())
}
