use crate::sys::jmethodID;
use crate::{Class, Jvmti, Object, Result, output};
use std::ffi::c_char;

/// A `jmethodID`. JVMTI checks these, so a stale one gives an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodId(usize);

impl MethodId {
    pub const NULL: Self = Self(0);

    pub(crate) fn from_raw(id: jmethodID) -> Self {
        Self(id as usize)
    }

    pub fn raw(self) -> jmethodID {
        self.0 as jmethodID
    }
}

/// The name and the signatures of a method or a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberName {
    pub name: String,
    pub signature: String,
    pub generic: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineNumber {
    pub start_location: i64,
    pub line_number: i32,
}

impl Jvmti {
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

    pub fn get_method_declaring_class(self, method: MethodId) -> Result<Class> {
        // SAFETY: the result is a fresh local reference.
        unsafe {
            Object::take_present(output(|class| {
                self.raw.GetMethodDeclaringClass(method.raw(), class)
            })?)
        }
    }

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

    pub fn get_bytecodes(self, method: MethodId) -> Result<Vec<u8>> {
        // SAFETY: the result is a fresh array.
        unsafe {
            let (count, bytes) = output(|(count, bytes): &mut (_, _)| {
                self.raw.GetBytecodes(method.raw(), count, bytes)
            })?;
            Ok(self.take_array(count, bytes)?.to_vec())
        }
    }
}
