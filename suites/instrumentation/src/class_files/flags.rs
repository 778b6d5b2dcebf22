//! The library drops each access flag that it has no name for, so they are all read again.

use super::Parts;
use jvm_conform_case::prelude::*;
use ristretto_classfile::attributes::{Attribute, NestedClassAccessFlags};
use ristretto_classfile::byte_reader::ByteReader;
use ristretto_classfile::{ClassAccessFlags, ConstantPool, FieldAccessFlags, MethodAccessFlags};

/// The magic number and the version.
const HEADER: usize = 8;

/// Reads the flags from the `bytes` that the library made `file` of.
pub fn restore(file: &mut Parts, bytes: &[u8]) -> Outcome {
    let reader = &mut ByteReader::new(&bytes[HEADER..]);
    ConstantPool::from_bytes(reader)?;
    file.access_flags = ClassAccessFlags::from_bits_retain(reader.read_u16()?);
    // The class, its superclass, the interfaces with their count, and the count of fields.
    skip_words(reader, 4 + file.interfaces.len())?;
    for field in &mut file.fields {
        field.access_flags = FieldAccessFlags::from_bits_retain(member(reader)?);
    }
    skip_words(reader, 1)?;
    for method in &mut file.methods {
        method.access_flags = MethodAccessFlags::from_bits_retain(member(reader)?);
    }
    skip_words(reader, 1)?;
    for attribute in &mut file.attributes {
        let content = &mut ByteReader::new(content(reader)?);
        if let Attribute::InnerClasses { classes, .. } = attribute {
            skip_words(content, 1)?;
            for class in classes {
                skip_words(content, 3)?;
                class.access_flags = NestedClassAccessFlags::from_bits_retain(content.read_u16()?);
            }
        }
    }
    Ok(())
}

fn skip_words(reader: &mut ByteReader, count: usize) -> Outcome {
    reader.read_bytes(2 * count)?;
    Ok(())
}

/// Passes a field or a method, and gives its flags.
fn member(reader: &mut ByteReader) -> Outcome<u16> {
    let flags = reader.read_u16()?;
    skip_words(reader, 2)?;
    for _ in 0..reader.read_u16()? {
        content(reader)?;
    }
    Ok(flags)
}

/// Passes an attribute, and gives what follows its name and length.
fn content<'a>(reader: &mut ByteReader<'a>) -> Outcome<&'a [u8]> {
    skip_words(reader, 1)?;
    let length = reader.read_u32()?;
    Ok(reader.read_bytes(length.try_into()?)?)
}
