//! Class files for the cases: reading, editing, comparing, and handing them to a guest.

mod code;
mod flags;
mod indices;
mod meaning;
mod preview;
mod versions;

pub use code::{byte_offsets, insert};
pub use meaning::{DECLARATION, Difference, Fate, Holder, Meaning};
pub use preview::{LOADABLE_DESCRIPTORS, early_larval};
pub use versions::{Route, Versions, replaced, reworded};

use jvm_conform_case::prelude::*;
use ristretto_classfile::attributes::{Attribute, Instruction};
use ristretto_classfile::{Field, JAVA_25, Method, MethodAccessFlags};
use std::io::ErrorKind;
use std::ops::{Deref, DerefMut, Range};
use std::path::Path;

type Parts = ristretto_classfile::ClassFile<'static>;

const MAJOR_VERSION: Range<usize> = 6..8;

/// The library's model of a class, in which each position in code is the index of an instruction.
#[derive(Clone)]
pub struct ClassFile {
    /// It is kept apart because the library refuses versions that are newer than itself.
    pub major_version: u16,
    parts: Parts,
}

impl Deref for ClassFile {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.parts
    }
}

impl DerefMut for ClassFile {
    fn deref_mut(&mut self) -> &mut Parts {
        &mut self.parts
    }
}

impl ClassFile {
    /// A class with no members.
    pub fn new(name: &str, major_version: u16) -> Outcome<Self> {
        let mut parts = Parts::default();
        parts.access_flags = ristretto_classfile::ClassAccessFlags::PUBLIC;
        parts.this_class = parts.constant_pool.add_class(name)?;
        parts.super_class = parts.constant_pool.add_class("java/lang/Object")?;
        Ok(Self { major_version, parts })
    }

    pub fn parse(bytes: &[u8]) -> Outcome<Self> {
        let Some(&[high, low]) = bytes.get(MAJOR_VERSION) else {
            fail!("a class file has only {} bytes", bytes.len());
        };
        let major_version = u16::from_be_bytes([high, low]);
        let mut known = bytes.to_vec();
        known[MAJOR_VERSION].copy_from_slice(&major_version.min(JAVA_25.major()).to_be_bytes());
        let has_value_classes = preview::has_value_classes(bytes);
        if has_value_classes {
            known = preview::without_frames(&known);
        }
        let mut file = Self { major_version, parts: Parts::from_bytes(&known)? };
        flags::restore(&mut file.parts, &known)?;
        file.methods.iter_mut().try_for_each(code::after_reading)?;
        if has_value_classes {
            preview::after_reading(&mut file)?;
        }
        Ok(file)
    }

    /// For a class file that is no answer of the JVM, so that it is our fault if we cannot read it.
    pub fn parse_input(bytes: &[u8]) -> Outcome<Self> {
        Self::parse(bytes).map_err(|failure| {
            Failure::harness(format_args!("cannot parse a class file: {}", failure.message))
        })
    }

    pub fn read(path: &Path) -> Outcome<Self> {
        Self::parse_input(&std::fs::read(path)?)
    }

    /// A class among the guests, by its name with slashes.
    pub fn of_guest(jvm: &Jvm, name: &str) -> Outcome<Self> {
        Self::read(&jvm.guest_classes()?.join(format!("{name}.class")))
    }

    pub fn to_bytes(&self) -> Outcome<Vec<u8>> {
        let (mut parts, mut bytes) = (self.parts.clone(), Vec::new());
        parts.methods.iter_mut().try_for_each(code::before_writing)?;
        parts.to_bytes(&mut bytes)?;
        bytes[MAJOR_VERSION].copy_from_slice(&self.major_version.to_be_bytes());
        Ok(bytes)
    }

    /// The class's name, with slashes.
    pub fn name(&self) -> Outcome<String> {
        Ok(self.class_name()?.to_rust_string())
    }

    /// The index of a new UTF-8 constant.
    pub fn add_text(&mut self, text: &str) -> Outcome<u16> {
        Ok(self.constant_pool.add_utf8(text)?)
    }

    /// The index of a new constant that names a method of a class.
    pub fn add_callee(&mut self, class: &str, name: &str, descriptor: &str) -> Outcome<u16> {
        let class = self.constant_pool.add_class(class)?;
        Ok(self.constant_pool.add_method_ref(class, name, descriptor)?)
    }

    /// Adds a method whose code needs no stack map.
    pub fn add_method(
        &mut self,
        access_flags: MethodAccessFlags,
        (name, descriptor): (&str, &str),
        code: Vec<Instruction>,
    ) -> Outcome {
        let highest = code.iter().filter_map(|each| each.max_locals_index().ok()?).max();
        let code = Attribute::Code {
            name_index: self.add_text("Code")?,
            max_stack: 8,
            max_locals: highest.unwrap_or_default() + 2,
            code,
            exception_table: Vec::new(),
            attributes: Vec::new(),
        };
        let (name_index, descriptor_index) = (self.add_text(name)?, self.add_text(descriptor)?);
        let attributes = vec![code];
        self.methods.push(Method { access_flags, name_index, descriptor_index, attributes });
        Ok(())
    }

    fn position_of(&self, name: &str, names: impl IntoIterator<Item = u16>) -> Outcome<usize> {
        let is_wanted = |index| self.constant_pool.try_get_utf8(index).is_ok_and(|it| it == name);
        let position = names.into_iter().position(is_wanted);
        position.ok_or_else(|| Failure::harness(format_args!("the class has no member {name}")))
    }

    pub fn method(&mut self, name: &str) -> Outcome<&mut Method> {
        let position = self.position_of(name, self.methods.iter().map(|it| it.name_index))?;
        Ok(&mut self.methods[position])
    }

    pub fn field(&mut self, name: &str) -> Outcome<&mut Field> {
        let position = self.position_of(name, self.fields.iter().map(|it| it.name_index))?;
        Ok(&mut self.fields[position])
    }
}

/// The instructions of a method. One that is abstract or native has none.
pub fn instructions(method: &Method) -> &[Instruction] {
    let code = method.attributes.iter().find_map(|attribute| match attribute {
        Attribute::Code { code, .. } => Some(code.as_slice()),
        _ => None,
    });
    code.unwrap_or_default()
}

/// The attributes inside a method's Code attribute.
pub fn code_attributes(method: &mut Method) -> Option<&mut Vec<Attribute>> {
    method.attributes.iter_mut().find_map(|attribute| match attribute {
        Attribute::Code { attributes, .. } => Some(attributes),
        _ => None,
    })
}

/// A file that the JVM was to write.
pub fn read_bytes(path: &Path) -> Outcome<Vec<u8>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fail!("cannot read {}: {error}", path.file_name().unwrap_or_default().display())
        }
        result => Ok(result?),
    }
}
