//! An attribute as rows of cells, which tell its constants and its offsets from other numbers.

mod layout;

use crate::Attributes;
use crate::bytes::Reader;
use jvm_conform_base::prelude::*;
use layout::{Count, ONE_ITEM, ONE_ITEM_EXTENDED, SAME_EXTENDED};

#[derive(Clone, Copy, Debug)]
pub enum Cell {
    Byte(u8),
    Word(u16),
    /// An index into the pool, or 0.
    Constant(u16),
    /// An offset in the code.
    At(u16),
    /// The end of a range that starts at the cell before. The file has its length.
    To(u16),
    /// The type of a stack map frame, in its extended form, and its own offset.
    Frame(u8, u16),
}

pub struct Rows {
    count: Count,
    pub rows: Vec<Vec<Cell>>,
}

impl Rows {
    /// `None` for `Code` and `Record`, which hold other attributes, for those that hold neither
    /// constants nor offsets, and for those of modules and of other parties.
    pub fn parse(name: &str, data: &[u8]) -> Outcome<Option<Self>> {
        let Some((count, parts)) = layout::of(name) else { return Ok(None) };
        let mut reader = Reader(data);
        let length = match count {
            Count::One => 1,
            Count::Byte => reader.byte()?.into(),
            Count::Word => reader.word()?,
        };
        let mut row_reader = layout::RowReader::new(reader);
        let rows = (0..length).map(|_| row_reader.row(parts)).collect::<Outcome<_>>();
        let whole = rows.and_then(|rows| row_reader.end().map(|()| Some(Self { count, rows })));
        whole.map_err(|failure| Failure::check(format!("in a {name}: {}", failure.message)))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = match self.count {
            Count::One => Vec::new(),
            Count::Byte => vec![self.rows.len() as u8],
            Count::Word => (self.rows.len() as u16).to_be_bytes().into(),
        };
        let (mut start, mut next_frame) = (0, 0);
        for cell in self.rows.iter().flatten() {
            match *cell {
                Cell::Byte(byte) => bytes.push(byte),
                Cell::Word(word) | Cell::Constant(word) => bytes.extend(word.to_be_bytes()),
                Cell::At(offset) => {
                    start = offset;
                    bytes.extend(offset.to_be_bytes());
                }
                Cell::To(end) => bytes.extend((end - start).to_be_bytes()),
                Cell::Frame(kind, offset) => {
                    let [high, low] = (offset - next_frame).to_be_bytes();
                    match (kind, high, low) {
                        (SAME_EXTENDED, 0, ..ONE_ITEM) => bytes.push(low),
                        (ONE_ITEM_EXTENDED, 0, ..ONE_ITEM) => bytes.push(ONE_ITEM + low),
                        _ => bytes.extend([kind, high, low]),
                    }
                    next_frame = offset.saturating_add(1);
                }
            }
        }
        bytes
    }
}

/// Offers each cell of the attributes that have rows, with the attribute's name.
pub fn edit(attributes: &mut Attributes, edit: impl Fn(&str, &mut Cell) -> Outcome) -> Outcome {
    for (name, data) in &mut attributes.0 {
        if let Some(mut rows) = Rows::parse(name, data)? {
            rows.rows.iter_mut().flatten().try_for_each(|cell| edit(name, cell))?;
            *data = rows.to_bytes();
        }
    }
    Ok(())
}
