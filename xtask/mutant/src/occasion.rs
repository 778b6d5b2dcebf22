//! When a defect shows. The real ones seldom show in each call.

use crate::catalogue::function_named;
use crate::plant::{AnyFunction, replace};
use jvm_conform_jvmti::sys::jobject;
use jvm_conform_jvmti::{Jni, Result};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    Always,
    /// The first argument is a virtual thread.
    OnAVirtualThread,
    AfterARedefinition,
    AfterAHundredCalls,
    /// Another thread is in `RedefineClasses`.
    BesideARedefinition,
    /// The second argument is a depth above 0, and the first another thread.
    InALowerFrame,
}

static REDEFINE: OnceLock<AnyFunction> = OnceLock::new();
static BEGUN: AtomicU32 = AtomicU32::new(0);
static ENDED: AtomicU32 = AtomicU32::new(0);
thread_local!(static IS_REDEFINING: Cell<bool> = const { Cell::new(false) });

impl Occasion {
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Always => "",
            Self::OnAVirtualThread => "@virtual",
            Self::AfterARedefinition => "@after-redefinition",
            Self::AfterAHundredCalls => "@after-100-calls",
            Self::BesideARedefinition => "@beside-redefinition",
            Self::InALowerFrame => "@lower-frame",
        }
    }

    pub fn prepare(self) -> Result<()> {
        if matches!(self, Self::AfterARedefinition | Self::BesideARedefinition) {
            let original = replace(function_named("RedefineClasses"), redefine)?;
            REDEFINE.get_or_init(|| original);
        }
        Ok(())
    }

    /// # Safety
    ///
    /// For [`Self::OnAVirtualThread`], `first` is null or a reference.
    pub unsafe fn has_come(self, first: usize, second: usize) -> bool {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        match self {
            Self::Always => true,
            Self::OnAVirtualThread => Jni::current().is_ok_and(|env| {
                // SAFETY: the caller's promise, and these mutants are for 21 and later.
                unsafe { ((**env.pointer()).v19.IsVirtualThread)(env.pointer(), first as jobject) }
            }),
            Self::InALowerFrame => first != 0 && second as i32 > 0,
            Self::AfterARedefinition => ENDED.load(SeqCst) > 0,
            Self::AfterAHundredCalls => CALLS.fetch_add(1, SeqCst) >= 100,
            Self::BesideARedefinition => {
                ENDED.load(SeqCst) < BEGUN.load(SeqCst) && !IS_REDEFINING.get()
            }
        }
    }
}

unsafe extern "C" fn redefine(
    env: usize,
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    e: usize,
    float: f64,
) -> i32 {
    BEGUN.fetch_add(1, SeqCst);
    IS_REDEFINING.set(true);
    // SAFETY: the arguments are the caller's.
    let code = unsafe { REDEFINE.get().expect("it is set at load")(env, a, b, c, d, e, float) };
    IS_REDEFINING.set(false);
    ENDED.fetch_add(1, SeqCst);
    code
}
