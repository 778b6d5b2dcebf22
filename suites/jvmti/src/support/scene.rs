//! Gives a guest's objects names and tags, and puts what a heap walk says about them into lines.
//!
//! A line starts with the object that it is about, or with the referrer: `top Field(0) left`,
//! `top Field(1) = Int(1)`, `top Object`. `*` is a heap root and `?` an untagged object. A wrong
//! size, length or class tag is added to the line, which then matches no expectation.

use jvm_conform_case::agent::{
    HeapDetail, HeapReferrer, HeapReport, LegacyHeapDetail, LegacyHeapReport,
};
use jvm_conform_case::prelude::*;

/// A tag that differs from its neighbours in both halves, and has the sign bit.
pub fn wide_tag(number: usize) -> i64 {
    i64::MIN + (number as i64 + 1) * 0x1_0000_0001
}

/// A static field of the guest (`top`), a nested class (`Node`) or any class (`[S`, `java/..`).
pub fn find(vm: &Vm, name: &str) -> Outcome<Object> {
    Ok(if name.contains(['/', '[']) {
        Object::find_class(name)?
    } else if name.starts_with(char::is_uppercase) {
        vm.nested(name)?
    } else {
        vm.get(name)?
    })
}

struct Actor {
    name: &'static str,
    tag: i64,
    class_tag: i64,
    /// `None` for a class, whose size has a case of its own.
    size: Option<i64>,
    length: i32,
}

/// It holds no reference to the objects, so it adds no roots.
pub struct Scene(Vec<Actor>);

impl Scene {
    /// Tags the objects that [`find`] finds under these names, which spaces separate.
    pub fn tag(vm: &Vm, names: &'static str) -> Outcome<Self> {
        let names: Vec<&str> = names.split_whitespace().collect();
        let objects = names.iter().map(|name| find(vm, name)).collect::<Outcome<Vec<_>>>()?;
        let get_length = Object::find_class("java/lang/reflect/Array")?.method("getLength")?;
        let mut actors = Vec::new();
        for (number, (name, object)) in names.into_iter().zip(&objects).enumerate() {
            let class = object.class()?;
            let signature = vm.get_class_signature(&class)?.signature;
            vm.set_tag(object, wide_tag(number))?;
            actors.push(Actor {
                name,
                tag: wide_tag(number),
                class_tag: objects.iter().position(|other| *other == class).map_or(0, wide_tag),
                size: (signature != "Ljava/lang/Class;").then_some(vm.get_object_size(object)?),
                length: if signature.starts_with('[') { get_length.call(object)? } else { -1 },
            });
        }
        Ok(Self(actors))
    }

    pub fn tag_of(&self, name: &str) -> i64 {
        self.0.iter().find(|actor| actor.name == name).expect("the scene has this name").tag
    }

    fn actor(&self, tag: i64) -> Option<&Actor> {
        self.0.iter().find(|actor| actor.tag == tag)
    }

    pub fn name(&self, tag: i64) -> String {
        match self.actor(tag) {
            Some(actor) => actor.name.to_owned(),
            None if tag == 0 => "?".to_owned(),
            None => format!("{tag:#x}"),
        }
    }

    /// The object's name, and whatever is wrong in what was said about it.
    fn judged(&self, tag: i64, class_tag: i64, size: Option<i64>, length: Option<i32>) -> String {
        let mut text = self.name(tag);
        let Some(actor) = self.actor(tag) else { return text };
        let facts = [
            ("class tag", Some(class_tag), Some(actor.class_tag)),
            ("size", size, actor.size),
            ("length", length.map(i64::from), Some(actor.length.into())),
        ];
        for fact in facts {
            if let (what, Some(reported), Some(right)) = fact
                && reported != right
            {
                text += &format!(" (with the {what} {reported}, not {right})");
            }
        }
        text
    }

    /// The line of a report that involves a tagged object.
    pub fn line(&self, report: &HeapReport) -> Option<String> {
        let is_tagged_referrer = matches!(
            report.detail,
            HeapDetail::Reference { referrer: HeapReferrer::Object { tag, .. }, .. } if tag != 0
        );
        if report.tag == 0 && !is_tagged_referrer {
            return None;
        }
        let subject = |length| self.judged(report.tag, report.class_tag, report.size, length);
        Some(match &report.detail {
            HeapDetail::Object { length } => format!("{} Object", subject(Some(*length))),
            HeapDetail::Field { kind, value } => format!("{} {kind:?} = {value:?}", subject(None)),
            HeapDetail::Array { element_type, length, bytes } => {
                format!("{} = {element_type}{bytes:?}", subject(Some(*length)))
            }
            HeapDetail::String { units } => format!("{} = String{units:x?}", subject(None)),
            HeapDetail::Reference { kind, length, referrer } => {
                let referrer = match *referrer {
                    HeapReferrer::Root { .. } => "*".to_owned(),
                    HeapReferrer::Itself { class_tag } => {
                        self.judged(report.tag, class_tag, None, None)
                    }
                    HeapReferrer::Object { tag, .. } if tag == report.tag => {
                        format!("{} (with two places for one tag)", self.name(tag))
                    }
                    HeapReferrer::Object { tag, class_tag } => {
                        self.judged(tag, class_tag, None, None)
                    }
                };
                format!("{referrer} {kind:?} {}", subject(Some(*length)))
            }
        })
    }

    /// The same for a report of JVMTI 1.0.
    pub fn legacy_line(&self, report: &LegacyHeapReport) -> Option<String> {
        let subject = || self.judged(report.tag, report.class_tag, Some(report.size), None);
        match report.detail {
            LegacyHeapDetail::Reference { kind, referrer_tag, index }
                if report.tag != 0 || referrer_tag != 0 =>
            {
                let index = if index == -1 { String::new() } else { format!("({index})") };
                Some(format!("{} {kind:?}{index} {}", self.name(referrer_tag), subject()))
            }
            _ if report.tag == 0 => None,
            LegacyHeapDetail::Root { kind } | LegacyHeapDetail::Stack { kind, .. } => {
                Some(format!("* {kind:?} {}", subject()))
            }
            _ => Some(format!("{} Object", subject())),
        }
    }
}

pub fn first_word(line: &str) -> &str {
    line.split(' ').next().unwrap_or_default()
}

/// The lines that start with one of these names.
pub fn about(lines: &[String], names: &str) -> Vec<String> {
    let is_wanted = |line: &&String| names.split_whitespace().any(|name| name == first_word(line));
    lines.iter().filter(is_wanted).cloned().collect()
}

/// For a snapshot, since a walk may take any order.
pub fn sorted(mut lines: Vec<String>) -> String {
    lines.sort();
    lines.join("\n")
}

/// Both have the same lines equally often, in any order.
#[track_caller]
pub fn check_lines(
    what: &str,
    mut actual: Vec<String>,
    expected: impl IntoIterator<Item = impl AsRef<str>>,
) -> Outcome {
    let mut missing = Vec::new();
    for line in expected {
        match actual.iter().position(|other| other == line.as_ref()) {
            Some(index) => drop(actual.remove(index)),
            None => missing.push(line.as_ref().to_owned()),
        }
    }
    actual.sort();
    check!(
        missing.is_empty() && actual.is_empty(),
        "{what}: missing {missing:?}, unexpected {actual:?}"
    );
    Ok(())
}
