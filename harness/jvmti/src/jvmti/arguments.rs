//! Checks the arguments that a JVM would take on trust.
//!
//! HotSpot looks at the type of most objects that it is given. Where it does not, it reads the
//! wrong object as if it were the right one, so this layer refuses the call.

use crate::sys::jobject;
use crate::{Class, ClassStatus, Code, Error, FieldId, Jvmti, Nullable, Object, Result};
use std::cell::Cell;

thread_local! {
    static UNCHECKED: Cell<bool> = const { Cell::new(false) };
}

/// Hands the JVM the arguments of these calls as they are, to see what it makes of wrong ones.
///
/// # Safety
///
/// The caller accepts that the JVM may take a wrong object or field for a right one, and crash.
pub unsafe fn with_unchecked_arguments<T>(calls: impl FnOnce() -> T) -> T {
    crate::jni::with_flag(&UNCHECKED, calls)
}

/// Null, or an instance of the class with this internal name.
pub(super) fn instance_or_null<'a>(object: impl Nullable<'a>, of: &str) -> Result<jobject> {
    let object = object.into();
    object.filter(|_| !UNCHECKED.get()).map(|it| it.expect_instance_of(of)).transpose()?;
    Ok(object.or_null())
}

/// Unlike [`instance_or_null`], this runs no class loader.
pub(super) fn class_or_null<'a>(class: impl Nullable<'a>) -> Result<jobject> {
    let class = class.into();
    class.filter(|_| !UNCHECKED.get()).map(Object::expect_class).transpose()?;
    Ok(class.or_null())
}

impl Jvmti {
    /// The class, if the field is its own or a supertype's. A JVM follows the id of a static
    /// field as a pointer, and that of another as an offset.
    pub(super) fn holder<'a>(self, class: impl Nullable<'a>, field: FieldId) -> Result<jobject> {
        let class = class.into();
        if let Some(class) = class
            && field != FieldId::NULL
            && !UNCHECKED.get()
            && class.is_class()?
            && !self.get_class_status(class)?.contains(ClassStatus::PRIMITIVE)
            && !self.has_field(class, field)?
        {
            return Err(Error::Usage(format!("{class:?} has no field with this id")));
        }
        Ok(class.or_null())
    }

    fn has_field(self, class: &Class, field: FieldId) -> Result<bool> {
        let mut types = vec![class.clone()];
        while let Some(class) = types.pop() {
            types.extend(class.superclass()?);
            match self.get_class_fields(&class) {
                Ok(fields) if fields.contains(&field) => return Ok(true),
                Ok(_) => types.extend(self.get_implemented_interfaces(&class)?),
                Err(error) if error.code() == Some(Code::CLASS_NOT_PREPARED) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }
}
