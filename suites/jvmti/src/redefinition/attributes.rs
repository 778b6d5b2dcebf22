//! What JVMTI and reflection say about a class once it has a new version.

use super::{nested_file, twin_file};
use crate::support::definer::Define;
use crate::support::route::Route;
use crate::support::specimens::{Specimen, UNUSUAL, check_same_items, constant_pool, method_key};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, MethodCode, disassemble};

/// Bytecodes, tables, generic signatures and annotations of members are those of the new version,
/// and each id stays with its method although the overloads have changed places.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "redefinition.Versions",
    capabilities = [can_get_bytecodes, can_get_constant_pool, can_get_line_numbers, can_access_local_variables],
    each(route = Route::BOTH),
    covers = ["GetBytecodes", "GetConstantPool", "GetLineNumberTable", "GetLocalVariableTable"],
)]
fn members_have_the_new_attributes(vm: &Vm, route: Route) -> Outcome {
    let old = Specimen { class: vm.nested("Tables")?, file: nested_file("Tables")? };
    let ids: Vec<_> =
        old.methods(vm)?.into_iter().map(|(method, id, _)| (id, method.key())).collect();
    let reflection = Object::find_class("redefinition/Reflection")?.method("members")?;
    reflection.call::<()>(&old.class)?;
    let new = Specimen { class: old.class.clone(), file: twin_file("Tables")? };
    route.install(vm, &new.class, &new.file)?;
    for (id, key) in ids {
        check_eq!(method_key(vm, id)?, key, "the method of an id from before");
    }
    new.check_bytecodes(vm)?;
    new.check_line_numbers(vm)?;
    new.check_local_variables(vm)?;
    for (method, id, label) in new.methods(vm)? {
        check_eq!(vm.get_method_name(id)?, method.names(&new.file.pool)?, "{label}");
    }
    let expected: Vec<String> = reflection.call(&vm.nested("TablesTwin")?)?;
    check_same_items(reflection.call(&new.class)?, expected, "the reflected members")
}

/// With the capability for it, methods are listed in the order of the new class file.
#[jvm_test(
    capabilities = [can_redefine_classes, can_maintain_original_method_order],
    covers = ["RedefineClasses", "GetClassMethods"],
)]
fn methods_take_the_new_order(vm: &Vm) -> Outcome {
    Findings::of([("Shape", "distinct"), ("Tables", "overloaded")], |(name, kind)| {
        let mut specimen = Specimen::load(nested_file(name)?)?;
        for _ in 0..specimen.file.methods.len() {
            specimen.file.methods.rotate_left(1);
            Route::Redefine.install(vm, &specimen.class, &specimen.file)?;
            let declared: Vec<_> =
                specimen.file.methods.iter().map(|method| method.key()).collect();
            let listed = specimen.listed_methods(vm)?;
            check_same_items(listed.clone(), declared.clone(), &format!("the {kind} methods"))?;
            if let Some((listed, due)) = listed.iter().zip(&declared).find(|(a, b)| a != b) {
                fail!("the order of {kind} methods has `{listed}` where the new file has `{due}`");
            }
        }
        Ok(())
    })
}

/// A JVM may lengthen instructions to merge the old constants with the new. Lines, variables and
/// handlers then still belong to the same instructions.
#[jvm_test(
    capabilities = [
        can_redefine_classes, can_get_bytecodes, can_get_constant_pool, can_get_line_numbers,
        can_access_local_variables,
    ],
    covers = ["RedefineClasses", "GetLineNumberTable", "GetLocalVariableTable"],
)]
fn tables_follow_moved_instructions(vm: &Vm) -> Outcome {
    let mut crowded = nested_file("Tables")?;
    for number in 0..300 {
        crowded.pool.add_string(&number.to_string());
    }
    let (class, mut file) = (crowded.load()?, twin_file("Tables")?);
    Route::Redefine.install(vm, &class, &file)?;
    let (method, declared) = (class.method("compute")?, file.method("compute").clone());
    check_eq!(method.call::<String>(2)?, "[round, round, caught]");
    let Some(code) = MethodCode::of(&declared, &file.pool)? else { fail!("compute has no code") };
    let locations = |bytecodes: &[u8], pool| -> Outcome<Vec<i64>> {
        let starts = disassemble(bytecodes, pool)?.into_iter().map(|(location, _)| location);
        Ok(starts.chain([bytecodes.len() as i64]).collect())
    };
    let pool = constant_pool(vm, &class)?;
    let (before, after) = (
        locations(&code.bytecodes, &file.pool)?,
        locations(&vm.get_bytecodes(method.id())?, &pool)?,
    );
    check_eq!(after.len(), before.len(), "the number of instructions");
    let moved = |location| after[before.partition_point(|start| *start < location)];
    let (mut lines, mut variables) = (code.lines()?, code.variables(&file.pool)?);
    lines.iter_mut().for_each(|line| line.start_location = moved(line.start_location));
    for variable in &mut variables {
        let (start, end) =
            (variable.start_location, variable.start_location + i64::from(variable.length));
        (variable.start_location, variable.length) =
            (moved(start), (moved(end) - moved(start)) as i32);
    }
    check_same_items(vm.get_line_number_table(method.id())?, lines, "the lines")?;
    check_same_items(vm.get_local_variable_table(method.id())?, variables, "the local variables")
}

#[derive(Clone, Copy, Debug)]
enum Attribute {
    SourceFile,
    SourceDebugExtension,
    Signature,
}

impl Parameter for Attribute {}

/// An attribute of the class can be added, changed and removed.
#[jvm_test(
    capabilities = [can_redefine_classes, can_get_source_file_name, can_get_source_debug_extension],
    each(attribute = [SourceFile, SourceDebugExtension, Signature]),
    covers = ["RedefineClasses"],
)]
fn class_has_the_new_attribute(vm: &Vm, attribute: Attribute) -> Outcome {
    let bare = ClassFile::empty("Bare");
    let class = bare.load()?;
    let values = [Some("LFirst;"), Some("LSecond;"), None];
    let mut seen = Vec::new();
    for value in values {
        let file = bare.with(|file| match (value, attribute) {
            (None, _) => {}
            (Some(text), Attribute::SourceDebugExtension) => file.set_debug_extension(text),
            (Some(text), _) => file.set_text(&format!("{attribute:?}"), text),
        });
        Route::Redefine.install(vm, &class, &file)?;
        let answer = match attribute {
            Attribute::SourceFile => vm.get_source_file_name(&class).map(Some),
            Attribute::SourceDebugExtension => vm.get_source_debug_extension(&class).map(Some),
            Attribute::Signature => vm.get_class_signature(&class).map(|names| names.generic),
        };
        let is_absent =
            answer.as_ref().is_err_and(|error| error.code() == Some(Code::ABSENT_INFORMATION));
        seen.push(if is_absent { None } else { answer? });
    }
    let seen: Vec<_> = seen.iter().map(|value| value.as_deref().unwrap_or("absent")).collect();
    let due = values.map(|value| value.unwrap_or("absent"));
    check_eq!(seen.join(", "), due.join(", "), "the history of {attribute:?}");
    Ok(())
}

/// The class has the version numbers of its new file.
#[jvm_test(capabilities = [can_redefine_classes], covers = ["RedefineClasses", "GetClassVersionNumbers"])]
fn class_has_the_new_version_numbers(vm: &Vm) -> Outcome {
    let file = ClassFile::empty(UNUSUAL);
    let class = file.load()?;
    Findings::of([(45, 3), (51, 0)], |(major, minor)| {
        Route::Redefine.install(vm, &class, &ClassFile { major, minor, ..file.clone() })?;
        let version = vm.get_class_version_numbers(&class)?;
        check_eq!((version.major, version.minor), (major.into(), minor.into()), "the version");
        Ok(())
    })
}
