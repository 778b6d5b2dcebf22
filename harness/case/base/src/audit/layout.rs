//! The field that each index of a heap walk stands for, by the specification's way to count.

use crate::agent::Class;
use crate::{Outcome, Vm};

/// What a heap walk can tell of a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Field {
    /// The first letter of its signature, and `L` for an array too.
    pub letter: char,
    pub is_static: bool,
}

/// A class as it is declared. It names other classes by their places in the list of classes.
pub(super) struct Declaration {
    /// None if the class is not prepared.
    fields: Option<Vec<Field>>,
    superclass: Option<usize>,
    interfaces: Vec<usize>,
}

impl Declaration {
    /// All classes must have their tags.
    pub fn of(vm: Vm, class: &Class, fields: Option<Vec<Field>>) -> Outcome<Self> {
        let place = |class: &Class| vm.get_tag(class).map(|tag| (tag as usize).wrapping_sub(1));
        let interfaces = match fields {
            Some(_) => vm.get_implemented_interfaces(class)?,
            None => Vec::new(),
        };
        Ok(Self {
            fields,
            superclass: class.superclass()?.as_ref().map(place).transpose()?,
            interfaces: interfaces.iter().map(place).collect::<Result<_, _>>()?,
        })
    }
}

/// The fields of all interfaces come first, and are never reported. Then come those of each class,
/// from `Object` down. Gives none if a class among them is unknown or not prepared.
pub(super) fn indexed_fields(all: &[Declaration], place: usize) -> Option<Vec<Option<Field>>> {
    let (mut line, mut interfaces) = (vec![&all[place]], Vec::new());
    while let Some(superclass) = line[line.len() - 1].superclass {
        line.push(all.get(superclass)?);
    }
    let mut pending = Vec::from_iter(line.iter().flat_map(|class| &class.interfaces));
    let mut fields = Vec::new();
    while let Some(interface) = pending.pop() {
        if !interfaces.contains(interface) {
            interfaces.push(*interface);
            let declaration = all.get(*interface)?;
            fields.extend(declaration.fields.as_ref()?.iter().map(|_| None));
            pending.extend(&declaration.interfaces);
        }
    }
    for class in line.iter().rev() {
        fields.extend(class.fields.as_ref()?.iter().copied().map(Some));
    }
    Some(fields)
}
