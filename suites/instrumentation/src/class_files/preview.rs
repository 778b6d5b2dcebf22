//! What value classes, a preview in 28, add to class files and the library does not know.
//!
//! Each part is kept in one of the library's that also lists constants, so that it is moved and
//! compared like any other.

use super::code::{map_raw_positions, place_frame, position_at};
use super::{ClassFile, byte_offsets, code_attributes, instructions, replaced};
use jvm_conform_case::prelude::*;
use ristretto_classfile::attributes::{Attribute, StackFrame, VerificationType};
use ristretto_classfile::byte_reader::ByteReader;
use ristretto_classfile::{JAVA_25, JAVA_PREVIEW_MINOR_VERSION, Version};

/// It is kept as a `NestMembers` under its own name.
pub const LOADABLE_DESCRIPTORS: &str = "LoadableDescriptors";
const FIRST_MAJOR_VERSION: u16 = 72;
const EARLY_LARVAL: u8 = 246;
const FRAMES: &str = "StackMapTable";
const UNREAD_FRAMES: &str = "UnreadFrames_";

impl ClassFile {
    pub fn is_preview(&self) -> bool {
        self.version.minor() == JAVA_PREVIEW_MINOR_VERSION
    }

    pub fn depend_on_preview(&mut self) -> Outcome {
        self.version = Version::from(JAVA_25.major(), JAVA_PREVIEW_MINOR_VERSION)?;
        Ok(())
    }
}

/// Whether a class file of this version may have them.
pub(super) fn has_value_classes(bytes: &[u8]) -> bool {
    matches!(*bytes, [_, _, _, _, 0xff, 0xff, high, low, ..]
        if u16::from_be_bytes([high, low]) >= FIRST_MAJOR_VERSION)
}

/// Hides the stack maps from the library.
pub(super) fn without_frames(bytes: &[u8]) -> Vec<u8> {
    replaced(bytes, FRAMES, UNREAD_FRAMES)
}

/// Stands before the frame at `place`, and names the strict fields that are still unset there.
pub fn early_larval(place: u16, unset: &[u16]) -> StackFrame {
    let locals = unset.iter().map(|&cpool_index| VerificationType::Object { cpool_index });
    let (locals, stack) = (locals.collect(), Vec::new());
    StackFrame::FullFrame { frame_type: EARLY_LARVAL, offset_delta: place, locals, stack }
}

/// The bytes of a frame that [`early_larval`] made, or `None` for another.
pub(super) fn early_larval_bytes(frame: &StackFrame) -> Option<Vec<u8>> {
    let StackFrame::FullFrame { frame_type: EARLY_LARVAL, locals, .. } = frame else { return None };
    let unset = locals.iter().filter_map(|each| match each {
        VerificationType::Object { cpool_index } => Some(*cpool_index),
        _ => None,
    });
    let words = [locals.len() as u16].into_iter().chain(unset);
    Some([EARLY_LARVAL].into_iter().chain(words.flat_map(u16::to_be_bytes)).collect())
}

fn indices(reader: &mut ByteReader) -> Outcome<Vec<u16>> {
    (0..reader.read_u16()?).map(|_| Ok(reader.read_u16()?)).collect()
}

fn frames(info: &[u8], position: &impl Fn(u16) -> Outcome<u16>) -> Outcome<Vec<StackFrame>> {
    let (reader, mut frames, mut next) = (&mut ByteReader::new(info), Vec::new(), 0u16);
    for _ in 0..reader.read_u16()? {
        let mut unset = None;
        if info.get(info.len() - reader.remaining()) == Some(&EARLY_LARVAL) {
            reader.read_u8()?;
            unset = Some(indices(reader)?);
        }
        let mut frame = StackFrame::from_bytes(reader)?;
        let offset = next.saturating_add(frame.offset_delta());
        let place = position(offset)?;
        place_frame(&mut frame, place);
        frames.extend(unset.map(|unset| early_larval(place, &unset)).into_iter().chain([frame]));
        next = offset + 1;
    }
    Ok(frames)
}

/// Reads the attributes that the library left as they were.
pub(super) fn after_reading(file: &mut ClassFile) -> Outcome {
    let (name_index, pool) = (file.add_text(FRAMES)?, file.constant_pool.clone());
    let is_named = |index: u16, name: &str| pool.try_get_utf8(index).is_ok_and(|it| it == name);
    for attribute in &mut file.attributes {
        if let Attribute::Unknown { name_index, info } = attribute
            && is_named(*name_index, LOADABLE_DESCRIPTORS)
        {
            let class_indexes = indices(&mut ByteReader::new(info))?;
            *attribute = Attribute::NestMembers { name_index: *name_index, class_indexes };
        }
    }
    for method in &mut file.methods {
        let offsets = byte_offsets(instructions(method))?;
        let position = |offset| position_at(&offsets, offset, FRAMES);
        for table in code_attributes(method).into_iter().flatten() {
            if let Attribute::Unknown { name_index: hidden, info } = table
                && is_named(*hidden, UNREAD_FRAMES)
            {
                *table = Attribute::StackMapTable { name_index, frames: frames(info, &position)? };
                map_raw_positions(table, &position)?;
            }
        }
    }
    Ok(())
}
