//! System properties, as the JVM sees them.

use jvm_conform_case::prelude::*;
use std::collections::BTreeSet;

const GIVEN: [(&str, &str); 4] = [
    ("conform.plain", "first"),
    ("conform.plain.longer", "a=b, c"),
    ("conform.empty", ""),
    ("conform.accents", "gr\u{fc}n \u{20ac}"),
];

fn definitions() -> Vec<String> {
    GIVEN.iter().map(|(key, value)| format!("-D{key}={value}")).collect()
}

fn in_java(key: &str) -> Outcome<Option<String>> {
    let system = Object::find_class("java/lang/System")?;
    let value: Option<Object> = system.call_static("getProperty(Ljava/lang/String;)", key)?;
    Ok(value.map(|value| value.to_text()).transpose()?)
}

fn read_given(vm: &Vm) -> Outcome {
    let keys = vm.get_system_properties()?;
    for (key, value) in GIVEN {
        check_eq!(keys.iter().filter(|listed| *listed == key).count(), 1, "the listings of {key}");
        check_eq!(vm.get_system_property(key)?, value, "the value of {key}");
    }
    for key in ["", "conform", "conform.plain.", "CONFORM.PLAIN"] {
        check_err!(vm.get_system_property(key), NOT_AVAILABLE, "reading {key:?}");
    }
    Ok(())
}

/// Properties from the command line are listed and have their values, at load and when live.
/// A key that only resembles one of them gives `NOT_AVAILABLE`.
#[jvm_test(flags = [definitions()], on_load = read_given, covers = ["GetSystemProperties", "GetSystemProperty"])]
fn command_line_properties_are_included(vm: &Vm) -> Outcome {
    read_given(vm)
}

fn keep_keys(vm: &Vm) -> Outcome {
    vm.keep(vm.get_system_properties()?);
    Ok(())
}

/// The list has no key twice, loses none after load, and has each of Java's keys that can be read.
/// Those of the recommended keys that it has agree with Java.
#[jvm_test(on_load = keep_keys, covers = ["GetSystemProperties", "GetSystemProperty"])]
fn list_is_complete(vm: &Vm) -> Outcome {
    let keys = vm.get_system_properties()?;
    check_eq!(
        keys.iter().collect::<BTreeSet<_>>().len(),
        keys.len(),
        "the number of distinct keys"
    );
    for key in vm.kept::<Vec<String>>()? {
        check!(keys.contains(&key), "{key} was listed only at load");
    }
    let system = Object::find_class("java/lang/System")?;
    let names: Object =
        system.call_static::<Object>("getProperties", ())?.call("stringPropertyNames", ())?;
    for key in names.call::<Vec<String>>("toArray()", ())? {
        let (is_readable, is_listed) = (vm.get_system_property(&key).is_ok(), keys.contains(&key));
        check_eq!(is_readable, is_listed, "whether {key} can be read");
    }
    let recommended = ["vm.vendor", "vm.version", "vm.name", "library.path", "class.path"];
    for key in recommended.map(|key| format!("java.{key}")).iter().filter(|key| keys.contains(key))
    {
        check_eq!(Some(vm.get_system_property(key)?), in_java(key)?, "the value of {key}");
    }
    Ok(())
}

fn read_all(vm: &Vm) -> Outcome {
    let mut keys = vm.get_system_properties()?;
    check!(!keys.is_empty(), "no property is listed");
    keys.retain(|key| vm.get_system_property(key).is_err());
    check_eq!(keys, [""; 0], "what is listed but cannot be read in {:?}", vm.get_phase().ok());
    Ok(())
}

/// Each listed key can be read, at load and when live.
#[jvm_test(on_load = read_all, covers = ["GetSystemProperties", "GetSystemProperty"])]
fn listed_keys_can_be_read(vm: &Vm) -> Outcome {
    read_all(vm)
}

const CHANGED: [(&str, &str); 3] = [
    ("conform.plain", "a value that is much longer than the first"),
    ("conform.accents", ""),
    ("java.library.path", "/set/by/the/agent"),
];

fn change_some(vm: &Vm) -> Outcome {
    for (key, value) in CHANGED {
        vm.set_system_property(key, Some("in between"))?;
        vm.set_system_property(key, Some(value))?;
        check_eq!(vm.get_system_property(key)?, value, "the value of {key} at load");
    }
    let name = vm.get_system_property("java.vm.name")?;
    check_err!(vm.set_system_property("java.vm.name", Some("another")), NOT_AVAILABLE);
    check_eq!(vm.get_system_property("java.vm.name")?, name);
    check_err!(vm.set_system_property("conform.new", Some("value")), NOT_AVAILABLE);
    check_err!(vm.get_system_property("conform.new"), NOT_AVAILABLE);
    check_err!(vm.set_system_property("java.vm.name", None), NOT_AVAILABLE);
    check_err!(vm.set_system_property("conform.new", None), NOT_AVAILABLE);
    // SAFETY: an error code is specified for a null key.
    let without_key = || unsafe { vm.raw.SetSystemProperty(std::ptr::null(), c"value".as_ptr()) };
    observe_err!(vm, without_key(), NULL_POINTER, "SetSystemProperty(property=Null)");
    Ok(())
}

/// A value that is set at load is the one that Java sees, and other properties keep theirs. HotSpot
/// lets an agent set those from the command line, but neither its own name nor a new one.
#[jvm_test(
    requires = "vm.hotspot",
    flags = [definitions()],
    on_load = change_some,
    covers = ["SetSystemProperty", "GetSystemProperty"],
)]
fn values_set_at_load_reach_java(vm: &Vm) -> Outcome {
    for (key, value) in CHANGED.into_iter().chain([GIVEN[1]]) {
        check_eq!(vm.get_system_property(key)?, value, "the JVM's value of {key}");
        check_eq!(in_java(key)?.as_deref(), Some(value), "Java's value of {key}");
    }
    let too_late = || vm.set_system_property("conform.plain", Some("too late"));
    if observe_err!(vm, too_late(), WRONG_PHASE, "SetSystemProperty in the phase Live") {
        check_eq!(vm.get_system_property(CHANGED[0].0)?, CHANGED[0].1, "the value after a refusal");
    }
    Ok(())
}

fn ask_if_writable(vm: &Vm) -> Outcome {
    Ok(vm.set_system_property("conform.plain", None)?)
}

/// A null value only asks whether the property can be written, and leaves it as it is.
#[jvm_test(
    flags = [definitions()],
    on_load = ask_if_writable,
    covers = ["SetSystemProperty"],
)]
fn null_value_changes_nothing(vm: &Vm) -> Outcome {
    check_eq!(vm.get_system_property("conform.plain")?, "first");
    Ok(())
}
