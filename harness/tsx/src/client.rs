//! The supervised program's side. The same calls are right on hardware.

/// The variable that the supervisor sets for its program.
pub const SUPERVISED: &str = "JVM_CONFORM_TSX";

/// An invalid instruction, which the supervisor takes as announcing the code at RSI of length RDI.
pub const ANNOUNCEMENT: [u8; 2] = [0x06, b'A'];

/// Shows the supervisor code that may hold an `xbegin`, before that code runs.
///
/// On Intel CPUs with TSX switched off, `xbegin` does not fault but always aborts. So on every CPU
/// the supervisor replaces it with an instruction that does fault, and has to be told where.
///
/// # Safety
///
/// The range holds instructions from its first byte on, and nothing reads them as data.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub unsafe fn announce(address: usize, length: usize) {
    #[cfg(target_arch = "x86_64")]
    if std::env::var_os(SUPERVISED).is_some() {
        // SAFETY: the supervisor skips the instruction, and changes no register.
        unsafe {
            std::arch::asm!(
                ".byte {}, {}", const ANNOUNCEMENT[0], const ANNOUNCEMENT[1],
                in("rsi") address, in("rdi") length,
            );
        }
    }
}

/// Whether `cpuid` has the RTM bit, which it may also have on a CPU that aborts every transaction.
pub fn is_advertised() -> bool {
    #[cfg(target_arch = "x86_64")]
    let advertised = std::arch::is_x86_feature_detected!("rtm");
    #[cfg(not(target_arch = "x86_64"))]
    let advertised = false;
    advertised
}

/// The code that [`xabort`] gives.
pub const ABORT_CODE: u8 = 0x2a;

/// Aborts the current transaction, or does nothing outside one. Without RTM it raises SIGILL.
pub fn xabort() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: an abort returns to a state that the program was in before.
    unsafe {
        std::arch::asm!("xabort {}", const ABORT_CODE);
    }
}

/// Whether a transaction is running. Without RTM it raises SIGILL.
pub fn xtest() -> bool {
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_mut))]
    let mut inside: u8 = 0;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: xtest changes only the flags.
    unsafe {
        std::arch::asm!("xtest", "setnz {}", inout(reg_byte) inside);
    }
    inside != 0
}
