//! Attributes, by their names and with their bytes as they are.

use crate::Pool;
use crate::bytes::{Reader, block, words};
use jvm_conform_base::prelude::*;

/// The name and the bytes of each attribute, in the order of the file.
#[derive(Clone, Default)]
pub struct Attributes(pub Vec<(String, Vec<u8>)>);

impl Attributes {
    pub(crate) fn read(reader: &mut Reader, pool: &Pool) -> Outcome<Self> {
        reader.list(|reader| Ok((pool.text(reader.word()?)?, reader.block()?.to_vec()))).map(Self)
    }

    pub(crate) fn to_bytes(&self, pool: &mut Pool) -> Vec<u8> {
        let mut bytes = words(&[self.0.len() as u16]);
        for (name, data) in &self.0 {
            bytes.extend(words(&[pool.add_text(name)]));
            bytes.extend(block(data));
        }
        bytes
    }

    /// The bytes of the first attribute with this name, without its header.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, data)| &data[..])
    }

    /// The text that an attribute such as `Signature` points to.
    pub fn text(&self, name: &str, pool: &Pool) -> Outcome<Option<String>> {
        self.get(name).map(|data| pool.text(Reader(data).word()?)).transpose()
    }

    /// The rows of an attribute such as `LineNumberTable`, or none if it is absent.
    pub fn rows<const N: usize>(&self, name: &str) -> Outcome<Vec<[u16; N]>> {
        self.get(name).map_or(Ok(Vec::new()), |data| Reader(data).list(Reader::words))
    }

    /// Removes each attribute with this name, if there is any.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| known != name);
    }

    /// An attribute that is there keeps its place.
    pub fn set(&mut self, name: &str, data: Vec<u8>) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = data,
            None => self.0.push((name.to_owned(), data)),
        }
    }
}
