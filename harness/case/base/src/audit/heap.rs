//! The rules for each root and each reference between objects.

use super::classes::TaggedClass;
use super::layout::Field;
use crate::agent::HeapReferenceKind as Kind;
use crate::agent::{
    HeapCallbacks, HeapDetail, HeapQuery, HeapReferrer, HeapReport, HeapVisit, Thread,
};
use crate::{Findings, Outcome, Vm, check, check_eq};

/// A case may fill its heap with millions of objects, of which the rest would tell nothing new.
const MOST_REFERENCES: u32 = 500_000;

/// The tag of each thread.
const THREAD: i64 = -1;

/// Gives the threads that it has met, since no function lists the virtual ones.
pub(super) fn audit(
    vm: Vm,
    classes: &[TaggedClass],
    findings: &mut Findings,
) -> Outcome<Vec<Thread>> {
    let mut references = 0;
    let query = HeapQuery::only(HeapCallbacks::REFERENCE | HeapCallbacks::FIELD);
    vm.follow_references(query, None, |report| {
        check_index(report, classes, findings);
        // A class that was loaded meanwhile has no tag.
        match usize::try_from(report.class_tag).ok().filter(|tag| *tag <= classes.len()) {
            Some(0) => {}
            Some(tag) => {
                check_reference(report, &classes[tag - 1], findings);
                if classes[tag - 1].is_thread {
                    report.tag = THREAD;
                }
            }
            None => findings.rule("class tag", || crate::fail!("{} was not set", report.class_tag)),
        }
        references += 1;
        if references < MOST_REFERENCES { HeapVisit::OBJECTS } else { HeapVisit::ABORT }
    })?;
    Ok(vm.get_objects_with_tags(&[THREAD])?.into_iter().map(|(thread, _)| thread).collect())
}

/// `class` is that of the object referred to.
fn check_reference(report: &HeapReport, class: &TaggedClass, findings: &mut Findings) {
    let HeapDetail::Reference { kind, length, referrer } = report.detail else { return };
    let signature = &class.signature;
    let is_class = signature == "Ljava/lang/Class;";
    let (rule, fits) = match kind {
        Kind::SystemClass => ("SYSTEM_CLASS root", is_class),
        Kind::Thread => ("THREAD root", class.is_thread),
        Kind::ClassLoader => ("CLASS_LOADER reference", class.is_loader),
        Kind::Class | Kind::Superclass | Kind::Interface => ("reference to a class", is_class),
        _ => ("", true),
    };
    findings.rule(rule, || {
        check!(fits, "it refers to an instance of {signature}");
        Ok(())
    });
    findings.rule("array length", || {
        let fits = if signature.starts_with('[') { length >= 0 } else { length == -1 };
        check!(fits, "it is {length} for an instance of {signature}");
        Ok(())
    });
    findings.rule("referrer", || {
        let is_root = matches!(referrer, HeapReferrer::Root { .. });
        check!(is_root == kind.is_root(), "{kind:?} comes from {referrer:?}");
        if let (Kind::Class, HeapReferrer::Object { class_tag, .. }) = (kind, referrer) {
            check_eq!(class_tag, report.tag, "the tag of its class");
        }
        Ok(())
    });
}

/// The index of a field denotes one of the reported kind.
fn check_index(report: &HeapReport, classes: &[TaggedClass], findings: &mut Findings) {
    let (kind, letter, (tag, class_tag)) = match &report.detail {
        HeapDetail::Field { kind, value } => {
            (*kind, value.letter(), (report.tag, report.class_tag))
        }
        HeapDetail::Reference { kind, referrer, .. } => match *referrer {
            HeapReferrer::Object { tag, class_tag } => (*kind, 'L', (tag, class_tag)),
            HeapReferrer::Itself { class_tag } => (*kind, 'L', (report.tag, class_tag)),
            HeapReferrer::Root { .. } => return,
        },
        _ => return,
    };
    let (index, holder, is_static) = match kind {
        Kind::Field(index) => (index, class_tag, false),
        Kind::StaticField(index) => (index, tag, true),
        _ => return,
    };
    let class = classes.get((holder as usize).wrapping_sub(1));
    if let Some(TaggedClass { signature, fields: Some(fields), .. }) = class {
        let declared = fields.get(index as usize).copied().flatten();
        if declared != Some(Field { letter, is_static }) {
            findings.rule("index of a field", || {
                crate::fail!("{kind:?} of {signature} has the type {letter}, but is {declared:?}")
            });
        }
    }
}
