//! Watches the calls of JVMTI functions, through the function table that all agents share.

use super::environments::{self, Environment};
use super::outputs::{self, Output, Outputs, REFERENCES};
use super::scope::{self, Origin};
use super::stubs::{self, Call};
use super::{IS_DYING, callbacks, log, memory, monitors, patch, references};
use crate::{Incident, Kind};
use jvm_conform_jvmti::events::EVENTS;
use jvm_conform_jvmti::sys::{FUNCTIONS, Function, RawEnv, jint};
use jvm_conform_jvmti::{Capabilities, Code};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The errors that only a wrong use brings about. Others tell about the program.
const MISUSES: [Code; 6] = [
    Code::WRONG_PHASE,
    Code::MUST_POSSESS_CAPABILITY,
    Code::UNATTACHED_THREAD,
    Code::INVALID_ENVIRONMENT,
    Code::INVALID_MONITOR,
    Code::NOT_MONITOR_OWNER,
];

/// One function of the table.
struct Hook {
    function: &'static Function,
    original: usize,
    special: Special,
    /// The indices of the arguments that are references.
    references: Vec<usize>,
    /// That of an argument that is a list of references, after its length.
    list: Option<usize>,
    /// That of an argument that is the id of a method or a field.
    id: Option<usize>,
    outputs: Vec<(usize, Output)>,
    was_called: AtomicBool,
    has_worked: AtomicBool,
}

/// What is done for a function, beside what its parameters ask for.
#[derive(Clone, Copy, PartialEq)]
enum Special {
    Nothing,
    Deallocate,
    Enter,
    Exit,
    Destroy,
    Switch,
    AddCapabilities,
    SetCallbacks,
    RunThread,
    Walk,
    Dispose,
}

static HOOKS: OnceLock<Vec<Option<Hook>>> = OnceLock::new();

/// # Safety
///
/// No other thread uses JVMTI yet.
pub unsafe fn intercept(env: RawEnv) {
    let mut hooks = Vec::from_iter((0..stubs::FIRST_OF_JNI).map(|_| None));
    for function in FUNCTIONS {
        if let Ok(original) = env.address(function.name, function.position, 0) {
            hooks[function.position - 1] = Some(Hook::new(function, original.addr()));
        }
    }
    for (index, hook) in HOOKS.get_or_init(|| hooks).iter().enumerate() {
        // SAFETY: an environment starts with its table, which has this entry.
        hook.as_ref().inspect(|_| unsafe {
            patch((*env.pointer()).cast::<usize>().cast_mut().add(index), stubs::address(index));
        });
    }
}

/// # Safety
///
/// It is a call of the function with this index in the table.
pub unsafe fn called(index: usize, call: Call) -> jint {
    let hook = HOOKS.get().and_then(|all| all[index].as_ref()).expect("only these have a stub");
    let (address, caller) = (call.argument(0), call.caller);
    // SAFETY: the caller's promise.
    let code = scope::during(hook.function.name, call, |origin, call| unsafe {
        match Environment::of_call(address, caller) {
            Some(env) => hook.watch(env, &origin, call),
            None => call.forward(hook.original),
        }
    });
    if hook.special == Special::Dispose {
        environments::forget(address);
    }
    code
}

fn note_once(flag: &AtomicBool, kind: Kind, name: &str) {
    if !flag.load(Relaxed) && !flag.swap(true, Relaxed) {
        log::add(Incident::new(kind, name), 1);
    }
}

impl Hook {
    fn new(function: &'static Function, original: usize) -> Self {
        let indices = |is_chosen: fn(&str) -> bool| {
            (1..).zip(function.parameters).filter(move |(_, it)| is_chosen(it.1)).map(|it| it.0)
        };
        let special = match function.name {
            "Deallocate" => Special::Deallocate,
            "RawMonitorEnter" => Special::Enter,
            "RawMonitorExit" => Special::Exit,
            "DestroyRawMonitor" => Special::Destroy,
            "SetEventNotificationMode" => Special::Switch,
            "AddCapabilities" => Special::AddCapabilities,
            "SetEventCallbacks" => Special::SetCallbacks,
            "RunAgentThread" => Special::RunThread,
            "DisposeEnvironment" => Special::Dispose,
            name if name == "FollowReferences" || name.starts_with("Iterate") => Special::Walk,
            _ => Special::Nothing,
        };
        let is_list =
            |ty: &str| ty.strip_prefix("*const ").is_some_and(|it| REFERENCES.contains(&it));
        Self {
            function,
            original,
            special,
            references: indices(|ty| REFERENCES.contains(&ty)).collect(),
            list: indices(is_list).next(),
            id: indices(|ty| ["jmethodID", "jfieldID"].contains(&ty)).next(),
            outputs: outputs::of(function),
            was_called: AtomicBool::new(false),
            has_worked: AtomicBool::new(false),
        }
    }

    /// The calls for a Java agent are the JDK's own, so only their use is noted.
    unsafe fn watch(&self, env: &Environment, origin: &Origin, call: &mut Call) -> jint {
        note_once(&self.was_called, Kind::Used, self.function.name);
        let is_native = !env.is_java();
        let is_forbidden =
            origin.scope.is_some_and(|it| it.is_restricted) && !self.function.is_safe;
        // SAFETY: the caller of `called` vouches for the arguments.
        unsafe {
            if is_forbidden {
                origin.report(Kind::Forbidden, "");
            } else if is_native {
                self.check_references(origin, call);
            }
            let code = Code(match self.special {
                Special::SetCallbacks => callbacks::set(env, call, self.original),
                Special::Deallocate if is_native && call.argument(1) != 0 => {
                    memory::deallocate(call.argument(1), origin).map_or(Code::NONE.0, |due| {
                        call.registers.integers[1] = due;
                        call.forward(self.original)
                    })
                }
                Special::RunThread => callbacks::run_thread(call, self.original),
                Special::Walk => callbacks::walk(self.function, call, self.original),
                _ => call.forward(self.original),
            });
            if code == Code::NONE {
                self.note_use(call);
            }
            match code {
                _ if !is_native => {}
                Code::NONE => self.follow(origin, call),
                _ if !is_forbidden => self.refused(code, origin, call),
                _ => {}
            }
            code.0
        }
    }

    unsafe fn check_references(&self, origin: &Origin, call: &Call) {
        for index in &self.references {
            references::check(call.argument(*index), origin);
        }
        if let Some(index) = self.list.filter(|index| call.argument(*index) != 0) {
            for item in 0..call.argument(index - 1) as jint {
                // SAFETY: the JVM is about to read the same list.
                let handle = unsafe { *(call.argument(index) as *const usize).add(item as usize) };
                references::check(handle, origin);
            }
        }
    }

    /// The index of the event that the call switches.
    fn event(&self, call: &Call) -> Option<usize> {
        let number = (self.special == Special::Switch).then(|| call.argument(2) as jint)?;
        EVENTS.iter().position(|event| event.number == number)
    }

    unsafe fn note_use(&self, call: &Call) {
        static ENABLED: [AtomicBool; EVENTS.len()] = [const { AtomicBool::new(false) }; _];
        if let Some(index) = self.event(call).filter(|_| call.argument(1) as jint == 1) {
            note_once(&ENABLED[index], Kind::Used, EVENTS[index].name);
        } else if self.special == Special::AddCapabilities {
            // SAFETY: the JVM has just read these 16 bytes.
            let bits = unsafe { (call.argument(1) as *const u128).read_unaligned() };
            Capabilities(bits)
                .names()
                .for_each(|it| _ = log::add(Incident::new(Kind::Used, it), 1));
        }
    }

    unsafe fn follow(&self, origin: &Origin, call: &Call) {
        note_once(&self.has_worked, Kind::Worked, self.function.name);
        match self.special {
            Special::Enter => monitors::enter(call.argument(1), origin),
            Special::Exit => monitors::exit(call.argument(1)),
            Special::Destroy => monitors::destroy(call.argument(1)),
            _ => {}
        }
        for (index, output) in &self.outputs {
            let part = self.function.parameters[index - 1].0;
            // SAFETY: the call has succeeded.
            unsafe { Outputs { origin, part }.take(call, *index, *output) };
        }
    }

    fn refused(&self, code: Code, origin: &Origin, call: &Call) {
        if [Code::INVALID_METHODID, Code::INVALID_FIELDID].contains(&code) {
            if self.id.is_some_and(|index| call.argument(index) != 0) {
                origin.report(Kind::StaleId, "");
            }
        } else if MISUSES.contains(&code) {
            // The JVM may die under any running callback, which no agent can foresee.
            let is_overtaken = code == Code::WRONG_PHASE
                && IS_DYING.load(Relaxed)
                && !origin.site().is_in_unload();
            if !is_overtaken {
                let event = self.event(call).map_or("", |index| EVENTS[index].name);
                origin.report(Kind::Refused, &format!("{} {event}", code.0));
            }
        }
    }
}
