//! `VMObjectAlloc`.

mod exhaustion;

use crate::heap_references::compiled::compilations_of;
use jvm_conform_case::agent::Primitive;
use jvm_conform_case::prelude::*;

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
    events.take();
    for maker in BY_THE_JVM {
        vm.run(maker, ())?;
    }
    check_eq!(events.take(), [], "the events after disabling");
    Ok(())
}

/// What bytecodes and JNI functions allocate gives no event.
#[jvm_test(
    guest = "allocation_events.Makers",
    capabilities = [can_generate_vm_object_alloc_events],
    each(tier = [Interpreted, C2]),
    covers = ["VMObjectAlloc"],
)]
fn bytecodes_and_jni_are_not_reported(vm: &Vm, tier: Tier) -> Outcome {
    let events = listen(vm)?;
    vm.enable::<VMObjectAlloc>(None)?;
    for maker in BY_BYTECODE.repeat(2) {
        check_eq!(events_about(&events, &vm.call(maker, ())?), [], "{maker} in {tier:?} code");
    }
    check_eq!(events_about(&events, &Object::new_string("text")?), [], "NewStringUTF");
    check_eq!(events_about(&events, &i64::new_array(&[1, 2])?), [], "NewLongArray");
    Ok(())
}

/// A method handle's constructor call, for which HotSpot allocates, gives an event when it is
/// interpreted and when C2 has made an intrinsic of it.
#[jvm_test(
    requires = "vm.hotspot & compiler.c2",
    guest = "allocation_events.Makers",
    flags = ["-Xbatch", "-XX:-TieredCompilation"],
    capabilities = [can_generate_vm_object_alloc_events, can_generate_compiled_method_load_events],
    covers = ["VMObjectAlloc"],
    bug = "JDK-8307462",
)]
fn allocation_for_a_method_handle_is_reported(vm: &Vm) -> Outcome {
    let compilations = compilations_of(vm, "byHandle")?;
    let (events, class) = (listen(vm)?, vm.guest()?);
    let events_of_ten_calls = || -> Outcome<usize> {
        vm.enable::<VMObjectAlloc>(None)?;
        vm.run("repeatByHandle", 10)?;
        vm.disable::<VMObjectAlloc>(None)?;
        Ok(events.take().iter().filter(|event| event.2 == class).count())
    };
    check_eq!(events_of_ten_calls()?, 10, "the number of events from interpreted code");
    vm.run("repeatByHandle", 20_000)?;
    compilations.wait_for(1)?;
    check_eq!(events_of_ten_calls()?, 10, "the number of events from compiled code");
    Ok(())
}
