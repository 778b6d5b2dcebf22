//! Watches the calls of JNI functions.

use super::jni_functions::{self, FIRST, Form, JniFunction, Returned};
use super::references::{self, Handle};
use super::scope::{self, Origin};
use super::stubs::{self, Call, VaList};
use super::{jni_warnings, locked, watcher};
use crate::{Focus, Kind};
use foldhash::HashMap;
use jvm_conform_jvmti::Code;
use jvm_conform_jvmti::sys::{JNINativeInterface_, jmethodID};
use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{LazyLock, Mutex, OnceLock};

/// `JNILocalRefType`
const LOCAL: u64 = 1;

struct Table {
    /// The address of a copy of the JVM's table.
    original: usize,
    functions: Vec<JniFunction>,
}

static TABLE: OnceLock<Table> = OnceLock::new();
static HAS_PROXIES: AtomicBool = AtomicBool::new(false);

/// Whether an agent may be given proxies, since its `DeleteLocalRef` is caught.
pub fn has_proxies() -> bool {
    HAS_PROXIES.load(SeqCst)
}

fn table() -> &'static Table {
    TABLE.get().expect("it is set before any stub is in place")
}

pub fn original() -> &'static JNINativeInterface_ {
    // SAFETY: the copy is never freed.
    unsafe { &*(table().original as *const _) }
}

pub fn intercept() -> jvm_conform_jvmti::Result<()> {
    let (env, [mut original, mut replacement]) = (watcher().env, [null_mut(); 2]);
    // SAFETY: each call gives a copy of the table, which has at least the functions of JNI 1.6. A
    // JVM may go on to use the one that it is given, so neither is freed.
    unsafe {
        env.GetJNIFunctionTable(&mut original)?;
        env.GetJNIFunctionTable(&mut replacement)?;
        let functions = jni_functions::all();
        for index in FIRST..FIRST + functions.len() {
            *replacement.cast::<usize>().add(index) = stubs::address(stubs::FIRST_OF_JNI + index);
        }
        TABLE.get_or_init(|| Table { original: original as usize, functions });
        env.SetJNIFunctionTable(replacement)?;
    }
    HAS_PROXIES.store(watcher().options.focus == Focus::References, SeqCst);
    Ok(())
}

/// # Safety
///
/// It is a call of the function with this index in the table.
pub unsafe fn called(mut index: usize, call: Call) -> u64 {
    let table = table();
    let function = &table.functions[index - FIRST];
    // SAFETY: the caller's promise. The list of arguments outlives the call.
    scope::during(function.name, call, |origin, call| unsafe {
        let (saved, mut rest);
        if let Some((method, Form::Variadic)) = function.method {
            saved = *call.registers;
            rest = VaList::after(method + 1, &saved, call.stack);
            call.registers.integers[method + 1] = &raw mut rest as usize;
            index += 1;
        }
        let original = *(table.original as *const usize).add(index);
        let forward = |call: &Call| match function.result {
            Returned::Float => call.forward::<f64>(original).to_bits(),
            _ => call.forward(original),
        };
        if has_proxies() {
            watch(function, &origin, call, forward)
        } else {
            jni_warnings::during(&origin, || forward(call))
        }
    })
}

unsafe fn watch(
    function: &JniFunction,
    origin: &Origin,
    call: &mut Call,
    forward: impl Fn(&Call) -> u64,
) -> u64 {
    let mut last = Handle::Other;
    for index in &function.references {
        last = references::check(call.argument(*index), origin);
    }
    match (last, function.name) {
        (Handle::Other, _) => {}
        (Handle::Local(local), "DeleteLocalRef") => {
            references::delete(std::mem::replace(&mut call.registers.integers[1], local));
        }
        (_, "GetObjectRefType") => return LOCAL,
        // The proxy has to stay. The run with -Xcheck:jni reports a wrong kind of reference.
        (_, "DeleteLocalRef" | "DeleteGlobalRef" | "DeleteWeakGlobalRef") => return 0,
        _ => {}
    }
    let Some(scope) = origin.scope else { return forward(call) };
    if scope.is_restricted {
        origin.report(Kind::Forbidden, "");
    } else if let Some((index, form)) = function.method {
        // SAFETY: these are the arguments of such a function.
        unsafe { check_method(call.argument(index), call.argument(index + 1), form, origin) };
    }
    let result = forward(call);
    match function.name {
        "PushLocalFrame" if result as i32 == 0 => scope.locals.borrow_mut().push_frame(),
        "PopLocalFrame" => scope.locals.borrow_mut().pop_frame(),
        _ => {}
    }
    match function.result {
        // SAFETY: the function returns a local reference.
        Returned::Reference => unsafe { scope.lend(result as usize) as u64 },
        _ => result,
    }
}

/// Checks the id of a method that is called, and the references among its arguments.
unsafe fn check_method(method: usize, arguments: usize, form: Form, origin: &Origin) {
    // SAFETY: HotSpot checks the id here, which it does not in JNI. Another JVM crashes either way.
    let answer = unsafe { watcher().env.GetMethodModifiers(method as jmethodID, &mut 0) };
    if method != 0 && answer.is_err_and(|error| error.code() == Some(Code::INVALID_METHODID)) {
        return origin.report(Kind::StaleId, "");
    }
    // SAFETY: the agent passes one argument for each parameter, in this form.
    unsafe {
        let mut list = (form != Form::Array).then(|| *(arguments as *const VaList));
        for (index, letter) in parameters(method).iter().enumerate() {
            let is_float = matches!(letter, b'F' | b'D');
            let address = list.as_mut().map_or(arguments + 8 * index, |list| list.next(is_float));
            if matches!(letter, b'L' | b'[') {
                references::check(*(address as *const usize), origin);
            }
        }
    }
}

/// The first letter of each parameter's descriptor.
unsafe fn parameters(method: usize) -> &'static [u8] {
    static KNOWN: LazyLock<Mutex<HashMap<usize, &'static [u8]>>> = LazyLock::new(Mutex::default);
    if let Some(known) = locked(&KNOWN).get(&method) {
        return known;
    }
    let (env, mut text) = (watcher().env, null_mut());
    // SAFETY: the id is valid, and the JVM returns a string.
    let letters = unsafe {
        if env.GetMethodName(method as jmethodID, null_mut(), &mut text, null_mut()).is_err() {
            return &[];
        }
        let letters = first_letters(CStr::from_ptr(text).to_bytes());
        _ = env.Deallocate(text.cast());
        letters
    };
    locked(&KNOWN).entry(method).or_insert(letters.leak())
}

fn first_letters(descriptor: &[u8]) -> Vec<u8> {
    let (mut letters, mut rest) = (Vec::new(), descriptor.iter().copied().skip(1));
    while let Some(first) = rest.next().filter(|it| *it != b')') {
        letters.push(first);
        let element = if first == b'[' { rest.find(|it| *it != b'[') } else { Some(first) };
        if element == Some(b'L') {
            rest.find(|it| *it == b';');
        }
    }
    letters
}

#[test]
fn a_descriptor_has_a_letter_for_each_parameter() {
    assert_eq!(first_letters(b"(I[[La)b;DLc;[J)Ld;"), b"I[DL[");
}
