//! Adding to the places where the bootstrap and the system class loader look for classes.

use crate::support::definer::{Define, file_of};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, Jar};
use std::fs;

/// A class that the class path has as well.
const SHADOWED: &str = "class_search/Search$Shadowed";
/// A class that the JDK has as well.
const SHADOWED_IN_JDK: &str = "javax/net/SocketFactory";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Loader {
    Bootstrap,
    System,
}

impl Parameter for Loader {
    fn configure(self, setup: &mut Setup) {
        setup.covers.push(format!("AddTo{self:?}ClassLoaderSearch"));
    }
}

impl Loader {
    fn add(self, vm: &Vm, segment: &str) -> agent::Result<()> {
        match self {
            Self::Bootstrap => vm.add_to_bootstrap_class_loader_search(segment),
            Self::System => vm.add_to_system_class_loader_search(segment),
        }
    }
}

/// Classes that name the segment as their source file. `Shared` is in every segment.
fn classes_of(segment: &str) -> Jar {
    let names = [&format!("added/{segment}"), "added/Shared", SHADOWED, SHADOWED_IN_JDK];
    names.into_iter().fold(Jar::new(&[]), |jar, name| {
        let file = ClassFile::empty(name).with(|file| file.set_text("SourceFile", segment));
        jar.class(name, file.to_bytes())
    })
}

fn absolute(name: &str) -> Outcome<String> {
    Ok(std::path::absolute(name)?.display().to_string())
}

fn write_jar(segment: &str) -> Outcome<String> {
    let path = absolute(&format!("{segment}.jar"))?;
    fs::write(&path, classes_of(segment).to_bytes()?)?;
    Ok(path)
}

/// Each of the segments `First` and `Second` is searched, in this order, after the usual places.
fn check_search(vm: &Vm, loader: Loader) -> Outcome {
    let (system, shadowed) =
        (vm.guest()?.call::<Object>("getClassLoader", ())?, vm.nested("Shadowed")?);
    let definer = (loader == Loader::System).then_some(system);
    for (name, source) in [("First", "First"), ("Second", "Second"), ("Shared", "First")] {
        let class = Object::find_class(&format!("added/{name}"))?;
        check_eq!(vm.get_source_file_name(&class)?, source, "the segment of {name}");
        check_eq!(
            class.call::<Option<Object>>("getClassLoader", ())?,
            definer,
            "the loader of {name}"
        );
    }
    // The system loader asks the bootstrap loader before it searches the class path.
    let source = if loader == Loader::System { "Search.java" } else { "First" };
    check_eq!(
        vm.get_source_file_name(&shadowed)?,
        source,
        "the source of a class on the class path"
    );
    let factory = Object::find_class(SHADOWED_IN_JDK)?;
    check!(factory.method("getDefault").is_ok(), "a segment came before the JDK");
    Ok(())
}

/// In the live phase jars can be added. A reference that has failed to resolve goes on failing.
#[jvm_test(
    assumes = [LoadsOnUse],
    guest = "class_search.Search",
    capabilities = [can_get_source_file_name],
    each(loader = [Bootstrap, System]),
)]
fn jars_are_searched_in_order(vm: &Vm, loader: Loader) -> Outcome {
    let referrer = file_of("class_search/Search$Referrer")?.replacing(SHADOWED, "added/First");
    let early = referrer.load()?;
    check!(!early.call_static::<bool>("resolves", ())?, "the class is found too early");
    for name in ["First", "Second"] {
        loader.add(vm, &write_jar(name)?)?;
    }
    check_search(vm, loader)?;
    check!(referrer.load()?.call_static::<bool>("resolves", ())?, "a new reference fails");
    check!(!early.call_static::<bool>("resolves", ())?, "a failed reference resolves later");
    Ok(())
}

/// While the agent loads, folders can be added too.
#[jvm_test(
    guest = "class_search.Search",
    capabilities = [can_get_source_file_name],
    on_load = move |vm| add_folders(vm, loader),
    each(loader = [Bootstrap, System]),
)]
fn folders_can_be_added_on_load(vm: &Vm, loader: Loader) -> Outcome {
    check_search(vm, loader)
}

fn add_folders(vm: &Vm, loader: Loader) -> Outcome {
    for folder in ["First", "Second"] {
        classes_of(folder).unpack(folder)?;
        loader.add(vm, &absolute(folder)?)?;
    }
    Ok(())
}

/// In the live phase one existing jar is a valid segment. Whether anything else is refused is
/// observed, and a refusal adds nothing.
#[jvm_test(
    guest = "class_search.Search",
    covers = ["AddToBootstrapClassLoaderSearch", "AddToSystemClassLoaderSearch"],
)]
fn only_jars_are_legal_when_live(vm: &Vm) -> Outcome {
    let two_jars = std::env::join_paths([write_jar("First")?, write_jar("Second")?])?;
    let others = [
        ("a missing jar", absolute("missing.jar")?),
        ("a folder", absolute("First")?),
        ("a class file", absolute("First/added/First.class")?),
        ("two jars", two_jars.display().to_string()),
        ("nothing", String::new()),
    ];
    let mut all_are_refused = true;
    for loader in [Loader::Bootstrap, Loader::System] {
        loader.add(vm, &write_jar(&format!("{loader:?}"))?)?;
        Object::find_class(&format!("added/{loader:?}"))?;
    }
    for (what, segment) in others {
        for loader in [Loader::Bootstrap, Loader::System] {
            let key = format!("AddTo{loader:?}ClassLoaderSearch of {what}");
            all_are_refused &=
                observe_err!(vm, loader.add(vm, &segment), ILLEGAL_ARGUMENT, "{key}");
        }
    }
    if all_are_refused {
        check!(Object::find_class("added/First").is_err(), "a refused segment is searched");
    }
    Ok(())
}

/// A system loader of the application's own is handed the jar through a method of a set name,
/// which need not be public.
#[jvm_test(
    assumes = [NoOtherAgent],
    guest = "class_search.Search",
    flags = ["-Djava.system.class.loader=class_search.Search$Appendable"],
    covers = ["AddToSystemClassLoaderSearch"],
)]
fn custom_loader_is_handed_the_jar(vm: &Vm) -> Outcome {
    let jar = write_jar("First")?;
    vm.add_to_system_class_loader_search(&jar)?;
    check_eq!(vm.nested("Appendable")?.get_static::<String>("appended")?, jar);
    Ok(())
}

/// One without that method is unsupported.
#[jvm_test(
    assumes = [NoOtherAgent],
    guest = "class_search.Search",
    flags = ["-Djava.system.class.loader=class_search.Search$Closed"],
    covers = ["AddToSystemClassLoaderSearch"],
)]
fn custom_loader_may_be_unsupported(vm: &Vm) -> Outcome {
    check_err!(
        vm.add_to_system_class_loader_search(&write_jar("First")?),
        CLASS_LOADER_UNSUPPORTED
    );
    Ok(())
}
