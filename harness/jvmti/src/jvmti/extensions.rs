//! The functions and events that a JVM adds to the specification's.

use crate::sys::{jint, jvmtiExtensionEvent, jvmtiParamInfo};
use crate::{Code, Jvmti, Result, boolean, output};

/// A parameter of an extension function or event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtensionParameter {
    /// The name that the JVM gives the parameter.
    pub name: String,
    /// A `jvmtiParamKind`.
    pub kind: i32,
    /// A `jvmtiParamTypes`.
    pub base_type: i32,
    /// Whether a pointer may be null.
    pub null_ok: bool,
}

/// A function that this JVM offers beyond the specification.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtensionFunction {
    /// Where its C function is.
    pub address: usize,
    /// A name such as `com.sun.hotspot.functions.IsClassUnloadingEnabled`.
    pub id: String,
    /// What the JVM says that it does.
    pub short_description: String,
    /// Those after the environment.
    pub parameters: Vec<ExtensionParameter>,
    /// The codes that it may return beside the universal ones.
    pub errors: Vec<Code>,
}

/// An event that this JVM offers beyond the specification.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtensionEvent {
    /// The number by which `SetExtensionEventCallback` knows it.
    pub index: i32,
    /// A name such as `com.sun.hotspot.events.ClassUnload`.
    pub id: String,
    /// What the JVM says that it reports.
    pub short_description: String,
    /// Those of its callback, after the environment.
    pub parameters: Vec<ExtensionParameter>,
}

impl Jvmti {
    /// `GetExtensionFunctions`: the functions that are this JVM's own.
    pub fn get_extension_functions(self) -> Result<Vec<ExtensionFunction>> {
        // SAFETY: the result is a fresh array, as is each string and array in it.
        unsafe {
            let (count, functions) = output(|(count, functions): &mut (_, _)| {
                self.raw.GetExtensionFunctions(count, functions)
            })?;
            (self.take_array(count, functions)?.iter())
                .map(|info| {
                    let errors = self.take_array(info.error_count, info.errors)?;
                    Ok(ExtensionFunction {
                        address: info.func as usize,
                        id: self.take_text(info.id)?,
                        short_description: self.take_text(info.short_description)?,
                        parameters: self
                            .take_extension_parameters(info.param_count, info.params)?,
                        errors: errors.iter().copied().map(Code).collect(),
                    })
                })
                .collect()
        }
    }

    /// `GetExtensionEvents`: the events that are this JVM's own.
    pub fn get_extension_events(self) -> Result<Vec<ExtensionEvent>> {
        // SAFETY: the result is a fresh array, as is each string and array in it.
        unsafe {
            let (count, events) =
                output(|(count, events): &mut (_, _)| self.raw.GetExtensionEvents(count, events))?;
            (self.take_array(count, events)?.iter())
                .map(|info| {
                    Ok(ExtensionEvent {
                        index: info.extension_event_index,
                        id: self.take_text(info.id)?,
                        short_description: self.take_text(info.short_description)?,
                        parameters: self
                            .take_extension_parameters(info.param_count, info.params)?,
                    })
                })
                .collect()
        }
    }

    /// # Safety
    ///
    /// As for [`Jvmti::take_array`], and the names are not used again either.
    unsafe fn take_extension_parameters(
        self,
        count: jint,
        start: *mut jvmtiParamInfo,
    ) -> Result<Vec<ExtensionParameter>> {
        // SAFETY: the caller's promise.
        unsafe {
            (self.take_array(count, start)?.iter())
                .map(|info| {
                    Ok(ExtensionParameter {
                        name: self.take_text(info.name)?,
                        kind: info.kind,
                        base_type: info.base_type,
                        null_ok: boolean(info.null_ok)?,
                    })
                })
                .collect()
        }
    }

    /// # Safety
    ///
    /// `callback` is a C function that takes the event's parameters and does not unwind.
    pub unsafe fn set_extension_event_callback(
        self,
        index: i32,
        callback: jvmtiExtensionEvent,
    ) -> Result<()> {
        // SAFETY: the caller's promise, and the JVM checks the index.
        unsafe { self.raw.SetExtensionEventCallback(index, callback) }
    }

    /// Passes null for the callback, which disables the event.
    pub fn clear_extension_event_callback(self, index: i32) -> Result<()> {
        // SAFETY: the callback may be null.
        unsafe { self.set_extension_event_callback(index, std::ptr::null()) }
    }
}
