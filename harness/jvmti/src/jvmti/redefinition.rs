//! Giving classes other bytes.

use super::arguments::class_or_null;
use crate::events::ClassFileLoadHook;
use crate::sys::{jint, jvmtiClassDefinition};
use crate::{Class, Error, Jvmti, Result};

fn count<T>(elements: &[T]) -> Result<jint> {
    jint::try_from(elements.len()).map_err(|_| Error::Usage("too many elements for JVMTI".into()))
}

impl Jvmti {
    /// `RedefineClasses`: gives each class a new class file, all in one step.
    pub fn redefine_classes(self, definitions: &[(&Class, &[u8])]) -> Result<()> {
        let definitions = definitions.iter().map(|(class, bytes)| {
            Ok(jvmtiClassDefinition {
                klass: class_or_null(*class)?,
                class_byte_count: count(bytes)?,
                class_bytes: bytes.as_ptr(),
            })
        });
        let definitions = definitions.collect::<Result<Vec<_>>>()?;
        // SAFETY: the references are valid, and each array has the length given with it.
        unsafe { self.raw.RedefineClasses(count(&definitions)?, definitions.as_ptr()) }
    }

    /// `RetransformClasses`: sends the classes through the `ClassFileLoadHook` handlers again.
    pub fn retransform_classes(self, classes: &[&Class]) -> Result<()> {
        let classes: Vec<_> = classes.iter().copied().map(class_or_null).collect::<Result<_>>()?;
        // SAFETY: the array holds this many valid references.
        unsafe { self.raw.RetransformClasses(count(&classes)?, classes.as_ptr()) }
    }

    /// Sets and enables a `ClassFileLoadHook`. Bytes that it returns replace those it was offered.
    pub fn transform_classes(
        self,
        transform: impl Fn(&ClassFileLoadHook) -> Result<Option<Vec<u8>>> + Send + Sync + 'static,
    ) -> Result<()> {
        self.on(move |env, event: ClassFileLoadHook| match transform(&event)? {
            // SAFETY: this is the callback that received the event.
            Some(bytes) => unsafe { event.replace(env, &bytes) },
            None => Ok(()),
        })?;
        self.enable::<ClassFileLoadHook>(None)
    }
}
