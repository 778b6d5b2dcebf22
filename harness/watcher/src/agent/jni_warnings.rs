//! Attributes what `-Xcheck:jni` prints to the call that it is about.
//!
//! A JVM prints on the thread of that call, with the C library's `write`. So the watcher takes the
//! place of that function, for the JVM's library alone.

use super::libraries::Location;
use super::scope::Origin;
use super::{environments, gap, patch};
use crate::Kind;
use object::{Object, ObjectSymbol, ObjectSymbolTable, ReadCache, RelocationTarget};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::fs::File;

/// That of HotSpot, and that of OpenJ9.
const PRINTERS: [&str; 2] = ["libjvm.so", "libj9prt29.so"];
const OPENINGS: [&str; 4] =
    ["WARNING in native method: ", "FATAL ERROR in native method: ", "WARNING: ", "Warning: "];

thread_local!(static CALL: Cell<*const ()> = const { Cell::new(std::ptr::null()) });

/// Makes a call of JNI, to which the warnings of that time belong.
pub fn during<T>(origin: &Origin, call: impl FnOnce() -> T) -> T {
    let outer = CALL.replace((&raw const *origin).cast());
    let result = call();
    CALL.set(outer);
    result
}

/// # Safety
///
/// The JVM prints on one thread at most so far.
pub unsafe fn intercept() {
    let printers =
        Location::of_each_library().into_iter().filter(|it| PRINTERS.contains(&it.file_name()));
    let slots = Vec::from_iter(printers.filter_map(|it| slots_of_write(&it)).flatten());
    if slots.is_empty() {
        gap("the warnings of -Xcheck:jni");
    }
    for slot in slots {
        // SAFETY: the loader has put the address of `write` there, and the new one has its type.
        unsafe { patch(slot as *mut usize, write as *const () as usize) };
    }
}

fn slots_of_write(jvm: &Location) -> Option<Vec<usize>> {
    let data = ReadCache::new(File::open(&jvm.library).ok()?);
    let file = object::File::parse(&data).ok()?;
    let symbol = file.dynamic_symbol_table()?.symbols().find(|it| it.name() == Ok("write"))?;
    let target = RelocationTarget::Symbol(symbol.index());
    let relocations = file.dynamic_relocations()?.filter(|(_, it)| it.target() == target);
    Some(relocations.map(|(offset, _)| jvm.base + offset as usize).collect())
}

unsafe extern "C" fn write(file: c_int, bytes: *const c_void, length: usize) -> isize {
    // SAFETY: `during` borrows the origin further up this thread's stack, and the JVM passes that
    // many bytes.
    unsafe {
        if let Some(origin) = CALL.get().cast::<Origin>().as_ref().filter(|_| file <= 2) {
            note(
                origin,
                &String::from_utf8_lossy(std::slice::from_raw_parts(bytes.cast(), length)),
            );
        }
        libc::write(file, bytes, length)
    }
}

fn note(origin: &Origin, text: &str) {
    let openj9s = || {
        let (opening, message) = text.strip_prefix("JVMJNCK")?.split_once(": ")?;
        (opening.contains(" JNI error in ") || opening.contains(" JNI warning in "))
            .then_some(message)
    };
    let Some(message) = OPENINGS.iter().find_map(|it| text.strip_prefix(it)).or_else(openj9s)
    else {
        return;
    };
    let is_the_agents = origin.scope.is_some()
        || Location::of(origin.caller).is_some_and(|it| environments::is_an_agents(&it));
    if is_the_agents {
        origin.report(Kind::JniWarning, message.lines().next().unwrap_or_default());
    }
}
