//! What a class file says, attribute by attribute, whatever the layout of its constant pool.

mod reader;

use crate::ClassFile;
use jvm_conform_base::Outcome;
use std::collections::BTreeMap;
use std::fmt;

/// Stands for what is no attribute: a version, flags, names and supertypes.
pub const DECLARATION: &str = "declaration";

/// What can have attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// The class itself.
    Class,
    /// One of its fields.
    Field,
    /// One of its methods.
    Method,
    /// The `Code` attribute of a method.
    Code,
    /// A component of a record.
    Component,
}

/// One attribute of one holder in a class file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The attribute's name, or [`DECLARATION`].
    pub attribute: String,
    /// The kind of thing that has the attribute.
    pub holder: Holder,
    /// The holder's name and descriptor.
    pub name: String,
}

/// What became of an attribute between the expected class file and the actual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Only the expected file has it.
    Lost,
    /// Both have it, with different entries.
    Changed,
    /// Only the actual file has it.
    Added,
}

/// An attribute in which two class files do not say the same.
#[derive(Debug)]
pub struct Difference {
    /// Which attribute it is, and whose.
    pub place: Place,
    /// Whether it was lost, changed or added.
    pub fate: Fate,
    /// The first entry that differs.
    detail: String,
}

impl Difference {
    /// Without the names: `field Signature lost`.
    pub fn kind(&self) -> String {
        let [holder, fate] = [&self.place.holder as &dyn fmt::Debug, &self.fate]
            .map(|word| format!("{word:?}").to_lowercase());
        format!("{holder} {} {fate}", self.place.attribute)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place.name, self.detail)
    }
}

/// The entries of each attribute as text. They are sorted where their order means nothing.
#[derive(Debug, Default)]
pub struct Meaning(BTreeMap<Place, Vec<String>>);

impl Meaning {
    /// Of the attributes whose names are `wanted`. A malformed one fails the case, wanted or not.
    pub fn of(file: &ClassFile, wanted: &dyn Fn(&str) -> bool) -> Outcome<Self> {
        reader::read(file, wanted)
    }

    /// Appends entries to an attribute of the holder `name`, and creates the attribute if needed.
    pub fn add(&mut self, attribute: &str, holder: Holder, name: &str, entries: Vec<String>) {
        let place = Place { attribute: attribute.to_owned(), holder, name: name.to_owned() };
        self.0.entry(place).or_default().extend(entries);
    }

    /// Each attribute that is present, in sorted order.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.0.keys()
    }

    /// Each entry of each attribute, with where it stands.
    pub fn entries(&self) -> impl Iterator<Item = (&Place, &String)> {
        self.0.iter().flat_map(|(place, entries)| entries.iter().map(move |entry| (place, entry)))
    }

    /// How `actual` departs from this.
    pub fn differences(&self, actual: &Self) -> Vec<Difference> {
        let added = actual.places().filter(|place| !self.0.contains_key(place));
        let compare = |place: &Place| {
            let (fate, detail) = match (self.0.get(place), actual.0.get(place)) {
                (Some(expected), Some(actual)) => {
                    (Fate::Changed, first_change(&place.attribute, expected, actual)?)
                }
                (Some(entries), None) => (Fate::Lost, entries.first().cloned().unwrap_or_default()),
                (None, entries) => (Fate::Added, entries?.first().cloned().unwrap_or_default()),
            };
            Some(Difference { place: place.clone(), fate, detail })
        };
        self.places().chain(added).filter_map(compare).collect()
    }
}

fn first_change(attribute: &str, expected: &[String], actual: &[String]) -> Option<String> {
    // It belongs to the constant pool, which may have more entries than it needs.
    if attribute == "BootstrapMethods" {
        return expected.iter().find(|it| !actual.contains(it)).map(|it| format!("lacks {it}"));
    }
    let count = expected.len().max(actual.len());
    let index = (0..count).find(|&index| expected.get(index) != actual.get(index))?;
    let [actual, expected] =
        [actual, expected].map(|all| all.get(index).map_or("nothing", |it| it));
    Some(format!("entry {index} is {actual}, expected {expected}"))
}
