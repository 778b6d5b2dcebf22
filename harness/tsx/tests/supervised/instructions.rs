//! One operation in a transaction. What is expected comes from 10,000 rounds of each on an Emerald
//! Rapids Xeon, and for the others from the lists in volume 1 of Intel's manual.

use crate::subjects::{COMMITTED, prepare, transaction};
use jvm_conform_tsx::model::LINE;
use jvm_conform_tsx::model::status::OVERFLOW;
use std::arch::asm;

/// In the order of how much they abort on.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Supervisor {
    Lenient,
    Measured,
    Strict,
    None,
}

#[repr(align(64))]
struct Scratch([u8; 1024]);

struct Row {
    operation: &'static str,
    /// The first that aborts on it.
    aborts: Supervisor,
    run: fn(&mut Scratch),
}

macro_rules! rows {
    ($($aborts:ident: $operation:literal,)*) => {
        &[$(Row {
            operation: $operation,
            aborts: Supervisor::$aborts,
            // SAFETY: it changes only what a call may, and the scratch memory at RDI.
            run: |scratch| unsafe {
                asm!($operation, in("rdi") scratch.0.as_mut_ptr(), clobber_abi("C"))
            },
        }),*]
    };
}

const MEASURED: &[Row] = rows! {
    None: "nop",
    None: "stmxcsr [rdi]; ldmxcsr [rdi]",
    None: "mfence",
    None: "lock add dword ptr [rdi], 0",
    Strict: "rdtsc",
    Strict: "rdtscp",
    Measured: "fld1; fstp st(0)",
    Measured: "std; cld",
    Measured: "clflush [rdi]",
    Measured: "movnti [rdi], eax",
    Lenient: "pushfq; popfq",
    Lenient: "pause",
    Lenient: "push rbx; xor eax, eax; cpuid; pop rbx",
    Lenient: "mov eax, 39; syscall",
    Lenient: "xor eax, eax; mov eax, [rax]",
};

const MEASURED_WITH_AVX: &[Row] = rows! {
    None: "vzeroall",
    None: "vcmpeqps ymm1, ymm1, ymm1",
    Strict: "vcmpeqps ymm1, ymm1, ymm1; addps xmm0, xmm0",
    Measured: "vzeroupper",
};

const FROM_THE_MANUAL: &[Row] = rows! {
    None: "cld",
    None: "lfence; sfence",
    None: "mov eax, ds",
    // The supervisor's trap flag would lead to the ud2.
    None: "pushfq; pop rax; test ah, 1; jz 2f; ud2; 2:",
    Measured: "pxor mm0, mm0; emms",
    Measured: "fxsave [rdi]",
    Measured: "movntdq [rdi], xmm0",
    Measured: "maskmovdqu xmm0, xmm1",
    Lenient: "mov eax, ds; mov ds, eax",
    Lenient: "mov eax, 3; xor edx, edx; xsave [rdi]",
    Lenient: "sgdt [rdi]",
    Lenient: "vmcall",
    Lenient: "enclu",
    Lenient: "cli",
    Lenient: "in al, 0x80",
    Lenient: "hlt",
};

fn check(rows: &[Row], supervisor: Supervisor) {
    let mut scratch = Scratch([0; 1024]);
    for row in rows {
        let expected = if row.aborts <= supervisor { 0 } else { COMMITTED };
        assert_eq!(transaction(|| (row.run)(&mut scratch)), expected, "{}", row.operation);
    }
}

pub fn end_as_under(supervisor: Supervisor) {
    prepare();
    check(MEASURED, supervisor);
    check(FROM_THE_MANUAL, supervisor);
    if is_x86_feature_detected!("avx") {
        check(MEASURED_WITH_AVX, supervisor);
        // SAFETY: it changes only what a call may.
        unsafe { asm!("vcmpeqps ymm1, ymm1, ymm1", clobber_abi("C")) };
        // Upper halves that were dirty beforehand change nothing.
        check(rows! { None: "addps xmm0, xmm0", Measured: "vzeroupper", }, supervisor);
    }
}

/// Each size has the outcome that the Xeon has nearly always. For writing 32 KiB it has both.
pub fn sizes_fit_as_measured() {
    prepare();
    let mut bytes = vec![0_u8; 1 << 20];
    let start = bytes.as_mut_ptr();
    let write = |kib: usize| {
        // SAFETY: one byte of each line in the first `kib` KiB of the vector.
        transaction(|| unsafe {
            asm!("2:", "mov byte ptr [{0}], 1", "add {0}, 64", "dec {1}", "jnz 2b", inout(reg) start => _, inout(reg) kib * 1024 / LINE => _);
        })
    };
    let read = |kib: usize| {
        // SAFETY: likewise.
        transaction(|| unsafe {
            asm!("2:", "cmp byte ptr [{0}], 1", "add {0}, 64", "dec {1}", "jnz 2b", inout(reg) start => _, inout(reg) kib * 1024 / LINE => _);
        })
    };
    assert_eq!([4, 16, 64].map(write), [COMMITTED, COMMITTED, OVERFLOW]);
    assert_eq!([64, 1024].map(read), [COMMITTED, OVERFLOW]);
}
