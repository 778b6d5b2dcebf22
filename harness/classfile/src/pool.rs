//! Walks a constant pool.

use crate::Damage;

/// The tag of each kind of constant.
#[allow(missing_docs, reason = "each is named as in the JVM specification")]
pub mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

use tag::*;

/// How many indices a constant takes.
pub fn slots(tag: u8) -> usize {
    if matches!(tag, LONG | DOUBLE) { 2 } else { 1 }
}

/// Takes a pool with this `constant_pool_count` off the start of `bytes`. Gives each constant's tag
/// and what follows that, without the length of a text.
pub fn read<'a>(bytes: &mut &'a [u8], count: usize) -> Result<Vec<(u8, &'a [u8])>, Damage> {
    let mut take = |length: usize| {
        bytes.split_off(..length).ok_or_else(|| Damage::new("class-file data ends too early"))
    };
    let (mut constants, mut index) = (Vec::new(), 1);
    while index < count {
        let tag = take(1)?[0];
        let length = match tag {
            UTF8 => take(2).map(|word| u16::from_be_bytes([word[0], word[1]]))?.into(),
            CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => 2,
            METHOD_HANDLE => 3,
            INTEGER | FLOAT | FIELD..=NAME_AND_TYPE | DYNAMIC | INVOKE_DYNAMIC => 4,
            LONG | DOUBLE => 8,
            _ => return Err(Damage::new(format!("constant {index} has the unknown tag {tag}"))),
        };
        constants.push((tag, take(length)?));
        index += slots(tag);
    }
    Ok(constants)
}

/// Appends a constant as [`read`] gives it.
pub fn write(bytes: &mut Vec<u8>, tag: u8, data: &[u8]) {
    bytes.push(tag);
    if tag == UTF8 {
        bytes.extend((data.len() as u16).to_be_bytes());
    }
    bytes.extend_from_slice(data);
}
