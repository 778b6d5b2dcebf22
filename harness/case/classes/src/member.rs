//! Fields, methods and record components.

use crate::access::SYNTHETIC;
use crate::bytes::{Reader, words};
use crate::{Attributes, Pool};
use jvm_conform_base::prelude::*;

/// A field, a method, or a component of a record, which has no flags.
#[derive(Clone)]
pub struct Member {
    /// The `ACC_` flags, which are 0 for a component.
    pub access: u16,
    /// The simple name, which is `<init>` for a constructor.
    pub name: String,
    /// The erased type, such as `I` or `(I)V`.
    pub descriptor: String,
    /// Such as `Code`, `Signature` or `ConstantValue`.
    pub attributes: Attributes,
}

impl Member {
    /// A member without attributes, and so without code.
    pub fn new(access: u16, name: &str, descriptor: &str) -> Self {
        let (name, descriptor) = (name.to_owned(), descriptor.to_owned());
        Self { access, name, descriptor, attributes: Attributes::default() }
    }

    /// Reads what follows the flags.
    pub(crate) fn read(access: u16, reader: &mut Reader, pool: &Pool) -> Outcome<Self> {
        let (name, descriptor) = (pool.text(reader.word()?)?, pool.text(reader.word()?)?);
        Ok(Self { access, name, descriptor, attributes: Attributes::read(reader, pool)? })
    }

    /// What follows the flags.
    pub(crate) fn to_bytes(&self, pool: &mut Pool) -> Vec<u8> {
        let names = words(&[pool.add_text(&self.name), pool.add_text(&self.descriptor)]);
        [names, self.attributes.to_bytes(pool)].concat()
    }

    /// The name and the descriptor, which tell it from the class's other members.
    pub fn key(&self) -> String {
        format!("{} {}", self.name, self.descriptor)
    }

    /// What `GetFieldName` or `GetMethodName` is to say.
    pub fn names(&self, pool: &Pool) -> Outcome<agent::MemberName> {
        let generic = self.attributes.text("Signature", pool)?;
        Ok(agent::MemberName {
            name: self.name.clone(),
            signature: self.descriptor.clone(),
            generic,
        })
    }

    /// Compilers before Java 5 used an attribute instead of the flag.
    pub fn is_synthetic(&self) -> bool {
        self.access & SYNTHETIC != 0 || self.attributes.get("Synthetic").is_some()
    }
}
