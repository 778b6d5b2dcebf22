//! Stands between the JVM and an agent's callbacks: those of events, of heap walks and of threads.
//!
//! Each callback takes at most ten integers or pointers, and ignores those that it does not take.

use super::environments::{EVENT_SLOTS, Environment};
use super::outputs::REFERENCES;
use super::scope::{AGENT_THREAD, Scope};
use super::stubs::Call;
use super::{log, memory, site, transformers};
use crate::{Incident, Kind};
use jvm_conform_jvmti::events::{ClassFileLoadHook, EVENT_CALLBACKS, EVENTS, Event};
use jvm_conform_jvmti::sys::*;
use std::mem::transmute;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

pub type Arguments = [usize; 10];
type Callback = unsafe extern "C" fn(
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
) -> jint;

const RESTRICTED: [&str; 3] = ["GarbageCollectionStart", "GarbageCollectionFinish", "ObjectFree"];
/// The members of `jvmtiHeapCallbacks`, and then the callbacks of the older functions.
const HEAP_CALLBACKS: [&str; 9] = [
    "jvmtiHeapIterationCallback",
    "jvmtiHeapReferenceCallback",
    "jvmtiPrimitiveFieldCallback",
    "jvmtiArrayPrimitiveValueCallback",
    "jvmtiStringPrimitiveValueCallback",
    "jvmtiHeapObjectCallback",
    "jvmtiHeapRootCallback",
    "jvmtiStackReferenceCallback",
    "jvmtiObjectReferenceCallback",
];
const MEMBERS: usize = 5;

/// An array of functions that each call `$target` with their own index and their arguments.
macro_rules! thunks {
    ($target:ident: $($index:literal)*) => {{
        #[allow(clippy::too_many_arguments)]
        unsafe extern "C" fn thunk<const INDEX: usize>(
            a: usize, b: usize, c: usize, d: usize, e: usize,
            f: usize, g: usize, h: usize, i: usize, j: usize,
        ) -> jint {
            // SAFETY: the JVM calls it in place of the callback with this index.
            unsafe { $target(INDEX, [a, b, c, d, e, f, g, h, i, j]) }
        }
        [$(thunk::<$index>),*]
    }};
}

static EVENT_THUNKS: [Callback; EVENT_SLOTS] = thunks!(deliver:
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34
    35 36 37 38
);
static HEAP_THUNKS: [Callback; HEAP_CALLBACKS.len()] = thunks!(visit: 0 1 2 3 4 5 6 7 8);

struct Described {
    name: &'static str,
    is_restricted: bool,
    has_jni: bool,
    /// The indices of the arguments that are references.
    references: Vec<usize>,
    runs: AtomicU64,
}

/// By their slots in the table of callbacks, which has gaps.
static DESCRIBED: LazyLock<[Option<Described>; EVENT_SLOTS]> = LazyLock::new(|| {
    let mut slots = [const { None }; _];
    for (event, (_, parameters)) in EVENTS.iter().zip(EVENT_CALLBACKS) {
        let references = (1..).zip(*parameters).filter(|(_, it)| REFERENCES.contains(&it.1));
        slots[(event.number - JVMTI_MIN_EVENT_TYPE_VAL) as usize] = Some(Described {
            name: event.name,
            is_restricted: RESTRICTED.contains(&event.name),
            has_jni: parameters.first().is_some_and(|it| it.0 == "jni"),
            references: references.map(|it| it.0).collect(),
            runs: AtomicU64::new(0),
        });
    }
    slots
});

unsafe fn invoke(function: usize, [a, b, c, d, e, f, g, h, i, j]: Arguments) -> jint {
    // SAFETY: the callers pass an agent's callback with the JVM's arguments for it.
    unsafe { transmute::<usize, Callback>(function)(a, b, c, d, e, f, g, h, i, j) }
}

/// # Safety
///
/// It is a call of `SetEventCallbacks`.
pub unsafe fn set(env: &Environment, call: &mut Call, original: usize) -> jint {
    let (given, size) = (call.argument(1) as *const usize, call.argument(2) as jint);
    let count = if given.is_null() { 0 } else { size.max(0) as usize / size_of::<usize>() };
    // SAFETY: the agent passes a table of that size.
    let mut table = Vec::from_iter((0..count).map(|index| unsafe { *given.add(index) }));
    for (index, callback) in table.iter_mut().take(EVENT_SLOTS).enumerate() {
        if *callback != 0 && DESCRIBED[index].is_some() {
            env.callbacks[index].store(*callback, SeqCst);
            *callback = EVENT_THUNKS[index] as usize;
        }
    }
    if count > 0 {
        call.registers.integers[1] = table.as_ptr() as usize;
    }
    // SAFETY: the JVM copies the table, which has the same size.
    unsafe { call.forward(original) }
}

unsafe fn deliver(slot: usize, mut arguments: Arguments) -> jint {
    const CLASS_FILE: usize = (ClassFileLoadHook::KIND.number - JVMTI_MIN_EVENT_TYPE_VAL) as usize;
    let (Some(env), Some(event)) = (Environment::at(arguments[0]), &DESCRIBED[slot]) else {
        return 0;
    };
    let function = env.callbacks[slot].load(SeqCst);
    // SAFETY: the arguments are those of this event.
    unsafe {
        if env.is_java() {
            let run = || invoke(function, arguments);
            return if slot == CLASS_FILE { transformers::offer(&arguments, run) } else { run() };
        }
        let scope = Scope::new(event.name, function, event.is_restricted);
        if event.has_jni {
            scope.locals.borrow_mut().begin(arguments[1] as _, &event.runs);
        }
        if scope.has_proxies() {
            event.references.iter().for_each(|it| arguments[*it] = scope.lend(arguments[*it]));
        }
        let new_class = || (slot == CLASS_FILE).then(|| *(arguments[9] as *const usize));
        let before = new_class();
        scope.run(|| invoke(function, arguments));
        if let Some(after) = new_class().filter(|it| *it != 0 && Some(*it) != before)
            && !memory::hand_over(after)
        {
            let incident = Incident {
                message: "the new class file does not come from Allocate".to_owned(),
                callback: event.name.to_owned(),
                frames: site::entry_frame(function).into_iter().collect(),
                ..Incident::new(Kind::ForeignMemory, event.name)
            };
            log::add(incident, 1);
        }
    }
    0
}

/// # Safety
///
/// It is a call of `RunAgentThread`.
pub unsafe fn run_thread(call: &mut Call, original: usize) -> jint {
    unsafe extern "C" fn start(env: usize, jni: *mut JNIEnv, given: *mut [usize; 2]) {
        static RUNS: AtomicU64 = AtomicU64::new(0);
        // SAFETY: this is the box from below, with the agent's function and its argument.
        unsafe {
            let [function, argument] = *Box::from_raw(given);
            let scope = Scope::new(AGENT_THREAD, function, false);
            scope.locals.borrow_mut().begin(jni, &RUNS);
            scope.run(|| invoke(function, [env, jni as usize, argument, 0, 0, 0, 0, 0, 0, 0]));
        }
    }
    if call.argument(2) != 0 {
        let given = Box::into_raw(Box::new([call.argument(2), call.argument(3)]));
        call.registers.integers[2..4]
            .copy_from_slice(&[start as *const () as usize, given as usize]);
    }
    // SAFETY: the new function takes the new argument.
    unsafe { call.forward(original) }
}

/// What the thunks of a heap walk get as their user data.
#[derive(Default)]
struct Walk {
    callbacks: [usize; HEAP_CALLBACKS.len()],
    user_data: usize,
}

/// # Safety
///
/// It is a call of this function, which walks the heap.
pub unsafe fn walk(function: &Function, call: &mut Call, original: usize) -> jint {
    let (mut walk, mut table) = (Walk::default(), [0; size_of::<jvmtiHeapCallbacks>() / 8]);
    let mut replace = |callback: &mut usize, index: usize| {
        if *callback != 0 {
            walk.callbacks[index] = std::mem::replace(callback, HEAP_THUNKS[index] as usize);
        }
    };
    for (argument, (_, ty)) in call.registers.integers[1..].iter_mut().zip(function.parameters) {
        if let Some(index) = HEAP_CALLBACKS.iter().position(|name| name == ty) {
            replace(argument, index);
        } else if *ty == "*const jvmtiHeapCallbacks" && *argument != 0 {
            // SAFETY: the agent passes such a table.
            table.copy_from_slice(unsafe { &*(*argument as *const [usize; 16]) });
            table[..MEMBERS].iter_mut().zip(0..).for_each(|(it, index)| replace(it, index));
            *argument = &raw const table as usize;
        }
    }
    let user_data = &mut call.registers.integers[function.parameters.len()];
    walk.user_data = *user_data;
    *user_data = &raw const walk as usize;
    // SAFETY: the table and the user data outlive the walk.
    unsafe { call.forward(original) }
}

unsafe fn visit(index: usize, mut arguments: Arguments) -> jint {
    /// The index of the user data, which comes last.
    static USER_DATA: LazyLock<[usize; HEAP_CALLBACKS.len()]> = LazyLock::new(|| {
        HEAP_CALLBACKS
            .map(|name| CALLBACKS.iter().find(|it| it.0 == name).map_or(0, |it| it.1.len() - 1))
    });
    let user_data = &mut arguments[USER_DATA[index]];
    // SAFETY: `walk` has passed this user data, and the other arguments are the callback's.
    unsafe {
        let walk = &*(*user_data as *const Walk);
        *user_data = walk.user_data;
        let scope = Scope::new(HEAP_CALLBACKS[index], walk.callbacks[index], true);
        scope.run(|| invoke(scope.function, arguments))
    }
}
