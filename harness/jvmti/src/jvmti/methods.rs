//! What a method is called, its code and its tables, and how native methods are resolved.

use crate::sys::jmethodID;
use crate::{Class, Jvmti, Object, Result, boolean, modified_utf8, output};
use std::ffi::c_char;

/// A `jmethodID`. JVMTI checks these, so a stale one gives an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodId(usize);

impl MethodId {
    /// An id of no method, for cases that check errors.
    pub const NULL: Self = Self(0);

    /// Takes an id from a raw function.
    pub fn from_raw(id: jmethodID) -> Self {
        Self(id as usize)
    }

    /// The id as the raw functions take it.
    pub fn raw(self) -> jmethodID {
        self.0 as jmethodID
    }
}

/// The name and the signatures of a method or a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberName {
    /// The simple name, which is `<init>` for a constructor.
    pub name: String,
    /// The descriptor, such as `I` or `(I)V`.
    pub signature: String,
    /// The `Signature` attribute, if the member has one.
    pub generic: Option<String>,
}

/// An entry of a method's table of line numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineNumber {
    /// The location of the first instruction of this stretch of code.
    pub start_location: i64,
    /// Its line in the source file.
    pub line_number: i32,
}

/// An entry of a method's table of local variables.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalVariableEntry {
    /// The first location at which the variable has a value.
    pub start_location: i64,
    /// For how many locations from there it has one.
    pub length: i32,
    /// The variable's name in the source.
    pub name: String,
    /// The descriptor of its type.
    pub signature: String,
    /// `None` unless its type is generic.
    pub generic_signature: Option<String>,
    /// Its index among the frame's local variables.
    pub slot: i32,
}

impl Jvmti {
    /// `GetMethodName`: the method's name, descriptor and generic signature.
    pub fn get_method_name(self, method: MethodId) -> Result<MemberName> {
        // SAFETY: the results are fresh strings.
        unsafe {
            self.take_member_name(output(|(name, signature, generic): &mut (_, _, _)| {
                self.raw.GetMethodName(method.raw(), name, signature, generic)
            })?)
        }
    }

    /// # Safety
    ///
    /// As for [`Jvmti::take_optional_text`], for each of the three.
    pub(crate) unsafe fn take_member_name(
        self,
        (name, signature, generic): (*mut c_char, *mut c_char, *mut c_char),
    ) -> Result<MemberName> {
        // SAFETY: the caller's promise.
        unsafe {
            Ok(MemberName {
                name: self.take_text(name)?,
                signature: self.take_text(signature)?,
                generic: self.take_optional_text(generic)?,
            })
        }
    }

    /// `GetMethodDeclaringClass`: the class that declares the method.
    pub fn get_method_declaring_class(self, method: MethodId) -> Result<Class> {
        // SAFETY: the result is a fresh local reference.
        unsafe {
            Object::take_present(output(|class| {
                self.raw.GetMethodDeclaringClass(method.raw(), class)
            })?)
        }
    }

    /// `GetLineNumberTable`: the source line of each stretch of the method's code.
    pub fn get_line_number_table(self, method: MethodId) -> Result<Vec<LineNumber>> {
        // SAFETY: the result is a fresh array.
        let table = unsafe {
            let (count, table) = output(|(count, table): &mut (_, _)| {
                self.raw.GetLineNumberTable(method.raw(), count, table)
            })?;
            self.take_array(count, table)?
        };
        let entries = table.iter();
        Ok(entries
            .map(|e| LineNumber { start_location: e.start_location, line_number: e.line_number })
            .collect())
    }

    /// `GetBytecodes`: the method's instructions as bytes.
    pub fn get_bytecodes(self, method: MethodId) -> Result<Vec<u8>> {
        // SAFETY: the result is a fresh array.
        unsafe {
            let (count, bytes) = output(|(count, bytes): &mut (_, _)| {
                self.raw.GetBytecodes(method.raw(), count, bytes)
            })?;
            Ok(self.take_array(count, bytes)?.to_vec())
        }
    }

    /// `GetMethodModifiers`: the method's `ACC_` flags.
    pub fn get_method_modifiers(self, method: MethodId) -> Result<i32> {
        // SAFETY: the JVM checks the id, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.GetMethodModifiers(method.raw(), answer) })
    }

    /// `GetMaxLocals`: the number of slots for local variables, with those of the parameters.
    pub fn get_max_locals(self, method: MethodId) -> Result<i32> {
        // SAFETY: the JVM checks the id, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.GetMaxLocals(method.raw(), answer) })
    }

    /// `GetArgumentsSize`: the number of slots that the arguments take.
    pub fn get_arguments_size(self, method: MethodId) -> Result<i32> {
        // SAFETY: the JVM checks the id, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.GetArgumentsSize(method.raw(), answer) })
    }

    /// The first and the last location.
    pub fn get_method_location(self, method: MethodId) -> Result<(i64, i64)> {
        // SAFETY: the JVM checks the id, and `output` provides the places for the results.
        output(|(start, end): &mut (_, _)| unsafe {
            self.raw.GetMethodLocation(method.raw(), start, end)
        })
    }

    /// `GetLocalVariableTable`: the name, type, slot and scope of each local variable.
    pub fn get_local_variable_table(self, method: MethodId) -> Result<Vec<LocalVariableEntry>> {
        // SAFETY: the result is a fresh array whose entries hold fresh strings.
        unsafe {
            let (count, table) = output(|(count, table): &mut (_, _)| {
                self.raw.GetLocalVariableTable(method.raw(), count, table)
            })?;
            (self.take_array(count, table)?.iter())
                .map(|entry| {
                    Ok(LocalVariableEntry {
                        start_location: entry.start_location,
                        length: entry.length,
                        name: self.take_text(entry.name)?,
                        signature: self.take_text(entry.signature)?,
                        generic_signature: self.take_optional_text(entry.generic_signature)?,
                        slot: entry.slot,
                    })
                })
                .collect()
        }
    }

    /// `IsMethodNative`: whether the method is declared `native`.
    pub fn is_method_native(self, method: MethodId) -> Result<bool> {
        // SAFETY: the JVM checks the id, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.IsMethodNative(method.raw(), answer) }).and_then(boolean)
    }

    /// `IsMethodSynthetic`: whether the compiler made the method up.
    pub fn is_method_synthetic(self, method: MethodId) -> Result<bool> {
        // SAFETY: the JVM checks the id, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.IsMethodSynthetic(method.raw(), answer) })
            .and_then(boolean)
    }

    /// `IsMethodObsolete`: whether a redefinition has replaced this version of the method.
    pub fn is_method_obsolete(self, method: MethodId) -> Result<bool> {
        // SAFETY: the JVM checks the id, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.IsMethodObsolete(method.raw(), answer) })
            .and_then(boolean)
    }

    /// `None` cancels this environment's prefixes.
    pub fn set_native_method_prefix(self, prefix: Option<&str>) -> Result<()> {
        let prefix = prefix.map(modified_utf8);
        let pointer = prefix.as_ref().map_or(std::ptr::null(), |prefix| prefix.as_ptr());
        // SAFETY: the prefix is null or a C string that outlives the call.
        unsafe { self.raw.SetNativeMethodPrefix(pointer) }
    }

    /// `SetNativeMethodPrefixes`: sets the prefixes of wrapped native methods, in the order
    /// applied.
    pub fn set_native_method_prefixes(self, prefixes: &[&str]) -> Result<()> {
        let prefixes: Vec<_> = prefixes.iter().copied().map(modified_utf8).collect();
        let mut pointers: Vec<_> = prefixes.iter().map(|text| text.as_ptr().cast_mut()).collect();
        // SAFETY: the array holds this many C strings, which the JVM only reads.
        unsafe { self.raw.SetNativeMethodPrefixes(pointers.len() as i32, pointers.as_mut_ptr()) }
    }

    /// Has the JVM send `CompiledMethodLoad` or `DynamicCodeGenerated` for the code that exists.
    pub fn generate_events(self, event: i32) -> Result<()> {
        // SAFETY: the JVM checks the number.
        unsafe { self.raw.GenerateEvents(event) }
    }
}
