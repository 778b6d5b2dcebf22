//! Holds the offered bytes against the given ones. Each kind of difference is one finding, however
//! many classes show it.

use super::corpus::UNKNOWN_ATTRIBUTE;
use super::value_class::LOADABLE_DESCRIPTORS;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::access::STATIC;
use jvm_conform_classes::{ClassFile, Difference, Fate, Holder, Meaning, Member, replace_constant};
use std::collections::{BTreeMap, BTreeSet};

/// The guest retransforms each class so often.
pub const ROUNDS: u32 = 2;
const LINES: &str = "LineNumberTable";
const FRAMES: &str = "StackMapTable";

/// A program cannot tell when these are absent, or else reflection is compared too.
const DISPENSABLE: [&str; 9] = [
    "Deprecated",
    "EnclosingMethod",
    "LocalVariableTable",
    "LocalVariableTypeTable",
    "SourceDebugExtension",
    "Synthetic",
    FRAMES,
    LOADABLE_DESCRIPTORS,
    UNKNOWN_ATTRIBUTE,
];

/// Tells `RoundTrip` how often to retransform.
pub fn rounds_flag(rounds: u32) -> String {
    format!("-Drounds={rounds}")
}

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
        let file = ClassFile::parse_input(bytes)?;
        let meaning = Meaning::of(&file, wanted).map_err(|it| Failure::harness(it.message))?;
        Ok(Self { meaning, file, wanted, faithful: Vec::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.meaning.places().next().is_none()
    }

    fn may_lack(&self, difference: &Difference) -> bool {
        let place = &difference.place;
        match place.attribute.as_str() {
            "RuntimeVisibleTypeAnnotations" => place.holder == Holder::Code,
            "ConstantValue" => {
                self.file.fields.iter().any(|it| it.key() == place.name && it.access & STATIC == 0)
            }
            other => DISPENSABLE.contains(&other) || other.starts_with("RuntimeInvisible"),
        }
    }

    fn has_order_of(&self, offered: &ClassFile) -> bool {
        let names = |file: &ClassFile| -> Vec<String> {
            file.fields.iter().chain(&file.methods).map(Member::key).collect()
        };
        names(&self.file) == names(offered)
    }
}

struct Kind {
    beyond_boot_loader: bool,
    example: String,
}

/// Where a difference was met.
pub struct Origin {
    pub description: String,
    pub in_boot_loader: bool,
}

#[derive(Default)]
pub struct Comparison {
    kinds: BTreeMap<String, Kind>,
    absent: BTreeSet<String>,
    reordered: bool,
}

impl Comparison {
    pub fn add(&mut self, kind: String, origin: &Origin, detail: impl std::fmt::Display) {
        let example = format!("{}: {detail}", origin.description);
        let kind = self.kinds.entry(kind).or_insert(Kind { beyond_boot_loader: false, example });
        kind.beyond_boot_loader |= !origin.in_boot_loader;
    }

    /// Whether an offer so far lacked stack maps, without which it need not pass the verifier.
    pub fn lacks_frames(&self) -> bool {
        self.absent.iter().any(|kind| kind.contains(FRAMES))
    }

    pub fn compare_offer(&mut self, expected: &mut Expected, offered: Vec<u8>, origin: &Origin) {
        if expected.faithful.contains(&offered) {
            return;
        }
        let read = |bytes: &[u8]| -> Outcome<_> {
            let file = ClassFile::parse(bytes)?;
            Ok((Meaning::of(&file, expected.wanted)?, file))
        };
        // A line between two instructions is to hide nothing else.
        let without_lines = || read(&replace_constant(&offered, LINES, "UnreadLineTable")?);
        let ((meaning, file), bad_lines) = match read(&offered) {
            Ok(whole) => (whole, None),
            Err(error) => match without_lines() {
                Ok(rest) => (rest, Some(error.message)),
                Err(_) => return self.add("offered bytes malformed".into(), origin, error.message),
            },
        };
        if let Some(error) = bad_lines.as_ref().filter(|_| (expected.wanted)(LINES)) {
            self.add(format!("offered code {LINES} malformed"), origin, error);
        }
        self.reordered |= !expected.has_order_of(&file);
        let mut is_faithful = true;
        for difference in expected.meaning.differences(&meaning) {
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
        let mut findings = Findings::default();
        // The API allows this, but HotSpot has treated it as a bug (JDK-8228604).
        if self.lacks_frames() && jvm.has("vm.hotspot") {
            findings.add(format_args!("the offered bytes lack their {FRAMES}"));
        }
        jvm.observe("tolerated", Vec::from_iter(self.absent).join(", "));
        for (name, Kind { beyond_boot_loader, example }) in self.kinds {
            let scope = if beyond_boot_loader { "" } else { " in the boot loader" };
            findings.add(format_args!("{name}{scope}, first in {example}"));
        }
        findings.verdict()
    }
}
