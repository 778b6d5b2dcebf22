//! Which allocations are sampled, and what a sample says.

use crate::allocation_events::{BY_BYTECODE, BY_THE_JVM, allocation_of, events_about};
use crate::support::compiled::Proof;
use jvm_conform_case::agent::Primitive;
use jvm_conform_case::prelude::*;

fn sample_everything(vm: &Vm) -> Outcome {
    Ok(vm.set_heap_sampling_interval(0)?)
}

/// With an interval of 0, which may be set while the agent loads, each allocation by a bytecode, by
/// the JVM or by JNI gives one event with its thread, object, class and size.
#[jvm_test(
    guest = "allocation_events.Makers",
    capabilities = [can_generate_sampled_object_alloc_events],
    on_load = sample_everything,
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["SampledObjectAlloc", "SetHeapSamplingInterval"],
)]
fn interval_0_samples_each_allocation(vm: &Vm, tier: Tier) -> Outcome {
    let names = [&BY_BYTECODE[..], &BY_THE_JVM, &["byHandle"]].concat();
    let makers = names.iter().map(|&name| Ok((name, vm.method(name)?)));
    let makers = makers.collect::<Outcome<Vec<_>>>()?;
    tier.rehearse(vm, &names, || Ok(makers.iter().try_for_each(|(_, it)| it.call::<()>(()))?))?;
    let events =
        vm.record(|_, e: SampledObjectAlloc| Ok(Some((e.thread, e.object, e.class, e.size))))?;
    vm.run("settle", ())?;
    let check_sampled = |name, object: Object| -> Outcome {
        let samples = events_about(&events, &object);
        check!(!samples.is_empty(), "no sample came for {name}");
        check_eq!(samples, [allocation_of(vm, &object)?], "the samples of {name}");
        Ok(())
    };
    tier.prove_code(vm, &names)?;
    let mut findings = Findings::default();
    for (name, maker) in &makers {
        findings.check(|| (0..2).try_for_each(|_| check_sampled(*name, maker.call(())?)));
    }
    findings.check(|| check_sampled("NewStringUTF", Object::new_string("text")?));
    findings.check(|| check_sampled("NewLongArray", i64::new_array(&[1, 2])?));
    findings.verdict()
}

/// The callback runs in the allocating thread, virtual or not, with the allocating method on top
/// of its stack. The class and the size are those of the object.
#[jvm_test(
    assumes = [NoObsoleteMethods],
    guest = "sampling.Pattern",
    capabilities = [can_generate_sampled_object_alloc_events],
    covers = ["SampledObjectAlloc"],
)]
fn callback_sees_the_allocating_frame(vm: &Vm) -> Outcome {
    let (run, shorts) = (vm.method("run")?.id(), Object::find_class("[S")?);
    let has_virtual_threads = vm.release() >= 21;
    if has_virtual_threads {
        vm.add_capabilities(agent::Capabilities::named(["can_support_virtual_threads"])?)?;
    }
    vm.set_heap_sampling_interval(16_384)?;
    let samples = vm.record(move |env, sample: SampledObjectAlloc| {
        let is_of_the_pattern = sample.class == shorts && sample.size.abs_diff(256) <= 8;
        let top = || Ok((env.get_current_thread()?, env.get_frame_location(None, 0)?.method));
        let is_consistent = sample.object.class()? == sample.class
            && env.get_object_size(&sample.object)? == sample.size;
        is_of_the_pattern.then(|| top().map(|top| (sample.thread, top, is_consistent))).transpose()
    })?;
    for is_virtual in [false].into_iter().chain(has_virtual_threads.then_some(true)) {
        let thread: Thread = vm.call("complete", (8000, is_virtual))?;
        let samples = samples.take();
        check!(!samples.is_empty(), "no sample, where 125 were to be expected");
        for sample in samples {
            let expected = (thread.clone(), (thread.clone(), run), true);
            check_eq!(sample, expected, "a sample (virtual: {is_virtual})");
        }
    }
    Ok(())
}
