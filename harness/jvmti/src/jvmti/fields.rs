//! What a field is called, where it is declared and how.

use crate::sys::jfieldID;
use crate::{Class, Jvmti, MemberName, Nullable, Object, Result, boolean, output};

/// A `jfieldID`, which means something only together with its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(usize);

impl FieldId {
    pub const NULL: Self = Self(0);

    pub(crate) fn from_raw(id: jfieldID) -> Self {
        Self(id as usize)
    }

    pub fn raw(self) -> jfieldID {
        self.0 as jfieldID
    }
}

impl Jvmti {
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

    pub fn get_field_modifiers<'a>(self, class: impl Nullable<'a>, field: FieldId) -> Result<i32> {
        let class = self.holder(class, field)?;
        // SAFETY: the field is the class's, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.GetFieldModifiers(class, field.raw(), answer) })
    }

    pub fn is_field_synthetic<'a>(self, class: impl Nullable<'a>, field: FieldId) -> Result<bool> {
        let class = self.holder(class, field)?;
        // SAFETY: the field is the class's, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.IsFieldSynthetic(class, field.raw(), answer) })
            .and_then(boolean)
    }
}
