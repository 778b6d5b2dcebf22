//! JNI's global and weak global references.

use super::{CONCURRENT, call, is_a_mode_of_its_own, provoke, settle, small_heap, with_g1_cycles};
use agent::{Primitive, WeakObject};
use jvm_conform_case::prelude::*;

const MORTAL: &str = "reachability/Mortal";

fn check_referents(weak: &[WeakObject], strong: &[Option<Object>]) -> Outcome {
    for (index, (weak, strong)) in weak.iter().zip(strong).enumerate() {
        check_eq!(weak.upgrade()?, *strong, "the weak reference {index}");
        if let Some(array) = strong {
            check_eq!(i32::read_array(array)?, [index as i32; 3], "the array {index}");
        }
    }
    Ok(())
}

/// A global reference keeps its object through collections. A weak one refers to the same object
/// until that is freed, and to null afterwards, which is only after its finalizer is done with it.
#[jvm_test(
    guest = "reachability.Natives",
    flags = [small_heap(gc)],
    each(gc = with_g1_cycles()),
    covers = ["NewGlobalRef", "DeleteGlobalRef", "NewWeakGlobalRef"],
)]
fn global_keeps_and_weak_follows(vm: &Vm, gc: Collector) -> Outcome {
    let (mut strong, mut weak) = (Vec::new(), Vec::new());
    for index in 0..300 {
        let array = i32::new_array(&[index; 3])?;
        weak.push(array.downgrade()?);
        strong.push(Some(array));
    }
    for remainder in [0, 1] {
        strong.iter_mut().skip(remainder).step_by(3).for_each(|array| *array = None);
        provoke("Young")?;
        settle()?;
        check_referents(&weak, &strong)?;
    }

    let mortal = vm.call::<Object>("newMortal", ())?.downgrade()?;
    call::<()>(MORTAL, "collectUntilFinalizing", ())?;
    check!(mortal.upgrade()?.is_some(), "the weak reference is null while the finalizer runs");
    call::<()>(MORTAL, "resurrectAndCollect", ())?;
    check_eq!(mortal.upgrade()?, Some(Object::find_class(MORTAL)?.get_static("resurrected")?));
    call::<()>(MORTAL, "dropAndCollect", ())?;
    check_eq!(mortal.upgrade()?, None);
    Ok(())
}

/// An object that is fetched from a weak reference, Java's or JNI's, while the collector is marking
/// is strongly reachable again: it keeps its contents, and neither reference is cleared.
#[jvm_test(
    requires = is_a_mode_of_its_own(gc),
    guest = "reachability.Natives",
    flags = [small_heap(gc)],
    capabilities = [can_generate_garbage_collection_events],
    each(gc = CONCURRENT),
    covers = ["WeakReference.get", "NewWeakGlobalRef", "NewGlobalRef"],
)]
fn referent_fetched_during_marking_survives(vm: &Vm, gc: Collector) -> Outcome {
    const CYCLES: usize = 200;
    let pauses = vm.record(|_, _: GarbageCollectionFinish| Ok(Some(())))?;
    vm.run("addBallast", 200_000)?;
    for _ in 0..CYCLES {
        if fetch_during_a_cycle(vm, &pauses)? {
            return Ok(());
        }
    }
    Err(Failure::harness(format!("none of {CYCLES} cycles was caught while marking")))
}

/// Fetches two candidates after each pause of a cycle. Returns whether that was in time: it got
/// some, and the cycle went on to clear those that were left.
fn fetch_during_a_cycle(vm: &Vm, pauses: &Recorder<()>) -> Outcome<bool> {
    const CANDIDATES: i32 = 64;
    let (candidate, has_collected) = (vm.method("candidate")?, vm.method("hasCollected")?);
    let by_java = |index: usize| candidate.call::<Option<Object>>(index as i32);
    let candidates = vm.call::<Vec<Object>>("createCandidates", CANDIDATES)?;
    let weak = candidates.iter().map(Object::downgrade).collect::<Result<Vec<_>, _>>()?;
    // Tenures them, so that G1 leaves them to its marking.
    vm.force_garbage_collection()?;
    drop(candidates);
    pauses.take();

    vm.run("dropCandidatesAndStartCollecting", ())?;
    let mut fetched = Vec::new();
    vm.wait_until("the cycle ends", || {
        if !pauses.take().is_empty() && fetched.len() + 2 < weak.len() {
            fetched.push(weak[fetched.len()].upgrade()?);
            fetched.push(by_java(fetched.len())?);
        }
        has_collected.call(())
    })?;

    for (index, held) in fetched.iter().enumerate() {
        let Some(object) = held else { continue };
        let way = ["JNI", "Java"][index % 2];
        let kept = weak[index].upgrade()? == *held && by_java(index)? == *held;
        check!(kept, "a weak reference was cleared to an object that {way} had fetched");
        let [Some(contents)] = &object.elements()?[..] else { fail!("a candidate is empty") };
        check_eq!(i32::read_array(contents)?, [index as i32]);
    }
    let got_both = matches!(fetched[..], [Some(_), Some(_), ..]);
    Ok(got_both && by_java(weak.len() - 1)?.is_none())
}
