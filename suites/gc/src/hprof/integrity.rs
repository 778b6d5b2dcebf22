//! What a tool that reads a dump relies on: each id leads to a record.

use super::{Dump, JAVA_FRAME, JNI_LOCAL, OBJECT, SYSTEM_CLASS, THREAD, number};
use jvm_conform_case::prelude::*;
use std::collections::{BTreeSet, HashSet};

/// The depth of a root that belongs to no frame.
const NO_FRAME: u64 = 0xffff_ffff;

impl Dump<'_> {
    /// Each kind of flaw is one finding, however many objects have it.
    pub fn check_integrity(&self) -> Outcome {
        let mut flaws = self.flaws_of_threads();
        let lost = self.holders_of_lost_objects()?;
        flaws.extend(lost.iter().map(|holder| format!("the dump lacks the object of {holder}")));
        for name in self.classes.keys().map(|class| self.name_of(*class)) {
            if name.is_empty() || name.contains(';') && !name.starts_with('[') {
                flaws.insert(format!("a dumped class has the illegal name {name:?}"));
            }
        }
        Findings::of(flaws, |flaw| fail!("{flaw}"))
    }

    fn holders_of_lost_objects(&self) -> Outcome<BTreeSet<String>> {
        let is_lost = |id| id != 0 && !self.objects.contains(&id);
        let (mut holders, mut in_fields) = (BTreeSet::new(), HashSet::new());
        for instance in self.instances.keys() {
            for (class, field, value) in self.values_of(*instance)? {
                in_fields.insert(value);
                if field.basic_type == OBJECT && is_lost(value) {
                    holders.insert(format!(
                        "the field {}.{}",
                        self.name_of(class),
                        self.text(field.name)
                    ));
                }
            }
        }
        for (id, class) in &self.classes {
            let statics = class.statics.iter().filter(|(field, _)| field.basic_type == OBJECT);
            in_fields.extend(statics.clone().map(|(_, value)| *value));
            for (field, _) in statics.filter(|(_, value)| is_lost(*value)) {
                holders.insert(format!(
                    "the static field {} of {}",
                    self.text(field.name),
                    self.name_of(*id)
                ));
            }
            if class.relatives.into_iter().any(is_lost) {
                holders.insert(format!("a relative of the class {}", self.name_of(*id)));
            }
        }
        for (id, (class, elements)) in &self.object_arrays {
            if !self.classes.contains_key(class) {
                holders.insert("an array's class".to_owned());
            }
            // HotSpot has arrays of its own, with archived classes that were never loaded.
            if in_fields.contains(id) && elements.chunks(self.id_size).map(number).any(is_lost) {
                holders.insert(format!("an element of {}", self.name_of(*class)));
            }
        }
        // After a redefinition in the boot loader, 11 has such roots without a record, which hold nothing.
        let roots = self.roots.iter().filter(|it| it.tag != SYSTEM_CLASS && is_lost(it.object));
        holders.extend(roots.map(|root| format!("a root with the tag {:#x}", root.tag)));
        Ok(holders)
    }

    fn flaws_of_threads(&self) -> BTreeSet<String> {
        let (mut flaws, mut objects, mut serials) =
            (BTreeSet::new(), HashSet::new(), HashSet::new());
        let mut demand = |holds: bool, flaw: &str| flaws.extend((!holds).then(|| flaw.to_owned()));
        for root in &self.roots {
            if root.tag == THREAD {
                demand(objects.insert(root.object), "the dump lists a thread twice");
                demand(serials.insert(root.thread), "the dump has two threads with one number");
                demand(self.traces.contains_key(&root.place), "the dump lacks a thread's trace");
            } else if matches!(root.tag, JAVA_FRAME | JNI_LOCAL) {
                let thread = self.thread_of(root);
                demand(thread.is_some(), "the dump lacks the thread of a local");
                let trace = thread.and_then(|thread| self.traces.get(&thread.place));
                let has_frame =
                    root.place == NO_FRAME || (root.place as usize) < trace.map_or(0, Vec::len);
                demand(has_frame, "the dump lacks the frame of a local");
            }
        }
        for id in self.traces.values().flatten() {
            let is_whole = self.frames.get(id).is_some_and(|frame| {
                self.class_serials.contains(&frame.class_serial)
                    && self.texts.contains_key(&frame.method_name)
            });
            demand(is_whole, "the dump lacks a frame, its class or its name");
        }
        flaws
    }
}
