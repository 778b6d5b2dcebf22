//! Constant pools, and the reading of class-file bytes.

use jvm_conform_case::prelude::*;
use std::ffi::CString;

const UTF8: u8 = 1;
const CLASS: u8 = 7;
const STRING: u8 = 8;

/// The bytes that are still to be read.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, length: usize) -> Outcome<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(|| Failure::check("class-file data ends too early"))
    }

    /// An unsigned big-endian number of this many bytes.
    pub fn number(&mut self, length: usize) -> Outcome<usize> {
        Ok(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    pub fn word(&mut self) -> Outcome<u16> {
        Ok(self.number(2)? as u16)
    }

    pub fn words<const N: usize>(&mut self) -> Outcome<[u16; N]> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.word()?;
        }
        Ok(words)
    }

    /// A count of two bytes, and that many items.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        (0..self.word()?).map(|_| item(self)).collect()
    }

    pub fn end(self) -> Outcome {
        check_eq!(self.0.len(), 0, "the number of bytes after the end of class-file data");
        Ok(())
    }
}

pub fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// The number of rows, and the rows.
pub fn table<const N: usize>(rows: &[[u16; N]]) -> Vec<u8> {
    [words(&[rows.len() as u16]), words(rows.as_flattened())].concat()
}

#[derive(Clone, PartialEq)]
struct Constant {
    tag: u8,
    data: Vec<u8>,
}

/// Index 0, and the index after a long or a double, hold nothing.
#[derive(Clone)]
pub struct Pool(Vec<Option<Constant>>);

impl Pool {
    pub fn empty() -> Self {
        Self(vec![None])
    }

    pub fn read(reader: &mut Reader, count: usize) -> Outcome<Self> {
        let mut pool = Self::empty();
        while pool.0.len() < count {
            let tag = reader.number(1)? as u8;
            let length = match tag {
                UTF8 => reader.number(2)?,
                CLASS | STRING | 16 | 19 | 20 => 2,
                15 => 3,
                3 | 4 | 9..=12 | 17 | 18 => 4,
                5 | 6 => 8,
                _ => fail!("constant {} has the unknown tag {tag}", pool.0.len()),
            };
            pool.0.push(Some(Constant { tag, data: reader.take(length)?.to_vec() }));
            if matches!(tag, 5 | 6) {
                pool.0.push(None);
            }
        }
        check_eq!(pool.0.len(), count, "the count of the constant pool");
        Ok(pool)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = words(&[self.0.len() as u16]);
        for Constant { tag, data } in self.0.iter().flatten() {
            bytes.push(*tag);
            if *tag == UTF8 {
                bytes.extend(words(&[data.len() as u16]));
            }
            bytes.extend(data);
        }
        bytes
    }

    fn get(&self, index: u16) -> Outcome<&Constant> {
        let constant = self.0.get(usize::from(index)).and_then(Option::as_ref);
        constant.ok_or_else(|| Failure::check(format!("there is no constant {index}")))
    }

    pub fn text(&self, index: u16) -> Outcome<String> {
        let Constant { tag, data } = self.get(index)?;
        check_eq!(*tag, UTF8, "the tag of constant {index}");
        let text = CString::new(data.clone())?;
        // SAFETY: this is a C string.
        Ok(unsafe { agent::read_text(text.as_ptr()) }?.unwrap_or_default())
    }

    pub fn class_name(&self, index: u16) -> Outcome<String> {
        let Constant { tag, data } = self.get(index)?;
        check_eq!(*tag, CLASS, "the tag of constant {index}");
        self.text(Reader(data).word()?)
    }

    /// A constant's value, in words that do not depend on the pool's layout.
    pub fn describe(&self, index: u16) -> Outcome<String> {
        if index == 0 {
            return Ok("none".to_owned());
        }
        let Constant { tag, data } = self.get(index)?;
        let (plain, references) = match *tag {
            UTF8 => return Ok(data.escape_ascii().to_string()),
            3..=6 => (&data[..], &[][..]),
            15 => data.split_at(1),
            // The index of the bootstrap method points outside the pool.
            17 | 18 => (&[][..], &data[2..]),
            _ => (&[][..], &data[..]),
        };
        let parts = references.chunks(2).map(|index| self.describe(Reader(index).word()?));
        Ok(format!("{tag}{plain:02x?}({})", parts.collect::<Outcome<Vec<_>>>()?.join(" ")))
    }

    fn add(&mut self, tag: u8, data: Vec<u8>) -> u16 {
        let constant = Some(Constant { tag, data });
        let index = self.0.iter().position(|known| *known == constant).unwrap_or_else(|| {
            self.0.push(constant);
            self.0.len() - 1
        });
        index as u16
    }

    pub fn add_text(&mut self, text: &str) -> u16 {
        self.add(UTF8, agent::modified_utf8(text).into_bytes())
    }

    pub fn add_class(&mut self, name: &str) -> u16 {
        let name = self.add_text(name);
        self.add(CLASS, words(&[name]))
    }

    pub fn add_string(&mut self, text: &str) -> u16 {
        let text = self.add_text(text);
        self.add(STRING, words(&[text]))
    }

    /// Replaces a part of each text that has it.
    pub fn replace(&mut self, from: &str, to: &str) {
        for index in 0..self.0.len() {
            if let Some(text) = self.text(index as u16).ok().filter(|text| text.contains(from)) {
                let data = agent::modified_utf8(&text.replace(from, to)).into_bytes();
                self.0[index] = Some(Constant { tag: UTF8, data });
            }
        }
    }
}
