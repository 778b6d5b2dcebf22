//! Reads a binary heap dump strictly: each record must be known, and end where its length says.

use jvm_conform_case::prelude::*;
use std::collections::{HashMap, HashSet};

const OBJECT: u64 = 2;

/// The objects of a dump, by their ids.
#[derive(Default)]
pub struct Dump<'a> {
    id_size: usize,
    texts: HashMap<u64, &'a [u8]>,
    /// The id of each class's name.
    class_names: HashMap<u64, u64>,
    /// The ids of the names of each class's own instance fields, and their sizes.
    fields: HashMap<u64, Vec<(u64, usize)>>,
    /// The class and the field values of each instance.
    instances: HashMap<u64, (u64, &'a [u8])>,
    pub primitive_arrays: HashMap<u64, &'a [u8]>,
    objects: HashSet<u64>,
    /// The tag and the object of each.
    pub roots: Vec<(u64, u64)>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Outcome<&'a [u8]> {
        let Some((taken, rest)) = self.0.split_at_checked(count) else {
            fail!("a record of the dump is cut short");
        };
        self.0 = rest;
        Ok(taken)
    }

    fn number(&mut self, size: usize) -> Outcome<u64> {
        self.take(size).map(number)
    }

    /// A count of four bytes.
    fn length(&mut self) -> Outcome<usize> {
        Ok(usize::try_from(self.number(4)?)?)
    }
}

pub fn number(big_endian: &[u8]) -> u64 {
    big_endian.iter().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

impl<'a> Dump<'a> {
    pub fn parse(bytes: &'a [u8]) -> Outcome<Self> {
        let mut file = Reader(bytes);
        let format = file.take(19)?;
        let is_hprof = matches!(format, b"JAVA PROFILE 1.0.1\0" | b"JAVA PROFILE 1.0.2\0");
        check!(is_hprof, "the dump starts with {:?}", String::from_utf8_lossy(format));
        let mut dump = Self { id_size: file.length()?, ..Self::default() };
        check!(matches!(dump.id_size, 4 | 8), "the dump's ids have {} bytes", dump.id_size);
        let _time = file.take(8)?;
        let mut is_complete = false;
        while !file.0.is_empty() {
            let (tag, _time, length) = (file.number(1)?, file.take(4)?, file.length()?);
            let mut record = Reader(file.take(length)?);
            match tag {
                0x01 => drop(dump.texts.insert(record.number(dump.id_size)?, record.0)),
                0x02 => {
                    let (_serial, class) = (record.take(4)?, record.number(dump.id_size)?);
                    let (_trace, name) = (record.take(4)?, record.number(dump.id_size)?);
                    dump.class_names.insert(class, name);
                }
                // Stack frames and traces.
                0x04 | 0x05 => {}
                // A whole heap, or a segment of one.
                0x0c | 0x1c => {
                    is_complete = tag == 0x0c;
                    while !record.0.is_empty() {
                        dump.read_item(&mut record)?;
                    }
                }
                0x2c => is_complete = true,
                _ => fail!("the dump has a record with the tag {tag:#x}"),
            }
        }
        check!(is_complete, "the dump's heap has no end");
        Ok(dump)
    }

    fn size_of(&self, basic_type: u64) -> Outcome<usize> {
        Ok(match basic_type {
            OBJECT => self.id_size,
            4..=11 => 1 << (basic_type % 4),
            _ => fail!("the dump has a value of the type {basic_type}"),
        })
    }

    fn read_item(&mut self, heap: &mut Reader<'a>) -> Outcome {
        let (tag, id) = (heap.number(1)?, heap.number(self.id_size)?);
        let rest_of_root = match tag {
            0xff | 0x05 | 0x07 => 0,
            0x01 => self.id_size,
            0x04 | 0x06 => 4,
            0x02 | 0x03 | 0x08 => 8,
            _ => return self.read_object(tag, id, heap),
        };
        self.roots.push((tag, id));
        heap.take(rest_of_root).map(drop)
    }

    fn read_object(&mut self, tag: u64, id: u64, heap: &mut Reader<'a>) -> Outcome {
        check!(self.objects.insert(id), "the dump has two objects with one id");
        let _trace = heap.take(4)?;
        match tag {
            0x20 => self.read_class(id, heap)?,
            0x21 => {
                let (class, length) = (heap.number(self.id_size)?, heap.length()?);
                self.instances.insert(id, (class, heap.take(length)?));
            }
            0x22 => {
                let elements = heap.length()?;
                let _class_and_elements = heap.take((1 + elements) * self.id_size)?;
            }
            0x23 => {
                let (elements, size) = (heap.length()?, self.size_of(heap.number(1)?)?);
                self.primitive_arrays.insert(id, heap.take(elements * size)?);
            }
            _ => fail!("the dump's heap has an item with the tag {tag:#x}"),
        }
        Ok(())
    }

    fn read_class(&mut self, id: u64, heap: &mut Reader<'a>) -> Outcome {
        let _relatives_and_size = heap.take(6 * self.id_size + 4)?;
        // Constants have an index, and static fields a name.
        for key_size in [2, self.id_size] {
            for _ in 0..heap.number(2)? {
                heap.take(key_size)?;
                let size = self.size_of(heap.number(1)?)?;
                heap.take(size)?;
            }
        }
        let fields = (0..heap.number(2)?)
            .map(|_| Ok((heap.number(self.id_size)?, self.size_of(heap.number(1)?)?)))
            .collect::<Outcome<_>>()?;
        self.fields.insert(id, fields);
        Ok(())
    }

    fn is_text(&self, id: u64, text: &str) -> bool {
        self.texts.get(&id) == Some(&text.as_bytes())
    }

    /// The ids of the instances of the class with this internal name.
    pub fn instances_of(&self, name: &str) -> Vec<u64> {
        let is_named =
            |class| self.class_names.get(class).is_some_and(|id| self.is_text(*id, name));
        self.instances.iter().filter(|(_, (class, _))| is_named(class)).map(|(id, _)| *id).collect()
    }

    /// The value of a field that an instance's own class declares.
    pub fn field(&self, instance: u64, name: &str) -> Outcome<u64> {
        let (class, values) = self.instances[&instance];
        let mut values = Reader(values);
        for (field, size) in self.fields.get(&class).into_iter().flatten() {
            let value = values.number(*size)?;
            if self.is_text(*field, name) {
                return Ok(value);
            }
        }
        fail!("an instance in the dump lacks the field {name}")
    }
}
