//! Changes the texts in a class file's constant pool, and reads nothing that follows it.

use crate::Pool;
use crate::bytes::Reader;
use cesu8::to_java_cesu8;
use jvm_conform_base::prelude::*;

/// The magic number and the version.
const HEADER: usize = 8;

fn split(file: &[u8]) -> Outcome<(&[u8], Pool, &[u8])> {
    let mut reader = Reader(file);
    let (header, count) = (reader.take(HEADER)?, reader.word()?);
    Ok((header, Pool::read(&mut reader, count.into())?, reader.0))
}

/// Whether a constant is exactly this text.
pub fn has_constant(file: &[u8], text: &str) -> Outcome<bool> {
    let text = to_java_cesu8(text);
    Ok(split(file)?.1.texts().any(|known| **known == *text))
}

/// The class file with another text for the constant that is exactly `from`, which it must have.
pub fn replace_constant(file: &[u8], from: &str, to: &str) -> Outcome<Vec<u8>> {
    let ((header, mut pool, rest), old) = (split(file)?, to_java_cesu8(from));
    let Some(text) = pool.texts().find(|text| ***text == *old) else {
        return Err(Failure::harness(format_args!("the class has no constant {from:?}")));
    };
    *text = to_java_cesu8(to).into_owned();
    Ok([header, &pool.to_bytes(), rest].concat())
}

/// The class file with a part replaced in each name, descriptor and string that has it.
pub fn replace_in_constants(file: &[u8], from: &str, to: &str) -> Outcome<Vec<u8>> {
    let (header, mut pool, rest) = split(file)?;
    pool.replace(from, to);
    Ok([header, &pool.to_bytes(), rest].concat())
}
