//! Finds the memory and the local references in what a JVMTI function has returned.

use super::memory::{Content, allocated};
use super::scope::Origin;
use super::stubs::Call;
use jvm_conform_jvmti::sys::*;
use std::ffi::{CStr, c_char};

/// The types of parameters that are references.
pub const REFERENCES: [&str; 4] = ["jobject", "jclass", "jthread", "jthreadGroup"];

/// What the JVM writes through one parameter.
#[derive(Clone, Copy)]
pub enum Output {
    Reference,
    Text,
    /// An array, with where its length is.
    Array(Element, Length),
    /// A structure that the agent has provided.
    Structure(Element),
}

#[derive(Clone, Copy)]
pub enum Length {
    /// The JVM writes it through the parameter with this index.
    Written(usize),
    /// It is the `jint` with this index.
    Given(usize),
    /// It is the `jlong` that comes first.
    Requested,
    One,
}

/// The size of an array's element or of a structure, and what finds the outputs in one.
#[derive(Clone, Copy)]
pub struct Element(usize, Option<unsafe fn(&Outputs, usize)>);

/// The outputs of one call.
#[derive(Clone, Copy)]
pub struct Outputs<'a> {
    pub origin: &'a Origin<'a>,
    /// The name of the parameter or the member that is looked at.
    pub part: &'static str,
}

/// An [`Element`] for a structure, with the method of [`Outputs`] that takes each field.
macro_rules! structure {
    ($ty:ty { $($field:ident: $how:ident $(($element:expr, $count:ident))?),* }) => {
        Element(size_of::<$ty>(), Some(|outputs, address| {
            // SAFETY: the JVM has filled such a structure there.
            unsafe {
                let it = address as *mut $ty;
                $(Outputs { part: stringify!($field), ..*outputs }.$how(&raw mut (*it).$field as usize $(, $element, (*it).$count as usize)?);)*
            }
        }))
    };
}

// SAFETY: the callers of an element's function pass the address of such an element.
const REFERENCE: Element = Element(8, Some(|outputs, at| unsafe { outputs.reference(at) }));
// SAFETY: as above.
const TEXT: Element = Element(8, Some(|outputs, at| unsafe { outputs.text(at) }));
const PARAMETER: Element = structure!(jvmtiParamInfo { name: text });

fn element(ty: &str) -> Option<Element> {
    Some(match ty {
        _ if REFERENCES.contains(&ty) => REFERENCE,
        "*mut c_char" => TEXT,
        "u8" => Element(1, None),
        "jmethodID" | "jfieldID" | "jlong" => Element(8, None),
        "jvmtiLineNumberEntry" => Element(size_of::<jvmtiLineNumberEntry>(), None),
        "JNINativeInterface_" => Element(super::jni_functions::TABLE_LENGTH * 8, None),
        // The frames lie in the same block.
        "jvmtiStackInfo" => structure!(jvmtiStackInfo { thread: reference }),
        "jvmtiMonitorStackDepthInfo" => {
            structure!(jvmtiMonitorStackDepthInfo { monitor: reference })
        }
        "jvmtiThreadInfo" => structure!(jvmtiThreadInfo {
            name: text,
            thread_group: reference,
            context_class_loader: reference
        }),
        "jvmtiThreadGroupInfo" => {
            structure!(jvmtiThreadGroupInfo { name: text, parent: reference })
        }
        "jvmtiMonitorUsage" => structure!(jvmtiMonitorUsage {
            owner: reference,
            waiters: array(REFERENCE, waiter_count),
            notify_waiters: array(REFERENCE, notify_waiter_count)
        }),
        "jvmtiLocalVariableEntry" => structure!(jvmtiLocalVariableEntry {
            name: text,
            signature: text,
            generic_signature: text
        }),
        "jvmtiExtensionFunctionInfo" => structure!(jvmtiExtensionFunctionInfo {
            id: text,
            short_description: text,
            params: array(PARAMETER, param_count),
            errors: array(Element(size_of::<jint>(), None), error_count)
        }),
        "jvmtiExtensionEventInfo" => structure!(jvmtiExtensionEventInfo {
            id: text,
            short_description: text,
            params: array(PARAMETER, param_count)
        }),
        _ => return None,
    })
}

/// Each output of a function, with the index of its argument. The environment has the index 0.
pub fn of(function: &Function) -> Vec<(usize, Output)> {
    let parameters = || (1..).zip(function.parameters);
    let length = |own: usize| {
        let counts = || parameters().filter(|(_, it)| it.1 == "*mut jint").map(|it| it.0);
        let nearest = counts().filter(|index| *index < own).last().or(counts().next());
        match function.name {
            "Allocate" => Length::Requested,
            "GetThreadListStackTraces" => Length::Given(1),
            _ => nearest.map_or(Length::One, Length::Written),
        }
    };
    let output = |(index, (name, ty)): (usize, &(&str, &str))| {
        let target = ty.strip_prefix("*mut ").filter(|_| *name != "prefixes")?;
        let output = match target.strip_prefix("*mut ") {
            Some("c_char") => Output::Text,
            Some(item) => Output::Array(element(item)?, length(index)),
            None if REFERENCES.contains(&target) => Output::Reference,
            None => Output::Structure(element(target).filter(|it| it.1.is_some())?),
        };
        Some((index, output))
    };
    parameters().filter_map(output).collect()
}

/// Each method takes the address at which the JVM has written such a value.
impl Outputs<'_> {
    /// # Safety
    ///
    /// The call has succeeded, and has this output at this index.
    pub unsafe fn take(&self, call: &Call, index: usize, output: Output) {
        let address = call.argument(index);
        // SAFETY: the caller's promise. An output that the agent does not want is null.
        unsafe {
            match output {
                _ if address == 0 => {}
                Output::Reference => self.reference(address),
                Output::Text => self.text(address),
                Output::Structure(Element(_, visit)) => _ = visit.map(|it| it(self, address)),
                Output::Array(element, length) => {
                    let length = match length {
                        Length::Written(index) => *(call.argument(index) as *const jint) as usize,
                        Length::Given(index) => call.argument(index) as jint as usize,
                        Length::Requested => call.argument(1),
                        Length::One => 1,
                    };
                    self.array(address, element, length);
                }
            }
        }
    }

    unsafe fn reference(&self, address: usize) {
        if let Some(scope) = self.origin.scope.filter(|scope| scope.has_proxies()) {
            let slot = address as *mut usize;
            // SAFETY: JVMTI returns local references.
            unsafe { *slot = scope.lend(*slot) };
        }
    }

    unsafe fn text(&self, address: usize) {
        // SAFETY: JVMTI returns null or a string.
        unsafe {
            let text = *(address as *const *const c_char);
            if !text.is_null() {
                allocated(text.addr(), CStr::from_ptr(text).count_bytes() + 1, Content::Text, self);
            }
        }
    }

    unsafe fn array(&self, address: usize, Element(size, visit): Element, length: usize) {
        // SAFETY: JVMTI returns null or that many elements.
        unsafe {
            let start = *(address as *const usize);
            let content = if visit.is_some() { Content::Pointers } else { Content::Other };
            allocated(start, size * length, content, self);
            if let Some(visit) = visit.filter(|_| start != 0) {
                (0..length).for_each(|index| visit(self, start + index * size));
            }
        }
    }
}

#[test]
fn each_pointer_that_a_function_returns_is_known() {
    for function in FUNCTIONS {
        let found = Vec::from_iter(of(function).into_iter().map(|it| it.0));
        for (index, (name, ty)) in (1..).zip(function.parameters) {
            let is_memory =
                ty.starts_with("*mut *mut ") && !["data_ptr", "prefixes"].contains(name);
            assert!(!is_memory || found.contains(&index), "{}: {name}", function.name);
        }
    }
}
