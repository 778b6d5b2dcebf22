//! Instructions to and from bytes.

use crate::bytes::Reader;
use jvm_conform_base::prelude::*;
use jvm_conform_classfile::Instruction::{self, *};
use jvm_conform_classfile::{Form, Opcode, Operand};

/// A method's instructions, and where they are.
pub struct Bytecodes {
    /// Their jump targets are indices into this list, not byte offsets.
    pub instructions: Vec<Instruction>,
    /// Where each instruction starts, and last where the code ends.
    pub offsets: Vec<u16>,
}

impl Bytecodes {
    /// Decodes a method's code. A jump that does not lead to an instruction is a failure.
    pub fn parse(bytes: &[u8]) -> Outcome<Self> {
        let (mut reader, end) = (Reader(bytes), u16::try_from(bytes.len())?);
        let (mut instructions, mut offsets) = (Vec::new(), Vec::new());
        while !reader.0.is_empty() {
            let offset = end - reader.0.len() as u16;
            instructions.push(read(&mut reader, offset)?);
            offsets.push(offset);
        }
        offsets.push(end);
        for target in instructions.iter_mut().flat_map(Instruction::targets) {
            *target = index_at(&offsets, *target, "jump")?;
        }
        Ok(Self { instructions, offsets })
    }

    /// The index of the instruction at an offset that this attribute names.
    pub(crate) fn index_at(&self, offset: u16, attribute: &str) -> Outcome<u16> {
        index_at(&self.offsets, offset, attribute)
    }

    /// The bytes of the instructions, and their offsets.
    pub(crate) fn assemble(instructions: &[Instruction]) -> Outcome<(Vec<u8>, Vec<u16>)> {
        // No length depends on a distance, so a first pass without them finds the offsets.
        let (mut bytes, mut offsets) = (Vec::new(), vec![0]);
        for instruction in instructions {
            write(instruction, &mut bytes, |_| Ok(0))?;
            offsets.push(u16::try_from(bytes.len())?);
        }
        bytes.clear();
        for (instruction, &offset) in instructions.iter().zip(&offsets) {
            write(instruction, &mut bytes, |target| match offsets.get(usize::from(target)) {
                Some(&target) => Ok(i32::from(target) - i32::from(offset)),
                None => Err(Failure::harness(format_args!("there is no instruction {target}"))),
            })?;
        }
        Ok((bytes, offsets))
    }
}

fn index_at(offsets: &[u16], offset: u16, user: &str) -> Outcome<u16> {
    match offsets.binary_search(&offset) {
        Ok(index) => Ok(index as u16),
        Err(_) => fail!("a {user} names the offset {offset}, where no instruction starts"),
    }
}

fn padding(opcode_offset: usize) -> usize {
    3 - opcode_offset % 4
}

/// Its targets are still offsets.
fn read(reader: &mut Reader, offset: u16) -> Outcome<Instruction> {
    let target = |distance: i32| match u16::try_from(i64::from(offset) + i64::from(distance)) {
        Ok(target) => Ok(target),
        Err(_) => fail!("the jump at {offset} leaves the code"),
    };
    let next_opcode = |reader: &mut Reader| {
        let byte = reader.byte()?;
        let Some(opcode) = Opcode::from_byte(byte) else {
            fail!("location {offset} has the reserved opcode {byte:#x}")
        };
        Ok(opcode)
    };
    let opcode = next_opcode(reader)?;
    Ok(match (Instruction::form_of(opcode), opcode) {
        (Some(Form::Plain(instruction)), _) => instruction,
        (Some(Form::Local(make, _)), _) => make(reader.byte()?),
        (Some(Form::Constant(make)), _) => make(reader.word()?),
        (Some(Form::Jump(make)), _) => make(target(reader.word()?.cast_signed().into())?),
        (_, Opcode::BIPUSH) => Bipush(reader.byte()?.cast_signed()),
        (_, Opcode::SIPUSH) => Sipush(reader.word()?.cast_signed()),
        (_, Opcode::LDC) => Ldc(reader.byte()?),
        (_, Opcode::IINC) => Iinc(reader.byte()?, reader.byte()?.cast_signed()),
        (_, Opcode::TABLESWITCH) => {
            reader.take(padding(offset.into()))?;
            let (default, low, high) = (target(reader.int()?)?, reader.int()?, reader.int()?);
            check!(low <= high, "the switch at {offset} goes from {low} to {high}");
            let targets = (low..=high).map(|_| target(reader.int()?)).collect::<Outcome<_>>()?;
            Tableswitch { default, low, targets }
        }
        (_, Opcode::LOOKUPSWITCH) => {
            reader.take(padding(offset.into()))?;
            let (default, count) = (target(reader.int()?)?, reader.int()?.cast_unsigned());
            let pairs = (0..count).map(|_| Ok((reader.int()?, target(reader.int()?)?)));
            Lookupswitch { default, pairs: pairs.collect::<Outcome<_>>()? }
        }
        (_, Opcode::INVOKEINTERFACE) => {
            let instruction = Invokeinterface(reader.word()?, reader.byte()?);
            check_eq!(reader.byte()?, 0, "the end of the invokeinterface at {offset}");
            instruction
        }
        (_, Opcode::INVOKEDYNAMIC) => {
            let [index, zero] = reader.words()?;
            check_eq!(zero, 0, "the end of the invokedynamic at {offset}");
            Invokedynamic(index)
        }
        (_, Opcode::NEWARRAY) => Newarray(reader.byte()?),
        (_, Opcode::WIDE) => {
            let (opcode, slot) = (next_opcode(reader)?, reader.word()?);
            match Instruction::form_of(opcode) {
                Some(Form::Local(_, make)) => make(slot),
                _ if opcode == Opcode::IINC => Iinc_w(slot, reader.word()?.cast_signed()),
                _ => fail!("location {offset} widens {}", opcode.mnemonic()),
            }
        }
        (_, Opcode::MULTIANEWARRAY) => Multianewarray(reader.word()?, reader.byte()?),
        (_, Opcode::GOTO_W) => Goto_w(target(reader.int()?)?),
        (_, Opcode::JSR_W) => Jsr_w(target(reader.int()?)?),
        _ => unreachable!("all others have a common form"),
    })
}

/// Appends the instruction to the code before it.
fn write(
    instruction: &Instruction,
    code: &mut Vec<u8>,
    distance: impl Fn(u16) -> Outcome<i32>,
) -> Outcome {
    let gap = vec![0; padding(code.len())];
    let mut put = |before: &[u8], operand: &[u8], after: &[u8]| {
        [before, operand, after].into_iter().for_each(|part| code.extend_from_slice(part));
    };
    let ints = |all: Vec<i32>| Vec::from_iter(all.into_iter().flat_map(i32::to_be_bytes));
    match instruction {
        Bipush(value) => put(&[Opcode::BIPUSH.byte()], &value.to_be_bytes(), &[]),
        Sipush(value) => put(&[Opcode::SIPUSH.byte()], &value.to_be_bytes(), &[]),
        Ldc(index) => put(&[Opcode::LDC.byte()], &[*index], &[]),
        Iinc(slot, step) => put(&[Opcode::IINC.byte()], &[*slot], &step.to_be_bytes()),
        Iinc_w(slot, step) => put(
            &[Opcode::WIDE.byte(), Opcode::IINC.byte()],
            &slot.to_be_bytes(),
            &step.to_be_bytes(),
        ),
        Tableswitch { default, low, targets } => {
            let mut all = vec![distance(*default)?, *low, low + (targets.len() as i32 - 1)];
            for target in targets {
                all.push(distance(*target)?);
            }
            put(&[Opcode::TABLESWITCH.byte()], &gap, &ints(all));
        }
        Lookupswitch { default, pairs } => {
            let mut all = vec![distance(*default)?, pairs.len() as i32];
            for (key, target) in pairs {
                all.extend([*key, distance(*target)?]);
            }
            put(&[Opcode::LOOKUPSWITCH.byte()], &gap, &ints(all));
        }
        Invokeinterface(index, count) => {
            put(&[Opcode::INVOKEINTERFACE.byte()], &index.to_be_bytes(), &[*count, 0])
        }
        Invokedynamic(index) => put(&[Opcode::INVOKEDYNAMIC.byte()], &index.to_be_bytes(), &[0, 0]),
        Newarray(kind) => put(&[Opcode::NEWARRAY.byte()], &[*kind], &[]),
        Multianewarray(index, rank) => {
            put(&[Opcode::MULTIANEWARRAY.byte()], &index.to_be_bytes(), &[*rank])
        }
        Goto_w(target) => put(&[Opcode::GOTO_W.byte()], &distance(*target)?.to_be_bytes(), &[]),
        Jsr_w(target) => put(&[Opcode::JSR_W.byte()], &distance(*target)?.to_be_bytes(), &[]),
        common => match common.parts().expect("all others have a common form") {
            (opcode, Operand::None) => put(&[opcode], &[], &[]),
            (opcode, Operand::Local(slot)) => put(&[opcode], &[slot], &[]),
            (opcode, Operand::WideLocal(slot)) => {
                put(&[Opcode::WIDE.byte(), opcode], &slot.to_be_bytes(), &[])
            }
            (opcode, Operand::Constant(index)) => put(&[opcode], &index.to_be_bytes(), &[]),
            (opcode, Operand::Jump(target)) => {
                put(&[opcode], &i16::try_from(distance(target)?)?.to_be_bytes(), &[])
            }
        },
    }
    Ok(())
}
