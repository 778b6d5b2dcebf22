//! Notices what the user's agents do, by wrapping entries of the JVMTI function table, which all
//! agents of a HotSpot JVM share. The first such call is written to the journal as a skip, before
//! it takes effect.

use crate::{Env, SET_EVENT_CALLBACKS, SET_EVENT_NOTIFICATION_MODE};
use std::ffi::{CStr, c_char, c_void};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, Once, OnceLock};

/// Each function that is watched takes at most four integers or pointers after its environment.
type Function = unsafe extern "C" fn(Env, usize, usize, usize, usize) -> i32;

const REDEFINE_CLASSES: usize = 86;
const RETRANSFORM_CLASSES: usize = 151;
const CLASS_FILE_LOAD_HOOK: i32 = 54;

/// The index of each function, its name, and what takes its place.
const WATCHED: [(usize, &str, Function); 10] = [
    (SET_EVENT_NOTIFICATION_MODE, "SetEventNotificationMode", wrapper::<0>),
    (11, "RunAgentThread", wrapper::<1>),
    (REDEFINE_CLASSES, "RedefineClasses", wrapper::<2>),
    (107, "ForceGarbageCollection", wrapper::<3>),
    (119, "SetJNIFunctionTable", wrapper::<4>),
    (SET_EVENT_CALLBACKS, "SetEventCallbacks", wrapper::<5>),
    (141, "AddCapabilities", wrapper::<6>),
    (148, "AddToBootstrapClassLoaderSearch", wrapper::<7>),
    (150, "AddToSystemClassLoaderSearch", wrapper::<8>),
    (RETRANSFORM_CLASSES, "RetransformClasses", wrapper::<9>),
];

struct Watch {
    originals: [Function; WATCHED.len()],
    /// Whether only what may change classes counts.
    is_for_transformers: bool,
    /// The file names of the case's own agents.
    own_libraries: Vec<String>,
    /// How the reason of the skip begins.
    opening: String,
}

static WATCH: OnceLock<Watch> = OnceLock::new();
/// Whether the JVM is among the user's agents in loading all.
static IS_LOADING: AtomicBool = AtomicBool::new(true);
/// The environments that were seen to be the user's.
static ENVIRONMENTS: Mutex<Vec<usize>> = Mutex::new(Vec::new());

/// Begins to watch. The options are `transforms` or `acts`, the case's libraries with `/` between
/// them, and the opening of the reason, with `;` after the first two.
///
/// # Safety
///
/// `jvmti` is an environment of HotSpot, whose table can be written, and no other thread uses that.
pub unsafe fn begin(jvmti: Env, options: &str) {
    let mut fields = options.splitn(3, ';');
    let mut field = || fields.next().unwrap_or_default();
    // SAFETY: the JVMTI specification fixes the entries, and the caller vouches for the table.
    unsafe {
        let table = (*jvmti).cast_mut().cast::<Function>();
        WATCH.get_or_init(|| Watch {
            originals: WATCHED.map(|(index, _, wrapper)| table.add(index).replace(wrapper)),
            is_for_transformers: field() == "transforms",
            own_libraries: field().split('/').map(str::to_owned).collect(),
            opening: field().to_owned(),
        });
    }
}

/// The agents that load from now on are the case's.
pub fn end_loading() {
    IS_LOADING.store(false, SeqCst);
}

unsafe extern "C" fn wrapper<const N: usize>(
    env: Env,
    a: usize,
    b: usize,
    c: usize,
    d: usize,
) -> i32 {
    let watch = WATCH.wait();
    let caller = calling_library();
    let (index, name, _) = WATCHED[N];
    // The upper half of a register that holds an `int` is undefined.
    let deed = match (index, a as i32, b as i32) {
        (SET_EVENT_CALLBACKS, ..) | (SET_EVENT_NOTIFICATION_MODE, 0, _) => None,
        (SET_EVENT_NOTIFICATION_MODE, _, CLASS_FILE_LOAD_HOOK) => {
            Some(("enables", "ClassFileLoadHook"))
        }
        (REDEFINE_CLASSES | RETRANSFORM_CLASSES, ..) => Some(("calls", name)),
        _ => (!watch.is_for_transformers).then_some(("calls", name)),
    };
    if let (true, Some((verb, object))) = (watch.is_users(env, &caller), deed) {
        let agent = if is_named(&caller, "instrument") { "a Java agent" } else { &caller };
        record_skip(&format!("{}{agent} {verb} {object}", watch.opening));
    }
    // SAFETY: the arguments are the caller's, and a function ignores those that it does not take.
    unsafe { watch.originals[N](env, a, b, c, d) }
}

impl Watch {
    /// One library serves all Java agents, so the environments tell those apart. The JVM's own
    /// library calls for the flight recorder, and seems to where a callback ends in a tail call.
    fn is_users(&self, env: Env, caller: &str) -> bool {
        let mut known = ENVIRONMENTS.lock().expect("nothing panics under this lock");
        let is_foreign = !is_named(caller, "instrument")
            && !is_named(caller, "jvm")
            && self.own_libraries.iter().all(|own| own != caller);
        if !known.contains(&env.addr()) && (is_foreign || IS_LOADING.load(SeqCst)) {
            known.push(env.addr());
        }
        known.contains(&env.addr())
    }
}

fn is_named(file: &str, library: &str) -> bool {
    file.strip_prefix("lib").and_then(|rest| rest.split('.').next()) == Some(library)
}

fn record_skip(reason: &str) {
    static RECORDED: Once = Once::new();
    RECORDED.call_once(|| {
        let journal = std::fs::File::options().append(true).create(true).open("journal");
        (journal.and_then(|mut file| file.write_all(format!("Skipped {reason}\0\n").as_bytes())))
            .expect("the launch's folder is writable");
    });
}

/// `Dl_info` of the C library.
#[repr(C)]
struct Symbol {
    file: *const c_char,
    rest: [*const c_void; 3],
}

// SAFETY: these are the signatures in `dlfcn.h` and `unwind.h`, and `std` links both libraries.
unsafe extern "C" {
    fn dladdr(address: usize, symbol: *mut Symbol) -> i32;
    fn _Unwind_Backtrace(visit: Visit, caller: *mut *const c_char) -> i32;
    fn _Unwind_GetIP(frame: *mut c_void) -> usize;
}

type Visit = unsafe extern "C" fn(*mut c_void, *mut *const c_char) -> i32;

/// Null for an address in no library.
fn library_at(address: usize) -> *const c_char {
    let mut symbol = Symbol { file: std::ptr::null(), rest: [std::ptr::null(); 3] };
    // SAFETY: it takes any address, and writes only the structure.
    unsafe { dladdr(address, &mut symbol) };
    symbol.file
}

/// The file name of the first library on the stack that is not this one.
fn calling_library() -> String {
    unsafe extern "C" fn visit(frame: *mut c_void, caller: *mut *const c_char) -> i32 {
        // SAFETY: the unwinder passes a frame, and the pointer that it was given.
        unsafe {
            let library = library_at(_Unwind_GetIP(frame));
            let is_found = library != library_at((visit as *const ()).addr());
            if is_found {
                *caller = library;
            }
            // Anything but 0 ends the walk.
            i32::from(is_found)
        }
    }
    let mut caller = std::ptr::null();
    // SAFETY: the pointer outlives the walk, and a library with a frame on the stack is loaded.
    let path = unsafe {
        _Unwind_Backtrace(visit, &mut caller);
        if caller.is_null() { c"an unknown library" } else { CStr::from_ptr(caller) }
    };
    path.to_string_lossy().rsplit('/').next().unwrap_or_default().to_owned()
}
