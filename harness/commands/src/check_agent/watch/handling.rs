//! Tells from an agent's machine code what it does with the error code of a call.
//!
//! An error that an agent expects is no fault, and one that it never looks at is.

use iced_x86::{
    Decoder, DecoderOptions, FlowControl, Instruction, InstructionInfoFactory, Mnemonic, OpAccess,
    Register,
};
use jvm_conform_jdk::watcher::Frame;
use object::{Architecture, Object, ObjectSegment};
use std::collections::BTreeSet;

/// How many instructions after a call are looked at, on all paths together.
const REACH: usize = 96;

/// In ascending order of care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Handling {
    /// The code is overwritten before anything reads it.
    Ignored,
    /// It is returned to the caller.
    Returned,
    /// It is read, or the library is not for x86-64.
    Read,
    /// It is compared with this very error.
    Expected,
}

/// The frames are those of the call, the innermost first.
pub fn of(frames: &[Frame], error: i32) -> Handling {
    let in_frame = |frame: &Frame| match frame {
        Frame::Native { library, offset } => {
            let bytes = std::fs::read(library).unwrap_or_default();
            let file = object::File::parse(&*bytes)
                .ok()
                .filter(|it| it.architecture() == Architecture::X86_64);
            let mut segments = file.iter().flat_map(|file| file.segments());
            let segment =
                segments.find(|it| (it.address()..it.address() + it.size()).contains(offset));
            let code = segment.and_then(|it| Some((it.data().ok()?, it.address())));
            code.map_or(Handling::Read, |(code, start)| {
                after(code, (offset - start) as usize, error)
            })
        }
        // The JVM gets it, as the result of a callback that has none.
        _ => Handling::Ignored,
    };
    frames.iter().map(in_frame).find(|it| *it != Handling::Returned).unwrap_or(Handling::Returned)
}

/// Follows each path from a position in the code, at which `eax` holds the error.
fn after(code: &[u8], position: usize, error: i32) -> Handling {
    let (mut factory, mut seen) = (InstructionInfoFactory::new(), BTreeSet::new());
    // Each with whether the error has been read on the way there.
    let (mut pending, mut handling) =
        (std::collections::VecDeque::from([(position, false)]), Handling::Ignored);
    while let Some((position, mut was_read)) = pending.pop_front().filter(|_| seen.len() < REACH) {
        let Some(rest) = code.get(position..).filter(|_| seen.insert(position)) else { continue };
        let instruction =
            Decoder::with_ip(64, rest, position as u64, DecoderOptions::NONE).decode();
        let registers = factory.info(&instruction).used_registers().iter();
        let accesses = Vec::from_iter(
            registers
                .filter(|it| it.register().full_register() == Register::RAX)
                .map(|it| it.access()),
        );
        // Compilers push `rax` to align the stack.
        was_read |= accesses.iter().any(|it| *it != OpAccess::Write)
            && instruction.mnemonic() != Mnemonic::Push;
        match was_read {
            true if compares_with(&instruction, error) => return Handling::Expected,
            true => handling = Handling::Read,
            false if !accesses.is_empty() => continue,
            false => {}
        }
        let (next, target) =
            (instruction.next_ip() as usize, instruction.near_branch_target() as usize);
        match instruction.flow_control() {
            FlowControl::Next => pending.push_back((next, was_read)),
            FlowControl::UnconditionalBranch => pending.push_back((target, was_read)),
            FlowControl::ConditionalBranch => {
                pending.extend([(next, was_read), (target, was_read)])
            }
            // A helper may make the comparison.
            FlowControl::Call if was_read => pending.extend([(next, true), (target, true)]),
            FlowControl::Return => handling = handling.max(Handling::Returned),
            _ => {}
        }
    }
    handling
}

fn compares_with(instruction: &Instruction, error: i32) -> bool {
    matches!(instruction.mnemonic(), Mnemonic::Cmp | Mnemonic::Sub)
        && instruction.op0_register() != Register::RSP
        && instruction.try_immediate(1).is_ok_and(|value| value == error as u64)
}

#[test]
fn the_code_after_a_call_tells_how_its_error_is_handled() {
    let (test_eax, clear_eax, skip_one, ret) = ([0x85, 0xc0], [0x31, 0xc0], [0x74, 0x01], [0xc3]);
    let (compare_with_112, call) = ([0x83, 0xf8, 112], [0xe8, 0, 0, 0, 0]);
    for (parts, expected) in [
        (&[&clear_eax[..], &compare_with_112, &ret][..], Handling::Ignored),
        (&[&call, &test_eax, &ret], Handling::Ignored),
        (&[&test_eax, &[0xe8, 1, 0, 0, 0], &ret, &compare_with_112], Handling::Expected),
        (&[&ret], Handling::Returned),
        (&[&test_eax, &ret], Handling::Read),
        (&[&test_eax, &skip_one, &ret, &compare_with_112, &ret], Handling::Expected),
    ] {
        assert_eq!(after(&parts.concat(), 0, 112), expected, "{parts:x?}");
    }
}
