//! `VMObjectAlloc`.

mod exhaustion;

use crate::support::compiled::{Proof, prove_code};
use jvm_conform_case::agent::Primitive;
use jvm_conform_case::agent::sys::{JNIEnv, jclass, jobject};
use jvm_conform_case::prelude::*;
use std::cell::Cell;
use std::sync::OnceLock;

/// The methods of `Makers` that allocate with one bytecode.
pub const BY_BYTECODE: [&str; 5] =
    ["byNew", "byNewArray", "byNewObjectArray", "byNewMultiArray", "byNewHugeArray"];

/// The methods of `Makers` that have the JVM allocate.
pub const BY_THE_JVM: [&str; 3] = ["byReflectedArray", "byClone", "byArrayClone"];

/// What an allocation event says: the thread, the object, its class and its size.
pub type Allocation = (Thread, Object, Class, i64);

/// The event that is due if the current thread has allocated the object.
pub fn allocation_of(vm: &Vm, object: &Object) -> Outcome<Allocation> {
    Ok((vm.get_current_thread()?, object.clone(), object.class()?, vm.get_object_size(object)?))
}

/// Takes the recorded events, and returns those about the object.
pub fn events_about(events: &Recorder<Allocation>, object: &Object) -> Vec<Allocation> {
    events.take().into_iter().filter(|event| event.1 == *object).collect()
}

fn listen(vm: &Vm) -> Outcome<Recorder<Allocation>> {
    Ok(vm.listen(|_, e: VMObjectAlloc| Ok(Some((e.thread, e.object, e.class, e.size))))?)
}

/// HotSpot sends one event for an object that it allocates for reflection or cloning, in
/// the allocating thread, with the class and the size. It sends none once disabled.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "allocation_events.Makers",
    flags = ["-Xint"],
    capabilities = [can_generate_vm_object_alloc_events],
    covers = ["VMObjectAlloc"],
)]
fn allocation_by_the_jvm_is_reported(vm: &Vm) -> Outcome {
    let events = listen(vm)?;
    vm.enable::<VMObjectAlloc>(None)?;
    for maker in BY_THE_JVM {
        let object = vm.call(maker, ())?;
        check_eq!(events_about(&events, &object), [allocation_of(vm, &object)?], "{maker}");
    }
    vm.run("cloneInThread", "cloner")?;
    let names = events_about(&events, &vm.get("sink")?)
        .into_iter()
        .map(|(thread, ..)| thread.call("getName", ()))
        .collect::<Result<Vec<String>, _>>()?;
    check_eq!(names, ["cloner"], "the threads of the events");

    vm.disable::<VMObjectAlloc>(None)?;
    for maker in BY_THE_JVM {
        check_eq!(events_about(&events, &vm.call(maker, ())?), [], "{maker} after disabling");
    }
    Ok(())
}

/// What bytecodes and JNI functions allocate gives no event.
#[jvm_test(
    guest = "allocation_events.Makers",
    capabilities = [can_generate_vm_object_alloc_events],
    each(tier = [Interpreted, C2, Graal, J9Jit]),
    covers = ["VMObjectAlloc"],
)]
fn bytecodes_and_jni_are_not_reported(vm: &Vm, tier: Tier) -> Outcome {
    let events = listen(vm)?;
    vm.enable::<VMObjectAlloc>(None)?;
    tier.rehearse(vm, &BY_BYTECODE, || {
        for maker in BY_BYTECODE {
            check_eq!(events_about(&events, &vm.call(maker, ())?), [], "{maker} in {tier:?} code");
        }
        Ok(())
    })?;
    check_eq!(events_about(&events, &Object::new_string("text")?), [], "NewStringUTF");
    check_eq!(events_about(&events, &i64::new_array(&[1, 2])?), [], "NewLongArray");
    Ok(())
}

/// The index of `AllocObject` in the table, from the JNI specification.
const ALLOC_OBJECT: usize = 27;

type AllocObject = unsafe extern "system" fn(*mut JNIEnv, jclass) -> jobject;

static JNI_ALLOCATOR: OnceLock<AllocObject> = OnceLock::new();

thread_local! {
    static JNI_ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

unsafe extern "system" fn counting_allocator(env: *mut JNIEnv, class: jclass) -> jobject {
    JNI_ALLOCATIONS.set(JNI_ALLOCATIONS.get() + 1);
    // SAFETY: the arguments are the caller's.
    JNI_ALLOCATOR.get().map_or(std::ptr::null_mut(), |original| unsafe { original(env, class) })
}

fn count_jni_allocations(vm: &Vm) -> Outcome {
    let mut table = vm.get_jni_function_table()?;
    let entry =
        std::mem::replace(&mut table[ALLOC_OBJECT], counting_allocator as *const () as usize);
    // SAFETY: both the old entry and the new one have the signature of their index.
    unsafe {
        JNI_ALLOCATOR.get_or_init(|| std::mem::transmute::<usize, AllocObject>(entry));
        Ok(vm.set_jni_function_table(&table)?)
    }
}

/// No bytecode allocates for a method handle's constructor call. So each call gives an event, unless
/// it can be seen in JNI's `AllocObject`, both interpreted and when C2 has made an intrinsic of it.
#[jvm_test(
    requires = "vm.hotspot & compiler.c2",
    guest = "allocation_events.Makers",
    flags = ["-Xmixed", "-Xbatch", "-XX:-TieredCompilation"],
    capabilities = [can_generate_vm_object_alloc_events],
    covers = ["VMObjectAlloc"],
    bug = "JDK-8307462",
)]
fn allocation_for_a_method_handle_is_reported(vm: &Vm) -> Outcome {
    let (events, class) = (listen(vm)?, vm.guest()?);
    // The first call links the handle, which allocates more.
    vm.run("repeatByHandle", 1)?;
    count_jni_allocations(vm)?;
    let check_ten_calls = |code| -> Outcome {
        JNI_ALLOCATIONS.set(0);
        vm.enable::<VMObjectAlloc>(None)?;
        vm.run("repeatByHandle", 10)?;
        vm.disable::<VMObjectAlloc>(None)?;
        let count = events.take().iter().filter(|event| event.2 == class).count();
        check_eq!(
            count,
            10 - JNI_ALLOCATIONS.get().min(10),
            "the number of events from {code} code"
        );
        Ok(())
    };
    let mut findings = Findings::default();
    findings.check(|| check_ten_calls("interpreted"));
    vm.run("repeatByHandle", 20_000)?;
    findings.check(|| prove_code(vm, &["byHandle"]).and_then(|()| check_ten_calls("compiled")));
    findings.verdict()
}
