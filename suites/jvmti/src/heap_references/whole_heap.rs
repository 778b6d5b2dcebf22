//! The fields of the JDK's own classes, to some of which a JVM adds or from which it hides others.

use jvm_conform_case::agent::{
    ClassStatus, HeapDetail, HeapQuery, HeapReferenceKind, HeapReferrer, HeapReport, HeapVisit,
    Result,
};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::access::STATIC;
use std::collections::{BTreeMap, BTreeSet};

/// A field as a walk shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    index: i32,
    is_static: bool,
    /// The descriptor's letter, with `L` for arrays too.
    kind: char,
}

/// The field that is reported, if any, with the tag of the class whose fields the index counts.
fn reported(report: &HeapReport) -> Option<(i64, Slot)> {
    let (reference, kind, tag, class_tag) = match &report.detail {
        HeapDetail::Field { kind, value } => (kind, value.letter(), report.tag, report.class_tag),
        HeapDetail::Reference { kind, referrer, .. } => match *referrer {
            HeapReferrer::Object { tag, class_tag } => (kind, 'L', tag, class_tag),
            HeapReferrer::Itself { class_tag } => (kind, 'L', report.tag, class_tag),
            HeapReferrer::Root { .. } => return None,
        },
        _ => return None,
    };
    match *reference {
        HeapReferenceKind::Field(index) => {
            Some((class_tag, Slot { index, is_static: false, kind }))
        }
        HeapReferenceKind::StaticField(index) => Some((tag, Slot { index, is_static: true, kind })),
        _ => None,
    }
}

/// The class's fields, with their names, numbered as the specification says.
fn declared(vm: &Vm, class: &Class) -> Result<BTreeMap<Slot, String>> {
    let mut lineage = vec![class.clone()];
    while let Some(parent) = lineage[0].superclass()? {
        lineage.insert(0, parent);
    }
    let (mut interfaces, mut unread) = (Vec::new(), lineage.clone());
    while let Some(heir) = unread.pop() {
        for interface in vm.get_implemented_interfaces(&heir)? {
            if !interfaces.contains(&interface) {
                interfaces.push(interface.clone());
                unread.push(interface);
            }
        }
    }
    let (mut index, mut slots) = (0, BTreeMap::new());
    for interface in &interfaces {
        index += vm.get_class_fields(interface)?.len() as i32;
    }
    for holder in &lineage {
        for field in vm.get_class_fields(holder)? {
            let name = vm.get_field_name(holder, field)?;
            let is_static = vm.get_field_modifiers(holder, field)? & i32::from(STATIC) != 0;
            let kind = name.signature.chars().next().filter(|it| *it != '[').unwrap_or('L');
            slots.insert(Slot { index, is_static, kind }, name.name);
            index += 1;
        }
    }
    Ok(slots)
}

/// For each reachable object and class, the index of a reported field leads through `GetClassFields`
/// to a field of that type, and each primitive field of an instance is reported.
#[jvm_test(
    assumes = [OwnJvm],
    guest = "heap_references.Special",
    capabilities = [can_tag_objects],
    covers = ["FollowReferences", "GetClassFields"],
)]
fn indices_agree_with_the_fields_of_each_class(vm: &Vm) -> Outcome {
    let mut classes = Vec::new();
    for class in vm.get_loaded_classes()? {
        if vm.get_class_status(&class)?.contains(ClassStatus::PREPARED) {
            vm.set_tag(&class, classes.len() as i64 + 1)?;
            classes.push(class);
        }
    }
    let mut seen: BTreeMap<i64, BTreeSet<Slot>> = BTreeMap::new();
    vm.follow_references(HeapQuery::EVERYTHING, None, |report| {
        if let Some((tag @ 1.., slot)) = reported(report) {
            seen.entry(tag).or_default().insert(slot);
        }
        HeapVisit::OBJECTS
    })?;
    check_within!(seen.len(), 100.., "the number of classes with a reported field");
    Findings::of(seen, |(tag, slots)| {
        let class = &classes[tag as usize - 1];
        let (name, fields) = (vm.get_class_signature(class)?.signature, declared(vm, class)?);
        if let Some(slot) = slots.iter().find(|slot| !fields.contains_key(slot)) {
            let field = fields.iter().find(|(it, _)| it.index == slot.index).map(|it| it.1);
            fail!("the index of a field of {name} is wrong: {slot:?} leads to {field:?}");
        }
        let has_instance = slots.iter().any(|slot| !slot.is_static);
        let mut due =
            fields.iter().filter(|(it, _)| has_instance && !it.is_static && it.kind != 'L');
        match due.find(|(slot, _)| !slots.contains(slot)) {
            Some((_, field)) => fail!("the field {field} of {name} is not reported"),
            None => Ok(()),
        }
    })
}
