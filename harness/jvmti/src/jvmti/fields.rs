//! What a field is called, where it is declared and how.

use crate::sys::jfieldID;
use crate::{Class, Jvmti, MemberName, Nullable, Object, Result, boolean, output};

/// A `jfieldID`, which means something only together with its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(usize);

impl FieldId {
    /// An id of no field, for cases that check errors.
    pub const NULL: Self = Self(0);

    pub(crate) fn from_raw(id: jfieldID) -> Self {
        Self(id as usize)
    }

    /// The id as the raw functions take it.
    pub fn raw(self) -> jfieldID {
        self.0 as jfieldID
    }
}

impl Jvmti {
    /// `GetFieldName`: the field's name, descriptor and generic signature.
    pub fn get_field_name<'a>(
        self,
        class: impl Nullable<'a>,
        field: FieldId,
    ) -> Result<MemberName> {
        let class = self.holder(class, field)?;
        // SAFETY: the field is the class's, and the results are fresh strings.
        unsafe {
            self.take_member_name(output(|(name, signature, generic): &mut (_, _, _)| {
                self.raw.GetFieldName(class, field.raw(), name, signature, generic)
            })?)
        }
    }

    /// `GetFieldDeclaringClass`: the class that declares the field, which `class` may have
    /// inherited.
    pub fn get_field_declaring_class<'a>(
        self,
        class: impl Nullable<'a>,
        field: FieldId,
    ) -> Result<Class> {
        let class = self.holder(class, field)?;
        // SAFETY: the field is the class's, and the result is a fresh local reference.
        unsafe {
            Object::take_present(output(|declaring| {
                self.raw.GetFieldDeclaringClass(class, field.raw(), declaring)
            })?)
        }
    }

    /// `GetFieldModifiers`: the field's `ACC_` flags.
    pub fn get_field_modifiers<'a>(self, class: impl Nullable<'a>, field: FieldId) -> Result<i32> {
        let class = self.holder(class, field)?;
        // SAFETY: the field is the class's, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.GetFieldModifiers(class, field.raw(), answer) })
    }

    /// `IsFieldSynthetic`: whether the compiler made the field up.
    pub fn is_field_synthetic<'a>(self, class: impl Nullable<'a>, field: FieldId) -> Result<bool> {
        let class = self.holder(class, field)?;
        // SAFETY: the field is the class's, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.IsFieldSynthetic(class, field.raw(), answer) })
            .and_then(boolean)
    }
}
