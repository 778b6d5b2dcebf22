//! The steps that an agent takes, on the guest's threads, and those that only an agent sees.

use crate::{Transition, Versions};
use jvm_conform_base::agent::{Capabilities, HeapCallbacks, HeapQuery, HeapVisit, Primitive};
use jvm_conform_base::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// Shorter than a time slice, so that waking up stops another thread at some new place.
pub(crate) const MOMENT: Duration = Duration::from_micros(30);

/// With the guest's own counts, they tell whether a step was under way.
pub static BEGUN: AtomicU64 = AtomicU64::new(0);
pub static ENDED: AtomicU64 = AtomicU64::new(0);

/// When the round that is under way began.
pub fn round_start() -> MutexGuard<'static, Option<Instant>> {
    static START: Mutex<Option<Instant>> = Mutex::new(None);
    START.lock().expect("nothing panics under this lock")
}

fn step(work: impl FnOnce() -> Outcome) -> Outcome {
    BEGUN.fetch_add(1, SeqCst);
    work().inspect(|()| _ = ENDED.fetch_add(1, SeqCst))
}

/// Runs `action` with a new number at each checkpoint.
fn at_each_turn(vm: &Vm, action: impl Fn(&Vm, u64) -> Outcome + Send + Sync + 'static) {
    let turns = AtomicU64::new(0);
    vm.at_checkpoints(move |vm| action(vm, turns.fetch_add(1, SeqCst)));
}

/// Steps that stop the world would else leave the others no time.
fn rest(turn: u64) {
    std::thread::sleep(Duration::from_micros(turn * 137 % 1000));
}

pub fn prepare(case: &Vm, transition: Transition) -> Outcome {
    // An earlier race may have run in this JVM.
    [&BEGUN, &ENDED].into_iter().for_each(|count| count.store(0, SeqCst));
    let vm = &case.second_party()?;
    vm.add_capabilities(Capabilities::named(transition.capabilities())?)?;
    match transition {
        Transition::Redefinition => redefine(vm),
        Transition::Compilation => compile_and_deoptimise(vm),
        Transition::Collection => count_pauses(vm),
        Transition::CriticalRegion => enter_critical_regions(vm),
        Transition::EnvironmentEnd => dispose_of_environments(vm),
        Transition::OtherOperations => operate(vm),
        _ => Ok(()),
    }
}

fn redefine(vm: &Vm) -> Outcome {
    let (shifting, course) = (Versions::of(vm, "Shifting")?, vm.guest()?);
    at_each_turn(vm, move |vm, turn| {
        rest(turn);
        step(|| match turn % 3 {
            0 => Ok(vm.retransform_classes(&[&course])?),
            _ => shifting.install(vm, turn).map(drop),
        })
    });
    Ok(())
}

fn compile_and_deoptimise(vm: &Vm) -> Outcome {
    static FRESH: AtomicU64 = AtomicU64::new(0);
    FRESH.store(0, SeqCst);
    let deoptimise = Object::find_class("races/Steps$Compilation")?.method("deoptimise")?;
    let method = |name| vm.method(name).map(|method| method.id());
    let methods = [method("laps")?, method("outer")?, method("guarded")?, method("inner")?];
    vm.on(move |_, event: CompiledMethodLoad| {
        if methods.contains(&event.method) {
            for count in [&FRESH, &BEGUN, &ENDED] {
                count.fetch_add(1, SeqCst);
            }
        }
        Ok(())
    })?;
    at_each_turn(vm, move |_, turn| {
        rest(turn);
        // Without new code it would only spoil the compilations that are under way.
        match FRESH.swap(0, SeqCst) {
            0 => Ok(()),
            _ => step(|| Ok(deoptimise.call(())?)),
        }
    });
    Ok(vm.enable::<CompiledMethodLoad>(None)?)
}

fn count_pauses(vm: &Vm) -> Outcome {
    vm.on(|_, _: GarbageCollectionStart| {
        BEGUN.fetch_add(1, SeqCst);
        Ok(())
    })?;
    vm.on(|_, _: GarbageCollectionFinish| {
        ENDED.store(BEGUN.load(SeqCst), SeqCst);
        Ok(())
    })?;
    vm.enable::<GarbageCollectionFinish>(None)?;
    Ok(vm.enable::<GarbageCollectionStart>(None)?)
}

fn enter_critical_regions(vm: &Vm) -> Outcome {
    let (array, long_round) = (u8::new_array(&[0; 4096])?, patience() / 100);
    at_each_turn(vm, move |_, turn| {
        // A collection may wait for a moment with no thread in a region, and none need ever come.
        if round_start().is_some_and(|start| start.elapsed() > long_round) {
            std::thread::sleep(MOMENT);
            return Ok(());
        }
        // A thread that is preempted stays for a whole time slice.
        let micros = 1 + turn * 37 % if turn % 2 == 0 { 100 } else { 6000 };
        step(|| Ok(array.hold_critical(Duration::from_micros(micros))?))
    });
    Ok(())
}

fn dispose_of_environments(vm: &Vm) -> Outcome {
    let capabilities = Capabilities::named(Transition::EnvironmentEnd.capabilities())?;
    let course = vm.guest()?;
    at_each_turn(vm, move |_, turn| {
        let env = Jvmti::new()?;
        env.add_capabilities(capabilities)?;
        env.set_tag(&course, 1)?;
        env.set_thread_local_storage(None, 1)?;
        env.on(|_, _: MethodEntry| Ok(()))?;
        env.set_event_notification_mode(turn % 2 == 0, MethodEntry::KIND.number, None)?;
        rest(turn % 3);
        // SAFETY: the handler, which has the only other copy, does not use it.
        step(|| Ok(unsafe { env.dispose_environment() }?))
    });
    Ok(())
}

fn operate(vm: &Vm) -> Outcome {
    let shifting = vm.nested("Shifting")?;
    vm.on(|_, _: MethodEntry| Ok(()))?;
    at_each_turn(vm, move |vm, turn| {
        rest(turn);
        step(|| {
            Ok(match turn % 6 {
                0 => vm.get_all_stack_traces(64).map(drop),
                1 => vm.force_garbage_collection(),
                2 => vm.enable::<MethodEntry>(None),
                3 => vm.retransform_classes(&[&shifting]),
                4 => vm.disable::<MethodEntry>(None),
                _ => vm.iterate_through_heap(HeapQuery::only(HeapCallbacks::OBJECT), |_| {
                    HeapVisit::OBJECTS
                }),
            }?)
        })
    });
    Ok(())
}
