//! What an instruction means to a transaction.

use super::hazards::always_aborts;
use crate::client::ANNOUNCEMENT;
use crate::model::Access;
use iced_x86::{
    Decoder, DecoderOptions, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, Register,
};
use libc::user_regs_struct;

/// An opcode that is invalid in 64-bit mode. It replaces the first byte of a patched instruction,
/// whose second byte still tells which it was.
pub const TRAP: u8 = 0x06;
const XBEGIN: [u8; 2] = [0xc7, 0xf8];
const PAUSE: [u8; 2] = [0xf3, 0x90];
pub const LONGEST_INSTRUCTION: usize = 15;
/// Stepping sets it, and the program must not keep a copy.
pub const TRAP_FLAG: u64 = 1 << 8;

pub struct Decoded {
    pub operation: Operation,
    pub instruction: Instruction,
    /// The address of the following instruction.
    pub next: u64,
}

pub enum Operation {
    Begin {
        fallback: u64,
        announced: bool,
    },
    End,
    Abort(u8),
    Test,
    Pause,
    Cpuid,
    Announce,
    PushFlags(Vec<Access>),
    Breakpoint,
    /// Always aborts, or touches memory in a way that cannot be told in advance.
    Forbidden,
    Plain(Vec<Access>),
}

/// Undoes a patch at the start of `code`, and returns whether there was one.
fn unpatch(code: &mut [u8]) -> bool {
    let original =
        [XBEGIN, PAUSE].into_iter().find(|original| code.starts_with(&[TRAP, original[1]]));
    original.map(|original| code[0] = original[0]).is_some()
}

fn decode_one(code: &[u8], address: u64) -> Instruction {
    Decoder::with_ip(64, code, address, DecoderOptions::NONE).decode()
}

/// The addresses of the instructions in `code` that should trap and do not yet.
pub fn sites_to_patch(code: &mut [u8], address: u64) -> Vec<u64> {
    let (mut sites, mut offset) = (Vec::new(), 0);
    while offset < code.len() {
        let (rest, site) = (&mut code[offset..], address + offset as u64);
        if !unpatch(rest) && (rest.starts_with(&XBEGIN) || rest.starts_with(&PAUSE)) {
            sites.push(site);
        }
        let instruction = decode_one(rest, site);
        offset += if instruction.is_invalid() { 1 } else { instruction.len() };
    }
    sites
}

/// The instruction in `code`, which lies at the registers' RIP.
pub fn decode(code: &mut [u8], registers: &user_regs_struct) -> Decoded {
    if code.starts_with(&ANNOUNCEMENT) {
        return Decoded {
            operation: Operation::Announce,
            instruction: Instruction::default(),
            next: registers.rip + ANNOUNCEMENT.len() as u64,
        };
    }
    let announced = unpatch(code);
    let instruction = decode_one(code, registers.rip);
    let operation = match instruction.mnemonic() {
        Mnemonic::Xbegin => {
            Operation::Begin { fallback: instruction.near_branch_target(), announced }
        }
        Mnemonic::Xend => Operation::End,
        Mnemonic::Xabort => Operation::Abort(instruction.immediate8()),
        Mnemonic::Xtest => Operation::Test,
        Mnemonic::Pause => Operation::Pause,
        Mnemonic::Cpuid => Operation::Cpuid,
        Mnemonic::Int3 | Mnemonic::Int1 => Operation::Breakpoint,
        Mnemonic::Pushf | Mnemonic::Pushfq => {
            accesses(&instruction, registers).map_or(Operation::Forbidden, Operation::PushFlags)
        }
        // The latter writes memory that is not an operand.
        Mnemonic::INVALID | Mnemonic::Clzero => Operation::Forbidden,
        _ if always_aborts(&instruction) => Operation::Forbidden,
        _ => accesses(&instruction, registers).map_or(Operation::Forbidden, Operation::Plain),
    };
    Decoded { operation, instruction, next: instruction.next_ip() }
}

fn accesses(instruction: &Instruction, registers: &user_regs_struct) -> Option<Vec<Access>> {
    let mut accesses = Vec::new();
    for used in InstructionInfoFactory::new().info(instruction).used_memory() {
        let writes = match used.access() {
            OpAccess::None | OpAccess::NoMemAccess => continue,
            OpAccess::Read | OpAccess::CondRead => false,
            _ => true,
        };
        // A step executes one round of a repeated string instruction.
        let size = if instruction.is_string_instruction() {
            instruction.memory_size()
        } else {
            used.memory_size()
        };
        // A gather's or scatter's index is a vector register, which has no value here.
        let address = used.virtual_address(0, |register, _, _| value(register, registers))?;
        let size = Some(size.size() as u64).filter(|size| *size > 0)?;
        accesses.push(Access {
            address: address.wrapping_add(bit_string_offset(instruction, registers)),
            size,
            writes,
        });
    }
    Some(accesses)
}

/// A bit test with its index in a register reaches beyond its operand.
fn bit_string_offset(instruction: &Instruction, registers: &user_regs_struct) -> u64 {
    let is_bit_test = matches!(
        instruction.mnemonic(),
        Mnemonic::Bt | Mnemonic::Btc | Mnemonic::Btr | Mnemonic::Bts
    );
    let register = instruction.op1_register();
    let Some(index) = value(register, registers).filter(|_| is_bit_test) else { return 0 };
    let bits = 8 * register.size() as i64;
    let signed_index = (index as i64) << (64 - bits) >> (64 - bits);
    (signed_index.div_euclid(bits) * (bits / 8)) as u64
}

fn value(register: Register, r: &user_regs_struct) -> Option<u64> {
    let general = [
        r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.r8, r.r9, r.r10, r.r11, r.r12,
        r.r13, r.r14, r.r15,
    ];
    match register {
        Register::FS => Some(r.fs_base),
        Register::GS => Some(r.gs_base),
        Register::CS | Register::DS | Register::ES | Register::SS => Some(0),
        _ if register.is_gpr() => general
            .get(register.full_register().number())
            .map(|full| full & u64::MAX >> (64 - 8 * register.size())),
        _ => None,
    }
}

/// `xtest` sets ZF outside a transaction, and clears CF, PF, AF, SF and OF.
pub fn flags_after_xtest(flags: u64, inside: bool) -> u64 {
    const ZERO: u64 = 1 << 6;
    const ARITHMETIC: u64 = 0b1000_1101_0101;
    flags & !ARITHMETIC | if inside { 0 } else { ZERO }
}
