//! Constant pools.

use crate::bytes::{Reader, replaced, words};
use cesu8::{from_java_cesu8, to_java_cesu8};
use jvm_conform_base::prelude::*;
use jvm_conform_classfile::pool::{self, tag::*};
use std::ops::Range;

const INVOKE_STATIC: u8 = 6;

#[derive(Clone, PartialEq)]
pub(crate) struct Constant {
    pub tag: u8,
    /// What follows the tag, but for the length of a text.
    pub data: Vec<u8>,
}

impl Constant {
    /// The part of the data that holds indices of other constants.
    pub fn references(&self) -> Range<usize> {
        let start = match self.tag {
            UTF8 | INTEGER | FLOAT | LONG | DOUBLE => self.data.len(),
            METHOD_HANDLE => 1,
            DYNAMIC | INVOKE_DYNAMIC => 2,
            _ => 0,
        };
        start..self.data.len()
    }

    /// Its index in the attribute `BootstrapMethods`, if it is dynamic.
    pub fn bootstrap(&self) -> Option<u16> {
        matches!(self.tag, DYNAMIC | INVOKE_DYNAMIC)
            .then(|| u16::from_be_bytes([self.data[0], self.data[1]]))
    }
}

/// Each `add_` method gives the index of its constant, and adds it only if it is new.
#[derive(Clone)]
pub struct Pool(pub(crate) Vec<Option<Constant>>);

impl Pool {
    pub(crate) fn empty() -> Self {
        Self(vec![None])
    }

    /// A pool as `GetConstantPool` gives it.
    pub fn parse(bytes: &[u8], count: usize) -> Outcome<Self> {
        let mut reader = Reader(bytes);
        let pool = Self::read(&mut reader, count)?;
        reader.end().map(|()| pool)
    }

    pub(crate) fn read(reader: &mut Reader, count: usize) -> Outcome<Self> {
        let mut pool = Self::empty();
        for (tag, data) in pool::read(&mut reader.0, count)? {
            pool.push(Constant { tag, data: data.to_vec() });
        }
        check_eq!(pool.0.len(), count, "the count of the constant pool");
        Ok(pool)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = words(&[self.0.len() as u16]);
        for Constant { tag, data } in self.0.iter().flatten() {
            pool::write(&mut bytes, *tag, data);
        }
        bytes
    }

    /// Index 0, and the index after a long or a double, hold nothing.
    pub(crate) fn get(&self, index: u16) -> Option<&Constant> {
        self.0.get(usize::from(index))?.as_ref()
    }

    fn data(&self, index: u16, tag: u8) -> Outcome<&[u8]> {
        let Some(constant) = self.get(index) else { fail!("there is no constant {index}") };
        check_eq!(constant.tag, tag, "the tag of constant {index}");
        Ok(&constant.data)
    }

    /// The text of a `CONSTANT_Utf8`. Another tag, or invalid modified UTF-8, is a failed check.
    pub fn text(&self, index: u16) -> Outcome<String> {
        let data = self.data(index, UTF8)?;
        // The decoder also takes plain UTF-8, which a JVM must not return.
        match from_java_cesu8(data) {
            Ok(text) if to_java_cesu8(&text) == data => Ok(text.into_owned()),
            _ => fail!("constant {index} is not modified UTF-8: {}", data.escape_ascii()),
        }
    }

    /// The name, with slashes, to which a `CONSTANT_Class` points.
    pub fn class_name(&self, index: u16) -> Outcome<String> {
        self.text(Reader(self.data(index, CLASS)?).word()?)
    }

    pub(crate) fn push(&mut self, constant: Constant) -> u16 {
        let (index, is_wide) = (self.0.len(), pool::slots(constant.tag) == 2);
        self.0.push(Some(constant));
        if is_wide {
            self.0.push(None);
        }
        index as u16
    }

    fn add(&mut self, tag: u8, data: Vec<u8>) -> u16 {
        let constant = Constant { tag, data };
        match self.0.iter().position(|known| known.as_ref() == Some(&constant)) {
            Some(index) => index as u16,
            None => self.push(constant),
        }
    }

    fn add_named(&mut self, tag: u8, text: &str) -> u16 {
        let text = self.add_text(text);
        self.add(tag, words(&[text]))
    }

    fn add_member(&mut self, tag: u8, class: &str, name: &str, descriptor: &str) -> u16 {
        let parts = [self.add_class(class), self.add_name_and_type(name, descriptor)];
        self.add(tag, words(&parts))
    }

    /// Adds numbers that nothing uses, until the pool has the most entries that a class file allows.
    pub fn fill_up(&mut self) {
        for number in self.0.len() as i32..i32::from(u16::MAX) {
            self.push(Constant { tag: INTEGER, data: (!number).to_be_bytes().into() });
        }
    }

    /// Gives the index of a `CONSTANT_Utf8`, which is added if the pool lacks it.
    pub fn add_text(&mut self, text: &str) -> u16 {
        self.add(UTF8, to_java_cesu8(text).into_owned())
    }

    /// Gives the index of a `CONSTANT_Integer`, which is added if the pool lacks it.
    pub fn add_integer(&mut self, value: i32) -> u16 {
        self.add(INTEGER, value.to_be_bytes().into())
    }

    /// Gives the index of a `CONSTANT_Long`, which takes two slots if it has to be added.
    pub fn add_long(&mut self, value: i64) -> u16 {
        self.add(LONG, value.to_be_bytes().into())
    }

    /// Gives the index of a `CONSTANT_Class` for a name with slashes, adding it if needed.
    pub fn add_class(&mut self, name: &str) -> u16 {
        self.add_named(CLASS, name)
    }

    /// Gives the index of a `CONSTANT_String`, adding it if needed.
    pub fn add_string(&mut self, text: &str) -> u16 {
        self.add_named(STRING, text)
    }

    /// Gives the index of a `CONSTANT_MethodType`, adding it if needed.
    pub fn add_method_type(&mut self, descriptor: &str) -> u16 {
        self.add_named(METHOD_TYPE, descriptor)
    }

    /// Gives the index of a `CONSTANT_NameAndType`, adding it if needed.
    pub fn add_name_and_type(&mut self, name: &str, descriptor: &str) -> u16 {
        let parts = [self.add_text(name), self.add_text(descriptor)];
        self.add(NAME_AND_TYPE, words(&parts))
    }

    /// Gives the index of a `CONSTANT_Fieldref`, adding it if needed.
    pub fn add_field(&mut self, class: &str, name: &str, descriptor: &str) -> u16 {
        self.add_member(FIELD, class, name, descriptor)
    }

    /// A method of a class that is no interface.
    pub fn add_method(&mut self, class: &str, name: &str, descriptor: &str) -> u16 {
        self.add_member(METHOD, class, name, descriptor)
    }

    /// A handle that calls a static method.
    pub fn add_static_handle(&mut self, class: &str, name: &str, descriptor: &str) -> u16 {
        let method = self.add_method(class, name, descriptor);
        self.add(METHOD_HANDLE, [vec![INVOKE_STATIC], words(&[method])].concat())
    }

    /// A constant that the bootstrap method with this index computes.
    pub fn add_dynamic(&mut self, bootstrap: u16, name: &str, descriptor: &str) -> u16 {
        self.add_bootstrapped(DYNAMIC, bootstrap, name, descriptor)
    }

    /// What an `invokedynamic` names, with the index of its bootstrap method.
    pub fn add_call_site(&mut self, bootstrap: u16, name: &str, descriptor: &str) -> u16 {
        self.add_bootstrapped(INVOKE_DYNAMIC, bootstrap, name, descriptor)
    }

    fn add_bootstrapped(&mut self, tag: u8, bootstrap: u16, name: &str, descriptor: &str) -> u16 {
        let name_and_type = self.add_name_and_type(name, descriptor);
        self.add(tag, words(&[bootstrap, name_and_type]))
    }

    /// The bytes of each text.
    pub(crate) fn texts(&mut self) -> impl Iterator<Item = &mut Vec<u8>> {
        self.0.iter_mut().flatten().filter(|it| it.tag == UTF8).map(|it| &mut it.data)
    }

    /// Replaces a part of each text that has it.
    pub(crate) fn replace(&mut self, from: &str, to: &str) {
        let (from, to) = (to_java_cesu8(from), to_java_cesu8(to));
        self.texts().for_each(|text| *text = replaced(text, &from, &to));
    }
}
