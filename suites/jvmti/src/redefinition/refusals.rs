//! The new versions that a JVM refuses, and that a refusal changes nothing.
//!
//! A JVM has to detect only that a class cannot be modified. Its answer to any other flaw is
//! observed.

use super::{NEW, OLD, nested_file, revised};
use crate::retransformation::text;
use crate::support::definer::Define;
use crate::support::route::Route;
use crate::support::specimens::{classes_without_files, specimens};
use jvm_conform_case::agent::sys::jvmtiClassDefinition;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;
use jvm_conform_classes::access::{
    FINAL, NATIVE, PRIVATE, PROTECTED, PUBLIC, STATIC, SYNCHRONIZED, VOLATILE,
};
use jvm_conform_classes::{ClassFile, Member, MethodCode, words};

/// What is wrong with a version, the errors that describe it, and how to make it.
type Flaw = (&'static str, &'static [Code], fn(&mut ClassFile));

const SCHEMA: &[Code] = &[Code::UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED];
const HIERARCHY: &[Code] = &[Code::UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED];
const ADDED: &[Code] = &[Code::UNSUPPORTED_REDEFINITION_METHOD_ADDED];
const DELETED: &[Code] = &[Code::UNSUPPORTED_REDEFINITION_METHOD_DELETED];
const METHOD_MODIFIERS: &[Code] = &[Code::UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED];
const CLASS_MODIFIERS: &[Code] = &[Code::UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED];
const ATTRIBUTE: &[Code] = &[Code::UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED];

const FLAWS: &[Flaw] = &[
    ("a future version", &[Code::UNSUPPORTED_VERSION], |file| file.major = 999),
    ("another name", &[Code::NAMES_DONT_MATCH], |file| file.name.push('2')),
    ("a bad descriptor", &[Code::INVALID_CLASS_FORMAT], |file| {
        file.fields[0].descriptor = "Q".into()
    }),
    ("bad code", &[Code::FAILS_VERIFICATION], |file| give_empty_body(file, "text")),
    ("one more field", SCHEMA, |file| file.fields.push(Member::new(PRIVATE | STATIC, "more", "I"))),
    ("one field less", SCHEMA, |file| drop(file.fields.pop())),
    ("a renamed field", SCHEMA, |file| file.fields[1].name = "renamed".into()),
    ("a field of another type", SCHEMA, |file| file.fields[0].descriptor = "F".into()),
    ("a volatile field", SCHEMA, |file| file.fields[1].access |= VOLATILE),
    ("another superclass", HIERARCHY, |file| extend(file, "java/util/Random")),
    ("one more interface", HIERARCHY, |file| file.interfaces.push("java/io/Serializable".into())),
    ("one interface less", HIERARCHY, |file| drop(file.interfaces.pop())),
    ("another interface", HIERARCHY, |file| file.interfaces[1] = "java/io/Serializable".into()),
    ("itself as superclass", &[Code::CIRCULAR_CLASS_DEFINITION, HIERARCHY[0]], |file| {
        extend(file, &file.name.clone());
    }),
    ("one more method", ADDED, |file| {
        file.methods.push(Member::new(PUBLIC | NATIVE, "more", "()V"))
    }),
    ("one more overload", ADDED, |file| {
        file.methods.push(Member::new(PUBLIC | NATIVE, "spare", "(I)V"))
    }),
    ("one method less", DELETED, |file| file.methods.retain(|method| method.name != "spare")),
    ("a renamed method", &[ADDED[0], DELETED[0]], |file| {
        file.method("spare").name = "renamed".into()
    }),
    ("a synchronized method", METHOD_MODIFIERS, |file| file.method("spare").access |= SYNCHRONIZED),
    ("a protected method", METHOD_MODIFIERS, |file| file.method("spare").access = PROTECTED),
    ("a final class", CLASS_MODIFIERS, |file| file.access |= FINAL),
    ("a class that is not public", CLASS_MODIFIERS, |file| file.access &= !PUBLIC),
];

fn give_empty_body(file: &mut ClassFile, method: &str) {
    let code = MethodCode { bytecodes: vec![Opcode::RETURN.byte()], ..MethodCode::default() }
        .to_bytes(&mut file.pool);
    file.method(method).attributes.set("Code", code);
}

/// Also has the constructor call that of the new superclass.
fn extend(file: &mut ClassFile, superclass: &str) {
    *file = file.replacing("java/lang/Object", superclass);
}

/// Observes the answer to a flawed version of a fresh class. If that is refused, the class is as it
/// was, and still takes a sound version.
fn try_version(
    vm: &Vm,
    route: Route,
    file: &ClassFile,
    (flaw, codes, bytes): (&str, &[Code], &[u8]),
) -> Outcome {
    let (key, mut class) = (format!("{route:?} with {flaw}"), file.load()?);
    if vm.observe_error(&key, codes, || route.install_all(vm, &[(&class, bytes)])) {
        check_eq!(text(&class)?, OLD, "the text after {key}");
    } else {
        class = file.load()?;
    }
    route.install(vm, &class, &revised(file))?;
    check_eq!(text(&class)?, NEW, "the text after {route:?} without {flaw}");
    Ok(())
}

fn try_flaw(vm: &Vm, file: &ClassFile, &(flaw, codes, spoil): &Flaw) -> Outcome {
    let bytes = revised(file).with(spoil).to_bytes();
    Findings::of(Route::BOTH, |route| try_version(vm, route, file, (flaw, codes, &bytes)))
}

/// A version that is refused leaves the class as it was, and a sound one is installed. The error for
/// each kind of change that is not allowed is observed.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn each_flaw_has_its_error(vm: &Vm) -> Outcome {
    let file = nested_file("Shape")?;
    Findings::of(FLAWS, |flaw| try_flaw(vm, &file, flaw))?;
    let good = revised(&file).to_bytes();
    let damaged = [
        ("a byte too few", good[..good.len() - 1].to_vec()),
        ("a byte too many", [&good[..], &[0]].concat()),
        ("no magic number", [&[0], &good[1..]].concat()),
    ];
    Findings::of(damaged, |(flaw, bytes)| {
        let version = (flaw, &[Code::INVALID_CLASS_FORMAT][..], &bytes[..]);
        Findings::of(Route::BOTH, |route| try_version(vm, route, &file, version))
    })
}

/// Whether a version may add or remove a private method is observed. A refusal changes nothing.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn private_methods_are_fixed_too(vm: &Vm) -> Outcome {
    let flaws: &[Flaw] = &[
        ("one more private method", ADDED, |file| {
            file.methods.push(Member::new(PRIVATE | STATIC, "more", "()V"));
            give_empty_body(file, "more");
        }),
        ("one private method less", DELETED, |file| {
            file.methods.retain(|method| method.name != "secret")
        }),
    ];
    let file = nested_file("Shape")?;
    Findings::of(flaws, |flaw| try_flaw(vm, &file, flaw))
}

fn set_components(file: &mut ClassFile, components: &[(&str, &str)]) {
    let components = components.iter().map(|(name, descriptor)| Member::new(0, name, descriptor));
    file.set_components(&Vec::from_iter(components));
}

/// A version that keeps the nest, the permitted subclasses and the record components is installed.
/// Whether one that changes them is refused is observed, and a refusal changes nothing.
#[jvm_test(
    requires = "jdk >= 11",
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn structural_attributes_are_fixed(vm: &Vm) -> Outcome {
    let member = nested_file("Shape")?;
    let plain = member.with(|file| file.attributes.remove("NestHost"));
    let host = plain.with(|file| file.set_classes("NestMembers", &["A", "B"]));
    let sealed = plain.with(|file| file.set_classes("PermittedSubclasses", &["A", "B"]));
    let record = plain.with(|file| {
        extend(file, "java/lang/Record");
        file.access |= FINAL;
        set_components(file, &[("first", "I"), ("second", "J")]);
    });
    let other_host = |file: &mut ClassFile| {
        let host = file.pool.add_class("A");
        file.attributes.set("NestHost", words(&[host]));
    };
    let versions: [(u32, &ClassFile, Flaw); 11] = [
        (11, &plain, ("a host", ATTRIBUTE, other_host)),
        (11, &member, ("another host", ATTRIBUTE, other_host)),
        (11, &member, ("no host", ATTRIBUTE, |file| file.attributes.remove("NestHost"))),
        (11, &host, ("fewer members", ATTRIBUTE, |file| file.set_classes("NestMembers", &["A"]))),
        (
            11,
            &host,
            ("another member", ATTRIBUTE, |file| file.set_classes("NestMembers", &["A", "C"])),
        ),
        (16, &record, ("no components", ATTRIBUTE, |file| file.attributes.remove("Record"))),
        (
            16,
            &record,
            ("fewer components", ATTRIBUTE, |file| set_components(file, &[("first", "I")])),
        ),
        (
            16,
            &record,
            ("another component", ATTRIBUTE, |file| {
                set_components(file, &[("first", "I"), ("second", "I")])
            }),
        ),
        (17, &plain, ("a seal", ATTRIBUTE, |file| file.set_classes("PermittedSubclasses", &["A"]))),
        (17, &sealed, ("no seal", ATTRIBUTE, |file| file.attributes.remove("PermittedSubclasses"))),
        (
            17,
            &sealed,
            ("another subclass", ATTRIBUTE, |file| {
                file.set_classes("PermittedSubclasses", &["A", "C"])
            }),
        ),
    ];
    let versions = versions.into_iter().filter(|(since, ..)| vm.release() >= *since);
    Findings::of(versions, |(_, file, flaw)| try_flaw(vm, file, &flaw))
}

/// A batch installs all of its classes, or none if any one of them is refused.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn batch_is_all_or_nothing(vm: &Vm) -> Outcome {
    let (file, array) = (nested_file("Shape")?, Object::find_class("[I")?);
    let versions = ["first", "second", "third"].map(|text| file.replacing(OLD, text).to_bytes());
    let bad = file.with(|file| give_empty_body(file, "text")).to_bytes();
    for route in Route::BOTH {
        for position in 0..versions.len() {
            let classes = [file.load()?, file.load()?, file.load()?];
            let good: Vec<_> = classes.iter().zip(versions.iter().map(Vec::as_slice)).collect();
            let texts = || classes.iter().map(text).collect::<agent::Result<Vec<_>>>();
            let install_with = |element| {
                let mut batch = good.clone();
                batch[position] = element;
                route.install_all(vm, &batch)
            };
            route.install_all(vm, &[])?;
            check_err!(install_with((&array, good[position].1)), UNMODIFIABLE_CLASS);
            check_eq!(texts()?, [OLD; 3], "the texts after {route:?} with an array at {position}");
            let (key, spoilt) =
                (format!("{route:?} with bad code at {position}"), good[position].0);
            if observe_err!(vm, install_with((spoilt, &bad[..])), FAILS_VERIFICATION, "{key}") {
                check_eq!(texts()?, [OLD; 3], "the texts after {key}");
            }
            route.install_all(vm, &good)?;
            check_eq!(texts()?, ["first", "second", "third"]);
        }
    }
    Ok(())
}

/// A batch of classes is installed. What becomes of one with an object that is no class is observed,
/// and a refusal changes nothing.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn objects_that_are_no_classes_are_observed(vm: &Vm) -> Outcome {
    let file = nested_file("Shape")?;
    // A JVM that does not check finds zeros where it expects a class's fields, on every run.
    let no_class = <i64 as agent::Primitive>::new_array(&[0; 64])?;
    let bytes = revised(&file).to_bytes();
    for route in [Route::Retransform, Route::Redefine] {
        let (first, second, class) = (file.load()?, file.load()?, file.load()?);
        route.install_all(vm, &[(&first, &bytes), (&second, &bytes)])?;
        check_eq!([text(&first)?, text(&second)?], [NEW; 2], "the texts after {route:?}");
        let install = || route.install_all(vm, &[(&class, &bytes), (&no_class, &bytes)]);
        // SAFETY: the case starts over without this call should the JVM crash in it.
        let install = || unsafe { agent::with_unchecked_arguments(install) };
        if observe_err!(vm, install(), INVALID_CLASS | UNMODIFIABLE_CLASS, "{route:?} of an array")
        {
            check_eq!(text(&class)?, OLD, "the text after {route:?} was refused");
        }
    }
    Ok(())
}

/// Only as many definitions as the count says are read. Whether a negative count or a definition
/// without bytes is refused is observed, and a refusal changes nothing.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn counts_and_bytes_are_checked(vm: &Vm) -> Outcome {
    let file = nested_file("Shape")?;
    let (class, other, bytes) = (file.load()?, file.load()?, revised(&file).to_bytes());
    let good = jvmtiClassDefinition {
        klass: class.raw(),
        class_byte_count: bytes.len() as i32,
        class_bytes: bytes.as_ptr(),
    };
    let without_bytes =
        jvmtiClassDefinition { klass: other.raw(), class_bytes: std::ptr::null(), ..good };
    // SAFETY: both definitions can be read, and an error code is specified for each flaw.
    let redefine = |count| unsafe { vm.raw.RedefineClasses(count, [good, without_bytes].as_ptr()) };
    // SAFETY: as above.
    let retransform = |count| unsafe { vm.raw.RetransformClasses(count, &class.raw()) };
    redefine(0)?;
    retransform(0)?;
    check_eq!(text(&class)?, OLD, "the text after a count of 0");
    let refusals = [
        observe_err!(vm, redefine(-1), ILLEGAL_ARGUMENT, "RedefineClasses(class_count=-1)"),
        observe_err!(vm, retransform(-1), ILLEGAL_ARGUMENT, "RetransformClasses(class_count=-1)"),
        observe_err!(vm, redefine(2), NULL_POINTER, "RedefineClasses(class_bytes=Null)"),
    ];
    if refusals == [true; 3] {
        check_eq!(text(&class)?, OLD, "the text after the refusals");
    }
    redefine(1)?;
    check_eq!(text(&class)?, NEW, "the text after a count of 1");
    Ok(())
}

/// With the capabilities for any class, those with a class file are modifiable. Arrays and
/// primitive classes never are, and both functions say so.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes, can_redefine_any_class, can_retransform_any_class],
    covers = ["IsModifiableClass", "RedefineClasses", "RetransformClasses"],
)]
fn arrays_and_primitives_are_unmodifiable(vm: &Vm) -> Outcome {
    for specimen in specimens()? {
        check!(vm.is_modifiable_class(&specimen.class)?, "{:?} is not modifiable", specimen.class);
    }
    let file = ClassFile::empty("Empty");
    for class in &classes_without_files()? {
        check!(!vm.is_modifiable_class(class)?, "{class:?} is modifiable");
        for route in Route::BOTH {
            check_err!(
                route.install(vm, class, &file),
                UNMODIFIABLE_CLASS,
                "{route:?} of {class:?}"
            );
        }
    }
    Ok(())
}
