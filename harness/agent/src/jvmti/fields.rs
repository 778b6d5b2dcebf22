use crate::sys::jfieldID;
use crate::{Jvmti, MemberName, Nullable, Result, output};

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
        // SAFETY: the reference is null or valid, and the results are fresh strings.
        unsafe {
            self.take_member_name(output(|(name, signature, generic): &mut (_, _, _)| {
                self.raw.GetFieldName(class.or_null(), field.raw(), name, signature, generic)
            })?)
        }
    }
}
