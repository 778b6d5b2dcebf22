//! The transactions that run under the supervisor, each with the ending that it must have.

use crate::Subject;
use crate::instructions::{Supervisor, end_as_under, sizes_fit_as_measured};
use jvm_conform_tsx::client::{ABORT_CODE, announce, xabort, xtest};
use jvm_conform_tsx::model::status::*;
use jvm_conform_tsx::model::{Cause, LINE, Ledger, MAX_DEPTH, Strictness, WRITE_CAPACITY};
use std::arch::{asm, naked_asm};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

pub const COMMITTED: u32 = u32::MAX;
const ABORTED_EXPLICITLY: u32 = (ABORT_CODE as u32) << 24 | EXPLICIT;

const fn subject(name: &'static str, run: fn(), accepts: fn(&Ledger) -> bool) -> Subject {
    Subject { name, run, orders: "", strictness: Strictness::Measured, exit_code: 0, accepts }
}

pub const ALL: &[Subject] = &[
    subject("cpuid_offers_rtm", cpuid_offers_rtm, |ledger| ledger.begins() == 0),
    subject("commit_and_rollback", commit_and_rollback, |ledger| {
        ledger.commits() == 1
            && ledger.aborts_by(Cause::Explicit(ABORT_CODE)) == 1
            && ledger.unannounced == 0
    }),
    subject("registers_are_restored", registers_are_restored, |ledger| ledger.aborts() == 1),
    subject("nesting", nesting, |ledger| {
        ledger.committed_inner() == 6 && ledger.aborts_by(Cause::TooDeep) == 1
    }),
    subject("capacity", capacity, |ledger| {
        ledger.commits() == 1 && ledger.aborts_by(Cause::Overflow) == 1
    }),
    subject("what_cannot_run_aborts", what_cannot_run_aborts, |ledger| {
        [Cause::Instruction, Cause::Debug, Cause::Interrupt].map(|cause| ledger.aborts_by(cause))
            == [3, 1, 4]
    }),
    subject(
        "instructions_as_measured",
        || end_as_under(Supervisor::Measured),
        |ledger| ledger.unannounced == 0,
    ),
    Subject {
        strictness: Strictness::Strict,
        ..subject(
            "instructions_if_strict",
            || end_as_under(Supervisor::Strict),
            |ledger| ledger.unannounced == 0,
        )
    },
    Subject {
        strictness: Strictness::Lenient,
        ..subject(
            "instructions_if_lenient",
            || end_as_under(Supervisor::Lenient),
            |ledger| ledger.unannounced == 0,
        )
    },
    subject("sizes_fit_as_measured", sizes_fit_as_measured, |ledger| ledger.aborts() == 2),
    subject("a_rivals_write_conflicts", a_rivals_write_conflicts, |ledger| {
        ledger.aborts_by(Cause::Conflict) >= 5
    }),
    subject("no_thread_sees_the_inside", no_thread_sees_the_inside, |ledger| {
        ledger.commits() == 30
    }),
    subject("no_update_is_lost", no_update_is_lost, |ledger| ledger.commits() == 90),
    subject("unannounced_code_aborts", unannounced_code_aborts, |ledger| ledger.begins() == 0),
    Subject {
        orders: "Conflict,Conflict,Conflict,Explicit(1)",
        ..subject("orders", orders, |ledger| ledger.begins() == 5)
    },
    Subject {
        // Changing the direction aborts otherwise.
        strictness: Strictness::Lenient,
        ..subject("odd_writes_are_rolled_back", odd_writes_are_rolled_back, |ledger| {
            ledger.aborts() == 1
        })
    },
    Subject {
        orders: "Undisturbed",
        ..subject("signals_abort_unless_undisturbed", signals_abort_unless_undisturbed, |ledger| {
            ledger.aborts_by(Cause::Interrupt) == 1
        })
    },
    Subject {
        exit_code: 128 + 11,
        ..subject("xend_outside_faults", xend_outside_faults, |ledger| ledger.begins() == 0)
    },
    Subject {
        exit_code: 7,
        ..subject("exit_amid_transactions", exit_amid_transactions, |ledger| ledger.commits() >= 5)
    },
];

type Body<'a> = &'a mut dyn FnMut();

#[unsafe(naked)]
extern "C" fn begin_call_end(call: extern "C" fn(&mut Body), body: &mut Body) -> u32 {
    naked_asm!(
        "push rbx",
        "mov rax, rdi",
        "mov rdi, rsi",
        "xbegin 2f",
        "call rax",
        "xend",
        "mov eax, -1",
        "2:",
        "pop rbx",
        "ret",
        ".fill 32, 1, 0x90",
    )
}

pub fn transaction(mut body: impl FnMut()) -> u32 {
    extern "C" fn call(body: &mut Body) {
        body();
    }
    begin_call_end(call, &mut (&mut body as Body))
}

pub fn prepare() {
    // SAFETY: the function is padded to more than this length.
    unsafe { announce(begin_call_end as *const () as usize, 32) }
}

#[repr(align(64))]
struct Line(AtomicU64);

static FIRST: Line = Line(AtomicU64::new(0));
static SECOND: Line = Line(AtomicU64::new(0));
static DONE: AtomicBool = AtomicBool::new(false);

fn cpuid_offers_rtm() {
    #[unsafe(naked)]
    extern "C" fn ask(leaf: u32) -> u32 {
        naked_asm!(
            "push rbx",
            "mov eax, edi",
            "xor ecx, ecx",
            "pushfq",
            "popfq",
            "pushfq",
            "cpuid",
            "popfq",
            "mov eax, ebx",
            "pop rbx",
            "ret",
            ".fill 16, 1, 0x90"
        )
    }
    // SAFETY: the copy is of a whole function that does not depend on its address.
    let generated: extern "C" fn(u32) -> u32 = unsafe {
        let protection = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
        let page = libc::mmap(
            std::ptr::null_mut(),
            4096,
            protection,
            libc::MAP_PRIVATE | libc::MAP_ANONYMOUS,
            -1,
            0,
        );
        page.copy_from(ask as *const _, 20);
        std::mem::transmute(page)
    };
    assert_eq!(generated(0), ask(0));
    assert_eq!(generated(7), ask(7) | 1 << 11);
    xabort();
    assert!(!xtest());
}

fn commit_and_rollback() {
    prepare();
    assert_eq!(transaction(|| FIRST.0.store(xtest().into(), SeqCst)), COMMITTED);
    let status = transaction(|| {
        FIRST.0.store(2, SeqCst);
        SECOND.0.store(2, SeqCst);
        xabort();
    });
    assert_eq!((status, FIRST.0.load(SeqCst), SECOND.0.load(SeqCst)), (ABORTED_EXPLICITLY, 1, 0));
}

fn registers_are_restored() {
    /// Sets a general register, a vector register and the carry, and changes them inside.
    #[unsafe(naked)]
    extern "C" fn sum_after_abort() -> u64 {
        naked_asm!(
            "mov edx, 100",
            "movq xmm7, rdx",
            "mov edx, 20",
            "stc",
            "xbegin 2f",
            "xor edx, edx",
            "pxor xmm7, xmm7",
            "push rdx",
            "xabort 0",
            "2:",
            "movq rax, xmm7",
            "adc rax, rdx",
            "ret",
            ".fill 64, 1, 0x90",
        )
    }
    // SAFETY: the function is padded to more than this length.
    unsafe { announce(sum_after_abort as *const () as usize, 64) };
    assert_eq!(sum_after_abort(), 121);
}

fn odd_writes_are_rolled_back() {
    prepare();
    let mut bytes = [7_u8; 1024];
    let start = bytes.as_mut_ptr();
    // SAFETY: all three write inside the array.
    let status = transaction(|| unsafe {
        asm!("rep stosb", inout("rdi") start => _, inout("rcx") 300 => _, in("al") 0_u8);
        asm!("std", "rep movsq", "cld", inout("rsi") start.add(200) => _, inout("rdi") start.add(600) => _, inout("rcx") 20 => _);
        asm!("bts [{}], {}", in(reg) start, in(reg) 8_u64 * 900 + 7);
        xabort();
    });
    assert_eq!((status, bytes), (ABORTED_EXPLICITLY, [7; 1024]));
}

fn nesting() {
    fn nested(depth: u32, innermost: fn()) -> u32 {
        transaction(|| match depth {
            1 => innermost(),
            _ => _ = nested(depth - 1, innermost),
        })
    }
    prepare();
    assert_eq!(nested(MAX_DEPTH, || {}), COMMITTED);
    assert_eq!(nested(MAX_DEPTH + 1, || {}), NESTED);
    assert_eq!(nested(2, xabort), ABORTED_EXPLICITLY | NESTED);
    let after_the_inner_end = transaction(|| {
        transaction(|| FIRST.0.store(1, SeqCst));
        xabort();
    });
    assert_eq!((after_the_inner_end, FIRST.0.load(SeqCst)), (ABORTED_EXPLICITLY, 0));
}

fn capacity() {
    prepare();
    let mut bytes = vec![0_u8; (WRITE_CAPACITY + 1) * LINE];
    let start = bytes.as_mut_ptr();
    let increment = |lines: usize| {
        // SAFETY: one byte of each of the first `lines` lines of the vector.
        transaction(|| unsafe {
            asm!("2:", "inc byte ptr [{0}]", "add {0}, 64", "dec {1}", "jnz 2b", inout(reg) start => _, inout(reg) lines => _);
        })
    };
    // The calls write to a few lines of the stack.
    assert_eq!(increment(WRITE_CAPACITY - 10), COMMITTED);
    assert_eq!(increment(WRITE_CAPACITY + 1), OVERFLOW);
    assert_eq!(bytes.iter().map(|byte| usize::from(*byte)).sum::<usize>(), WRITE_CAPACITY - 10);
}

fn what_cannot_run_aborts() {
    prepare();
    // SAFETY: each aborts the transaction, and so has no effect.
    let statuses = unsafe {
        [
            transaction(|| asm!("syscall", inout("rax") 39 => _, out("rcx") _, out("r11") _)),
            transaction(|| asm!("pause")),
            transaction(|| _ = std::arch::x86_64::__cpuid(0)),
            transaction(|| asm!("int3")),
            transaction(|| asm!("mov byte ptr [0], 1")),
            transaction(|| asm!("mov byte ptr [rip], 1")),
            transaction(|| asm!("ud2")),
            transaction(|| asm!("2:", "jmp 2b")),
        ]
    };
    assert_eq!(statuses, [0, 0, 0, DEBUG, 0, 0, 0, 0]);
}

/// Runs `work` while another thread repeats `rival`.
fn beside(rival: impl Fn() + Sync, work: impl FnOnce()) {
    prepare();
    let started = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            started.store(true, SeqCst);
            while !DONE.load(SeqCst) {
                rival();
            }
        });
        while !started.load(SeqCst) {
            std::thread::yield_now();
        }
        let worked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        DONE.store(true, SeqCst);
        worked.unwrap();
    });
}

fn a_rivals_write_conflicts() {
    // The value never changes, which a comparison of contents would miss.
    beside(
        || FIRST.0.store(0, SeqCst),
        || {
            for _ in 0..5 {
                assert_eq!(
                    transaction(|| SECOND.0.store(FIRST.0.load(SeqCst) + 1, SeqCst)),
                    CONFLICT | RETRY
                );
            }
            assert_eq!(SECOND.0.load(SeqCst), 0);
            assert_eq!(transaction(|| SECOND.0.store(1, SeqCst)), COMMITTED);
        },
    );
}

fn no_thread_sees_the_inside() {
    beside(
        || assert_eq!(FIRST.0.load(SeqCst) % 2, 0),
        || {
            for _ in 0..30 {
                let add_two = || (0..2).for_each(|_| _ = FIRST.0.fetch_add(1, SeqCst));
                assert_eq!(transaction(add_two), COMMITTED);
                transaction(|| {
                    FIRST.0.fetch_add(1, SeqCst);
                    xabort();
                });
            }
        },
    );
    assert_eq!(FIRST.0.load(SeqCst), 60);
}

/// Threads start and end while others are in transactions.
fn no_update_is_lost() {
    prepare();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                for _ in 0..10 {
                    let add_three = || {
                        for _ in 0..3 {
                            while transaction(|| FIRST.0.store(FIRST.0.load(SeqCst) + 1, SeqCst))
                                != COMMITTED
                            {}
                        }
                    };
                    std::thread::spawn(add_three).join().unwrap();
                }
            });
        }
    });
    assert_eq!(FIRST.0.load(SeqCst), 90);
}

fn unannounced_code_aborts() {
    // Only a CPU with working TSX commits it.
    let status = transaction(|| FIRST.0.store(1, SeqCst));
    assert_eq!(FIRST.0.load(SeqCst), u64::from(status == COMMITTED));
}

fn orders() {
    prepare();
    let statuses = [(); 5].map(|()| transaction(|| _ = FIRST.0.fetch_add(1, SeqCst)));
    assert_eq!(
        statuses,
        [CONFLICT | RETRY, CONFLICT | RETRY, CONFLICT | RETRY, 1 << 24 | EXPLICIT, COMMITTED]
    );
    assert_eq!(FIRST.0.load(SeqCst), 1);
}

fn signals_abort_unless_undisturbed() {
    extern "C" fn note(_: i32) {
        DONE.store(true, SeqCst);
    }
    prepare();
    let period = libc::timeval { tv_sec: 0, tv_usec: 2000 };
    let timer = libc::itimerval { it_interval: period, it_value: period };
    // SAFETY: the handler only stores to an atomic, and the timer outlives the call.
    unsafe {
        libc::signal(libc::SIGALRM, note as *const () as usize);
        libc::setitimer(libc::ITIMER_REAL, &timer, std::ptr::null_mut());
    }
    // Stepping through this takes many periods.
    // SAFETY: it only counts a register down.
    let count_down = || unsafe { asm!("2:", "dec {}", "jnz 2b", inout(reg) 4000_u64 => _) };
    assert_eq!(transaction(count_down), COMMITTED);
    assert!(DONE.load(SeqCst));
    assert_eq!(transaction(count_down), 0);
}

fn xend_outside_faults() {
    // Rust's handler for stack overflows steps aside, and the fault comes again.
    // SAFETY: the fault ends the process.
    unsafe { asm!("xend") }
}

fn exit_amid_transactions() {
    prepare();
    for _ in 0..2 {
        std::thread::spawn(|| {
            loop {
                transaction(|| _ = FIRST.0.fetch_add(1, SeqCst));
            }
        });
    }
    while FIRST.0.load(SeqCst) < 5 {
        std::thread::yield_now();
    }
    std::process::exit(7);
}
