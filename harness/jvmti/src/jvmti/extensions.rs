//! The functions and events that a JVM adds to the specification's.

use crate::sys::{jint, jvmtiExtensionEvent, jvmtiParamInfo};
use crate::{Code, Jvmti, Result, boolean, output};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtensionParameter {
    pub name: String,
    /// A `jvmtiParamKind`.
    pub kind: i32,
    /// A `jvmtiParamTypes`.
    pub base_type: i32,
    pub null_ok: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtensionFunction {
    pub address: usize,
    pub id: String,
    pub short_description: String,
    pub parameters: Vec<ExtensionParameter>,
    pub errors: Vec<Code>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtensionEvent {
    pub index: i32,
    pub id: String,
    pub short_description: String,
    pub parameters: Vec<ExtensionParameter>,
}

impl Jvmti {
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
