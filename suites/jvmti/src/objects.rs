//! `GetObjectSize` and `GetObjectHashCode`.

use crate::heap_iteration::Walk;
use jvm_conform_case::agent::{HeapCallbacks, HeapFilter, HeapQuery};
use jvm_conform_case::prelude::*;
use std::collections::HashSet;

/// The sizes that the two heap walks give for the object.
fn walked_sizes(vm: &Vm, object: &Object) -> Outcome<HashSet<i64>> {
    vm.set_tag(object, 1)?;
    let callbacks = HeapCallbacks::OBJECT | HeapCallbacks::REFERENCE;
    let query = HeapQuery { filter: HeapFilter::UNTAGGED, class: None, callbacks };
    let mut sizes = HashSet::new();
    for walk in [Walk::IterateThroughHeap, Walk::FollowReferences] {
        sizes.extend(walk.collect(vm, query, |report| report.size)?);
    }
    vm.set_tag(object, 0)?;
    Ok(sizes)
}

/// HotSpot gives as an object's size what its allocation adds to the thread's allocated bytes.
#[jvm_test(
    requires = "vm.hotspot & (jdk == 8 | module.jdk.management)",
    assumes = [PlatformCaller],
    guest = "objects.Sizes",
    covers = ["GetObjectSize"],
)]
fn size_is_what_was_allocated(vm: &Vm) -> Outcome {
    for sort in 0..7 {
        let cost: i64 = vm.call("cost", sort)?;
        if cost == 0 {
            skip!("this JVM's count of allocated bytes misses single objects");
        }
        let object: Object = vm.get("latest")?;
        check_eq!(vm.get_object_size(&object)?, cost, "the size of {object:?}");
    }
    observe_err!(vm, vm.get_object_size(None), INVALID_OBJECT, "the size of null");
    Ok(())
}

/// A class has a size, and heap walks report it with one. Each is an estimate that may change, so
/// whether they agree is observed.
#[jvm_test(guest = "objects.Sizes", capabilities = [can_tag_objects], covers = ["GetObjectSize"])]
fn size_of_a_class_agrees_with_heap_walks(vm: &Vm) -> Outcome {
    let primitive = Object::find_class("java/lang/Integer")?.get_static("TYPE")?;
    for class in [primitive, vm.nested("Wide")?, Object::find_class("[J")?] {
        let size = vm.get_object_size(&class)?;
        let walked = walked_sizes(vm, &class)?;
        check!(!walked.is_empty(), "no walk reports {class:?}");
        check!(walked.iter().chain([&size]).all(|size| *size > 0), "{class:?} takes no storage");
        vm.observe(&format!("the sizes of {class:?} agree"), walked == HashSet::from([size]));
    }
    Ok(())
}

/// A hash code stays the same while its object is locked, waited on and unlocked again, whether it
/// is first asked for before or under the lock.
#[jvm_test(guest = "objects.Hashes", covers = ["GetObjectHashCode"])]
fn hash_code_survives_locking(vm: &Vm) -> Outcome {
    let objects: Vec<Object> = vm.get("objects")?;
    for (object, is_asked_before) in objects.into_iter().zip([true, false]) {
        let before = is_asked_before.then(|| vm.get_object_hash_code(&object)).transpose()?;
        let locked = object.clone();
        let hashes = vm.at_checkpoints(move |vm| Ok(vm.get_object_hash_code(&locked)?));
        vm.run("lock", &object)?;
        let hash = vm.get_object_hash_code(&object)?;
        check_eq!(hashes.take(), [hash; 3], "the hash codes under the lock");
        check_eq!(before.unwrap_or(hash), hash, "the hash code before the lock");
    }
    observe_err!(vm, vm.get_object_hash_code(None), INVALID_OBJECT, "the hash code of null");
    Ok(())
}

/// HotSpot gives the identity hash code, whichever of the two is asked for first.
#[jvm_test(requires = "vm.hotspot", guest = "objects.Hashes", covers = ["GetObjectHashCode"])]
fn hash_code_is_the_identity_hash_code(vm: &Vm) -> Outcome {
    let identity = Object::find_class("java/lang/System")?.method("identityHashCode")?;
    let mut objects: Vec<Object> = vm.get("objects")?;
    objects.extend([vm.get("objects")?, vm.guest()?, Object::new_string("text")?]);
    for (index, object) in objects.iter().enumerate() {
        if index % 2 == 0 {
            identity.call::<()>(object)?;
        }
        check_eq!(vm.get_object_hash_code(object)?, identity.call::<i32>(object)?);
    }
    Ok(())
}
