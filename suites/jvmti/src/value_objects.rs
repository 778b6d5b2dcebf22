//! Objects without identity, a preview feature of 28. With it, `Integer` is a value class.

use jvm_conform_case::agent::{Capabilities, MonitorUsage, Primitive};
use jvm_conform_case::prelude::*;

/// Beyond the numbers whose boxes are cached.
const NUMBER: i32 = 1_000_000;
const ACC_IDENTITY: i32 = 0x20;

/// Has the JVM itself box the number.
fn boxed(number: i32) -> Outcome<Object> {
    let array = i32::new_array(&[number])?;
    Ok(Object::find_class("java/lang/reflect/Array")?.call_static("get", (&array, 0))?)
}

/// A preview feature may be changed or withdrawn.
fn value_class() -> Outcome<Class> {
    let class = Object::find_class("java/lang/Integer")?;
    if !class.call::<bool>("isValue", ())? {
        not_applicable!("Integer is no value class");
    }
    Ok(class)
}

#[derive(Clone, Copy, Debug)]
enum Allocation {
    VMObjectAlloc,
    SampledObjectAlloc,
}

impl Parameter for Allocation {
    fn configure(self, setup: &mut Setup) {
        setup.covers.push(self.label());
        setup.add_capability(match self {
            Self::VMObjectAlloc => "can_generate_vm_object_alloc_events",
            Self::SampledObjectAlloc => "can_generate_sampled_object_alloc_events",
        });
    }
}

fn check_events<E>(vm: &Vm) -> Outcome
where
    WithValueObjects<E>: Event,
{
    let (class, thread) = (value_class()?, vm.get_current_thread()?);
    let size = vm.get_object_size(&boxed(NUMBER)?)?;
    let events = vm.record(move |_, event: WithValueObjects<E>| {
        Ok((event.class == class && event.thread == thread).then_some((event.object, event.size)))
    })?;
    // A new sampling interval is in force after this.
    vm.run("settle", ())?;
    boxed(NUMBER)?;
    check_eq!(events.take().len(), 0, "the number of events without the capability");

    let capability = Capabilities::named(["can_support_value_objects"])?;
    if capability - vm.get_potential_capabilities()? == capability {
        not_applicable!("can_support_value_objects is not on offer in the live phase");
    }
    vm.add_capabilities(capability)?;
    boxed(NUMBER)?;
    let (object, reported_size) = events.only()?;
    check!(object.is_none(), "the event has a reference to a value object");
    check_eq!(reported_size, size, "the size in the event");
    Ok(())
}

/// The allocation of a value object gives an event only with `can_support_value_objects`. The event
/// has the thread, the class and the size, and null for the object.
#[jvm_test(
    requires = "jdk >= 28",
    guest = "allocation_events.Makers",
    flags = ["--enable-preview", "-Xint"],
    on_load = move |vm: &Vm| match event {
        Allocation::VMObjectAlloc => Ok(()),
        Allocation::SampledObjectAlloc => Ok(vm.set_heap_sampling_interval(0)?),
    },
    each(event = [VMObjectAlloc, SampledObjectAlloc]),
)]
fn allocation_needs_the_capability(vm: &Vm, event: Allocation) -> Outcome {
    match event {
        Allocation::VMObjectAlloc => check_events::<VMObjectAlloc>(vm),
        Allocation::SampledObjectAlloc => check_events::<SampledObjectAlloc>(vm),
    }
}

/// Equal value objects have one tag, for which no `ObjectFree` comes.
#[jvm_test(
    requires = "jdk >= 28 & gc.reclaims",
    flags = ["--enable-preview"],
    capabilities = [can_tag_objects, can_generate_object_free_events],
    covers = ["SetTag", "GetTag", "ObjectFree"],
)]
fn tags_go_by_value_and_are_never_freed(vm: &Vm) -> Outcome {
    value_class()?;
    let frees = vm.record(|_, free: ObjectFree| Ok(Some(free.tag)))?;
    vm.set_tag(&boxed(NUMBER)?, 1)?;
    check_eq!(vm.get_tag(&boxed(NUMBER)?)?, 1, "the tag of an equal value");
    check_eq!(vm.get_tag(&boxed(NUMBER + 1)?)?, 0, "the tag of another value");
    // Events may come late, so the second round shows that those of the first are over.
    for tag in [2, 3] {
        vm.set_tag(&Object::new_string("with identity")?, tag)?;
        vm.force_garbage_collection()?;
        check_eq!(frees.wait_for(1)?, [tag], "the list of freed tags");
    }
    Ok(())
}

/// Identity classes and arrays have `ACC_IDENTITY`, and no other class has. A value object has no
/// monitor to use.
#[jvm_test(
    requires = "jdk >= 28",
    flags = ["--enable-preview"],
    capabilities = [can_get_monitor_info],
    covers = ["GetClassModifiers", "GetObjectMonitorUsage"],
)]
fn values_have_no_identity_and_no_monitor(vm: &Vm) -> Outcome {
    value_class()?;
    check_eq!(vm.get_object_monitor_usage(&boxed(NUMBER)?)?, MonitorUsage::default());
    let classes = [
        ("java/lang/String", true),
        ("[Ljava/lang/Integer;", true),
        ("[I", true),
        ("java/lang/Integer", false),
        ("java/lang/Runnable", false),
    ];
    Findings::of(classes, |(name, has_identity)| {
        let flags = vm.get_class_modifiers(&Object::find_class(name)?)?;
        check_eq!(flags & ACC_IDENTITY != 0, has_identity, "ACC_IDENTITY of {name}");
        Ok(())
    })
}
