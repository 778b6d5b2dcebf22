//! What takes the place of each JVMTI and JNI function in its table.
//!
//! It is assembly code, because Rust can neither define a variadic function nor tell a function
//! the address that it returns to.

use super::{jni, jvmti};
use std::arch::naked_asm;
use std::mem::transmute;

/// The stubs of JNI's table follow those of JVMTI's.
pub const FIRST_OF_JNI: usize = 160;
const INTEGERS: usize = if cfg!(target_arch = "x86_64") { 6 } else { 8 };
const FLOATS: usize = 8;

/// The registers that hold arguments, laid out as a `va_list` expects them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Registers {
    /// The upper half of one that holds an `int` is undefined.
    pub integers: [usize; INTEGERS],
    floats: [u128; FLOATS],
}

/// A call that a stub has caught.
pub struct Call<'a> {
    pub registers: &'a mut Registers,
    /// The address that it returns to.
    pub caller: usize,
    /// Where its other arguments start on the stack.
    pub stack: usize,
}

macro_rules! stubs {
    ($($row:literal)*) => { [$(stubs!(@row $row: 0 1 2 3 4 5 6 7 8 9)),*] };
    (@row $row:literal: $($column:literal)*) => { [$(stub::<{ $row * 10 + $column }>),*] };
}

static STUBS: [[extern "C" fn(); 10]; 40] = stubs!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34
    35 36 37 38 39
);

pub fn address(index: usize) -> usize {
    STUBS.as_flattened()[index] as usize
}

unsafe extern "C" fn hook(index: usize, saved: &mut Registers, caller: usize, stack: usize) -> u64 {
    let call = Call { registers: saved, caller, stack };
    // SAFETY: each stub stands in the table at its own index, so the arguments are that function's.
    unsafe {
        match index.checked_sub(FIRST_OF_JNI) {
            None => jvmti::called(index, call) as u64,
            Some(index) => jni::called(index, call),
        }
    }
}

impl Call<'_> {
    pub fn argument(&self, index: usize) -> usize {
        self.registers.integers[index]
    }

    /// Makes the call. No function takes more than six integers and one floating-point number.
    ///
    /// # Safety
    ///
    /// The function takes these arguments, and returns its result in the same register as `T`.
    pub unsafe fn forward<T>(&self, function: usize) -> T {
        type Function<T> = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize, f64) -> T;
        let [a, b, c, d, e, f, ..] = self.registers.integers;
        let float = f64::from_bits(self.registers.floats[0] as u64);
        // SAFETY: the caller's promise, and a function ignores the registers that it does not take.
        unsafe { transmute::<usize, Function<T>>(function)(a, b, c, d, e, f, float) }
    }
}

#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
extern "C" fn stub<const INDEX: usize>() {
    naked_asm!("mov r11d, {index}", "jmp {common}", index = const INDEX, common = sym common)
}

/// Saves the registers, calls `hook`, and returns its result as an integer and as a float.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
extern "C" fn common() {
    naked_asm!(
        ".cfi_startproc",
        "push rbp; .cfi_def_cfa_offset 16; .cfi_offset rbp, -16",
        "mov rbp, rsp; .cfi_def_cfa_register rbp",
        "sub rsp, {size}",
        "mov [rsp], rdi; mov [rsp + 8], rsi; mov [rsp + 16], rdx",
        "mov [rsp + 24], rcx; mov [rsp + 32], r8; mov [rsp + 40], r9",
        "movups [rsp + 48], xmm0; movups [rsp + 64], xmm1; movups [rsp + 80], xmm2",
        "movups [rsp + 96], xmm3; movups [rsp + 112], xmm4; movups [rsp + 128], xmm5",
        "movups [rsp + 144], xmm6; movups [rsp + 160], xmm7",
        "mov rdi, r11; mov rsi, rsp; mov rdx, [rbp + 8]; lea rcx, [rbp + 16]",
        "call {hook}",
        "movq xmm0, rax",
        "leave; .cfi_def_cfa rsp, 8",
        "ret",
        ".cfi_endproc",
        size = const size_of::<Registers>(),
        hook = sym hook,
    )
}

/// The `va_list` of the System V ABI.
#[cfg(target_arch = "x86_64")]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VaList {
    integer_offset: u32,
    float_offset: u32,
    stack: usize,
    registers: usize,
}

#[cfg(target_arch = "x86_64")]
impl VaList {
    const FIRST_FLOAT: u32 = INTEGERS as u32 * 8;

    /// The arguments of a call after this many named ones.
    pub fn after(named: usize, registers: &Registers, stack: usize) -> Self {
        let (integer_offset, registers) = (named as u32 * 8, &raw const *registers as usize);
        Self { integer_offset, float_offset: Self::FIRST_FLOAT, stack, registers }
    }

    fn next_register(&mut self, is_float: bool) -> Option<usize> {
        let (offset, end, size) = match is_float {
            true => (&mut self.float_offset, size_of::<Registers>() as u32, 16),
            false => (&mut self.integer_offset, Self::FIRST_FLOAT, 8),
        };
        (*offset < end).then(|| self.registers + std::mem::replace(offset, *offset + size) as usize)
    }
}

#[cfg(target_arch = "aarch64")]
#[unsafe(naked)]
extern "C" fn stub<const INDEX: usize>() {
    naked_asm!("mov x9, {index}", "b {common}", index = const INDEX, common = sym common)
}

/// Saves the registers, calls `hook`, and returns its result as an integer and as a float.
#[cfg(target_arch = "aarch64")]
#[unsafe(naked)]
extern "C" fn common() {
    naked_asm!(
        ".cfi_startproc",
        "stp x29, x30, [sp, -16]!; .cfi_def_cfa_offset 16; .cfi_offset x29, -16; .cfi_offset x30, -8",
        "mov x29, sp; .cfi_def_cfa_register x29",
        "sub sp, sp, {size}",
        "stp x0, x1, [sp]; stp x2, x3, [sp, 16]; stp x4, x5, [sp, 32]; stp x6, x7, [sp, 48]",
        "stp q0, q1, [sp, 64]; stp q2, q3, [sp, 96]; stp q4, q5, [sp, 128]; stp q6, q7, [sp, 160]",
        "mov x0, x9; mov x1, sp; mov x2, x30; add x3, x29, 16",
        "bl {hook}",
        "fmov d0, x0",
        "mov sp, x29",
        "ldp x29, x30, [sp], 16; .cfi_def_cfa sp, 0",
        "ret",
        ".cfi_endproc",
        size = const size_of::<Registers>(),
        hook = sym hook,
    )
}

/// The `va_list` of Arm's procedure call standard.
#[cfg(target_arch = "aarch64")]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VaList {
    stack: usize,
    integer_end: usize,
    float_end: usize,
    integer_offset: i32,
    float_offset: i32,
}

#[cfg(target_arch = "aarch64")]
impl VaList {
    /// The arguments of a call after this many named ones.
    pub fn after(named: usize, registers: &Registers, stack: usize) -> Self {
        Self {
            stack,
            integer_end: registers.integers.as_ptr_range().end as usize,
            float_end: registers.floats.as_ptr_range().end as usize,
            integer_offset: -8 * (INTEGERS - named) as i32,
            float_offset: -16 * FLOATS as i32,
        }
    }

    fn next_register(&mut self, is_float: bool) -> Option<usize> {
        let (offset, end, size) = match is_float {
            true => (&mut self.float_offset, self.float_end, 16),
            false => (&mut self.integer_offset, self.integer_end, 8),
        };
        (*offset < 0)
            .then(|| end - std::mem::replace(offset, *offset + size).unsigned_abs() as usize)
    }
}

impl VaList {
    /// The address of the next argument.
    pub fn next(&mut self, is_float: bool) -> usize {
        self.next_register(is_float).unwrap_or_else(|| {
            self.stack += size_of::<usize>();
            self.stack - size_of::<usize>()
        })
    }
}
