//! The new versions that a JVM refuses, and that a refusal changes nothing.

use super::route::Route;
use super::{NEW, OLD, nested_file, revised};
use crate::classes::class_file::*;
use crate::classes::code::{MethodCode, RETURN};
use crate::classes::pool::{table, words};
use crate::classes::specimens::{classes_without_files, specimens};
use crate::retransformation::text;
use jvm_conform_case::agent::sys::jvmtiClassDefinition;
use jvm_conform_case::prelude::*;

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
    let code =
        MethodCode { bytecodes: vec![RETURN], ..MethodCode::default() }.to_bytes(&mut file.pool);
    file.method(method).attributes.set("Code", code);
}

/// Also has the constructor call that of the new superclass.
fn extend(file: &mut ClassFile, superclass: &str) {
    *file = file.replacing("java/lang/Object", superclass);
}

fn check_refused(
    vm: &Vm,
    route: Route,
    class: &Class,
    file: &ClassFile,
    flaws: &[Flaw],
) -> Outcome {
    for &(flaw, codes, spoil) in flaws {
        let error = route.install(vm, class, &revised(file).with(spoil)).err();
        let code = error.map_or(Ok(Code::NONE), |error| error.code().ok_or(error))?;
        check!(
            codes.contains(&code),
            "{route:?} with {flaw} returned {code:?}, expected one of {codes:?}"
        );
        check_eq!(text(class)?, OLD, "the text after {route:?} with {flaw}");
    }
    Ok(())
}

/// Each kind of change that is not allowed has its own error, and leaves the class as it was.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn each_flaw_has_its_error(vm: &Vm) -> Outcome {
    for route in Route::BOTH {
        let file = nested_file("Shape")?;
        let class = file.load()?;
        check_refused(vm, route, &class, &file, FLAWS)?;
        let good = revised(&file).to_bytes();
        let (short, long, no_magic) =
            (&good[..good.len() - 1], [&good[..], &[0]].concat(), [&[0], &good[1..]].concat());
        for bytes in [short, &long, &no_magic] {
            check_err!(route.install_all(vm, &[(&class, bytes)]), INVALID_CLASS_FORMAT);
        }
        route.install_all(vm, &[(&class, &good)])?;
        check_eq!(text(&class)?, NEW);
    }
    Ok(())
}

/// Not even a private method, which no other class can depend on, may be added or removed.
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
    Route::BOTH
        .into_iter()
        .try_for_each(|route| check_refused(vm, route, &file.load()?, &file, flaws))
}

fn set_classes(file: &mut ClassFile, attribute: &str, names: &[&str]) {
    let rows: Vec<_> = names.iter().map(|name| [file.pool.add_class(name)]).collect();
    file.attributes.set(attribute, table(&rows));
}

fn set_components(file: &mut ClassFile, components: &[(&str, &str)]) {
    let mut row =
        |&(name, descriptor)| [file.pool.add_text(name), file.pool.add_text(descriptor), 0];
    let rows: Vec<_> = components.iter().map(&mut row).collect();
    file.attributes.set("Record", table(&rows));
}

/// A class keeps its nest, its permitted subclasses and its record components.
#[jvm_test(
    requires = "jdk >= 11",
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn structural_attributes_are_fixed(vm: &Vm) -> Outcome {
    let member = nested_file("Shape")?;
    let plain = member.with(|file| file.attributes.remove("NestHost"));
    let host = plain.with(|file| set_classes(file, "NestMembers", &["A", "B"]));
    let sealed = plain.with(|file| set_classes(file, "PermittedSubclasses", &["A", "B"]));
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
        (11, &host, ("fewer members", ATTRIBUTE, |file| set_classes(file, "NestMembers", &["A"]))),
        (
            11,
            &host,
            ("another member", ATTRIBUTE, |file| set_classes(file, "NestMembers", &["A", "C"])),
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
        (
            17,
            &plain,
            ("a seal", ATTRIBUTE, |file| set_classes(file, "PermittedSubclasses", &["A"])),
        ),
        (17, &sealed, ("no seal", ATTRIBUTE, |file| file.attributes.remove("PermittedSubclasses"))),
        (
            17,
            &sealed,
            ("another subclass", ATTRIBUTE, |file| {
                set_classes(file, "PermittedSubclasses", &["A", "C"])
            }),
        ),
    ];
    for (_, file, flaw) in versions.into_iter().filter(|(since, ..)| vm.release() >= *since) {
        for route in Route::BOTH {
            let class = file.load()?;
            check_refused(vm, route, &class, file, &[flaw])?;
            route.install(vm, &class, &revised(file))?;
            check_eq!(text(&class)?, NEW);
        }
    }
    Ok(())
}

/// A batch installs all of its classes, or none if any one of them is refused.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn batch_is_all_or_nothing(vm: &Vm) -> Outcome {
    for route in Route::BOTH {
        let file = nested_file("Shape")?;
        let classes = [file.load()?, file.load()?, file.load()?];
        let versions =
            ["first", "second", "third"].map(|text| file.replacing(OLD, text).to_bytes());
        let good: Vec<_> = classes.iter().zip(versions.iter().map(Vec::as_slice)).collect();
        let texts = || classes.iter().map(text).collect::<agent::Result<Vec<_>>>();
        let bad = file.with(|file| give_empty_body(file, "text")).to_bytes();
        let array = Object::find_class("[I")?;
        for position in 0..good.len() {
            let install_with = |element| {
                let mut batch = good.clone();
                batch[position] = element;
                route.install_all(vm, &batch)
            };
            check_err!(install_with((&classes[position], &bad[..])), FAILS_VERIFICATION);
            check_err!(install_with((&array, &bad[..])), UNMODIFIABLE_CLASS);

            check_eq!(texts()?, [OLD; 3], "the texts after {route:?} refused {position}");
        }
        route.install_all(vm, &[])?;
        route.install_all(vm, &good)?;
        check_eq!(texts()?, ["first", "second", "third"]);
    }
    Ok(())
}

/// An object that is no class is invalid, wherever in the batch it stands.
#[jvm_test(
    capabilities = [can_redefine_classes, can_retransform_classes],
    covers = ["RedefineClasses", "RetransformClasses"],
)]
fn other_objects_are_invalid_classes(vm: &Vm) -> Outcome {
    let file = nested_file("Shape")?;
    // A JVM that does not check finds zeros where it expects a class's fields, on every run.
    let no_class = <i64 as agent::Primitive>::new_array(&[0; 64])?;
    let (class, bytes) = (file.load()?, revised(&file).to_bytes());
    for route in [Route::Retransform, Route::Redefine] {
        let result = route.install_all(vm, &[(&class, &bytes), (&no_class, &bytes)]);
        check_err!(result, INVALID_CLASS, "{route:?} of an array");
        check_eq!(text(&class)?, OLD);
    }
    Ok(())
}

/// A negative count is illegal, and a definition has to have bytes.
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
    // SAFETY: the specification promises an error for each of these arguments.
    unsafe {
        check_err!(vm.raw.RedefineClasses(-1, &good), ILLEGAL_ARGUMENT);
        check_err!(vm.raw.RetransformClasses(-1, &class.raw()), ILLEGAL_ARGUMENT);
        check_err!(vm.raw.RedefineClasses(2, [good, without_bytes].as_ptr()), NULL_POINTER);
    }
    check_eq!(text(&class)?, OLD);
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
