//! The lists of all loaded classes and of those that one loader knows.

use crate::support::definer::{Define, new_loader};
use crate::support::specimens::{array_classes, occurrences, primitive_classes, specimens};
use jvm_conform_case::agent::{ClassSignature, ClassStatus};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::ClassFile;
use std::collections::BTreeMap;

/// The loaded classes include, once each, arrays, classes of any loader and classes that are not
/// yet linked. Primitive classes are left out, and so is a class until it is loaded.
#[jvm_test(assumes = [LoadsOnUse], guest = "classes.Lifecycle", covers = ["GetLoadedClasses"])]
fn loaded_classes_are_listed_once(vm: &Vm) -> Outcome {
    let before = vm.get_loaded_classes()?;
    let twin = ClassFile::empty("Twin");
    let fresh = [vm.call("load", "Succeeds")?, twin.load()?, twin.define_in(&new_loader()?)?];
    let mut due: Vec<_> = specimens()?.into_iter().map(|specimen| specimen.class).collect();
    due.extend(array_classes()?.into_iter().map(|(class, _)| class));
    for letter in "ZBCSIJFD".chars() {
        due.push(Object::find_class(&format!("[{letter}"))?);
        due.push(Object::find_class(&format!("[[{letter}"))?);
    }
    due.extend(vm.get_class_loader_classes(None)?);
    let listed = vm.get_loaded_classes()?;
    // Comparing each with each takes half a minute under 8's -Xcheck:jni.
    let mut by_hash: BTreeMap<i32, Vec<Class>> = BTreeMap::new();
    for class in &listed {
        by_hash.entry(vm.get_object_hash_code(class)?).or_default().push(class.clone());
    }
    for class in due.iter().chain(&fresh) {
        let alike = by_hash.entry(vm.get_object_hash_code(class)?).or_default();
        check_eq!(occurrences(class, alike), 1, "the number of entries for {class:?}");
    }
    for class in &fresh {
        check!(!before.contains(class), "{class:?} was listed before it was loaded");
    }
    for (class, _) in primitive_classes()? {
        check!(!listed.contains(&class), "{class:?} is listed");
    }
    Ok(())
}

/// Each loaded class, also one that the JVM has made for itself, has a signature of its kind that
/// spells its name. Its fields and methods name it as the class that declares them.
#[jvm_test(
    assumes = [OwnJvm],
    covers = ["GetLoadedClasses", "GetClassSignature", "IsArrayClass", "GetMethodDeclaringClass"],
)]
fn each_loaded_class_is_consistent(vm: &Vm) -> Outcome {
    let name_of = Object::find_class("java/lang/Class")?.method("getName")?;
    Findings::of(vm.get_loaded_classes()?, |class| {
        let (name, is_array) = (name_of.call_on::<String>(&class, ())?, vm.is_array_class(&class)?);
        let signature = vm.get_class_signature(&class)?.signature;
        check_eq!(signature.starts_with('['), is_array, "whether {signature} names an array");
        let due = if is_array { name } else { format!("L{name};") };
        // A hidden class has a suffix after a slash, whose form was not specified before 15.
        let stem = due.split('/').next().unwrap_or_default().replace('.', "/");
        check!(signature.starts_with(&stem), "{due} has the signature {signature}");
        if !vm.get_class_status(&class)?.contains(ClassStatus::PREPARED) {
            return Ok(());
        }
        for method in vm.get_class_methods(&class)? {
            check!(vm.get_method_declaring_class(method)? == class, "{due} has a foreign method");
        }
        for field in vm.get_class_fields(&class)? {
            let holder = vm.get_field_declaring_class(&class, field)?;
            check!(holder == class, "{due} has a foreign field");
        }
        Ok(())
    })
}

/// A loader's list has the classes that it defined, those that the JVM got from it by delegation,
/// and their arrays. It has no class of another loader that it was never asked for.
#[jvm_test(guest = "classes.Specimens", covers = ["GetClassLoaderClasses"])]
fn loader_lists_the_classes_it_initiated(vm: &Vm) -> Outcome {
    let loader = new_loader()?;
    let own = ClassFile::empty("Own").define_in(&loader)?;
    let own_array: Class = vm.call("arrayOf", &own)?;
    let own_matrix: Class = vm.call("arrayOf", &own_array)?;
    let delegated: Class = loader.call("initiate", "classes.Lifecycle")?;
    let object = Object::find_class("java/lang/Object")?;
    let foreign = ClassFile::empty("Own").load()?;
    let system: Object = vm.guest()?.call("getClassLoader", ())?;
    let (guest, string) = (vm.guest()?, Object::find_class("java/lang/String")?);
    let strings = Object::find_class("[Ljava/lang/String;")?;
    for (loader, present, absent) in [
        (
            Some(&loader),
            &[&own, &own_array, &own_matrix, &delegated, &object][..],
            &[&foreign, &guest, &string][..],
        ),
        (Some(&system), &[&guest, &object], &[&own, &own_array, &foreign]),
        (None, &[&object, &string, &strings], &[&own, &guest, &delegated]),
    ] {
        let listed = vm.get_class_loader_classes(loader)?;
        for class in present.iter().copied().chain(&listed) {
            check_eq!(occurrences(class, &listed), 1, "the entries for {class:?} in {loader:?}");
        }
        for class in absent {
            check!(!listed.contains(class), "{loader:?} lists {class:?}");
        }
    }
    let (loaded, listed) = (vm.get_loaded_classes()?, vm.get_class_loader_classes(None)?);
    let get_name = object.class()?.method("getName")?;
    for class in loaded.iter().filter(|class| !listed.contains(class)) {
        // Hidden classes, whose names have a slash, and HotSpot's fillers of the heap are
        // not found by name.
        let name: String = get_name.call_on(class, ())?;
        let is_hidden = name.contains('/') || name.contains("jdk.internal.vm.Filler");
        check!(
            is_hidden || vm.get_class_loader(class)?.is_some(),
            "the bootstrap loader lacks {class:?}"
        );
    }
    let length = vm.get_class_loader_classes(&loader)?.len();
    ClassFile::empty("Another").define_in(&loader)?;
    check_eq!(vm.get_class_loader_classes(&loader)?.len(), length + 1, "the number of classes");
    Ok(())
}

/// A hidden class has a dot before its suffix. It and its arrays are loaded classes, but no
/// loader lists them.
#[jvm_test(
    requires = "jdk >= 15",
    guest = "classes.Hidden",
    covers = ["GetClassSignature", "GetLoadedClasses", "GetClassLoaderClasses", "GetClassLoader"],
)]
fn hidden_classes_are_loaded_but_in_no_loader(vm: &Vm) -> Outcome {
    let generic = "<T:Ljava/lang/Object;>Ljava/lang/Object;";
    let bytes = ClassFile::empty("classes/Secret")
        .with(|file| file.set_text("Signature", generic))
        .to_bytes();
    let loader: Object = vm.guest()?.call("getClassLoader", ())?;
    let lambda: Class = Object::find_class("classes/Specimens")?.call_static("lambdaClass", ())?;
    let mut hidden = vec![
        (vm.call::<Class>("define", (&bytes[..], false))?, Some(generic.to_owned())),
        (vm.call("define", (&bytes[..], true))?, Some(generic.to_owned())),
    ];
    // Nothing says how a lambda gets its class.
    hidden.extend(lambda.call::<bool>("isHidden", ())?.then_some((lambda, None)));
    for (class, generic) in hidden {
        let name: String = class.call("getName", ())?;
        let Some((name, suffix)) = name.split_once('/') else {
            fail!("the name of the hidden class {name} has no suffix")
        };
        let signature = format!("L{}.{suffix};", name.replace('.', "/"));
        let array: Class = class.call("arrayType", ())?;
        check_eq!(vm.get_class_signature(&array)?.signature, format!("[{signature}"));
        check_eq!(vm.get_class_signature(&class)?, ClassSignature { signature, generic });
        for class in [&class, &array] {
            check_eq!(
                vm.get_class_loader(class)?.as_ref(),
                Some(&loader),
                "the loader of {class:?}"
            );
            check_eq!(occurrences(class, &vm.get_loaded_classes()?), 1, "the entries for {name}");
            check!(
                !vm.get_class_loader_classes(&loader)?.contains(class),
                "the loader lists {name}"
            );
        }
    }
    Ok(())
}
