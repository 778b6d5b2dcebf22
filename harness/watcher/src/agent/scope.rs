//! Knows in which of the agent's callbacks each thread is.

use super::monitors;
use super::references::Locals;
use super::stubs::Call;
use std::cell::{Cell, RefCell};

/// The name of the scope of a function that `RunAgentThread` has started.
pub const AGENT_THREAD: &str = "an agent thread";

/// One run of a callback.
pub struct Scope {
    /// That of the event, or of the kind of callback.
    pub name: &'static str,
    /// The agent's function.
    pub function: usize,
    /// Whether it may call only the few functions that are safe in any callback.
    pub is_restricted: bool,
    pub locals: RefCell<Locals>,
}

thread_local!(static CURRENT: Cell<*const Scope> = const { Cell::new(std::ptr::null()) });

impl Scope {
    pub fn new(name: &'static str, function: usize, is_restricted: bool) -> Self {
        Self { name, function, is_restricted, locals: RefCell::default() }
    }

    /// Runs the agent's callback.
    pub fn run<T>(&self, callback: impl FnOnce() -> T) -> T {
        let (outer, held) = (CURRENT.replace(self), monitors::count());
        let result = callback();
        CURRENT.set(outer);
        self.locals.borrow_mut().end();
        monitors::leave_callback(self.name, held);
        result
    }
}

/// A call of a JVMTI or JNI function.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub function: &'static str,
    /// The address that it returns to.
    pub caller: usize,
    pub scope: Option<&'a Scope>,
    /// How much stack the callback has used, which tells the callers of one helper apart.
    pub depth: usize,
}

/// Gives `body` the origin of a call. What runs inside the call, such as a native method of the
/// JDK, is not part of the callback.
pub fn during<T>(
    function: &'static str,
    mut call: Call,
    body: impl FnOnce(Origin, &mut Call) -> T,
) -> T {
    let pointer = CURRENT.replace(std::ptr::null());
    // SAFETY: `Scope::run`, further up this thread's stack, borrows the scope while it is current.
    let scope = unsafe { pointer.as_ref() };
    let depth = pointer.addr().saturating_sub(call.stack);
    let result = body(Origin { function, caller: call.caller, scope, depth }, &mut call);
    CURRENT.set(pointer);
    result
}
