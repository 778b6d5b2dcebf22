//! Positions in a method's code.
//!
//! The library counts jumps, handlers and lines in instructions, but leaves variables, type
//! annotations and uninitialised types in bytes. Here those count instructions too, and a stack map
//! frame has an extended form whose `offset_delta` is its own position.

use super::preview::early_larval_bytes;
use jvm_conform_case::prelude::*;
use ristretto_classfile::Method;
use ristretto_classfile::attributes::{
    Attribute, Instruction, StackFrame, TargetType, VerificationType,
};
use std::io::Cursor;

/// The first frame type of `same_locals_1_stack_item_frame`, and the limit of a short delta.
const SHORT_FRAMES: u8 = 64;
const ONE_ITEM_EXTENDED: u8 = 247;
const SAME_EXTENDED: u8 = 251;

/// Where each instruction starts, and last where the code ends.
pub fn byte_offsets(code: &[Instruction]) -> Outcome<Vec<u16>> {
    let (mut bytes, mut offsets) = (Cursor::new(Vec::new()), vec![0]);
    for instruction in code {
        instruction.to_bytes(&mut bytes)?;
        offsets.push(bytes.position().try_into()?);
    }
    Ok(offsets)
}

/// The index of the instruction at an offset that a table names.
pub(super) fn position_at(offsets: &[u16], offset: u16, table: &str) -> Outcome<u16> {
    match offsets.binary_search(&offset) {
        Ok(index) => Ok(index.try_into()?),
        Err(_) => fail!("a {table} names the offset {offset}, where no instruction starts"),
    }
}

pub(super) fn types_in(frame: &mut StackFrame) -> Vec<&mut VerificationType> {
    match frame {
        StackFrame::SameLocals1StackItemFrame { stack: types, .. }
        | StackFrame::SameLocals1StackItemFrameExtended { stack: types, .. }
        | StackFrame::AppendFrame { locals: types, .. } => types.iter_mut().collect(),
        StackFrame::FullFrame { locals, stack, .. } => locals.iter_mut().chain(stack).collect(),
        _ => Vec::new(),
    }
}

/// Also gives the frame its extended form.
pub(super) fn place_frame(frame: &mut StackFrame, place: u16) {
    match frame {
        StackFrame::SameFrame { .. } => {
            *frame =
                StackFrame::SameFrameExtended { frame_type: SAME_EXTENDED, offset_delta: place }
        }
        StackFrame::SameLocals1StackItemFrame { stack, .. } => {
            *frame = StackFrame::SameLocals1StackItemFrameExtended {
                frame_type: ONE_ITEM_EXTENDED,
                offset_delta: place,
                stack: std::mem::take(stack),
            }
        }
        StackFrame::SameLocals1StackItemFrameExtended { offset_delta, .. }
        | StackFrame::ChopFrame { offset_delta, .. }
        | StackFrame::SameFrameExtended { offset_delta, .. }
        | StackFrame::AppendFrame { offset_delta, .. }
        | StackFrame::FullFrame { offset_delta, .. } => *offset_delta = place,
    }
}

fn shorten_frame(frame: &mut StackFrame) {
    let Ok(delta @ ..SHORT_FRAMES) = u8::try_from(frame.offset_delta()) else { return };
    match frame {
        StackFrame::SameFrameExtended { .. } => {
            *frame = StackFrame::SameFrame { frame_type: delta }
        }
        StackFrame::SameLocals1StackItemFrameExtended { stack, .. } => {
            let (frame_type, stack) = (SHORT_FRAMES + delta, std::mem::take(stack));
            *frame = StackFrame::SameLocals1StackItemFrame { frame_type, stack }
        }
        _ => {}
    }
}

/// Maps the positions that the library leaves in bytes.
pub(super) fn map_raw_positions(
    attribute: &mut Attribute,
    map: &impl Fn(u16) -> Outcome<u16>,
) -> Outcome {
    let map_range = |start: &mut u16, length: &mut u16| -> Outcome {
        let end = map(start.saturating_add(*length))?;
        *start = map(*start)?;
        *length = end - *start;
        Ok(())
    };
    match attribute {
        Attribute::LocalVariableTable { variables, .. } => {
            variables.iter_mut().try_for_each(|it| map_range(&mut it.start_pc, &mut it.length))?
        }
        Attribute::LocalVariableTypeTable { variable_types: all, .. } => {
            all.iter_mut().try_for_each(|it| map_range(&mut it.start_pc, &mut it.length))?
        }
        Attribute::StackMapTable { frames, .. } => {
            for each in frames.iter_mut().flat_map(types_in) {
                if let VerificationType::Uninitialized { offset } = each {
                    *offset = map(*offset)?;
                }
            }
        }
        Attribute::RuntimeVisibleTypeAnnotations { type_annotations, .. }
        | Attribute::RuntimeInvisibleTypeAnnotations { type_annotations, .. } => {
            for annotation in type_annotations {
                match &mut annotation.target_type {
                    TargetType::LocalVar { local_variable_targets: all, .. } => all
                        .iter_mut()
                        .try_for_each(|it| map_range(&mut it.start_pc, &mut it.length))?,
                    TargetType::Offset { offset, .. } | TargetType::TypeArgument { offset, .. } => {
                        *offset = map(*offset)?
                    }
                    _ => {}
                }
            }
        }
        _ => {}
    }
    Ok(())
}

/// Visits each attribute of the method's code, with the byte offsets of its instructions.
fn each_table(method: &mut Method, visit: impl Fn(&mut Attribute, &[u16]) -> Outcome) -> Outcome {
    let offsets = byte_offsets(super::instructions(method))?;
    super::code_attributes(method).into_iter().flatten().try_for_each(|it| visit(it, &offsets))
}

pub(super) fn after_reading(method: &mut Method) -> Outcome {
    each_table(method, |table, offsets| {
        let name = table.name();
        map_raw_positions(table, &|offset| position_at(offsets, offset, name))?;
        if let Attribute::StackMapTable { frames, .. } = table {
            let mut next = 0;
            for frame in frames {
                place_frame(frame, next + frame.offset_delta());
                next = frame.offset_delta() + 1;
            }
        }
        Ok(())
    })
}

pub(super) fn before_writing(method: &mut Method) -> Outcome {
    each_table(method, |table, offsets| {
        map_raw_positions(table, &|index| Ok(offsets[usize::from(index)]))?;
        if let Attribute::StackMapTable { name_index, frames } = table {
            let (mut count, mut next, mut bytes) = (0u16, 0, Vec::new());
            for frame in frames {
                if let Some(prefix) = early_larval_bytes(frame) {
                    bytes.extend(prefix);
                    continue;
                }
                let offset = offsets[usize::from(frame.offset_delta())];
                place_frame(frame, offset - next);
                shorten_frame(frame);
                frame.to_bytes(&mut bytes)?;
                (count, next) = (count + 1, offset + 1);
            }
            // The library would convert the deltas again, and gets them wrong after a frame at 0.
            let info = [&count.to_be_bytes(), &bytes[..]].concat();
            *table = Attribute::Unknown { name_index: *name_index, info };
        }
        Ok(())
    })
}

fn move_jumps(instruction: &mut Instruction, position: u16, moved: &impl Fn(u16) -> u16) {
    use Instruction::*;
    let move_distance = |distance: &mut i32| {
        let target = moved((i32::from(position) + *distance) as u16);
        *distance = i32::from(target) - i32::from(moved(position));
    };
    match instruction {
        Ifeq(to) | Ifne(to) | Iflt(to) | Ifge(to) | Ifgt(to) | Ifle(to) | If_icmpeq(to)
        | If_icmpne(to) | If_icmplt(to) | If_icmpge(to) | If_icmpgt(to) | If_icmple(to)
        | If_acmpeq(to) | If_acmpne(to) | Goto(to) | Jsr(to) | Ifnull(to) | Ifnonnull(to) => {
            *to = moved(*to)
        }
        Goto_w(to) | Jsr_w(to) => *to = moved(*to as u16).into(),
        Tableswitch(it) => it.offsets.iter_mut().chain([&mut it.default]).for_each(move_distance),
        Lookupswitch(it) => it.pairs.values_mut().chain([&mut it.default]).for_each(move_distance),
        _ => {}
    }
}

/// Puts instructions before the one at `at`; jumps to that one pass them by. They must not jump,
/// and must leave the stack as it was, above which they may use `room` slots.
pub fn insert(method: &mut Method, at: usize, added: &[Instruction], room: u16) -> Outcome {
    let count = u16::try_from(added.len())?;
    let moved = |position: u16| position + if usize::from(position) < at { 0 } else { count };
    for attribute in &mut method.attributes {
        let Attribute::Code { max_stack, code, exception_table, attributes, .. } = attribute else {
            continue;
        };
        *max_stack += room;
        code.iter_mut().zip(0..).for_each(|(each, position)| move_jumps(each, position, &moved));
        code.splice(at..at, added.iter().cloned());
        for handler in exception_table {
            handler.range_pc = moved(handler.range_pc.start)..moved(handler.range_pc.end);
            handler.handler_pc = moved(handler.handler_pc);
        }
        for table in attributes {
            map_raw_positions(table, &|position| Ok(moved(position)))?;
            match table {
                Attribute::LineNumberTable { line_numbers, .. } => {
                    line_numbers.iter_mut().for_each(|line| line.start_pc = moved(line.start_pc))
                }
                Attribute::StackMapTable { frames, .. } => {
                    frames.iter_mut().for_each(|it| place_frame(it, moved(it.offset_delta())))
                }
                _ => {}
            }
        }
    }
    Ok(())
}
