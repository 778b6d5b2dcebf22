//! Which bytes `RetransformClasses` starts from, and who gets to change them.

pub mod equivalence;

use crate::redefinition::{NEW, OLD, nested_file, revised};
use crate::support::definer::{Define, new_loader};
use crate::support::route::{Route, environment};
use crate::support::specimens::{Specimen, check_same_items, guest_specimens, specimens};
use equivalence::check_equivalent;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::access::FINAL;
use jvm_conform_classes::{ClassFile, MethodCode, words};
use std::collections::BTreeSet;

/// Whether the hook was called for the class that is being retransformed, and not for one that
/// the JVM loads meanwhile.
fn is_retransformation(env: Jvmti, event: &ClassFileLoadHook) -> agent::Result<bool> {
    let Some(class) = &event.class_being_redefined else { return Ok(false) };
    let signature = env.get_class_signature(class)?.signature;
    Ok(event.name.as_ref().is_none_or(|name| signature[1..].starts_with(name)))
}

/// Retransforms a class without changing it, and returns the bytes that the hook was offered.
pub fn offered(vm: &Vm, class: &Class) -> Outcome<Vec<u8>> {
    let offers =
        vm.record(|env, event| Ok(is_retransformation(env, &event)?.then_some(event.class_data)))?;
    vm.retransform_classes(&[class])?;
    Ok(offers.only()?)
}

/// Has an environment put a mark before the `!` in the text of each version of `Shape`.
pub fn mark_shapes(env: Jvmti, mark: &'static str) -> agent::Result<()> {
    env.transform_classes(move |event| {
        if !event.name.as_ref().is_some_and(|name| name.ends_with("$Shape")) {
            return Ok(None);
        }
        let file = ClassFile::parse(&event.class_data)
            .map_err(|failure| agent::Error::Malformed(failure.message))?;
        Ok(Some(file.replacing("!", &format!("{mark}!")).to_bytes()))
    })
}

/// A version of `Shape` whose text takes marks.
pub fn shape(text: &str) -> Outcome<ClassFile> {
    Ok(nested_file("Shape")?.replacing(OLD, &format!("{text}!")))
}

pub fn text(class: &Class) -> agent::Result<String> {
    class.call_static("text", ())
}

/// The hook is offered the class as it was defined, but for layout and missing attributes, even
/// before it is linked or after it has run. The bytes verify, and compute the same.
#[jvm_test(
    assumes = [NoOtherTransformer],
    capabilities = [can_retransform_classes],
    covers = ["RetransformClasses", "ClassFileLoadHook"],
)]
fn offered_bytes_are_the_class(vm: &Vm) -> Outcome {
    let instructions = Object::find_class("classes/Specimens$Instructions")?;
    let result: i64 = instructions.call_static("exercise", ())?;
    let copy = ClassFile::parse(&offered(vm, &instructions)?)?;
    let unlinked = copy.define_in(&new_loader()?)?;
    check_equivalent(&offered(vm, &unlinked)?, &copy)?;
    for Specimen { class, file } in specimens()? {
        check_equivalent(&offered(vm, &class)?, &file)?;
    }
    for class in [unlinked, instructions] {
        check_eq!(class.call_static::<i64>("exercise", ())?, result);
    }
    Ok(())
}

/// Each retransformation starts afresh: what a capable agent did before, at the load or later, is
/// undone unless it does it again.
#[jvm_test(capabilities = [can_retransform_classes], covers = ["RetransformClasses", "ClassFileLoadHook"])]
fn earlier_transformations_are_undone(vm: &Vm) -> Outcome {
    let untouched_at_load = shape("")?.load()?;
    mark_shapes(**vm, "load")?;
    let marked_at_load = shape("")?.load()?;
    check_eq!(text(&marked_at_load)?, "load!");
    let classes = [&untouched_at_load, &marked_at_load];
    for mark in ["first", "second"] {
        mark_shapes(**vm, mark)?;
        vm.retransform_classes(&classes)?;
        check_eq!([text(classes[0])?, text(classes[1])?], [&*format!("{mark}!"); 2]);
    }
    vm.transform_classes(|_| Ok(None))?;
    vm.retransform_classes(&classes)?;
    check_eq!([text(classes[0])?, text(classes[1])?], ["!"; 2]);
    Ok(())
}

/// An incapable agent is not asked again. What it did at the load is kept for the capable ones.
#[jvm_test(capabilities = [can_retransform_classes], covers = ["RetransformClasses", "ClassFileLoadHook"])]
fn incapable_agents_keep_their_result(vm: &Vm) -> Outcome {
    let (incapable, capable) = (environment(false)?, environment(true)?);
    mark_shapes(incapable, "kept ")?;
    mark_shapes(capable, "undone ")?;
    let class = shape("")?.load()?;
    check_eq!(text(&class)?, "kept undone !");
    mark_shapes(incapable, "unasked ")?;
    mark_shapes(capable, "again ")?;
    vm.retransform_classes(&[&class])?;
    check_eq!(text(&class)?, "kept again !");
    Ok(())
}

/// After a redefinition, retransformation starts from the redefinition's bytes.
#[jvm_test(
    capabilities = [can_retransform_classes, can_redefine_classes],
    covers = ["RetransformClasses", "RedefineClasses"],
)]
fn redefinition_is_the_new_start(vm: &Vm) -> Outcome {
    let file = nested_file("Shape")?;
    let class = file.load()?;
    Route::Redefine.install(vm, &class, &revised(&file))?;
    check_equivalent(&offered(vm, &class)?, &revised(&file))?;
    check_eq!(text(&class)?, NEW);
    Ok(())
}

/// A class that a capable agent has changed, and whose first bytes the JVM has had to keep, also
/// starts from its latest redefinition.
#[jvm_test(
    capabilities = [can_retransform_classes, can_redefine_classes],
    covers = ["RetransformClasses", "RedefineClasses"],
)]
fn redefinition_replaces_the_kept_bytes(vm: &Vm) -> Outcome {
    Findings::of([true, false], |is_hooked| {
        mark_shapes(**vm, "")?;
        let class = shape("loaded")?.load()?;
        vm.set_event_notification_mode(is_hooked, ClassFileLoadHook::KIND.number, None)?;
        Route::Redefine.install(vm, &class, &shape("redefined")?)?;
        check_eq!(text(&class)?, "redefined!");
        mark_shapes(**vm, " and marked")?;
        vm.retransform_classes(&[&class])?;
        check_eq!(text(&class)?, "redefined and marked!", "the retransformed text");
        Ok(())
    })
}

/// The names of the attributes in a file that tell of its source, its signature or its members.
fn readable_attributes(file: &ClassFile) -> Outcome<BTreeSet<String>> {
    let mut attributes = file.attributes.0.clone();
    for member in file.fields.iter().chain(&file.methods) {
        attributes.extend(member.attributes.0.clone());
        attributes
            .extend(MethodCode::of(member, &file.pool)?.into_iter().flat_map(|it| it.attributes.0));
    }
    let unread =
        ["RuntimeInvisible", "Deprecated", "EnclosingMethod", "Synthetic", "StackMapTable"];
    let names = attributes.into_iter().map(|(name, _)| name);
    Ok(names.filter(|name| !unread.iter().any(|start| name.starts_with(start))).collect())
}

/// A retransformation that changes nothing keeps the answers of JVMTI and reflection, unless an
/// attribute is missing from the offered bytes. That is allowed, and is observed.
#[jvm_test(
    assumes = [NoOtherTransformer],
    capabilities = [
        can_retransform_classes, can_get_line_numbers, can_access_local_variables,
        can_get_source_file_name, can_get_source_debug_extension,
    ],
    covers = ["RetransformClasses"],
)]
fn unchanged_class_keeps_its_attributes(vm: &Vm) -> Outcome {
    let mut specimens = guest_specimens()?;
    specimens.push(Specimen::load(
        nested_file("Tables")?.with(|file| file.set_debug_extension("SMAP")),
    )?);
    specimens.push(Specimen::named("redefinition/Versions$TablesTwin")?);
    let reflection = Object::find_class("redefinition/Reflection")?.method("members")?;
    let mut all_lost = BTreeSet::new();
    for specimen in &specimens {
        let class = &specimen.class;
        let about_the_class = || {
            (
                vm.get_class_signature(class),
                vm.get_class_modifiers(class),
                vm.get_source_file_name(class),
                vm.get_source_debug_extension(class),
            )
        };
        let (before, members) = (about_the_class(), reflection.call::<Vec<String>>(class)?);
        let new = Specimen { class: class.clone(), file: ClassFile::parse(&offered(vm, class)?)? };
        let lost = &readable_attributes(&specimen.file)? - &readable_attributes(&new.file)?;
        if lost.is_empty() {
            check_eq!(about_the_class(), before);
            check_same_items(
                reflection.call(class)?,
                members,
                &format!("the members of {class:?}"),
            )?;
        }
        let due = if lost.is_empty() { specimen } else { &new };
        due.check_line_numbers(vm)?;
        due.check_local_variables(vm)?;
        all_lost.extend(lost);
    }
    vm.observe("missing attributes", format_args!("{all_lost:?}"));
    Ok(())
}

/// A retransformation keeps the names and flags of parameters if it offers their attribute. Whether
/// it does is observed.
#[jvm_test(capabilities = [can_retransform_classes], covers = ["RetransformClasses"])]
fn unchanged_class_keeps_its_parameter_names(vm: &Vm) -> Outcome {
    let mut file = nested_file("Tables")?;
    let parameters = [vec![1], words(&[file.pool.add_text("amount"), FINAL])].concat();
    file.method("compute").attributes.set("MethodParameters", parameters);
    let class = file.load()?;
    let parameter = Object::find_class("redefinition/Reflection")?.method("parameter")?;
    check_eq!(parameter.call::<String>(&class)?, "final int amount", "the parameter before");
    let mut offer = ClassFile::parse(&offered(vm, &class)?)?;
    let is_kept = offer.method("compute").attributes.get("MethodParameters").is_some();
    vm.observe("MethodParameters", if is_kept { "kept" } else { "missing" });
    let due = if is_kept { "final int amount" } else { "int arg0" };
    check_eq!(parameter.call::<String>(&class)?, due, "the parameter after");
    Ok(())
}

/// A record and its sealed interface are offered as valid classes, whether or not the annotations
/// of the components are visible at run time.
#[jvm_test(
    requires = "jdk >= 17",
    assumes = [NoOtherTransformer],
    guest = "retransformation.Records",
    capabilities = [can_retransform_classes],
    each(record = ["Visible", "Invisible"]),
    covers = ["RetransformClasses", "ClassFileLoadHook"],
)]
fn records_are_offered_as_valid_classes(vm: &Vm, record: &'static str) -> Outcome {
    let before: String = vm.call("describe", &vm.nested(record)?)?;
    let mut findings = Findings::default();
    for name in ["Figure", record] {
        let Specimen { class, file } =
            Specimen::named(&format!("retransformation/Records${name}"))?;
        let offer = offered(vm, &class).map_err(|failure| failure.within(name));
        findings.check(|| check_equivalent(&offer?, &file));
    }
    findings.check(|| {
        check_eq!(vm.call::<String>("describe", &vm.nested(record)?)?, before);
        Ok(())
    });
    findings.verdict()
}

/// A class that the JVM loads in the course of a retransformation is offered as a load.
#[jvm_test(
    assumes = [NoOtherJavaCode],
    capabilities = [can_retransform_classes],
    covers = ["ClassFileLoadHook"],
)]
fn classes_loaded_meanwhile_are_not_being_redefined(vm: &Vm) -> Outcome {
    let class = Object::find_class("java/util/BitSet")?;
    let names =
        vm.record(|_, event: ClassFileLoadHook| Ok(event.class_being_redefined.and(event.name)))?;
    vm.retransform_classes(&[&class])?;
    let (own, others): (Vec<_>, Vec<_>) =
        names.take().into_iter().partition(|name| name == "java/util/BitSet");
    check_eq!(own.len(), 1, "the number of offers of the retransformed class");
    Findings::of(others, |name| fail!("{name} was loaded, but offered as a class being redefined"))
}

/// One call retransforms all of the JDK's core classes, and offers each of them once.
#[jvm_test(
    capabilities = [can_retransform_classes],
    covers = ["RetransformClasses", "IsModifiableClass", "ClassFileLoadHook"],
)]
fn core_classes_can_be_retransformed_at_once(vm: &Vm) -> Outcome {
    let (mut classes, mut names) = (Vec::new(), Vec::new());
    for class in vm.get_class_loader_classes(None)? {
        let signature = vm.get_class_signature(&class)?.signature;
        if signature.starts_with("Ljava/") && vm.is_modifiable_class(&class)? {
            names.push(signature[1..signature.len() - 1].to_owned());
            classes.push(class);
        }
    }
    check_within!(classes.len(), 100.., "the number of modifiable core classes");
    let offers = vm.record(|env, event| {
        Ok(is_retransformation(env, &event)?.then_some(event.name).flatten())
    })?;
    vm.retransform_classes(&classes.iter().collect::<Vec<_>>())?;
    check_same_items(offers.take(), names, "the offered classes")
}

/// The class of a lambda may be modifiable or not, but `IsModifiableClass` tells which.
#[jvm_test(
    guest = "classes.Specimens",
    capabilities = [can_retransform_classes],
    covers = ["IsModifiableClass", "RetransformClasses"],
)]
fn lambda_class_is_as_modifiable_as_it_claims(vm: &Vm) -> Outcome {
    let class: Class = vm.call("lambdaClass", ())?;
    if vm.is_modifiable_class(&class)? {
        ClassFile::parse(&offered(vm, &class)?)?;
    } else {
        check_err!(vm.retransform_classes(&[&class]), UNMODIFIABLE_CLASS);
    }
    check_eq!(vm.call::<Class>("lambdaClass", ())?, class);
    Ok(())
}
