//! Sampling the allocations of a thread, as a heap profiler does.

use jvm_conform_case::prelude::*;
use jvm_conform_races::Transition::Collection;
use jvm_conform_races::{Operation, Race};

/// A thread takes up a new interval only at its next sample, and a carrier of the subject may be
/// older than the race.
fn sample_everything(vm: &Vm) -> Outcome {
    Ok(vm.set_heap_sampling_interval(0)?)
}

fn races() -> Vec<Race> {
    let mut races = Operation::SAMPLING.races_per_collector(&[Collection]);
    races.retain(|race| race.gc.is_none_or(Collector::allows_sampling));
    races
}

/// With an interval of 0, each of the subject's objects is sampled once, with its class and size,
/// on the thread and in the method that allocated it.
#[jvm_test(
    capabilities = [can_generate_sampled_object_alloc_events],
    assumes = [NoObsoleteMethods, NoOtherAgent],
    on_load = sample_everything,
    each(race = races()),
    covers = ["SampledObjectAlloc", "SetHeapSamplingInterval"],
)]
fn each_object_is_sampled_once(vm: &Vm, race: Race) -> Outcome {
    let (specimen, mark) = (vm.nested("Specimen")?, vm.nested("Marks")?.method("mark")?.id());
    let (begun, is_running) = (vm.method("begun")?, vm.method("isRunning")?);
    let examine = move |env: Jvmti, event: SampledObjectAlloc| -> agent::Result<_> {
        let rules = [
            ("class", event.object.class()? == event.class),
            ("size", env.get_object_size(&event.object)? == event.size),
            ("thread", is_running.call(&event.thread)?),
            ("method", env.get_frame_location(None, 0)?.method == mark),
        ];
        Ok((begun.call::<i64>(())?, rules.iter().find(|rule| !rule.1).map(|rule| rule.0)))
    };
    let own = vm.get_current_thread()?;
    let samples = vm.record(move |env, event: SampledObjectAlloc| {
        let is_wanted = event.class == specimen && event.thread != own;
        is_wanted.then(|| examine(env, event)).transpose()
    })?;
    // Nor is a thread sampled in an allocation buffer that it got before the event was enabled.
    vm.force_garbage_collection()?;
    let mut latest = None;
    race.run(vm, |round| {
        let lap = round.begun()? + 1;
        round.await_lap(lap)?;
        for (lap, wrong) in samples.take() {
            check_eq!(wrong, None::<&str>, "what is wrong in a sample");
            let step = lap - latest.replace(lap).unwrap_or(lap - 1);
            check!(step > 0, "an object was sampled twice");
            check!(step == 1 || round.is_dying(), "an object was not sampled");
        }
        check!(latest >= Some(lap) || round.is_dying(), "an object was not sampled");
        Ok(())
    })
}
