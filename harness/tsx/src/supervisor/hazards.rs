//! The instructions that abort a transaction, by the programming considerations for TSX in volume 1
//! of Intel's manual.

use crate::model::Strictness;
use iced_x86::{CpuidFeature, EncodingKind, Instruction, Mnemonic, Register};

/// Judges the instructions of one transaction.
pub struct Hazards {
    strictness: Strictness,
    has_used_sse: bool,
    has_used_wide_avx: bool,
}

impl Hazards {
    pub fn new(strictness: Strictness) -> Self {
        Self { strictness, has_used_sse: false, has_used_wide_avx: false }
    }

    /// Whether the next instruction, which finds these flags, aborts though it could be run.
    pub fn aborts(&mut self, instruction: &Instruction, flags: u64) -> bool {
        self.has_used_sse |=
            instruction.encoding() == EncodingKind::Legacy && names(instruction, Register::is_xmm);
        self.has_used_wide_avx |= names(instruction, |it| it.is_ymm() || it.is_zmm());
        match self.strictness {
            Strictness::Lenient => false,
            Strictness::Measured => is_listed(instruction, flags),
            Strictness::Strict => {
                is_listed(instruction, flags)
                    || self.has_used_sse && self.has_used_wide_avx
                    // An exit to a hypervisor aborts, and one may ask for it on these.
                    || matches!(instruction.mnemonic(), Mnemonic::Rdtsc | Mnemonic::Rdtscp)
            }
        }
    }
}

/// What aborts on every CPU, and that part of the "may abort" list which reaches the kernel or
/// state that the supervisor could not put back.
pub fn always_aborts(instruction: &Instruction) -> bool {
    use CpuidFeature::{MONITOR, SMX, VMX, XSAVE, XSAVEC, XSAVEOPT};
    use Mnemonic::*;
    match instruction.mnemonic() {
        Cpuid | Pause | Encls | Enclu => true,
        Syscall | Sysenter | Int | Retf | Iret | Iretd | Iretq => true,
        Popf | Popfq | Clui | Stui | Wrpkru => true,
        Lfs | Lgs | Lss | Wrfsbase | Wrgsbase | Sgdt | Sidt | Sldt | Str => true,
        Mov | Pop if instruction.op0_register().is_segment_register() => true,
        Xgetbv => false,
        _ => {
            instruction.is_privileged()
                || instruction.is_call_far_indirect()
                || instruction.is_jmp_far_indirect()
                || belongs_to(instruction, &[XSAVE, XSAVEC, XSAVEOPT, VMX, SMX, MONITOR])
        }
    }
}

/// The rest of the "may abort" list.
fn is_listed(instruction: &Instruction, flags: u64) -> bool {
    use CpuidFeature::{FPU, FPU287, FPU387, FXSR, MMX};
    use Mnemonic::*;
    const DIRECTION: u64 = 1 << 10;
    match instruction.mnemonic() {
        Vzeroupper | Wait | Clflush | Clflushopt | Clwb => true,
        Movnti | Movntq | Movntdq | Movntdqa | Movntpd | Movntps | Maskmovq | Maskmovdqu => true,
        Vmovntdq | Vmovntdqa | Vmovntpd | Vmovntps | Vmaskmovdqu => true,
        // Only a change of the flag counts.
        Std => flags & DIRECTION == 0,
        Cld => flags & DIRECTION != 0,
        _ => {
            belongs_to(instruction, &[FPU, FPU287, FPU387, FXSR, MMX])
                || names(instruction, Register::is_mm)
        }
    }
}

fn belongs_to(instruction: &Instruction, families: &[CpuidFeature]) -> bool {
    instruction.cpuid_features().iter().any(|feature| families.contains(feature))
}

fn names(instruction: &Instruction, kind: impl Fn(Register) -> bool) -> bool {
    (0..instruction.op_count()).any(|operand| kind(instruction.op_register(operand)))
}
