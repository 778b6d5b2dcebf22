//! The sampling rate on each path of allocation. All counts are judged by [`plausible`].

use super::{count_in, plausible, sampled_threads};
use jvm_conform_case::prelude::*;

/// The chance that an object is sampled: that a point of a Poisson process falls into it.
fn chance(size: i64, interval: i32) -> f64 {
    1.0 - (-(size as f64) / f64::from(interval)).exp()
}

/// The number of samples in a fresh thread that allocates `count` arrays.
fn samples_of(vm: &Vm, samples: &Recorder<Thread>, count: i64, length: i32) -> Outcome<i64> {
    let thread: Thread = vm.call("ready", (count, length))?;
    thread.call::<()>("complete", ())?;
    Ok(count_in(&samples.take(), &thread))
}

/// Allocates as many arrays as should give 2500 samples, which allows 12% more or fewer.
fn check_rate(vm: &Vm, interval: i32, length: i32, place: impl std::fmt::Debug) -> Outcome {
    const EXPECTED: i64 = 2500;
    vm.set_heap_sampling_interval(interval)?;
    let samples = sampled_threads(vm)?;
    vm.enable::<SampledObjectAlloc>(None)?;
    let size = vm.get_object_size(&vm.call::<Object>("sample", length)?)?;
    let count = (EXPECTED as f64 / chance(size, interval)) as i64;
    let (found, range) = (samples_of(vm, &samples, count, length)?, plausible(EXPECTED));
    let too = if found > EXPECTED { "many" } else { "few" };
    check!(range.contains(&found), "too {too} samples with {place:?}: {found}, expected {range:?}");
    Ok(())
}

/// The rate follows the interval under each collector, while collections take place.
#[jvm_test(
    guest = "sampling.Allocator",
    flags = ["-Xmx64m"],
    capabilities = [can_generate_sampled_object_alloc_events],
    each(gc = Collector::reclaiming_on_any_jvm().filter(|gc| gc.allows_sampling())),
    covers = ["SampledObjectAlloc", "SetHeapSamplingInterval"],
)]
fn rate_holds_under_each_collector(vm: &Vm, gc: Collector) -> Outcome {
    check_rate(vm, 32_768, 200, gc)
}

/// How HotSpot's thread-local allocation buffers compare with arrays of 2 KiB.
#[derive(Clone, Copy, Debug)]
enum Buffers {
    Absent,
    /// No array fits, so each is allocated outside.
    TooSmall,
    /// One array fits, and the next ones go outside until the buffer is given up.
    Tight,
    Roomy,
}

impl Parameter for Buffers {
    fn configure(self, setup: &mut Setup) {
        let kibibytes = match self {
            Self::Absent => return setup.add_flags("-XX:-UseTLAB"),
            Self::TooSmall => 2,
            Self::Tight => 4,
            Self::Roomy => 1024,
        };
        setup.add_flags(["-XX:+UseTLAB", "-XX:-ResizeTLAB", &format!("-XX:TLABSize={kibibytes}k")]);
    }
}

/// The rate follows the interval inside thread-local allocation buffers, outside them, and where
/// allocations alternate between the two.
#[jvm_test(
    requires = "gc.serial & flag.UseTLAB",
    guest = "sampling.Allocator",
    flags = ["-XX:+UseSerialGC", "-Xmx32m", "-Xmn4m"],
    capabilities = [can_generate_sampled_object_alloc_events],
    each(buffers = [Absent, TooSmall, Tight, Roomy]),
    covers = ["SampledObjectAlloc", "SetHeapSamplingInterval"],
    bug = "JDK-8356372",
)]
fn rate_holds_inside_and_outside_buffers(vm: &Vm, buffers: Buffers) -> Outcome {
    check_rate(vm, 131_072, 2032, buffers)
}

/// A new interval replaces the one before. Under the largest, 32 MiB give at most 3 samples, but
/// for one run in 10^8. An object of 32 intervals is sampled, and only once.
#[jvm_test(
    requires = "gc.reclaims",
    guest = "sampling.Allocator",
    flags = ["-Xmx64m"],
    capabilities = [can_generate_sampled_object_alloc_events],
    covers = ["SampledObjectAlloc", "SetHeapSamplingInterval"],
)]
fn extreme_intervals_hold(vm: &Vm) -> Outcome {
    let samples = sampled_threads(vm)?;
    vm.enable::<SampledObjectAlloc>(None)?;
    vm.set_heap_sampling_interval(i32::MAX)?;
    check_within!(samples_of(vm, &samples, 32 << 10, 1000)?, 0..=3, "the samples of 32 MiB");

    let size = vm.get_object_size(&vm.call::<Object>("sample", 1 << 18)?)?;
    let large =
        vm.listen(move |_, e: SampledObjectAlloc| Ok((e.size == size).then_some(e.thread)))?;
    vm.set_heap_sampling_interval(1 << 13)?;
    check_eq!(samples_of(vm, &large, 100, 1 << 18)?, 100, "the samples of 100 large arrays");
    Ok(())
}

/// Where two sorts of object alternate in step with the interval, each is sampled by its share of
/// the bytes.
#[jvm_test(
    guest = "sampling.Pattern",
    capabilities = [can_generate_sampled_object_alloc_events],
    covers = ["SampledObjectAlloc"],
)]
fn fixed_pattern_gives_no_bias(vm: &Vm) -> Outcome {
    const INTERVAL: i32 = 32_768;
    const ROUNDS: i32 = 64_000;
    vm.set_heap_sampling_interval(INTERVAL)?;
    let classes = vm.record(|_, sample: SampledObjectAlloc| Ok(Some(sample.class)))?;
    vm.run("complete", (ROUNDS, false))?;
    let classes = classes.take();
    for sort in ["shorts", "floats"] {
        let array: Object = vm.get(sort)?;
        let expected = f64::from(ROUNDS) * chance(vm.get_object_size(&array)?, INTERVAL);
        let found = count_in(&classes, &array.class()?);
        check_within!(found, plausible(expected as i64), "the number of samples of {sort}");
    }
    Ok(())
}
