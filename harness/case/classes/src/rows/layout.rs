//! How the attributes of JVMS 4.7, and those of value classes, are laid out.

use super::Cell;
use crate::bytes::Reader;
use Part::*;
use jvm_conform_base::prelude::*;

/// The first type of a short frame with one item on the stack, and the limit of a short delta.
pub const ONE_ITEM: u8 = 64;
/// It stands before another frame, and names the strict fields that are still unset there.
const EARLY_LARVAL: u8 = 246;
pub const ONE_ITEM_EXTENDED: u8 = 247;
pub const SAME_EXTENDED: u8 = 251;
const FULL: u8 = 255;

/// How an attribute says how many rows it has.
#[derive(Clone, Copy)]
pub enum Count {
    One,
    Byte,
    Word,
}

#[derive(Clone, Copy)]
pub enum Part {
    Byte,
    Word,
    Constant,
    Offset,
    /// An offset and a length.
    Range,
    /// A count of two bytes, and these parts so many times.
    List(&'static [Part]),
    Annotation,
    ElementValue,
    /// What a type annotation is on.
    Target,
    Frame,
    VerificationType,
}

pub fn of(attribute: &str) -> Option<(Count, &'static [Part])> {
    Some(match attribute {
        "ConstantValue" | "Signature" | "SourceFile" | "NestHost" => (Count::One, &[Constant]),
        "EnclosingMethod" => (Count::One, &[Constant, Constant]),
        "AnnotationDefault" => (Count::One, &[ElementValue]),
        "Exceptions" | "NestMembers" | "PermittedSubclasses" | "LoadableDescriptors" => {
            (Count::Word, &[Constant])
        }
        "InnerClasses" => (Count::Word, &[Constant, Constant, Constant, Word]),
        "BootstrapMethods" => (Count::Word, &[Constant, List(&[Constant])]),
        "MethodParameters" => (Count::Byte, &[Constant, Word]),
        "LineNumberTable" => (Count::Word, &[Offset, Word]),
        "LocalVariableTable" | "LocalVariableTypeTable" => {
            (Count::Word, &[Range, Constant, Constant, Word])
        }
        "StackMapTable" => (Count::Word, &[Frame]),
        "RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations" => (Count::Word, &[Annotation]),
        "RuntimeVisibleParameterAnnotations" | "RuntimeInvisibleParameterAnnotations" => {
            (Count::Byte, &[List(&[Annotation])])
        }
        "RuntimeVisibleTypeAnnotations" | "RuntimeInvisibleTypeAnnotations" => {
            (Count::Word, &[Target, Annotation])
        }
        _ => return None,
    })
}

pub struct RowReader<'a> {
    reader: Reader<'a>,
    cells: Vec<Cell>,
    /// The offset of the next frame, if its delta is 0.
    next_frame: u16,
}

impl<'a> RowReader<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Self { reader, cells: Vec::new(), next_frame: 0 }
    }

    pub fn row(&mut self, parts: &[Part]) -> Outcome<Vec<Cell>> {
        self.parts(parts).map(|()| std::mem::take(&mut self.cells))
    }

    pub fn end(self) -> Outcome {
        self.reader.end()
    }

    fn byte(&mut self) -> Outcome<u8> {
        self.reader.byte().inspect(|&byte| self.cells.push(Cell::Byte(byte)))
    }

    fn word(&mut self, cell: fn(u16) -> Cell) -> Outcome<u16> {
        self.reader.word().inspect(|&word| self.cells.push(cell(word)))
    }

    fn parts(&mut self, parts: &[Part]) -> Outcome {
        parts.iter().try_for_each(|part| match *part {
            Byte => self.byte().map(drop),
            Word => self.word(Cell::Word).map(drop),
            Constant => self.word(Cell::Constant).map(drop),
            Offset => self.word(Cell::At).map(drop),
            Range => {
                let end = self.word(Cell::At)?.saturating_add(self.reader.word()?);
                self.cells.push(Cell::To(end));
                Ok(())
            }
            List(parts) => (0..self.word(Cell::Word)?).try_for_each(|_| self.parts(parts)),
            Annotation => self.parts(&[Constant, List(&[Constant, ElementValue])]),
            ElementValue => self.element_value(),
            Target => self.target(),
            Frame => self.frame(),
            VerificationType => match self.byte()? {
                0..=6 => Ok(()),
                7 => self.parts(&[Constant]),
                8 => self.parts(&[Offset]),
                tag => fail!("a verification type has the tag {tag}"),
            },
        })
    }

    fn element_value(&mut self) -> Outcome {
        let parts: &[Part] = match self.byte()? {
            b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' | b'c' => &[Constant],
            b'e' => &[Constant, Constant],
            b'@' => &[Annotation],
            b'[' => &[List(&[ElementValue])],
            tag => fail!("an element value has the tag {tag}"),
        };
        self.parts(parts)
    }

    /// With the path into the type.
    fn target(&mut self) -> Outcome {
        let parts: &[Part] = match self.byte()? {
            0x00 | 0x01 | 0x16 => &[Byte],
            0x10 | 0x17 | 0x42 => &[Word],
            0x11 | 0x12 => &[Byte, Byte],
            0x13..=0x15 => &[],
            0x40 | 0x41 => &[List(&[Range, Word])],
            0x43..=0x46 => &[Offset],
            0x47..=0x4b => &[Offset, Byte],
            kind => fail!("a type annotation has the target type {kind:#x}"),
        };
        self.parts(parts)?;
        (0..self.byte()?).try_for_each(|_| self.parts(&[Byte, Byte]))
    }

    fn frame(&mut self) -> Outcome {
        let (kind, delta) = match self.reader.byte()? {
            EARLY_LARVAL => {
                self.cells.push(Cell::Byte(EARLY_LARVAL));
                return self.parts(&[List(&[Constant]), Frame]);
            }
            delta @ ..ONE_ITEM => (SAME_EXTENDED, delta.into()),
            kind @ ..128 => (ONE_ITEM_EXTENDED, (kind - ONE_ITEM).into()),
            kind @ ..EARLY_LARVAL => fail!("a frame has the reserved type {kind}"),
            kind => (kind, self.reader.word()?),
        };
        let offset = self.next_frame.saturating_add(delta);
        self.cells.push(Cell::Frame(kind, offset));
        self.next_frame = offset.saturating_add(1);
        match kind {
            ONE_ITEM_EXTENDED => self.parts(&[VerificationType]),
            FULL => self.parts(&[List(&[VerificationType]); 2]),
            _ => (SAME_EXTENDED..kind).try_for_each(|_| self.parts(&[VerificationType])),
        }
    }
}
