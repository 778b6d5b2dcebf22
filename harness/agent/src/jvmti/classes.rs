use crate::{Jvmti, Nullable, Result, output};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassSignature {
    pub signature: String,
    pub generic: Option<String>,
}

impl Jvmti {
    pub fn get_class_signature<'a>(self, class: impl Nullable<'a>) -> Result<ClassSignature> {
        // SAFETY: the reference is null or valid, and the results are fresh strings.
        unsafe {
            let (signature, generic) = output(|(signature, generic): &mut (_, _)| {
                self.raw.GetClassSignature(class.or_null(), signature, generic)
            })?;
            Ok(ClassSignature {
                signature: self.take_text(signature)?,
                generic: self.take_optional_text(generic)?,
            })
        }
    }
}
