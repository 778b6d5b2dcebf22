//! The big-endian numbers and counted lists that class files are made of.

use jvm_conform_base::prelude::*;

/// The bytes that are still to be read.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, length: usize) -> Outcome<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(|| Failure::check("class-file data ends too early"))
    }

    pub fn byte(&mut self) -> Outcome<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn word(&mut self) -> Outcome<u16> {
        Ok(u16::from_be_bytes([self.byte()?, self.byte()?]))
    }

    pub fn int(&mut self) -> Outcome<i32> {
        Ok(i32::from(self.word()?) << 16 | i32::from(self.word()?))
    }

    pub fn words<const N: usize>(&mut self) -> Outcome<[u16; N]> {
        let mut words = [0; N];
        for word in &mut words {
            *word = self.word()?;
        }
        Ok(words)
    }

    /// A length of four bytes, and that many bytes.
    pub fn block(&mut self) -> Outcome<&'a [u8]> {
        let length = self.int()?.cast_unsigned();
        self.take(length as usize)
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

/// Each number in two bytes, big-endian.
pub fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// The number of rows, and the rows.
pub fn table<const N: usize>(rows: &[[u16; N]]) -> Vec<u8> {
    [words(&[rows.len() as u16]), words(rows.as_flattened())].concat()
}

/// The length in four bytes, and the data.
pub fn block(data: &[u8]) -> Vec<u8> {
    [&(data.len() as u32).to_be_bytes(), data].concat()
}

/// The data with another text in place of each `from`, both in modified UTF-8.
pub fn replaced(mut data: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(data.len());
    while let Some((&first, rest)) = data.split_first() {
        if from.first() == Some(&first) && data.starts_with(from) {
            result.extend(to);
            data = &data[from.len()..];
        } else {
            result.push(first);
            data = rest;
        }
    }
    result
}
