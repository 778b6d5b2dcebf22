//! Collects all differences of a case. Its failure opens with the closed list of their kinds, so
//! that the symptom of a known defect stops matching when anything else is lost too.

use super::corpus::UNKNOWN_ATTRIBUTE;
use crate::class_files::{ClassFile, Difference, Fate, Holder, Meaning, replaced};
use jvm_conform_case::prelude::*;
use ristretto_classfile::FieldAccessFlags;
use std::collections::{BTreeMap, BTreeSet};

/// The guest retransforms each class so often.
pub const ROUNDS: u32 = 2;
const LINES: &str = "LineNumberTable";
const EXAMPLES_PER_KIND: usize = 3;

/// A class file, and what is to be found of it in the bytes that are offered.
pub struct Expected<'a> {
    file: ClassFile,
    wanted: &'a dyn Fn(&str) -> bool,
    meaning: Meaning,
    /// Offers that had no difference, and need no second reading.
    faithful: Vec<Vec<u8>>,
}

impl<'a> Expected<'a> {
    pub fn new(bytes: &[u8], wanted: &'a dyn Fn(&str) -> bool) -> Outcome<Self> {
        let file = ClassFile::parse(bytes)?;
        Ok(Self { meaning: Meaning::of(&file, wanted), file, wanted, faithful: Vec::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.meaning.places().next().is_none()
    }

    fn may_lack(&mut self, difference: &Difference) -> bool {
        let place = &difference.place;
        match place.attribute.as_str() {
            "Deprecated" | "EnclosingMethod" | "Synthetic" | UNKNOWN_ATTRIBUTE => true,
            "RuntimeVisibleTypeAnnotations" => place.holder == Holder::Code,
            "ConstantValue" => (self.file.field(place.name.split(' ').next().unwrap_or_default()))
                .is_ok_and(|field| !field.access_flags.contains(FieldAccessFlags::STATIC)),
            other => other.starts_with("RuntimeInvisible"),
        }
    }

    fn has_order_of(&self, offered: &ClassFile) -> bool {
        let names = |file: &ClassFile| -> Vec<Option<Vec<u8>>> {
            let fields = file.fields.iter().map(|it| [it.name_index, it.descriptor_index]);
            let methods = file.methods.iter().map(|it| [it.name_index, it.descriptor_index]);
            let text =
                |index| Some(file.constant_pool.try_get_utf8(index).ok()?.as_bytes().to_vec());
            fields.chain(methods).flatten().map(text).collect()
        };
        names(&self.file) == names(offered)
    }
}

#[derive(Default)]
struct Kind {
    beyond_boot_loader: bool,
    examples: Vec<String>,
}

/// Where a difference was met.
pub struct Origin {
    pub description: String,
    pub in_boot_loader: bool,
}

#[derive(Default)]
pub struct Findings {
    kinds: BTreeMap<String, Kind>,
    absent: BTreeSet<String>,
    reordered: bool,
}

impl Findings {
    pub fn add(&mut self, kind: String, origin: &Origin, detail: impl std::fmt::Display) {
        let kind = self.kinds.entry(kind).or_default();
        kind.beyond_boot_loader |= !origin.in_boot_loader;
        if kind.examples.len() < EXAMPLES_PER_KIND {
            kind.examples.push(format!("{}: {detail}", origin.description));
        }
    }

    pub fn compare_offer(&mut self, expected: &mut Expected, offered: Vec<u8>, origin: &Origin) {
        if expected.faithful.contains(&offered) {
            return;
        }
        // The library gives up at a line between two instructions, which is to hide nothing else.
        let without_lines = || ClassFile::parse(&replaced(&offered, LINES, "UnreadLineTable"));
        let (file, bad_lines) = match ClassFile::parse(&offered) {
            Ok(file) => (file, None),
            Err(error) => match without_lines() {
                Ok(file) => (file, Some(error.message)),
                Err(_) => return self.add("offered bytes malformed".into(), origin, error.message),
            },
        };
        if let Some(error) = bad_lines.as_ref().filter(|_| (expected.wanted)(LINES)) {
            self.add(format!("offered code {LINES} malformed"), origin, error);
        }
        self.reordered |= !expected.has_order_of(&file);
        let mut is_faithful = true;
        for difference in expected.meaning.differences(&Meaning::of(&file, expected.wanted)) {
            if bad_lines.is_some() && difference.place.attribute == LINES {
                continue;
            }
            if difference.fate == Fate::Lost && expected.may_lack(&difference) {
                self.absent.insert(difference.kind());
            } else {
                self.add(format!("offered {}", difference.kind()), origin, difference);
                is_faithful = false;
            }
        }
        expected.faithful.extend(is_faithful.then_some(offered));
    }

    /// The API lets the order of members change.
    pub fn observe_order(&self, jvm: &Jvm) {
        jvm.observe("members keep their order", !self.reordered);
    }

    #[track_caller]
    pub fn verdict(self, jvm: &Jvm) -> Outcome {
        jvm.observe("tolerated", Vec::from_iter(self.absent).join(", "));
        let title = |(name, kind): (&String, &Kind)| {
            format!("{name}{}", if kind.beyond_boot_loader { "" } else { " in the boot loader" })
        };
        let titles: Vec<String> = self.kinds.iter().map(title).collect();
        let examples: Vec<String> = self.kinds.into_values().flat_map(|it| it.examples).collect();
        check!(titles.is_empty(), "found [{}]\n{}", titles.join(", "), examples.join("\n"));
        Ok(())
    }
}
