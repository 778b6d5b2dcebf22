//! A JVM takes overlong UTF-8 in the class files of Java 1.3 and earlier, as old compilers wrote it.

use crate::pool;

const LAST_LENIENT_VERSION: u16 = 47;
/// The magic number, the versions and the count of constants.
const HEADER: usize = 10;

/// The same class with each character in its shortest form, if it is that old.
pub fn shortened(class: &[u8]) -> Option<Vec<u8>> {
    let number = |at: usize| Some(u16::from_be_bytes(*class.get(at..)?.first_chunk()?));
    number(6).filter(|major| *major <= LAST_LENIENT_VERSION)?;
    let (header, mut rest) = class.split_at_checked(HEADER)?;
    let mut out = header.to_vec();
    for (tag, data) in pool::read(&mut rest, number(8)?.into()).ok()? {
        match tag {
            pool::tag::UTF8 => pool::write(&mut out, tag, &shortest(data)?),
            _ => pool::write(&mut out, tag, data),
        }
    }
    out.extend(rest);
    Some(out)
}

fn shortest(mut text: &[u8]) -> Option<Vec<u8>> {
    let (mut out, low) = (Vec::new(), |byte: &u8| u16::from(byte & 0x3f));
    while !text.is_empty() {
        let (unit, rest) = match text {
            [a @ 1..0x80, rest @ ..] => (u16::from(*a), rest),
            [a @ 0xc0..0xe0, b @ 0x80..0xc0, rest @ ..] => (low(a) << 6 | low(b), rest),
            [a @ 0xe0..0xf0, b @ 0x80..0xc0, c @ 0x80..0xc0, rest @ ..] => {
                (u16::from(a & 0xf) << 12 | low(b) << 6 | low(c), rest)
            }
            _ => return None,
        };
        let tail = |shift: u16| 0x80 | (unit >> shift) as u8 & 0x3f;
        match unit {
            1..0x80 => out.push(unit as u8),
            0 | 0x80..0x800 => out.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
            _ => out.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
        }
        text = rest;
    }
    Some(out)
}
