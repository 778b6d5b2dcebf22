//! The loaded classes, and what each declares.

use super::arguments::instance_or_null;
use crate::{Class, FieldId, Jvmti, MethodId, Nullable, Object, Result, boolean, output};

/// What `GetClassSignature` gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassSignature {
    /// The descriptor, such as `Ljava/lang/String;` or `[I`.
    pub signature: String,
    /// The `Signature` attribute, if the class has one.
    pub generic: Option<String>,
}

bitflags::bitflags! {
    /// The `JVMTI_CLASS_STATUS_` bits that `GetClassStatus` gives.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ClassStatus: i32 {
        /// Its code has passed the verifier.
        const VERIFIED = 1;
        /// Its static fields exist, and its members can be asked for.
        const PREPARED = 2;
        /// Its static initialiser has returned.
        const INITIALIZED = 4;
        /// Its initialisation failed.
        const ERROR = 8;
        /// An array class, which has no other bit.
        const ARRAY = 16;
        /// A class such as `int.class`, which has no other bit.
        const PRIMITIVE = 32;
    }
}

/// The version of the class file from which a class was defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClassVersion {
    /// 52 for Java 8, and one more for each later release.
    pub major: i32,
    /// 65535 for a class that uses preview features.
    pub minor: i32,
}

/// A constant pool in the class file's format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConstantPoolBytes {
    /// One more than the number of entries.
    pub count: i32,
    /// The entries, without the count before them.
    pub bytes: Vec<u8>,
}

impl Jvmti {
    /// `GetClassSignature`: the class's descriptor and its generic signature.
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

    /// `GetLoadedClasses`: the classes of all loaders, with array classes.
    pub fn get_loaded_classes(self) -> Result<Vec<Class>> {
        // SAFETY: the result is a fresh array of local references.
        unsafe {
            let (count, classes) =
                output(|(count, classes): &mut (_, _)| self.raw.GetLoadedClasses(count, classes))?;
            self.take_objects(count, classes)
        }
    }

    /// `GetClassLoaderClasses`: the classes that a loader has initiated. `None` is the bootstrap
    /// loader.
    pub fn get_class_loader_classes<'a>(self, loader: impl Nullable<'a>) -> Result<Vec<Class>> {
        let loader = instance_or_null(loader, "java/lang/ClassLoader")?;
        // SAFETY: the reference is null or valid, and the result a fresh array of local references.
        unsafe {
            let (count, classes) = output(|(count, classes): &mut (_, _)| {
                self.raw.GetClassLoaderClasses(loader, count, classes)
            })?;
            self.take_objects(count, classes)
        }
    }

    /// `GetClassStatus`: how far linking and initialisation have got.
    pub fn get_class_status<'a>(self, class: impl Nullable<'a>) -> Result<ClassStatus> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|status| unsafe { self.raw.GetClassStatus(class.or_null(), status) })
            .map(ClassStatus::from_bits_retain)
    }

    /// `GetSourceFileName`: the text of the `SourceFile` attribute.
    pub fn get_source_file_name<'a>(self, class: impl Nullable<'a>) -> Result<String> {
        // SAFETY: the reference is null or valid, and the result is a fresh string.
        unsafe { self.take_text(output(|text| self.raw.GetSourceFileName(class.or_null(), text))?) }
    }

    /// `GetClassModifiers`: the class's `ACC_` flags.
    pub fn get_class_modifiers<'a>(self, class: impl Nullable<'a>) -> Result<i32> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.GetClassModifiers(class.or_null(), answer) })
    }

    /// `GetClassMethods`: the methods and constructors that it declares, without inherited ones.
    pub fn get_class_methods<'a>(self, class: impl Nullable<'a>) -> Result<Vec<MethodId>> {
        // SAFETY: the reference is null or valid, and the result is a fresh array.
        unsafe {
            let (count, ids) = output(|(count, ids): &mut (_, _)| {
                self.raw.GetClassMethods(class.or_null(), count, ids)
            })?;
            Ok(self.take_array(count, ids)?.iter().copied().map(MethodId::from_raw).collect())
        }
    }

    /// `GetClassFields`: the fields that it declares, without inherited ones.
    pub fn get_class_fields<'a>(self, class: impl Nullable<'a>) -> Result<Vec<FieldId>> {
        // SAFETY: the reference is null or valid, and the result is a fresh array.
        unsafe {
            let (count, ids) = output(|(count, ids): &mut (_, _)| {
                self.raw.GetClassFields(class.or_null(), count, ids)
            })?;
            Ok(self.take_array(count, ids)?.iter().copied().map(FieldId::from_raw).collect())
        }
    }

    /// `GetImplementedInterfaces`: only those that its own declaration names.
    pub fn get_implemented_interfaces<'a>(self, class: impl Nullable<'a>) -> Result<Vec<Class>> {
        // SAFETY: the reference is null or valid, and the result a fresh array of local references.
        unsafe {
            let (count, classes) = output(|(count, classes): &mut (_, _)| {
                self.raw.GetImplementedInterfaces(class.or_null(), count, classes)
            })?;
            self.take_objects(count, classes)
        }
    }

    /// `GetClassVersionNumbers`: the version of its class file.
    pub fn get_class_version_numbers<'a>(self, class: impl Nullable<'a>) -> Result<ClassVersion> {
        // SAFETY: the reference is null or valid, and `output` provides the places for the results.
        let (minor, major) = output(|(minor, major): &mut (_, _)| unsafe {
            self.raw.GetClassVersionNumbers(class.or_null(), minor, major)
        })?;
        Ok(ClassVersion { major, minor })
    }

    /// `GetConstantPool`: the pool to which the code from `GetBytecodes` refers.
    pub fn get_constant_pool<'a>(self, class: impl Nullable<'a>) -> Result<ConstantPoolBytes> {
        // SAFETY: the reference is null or valid, and the result is a fresh array.
        unsafe {
            let (count, length, bytes) = output(|(count, length, bytes): &mut (_, _, _)| {
                self.raw.GetConstantPool(class.or_null(), count, length, bytes)
            })?;
            Ok(ConstantPoolBytes { count, bytes: self.take_array(length, bytes)?.to_vec() })
        }
    }

    /// `IsInterface`: whether the class is an interface.
    pub fn is_interface<'a>(self, class: impl Nullable<'a>) -> Result<bool> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.IsInterface(class.or_null(), answer) }).and_then(boolean)
    }

    /// `IsArrayClass`: whether its instances are arrays.
    pub fn is_array_class<'a>(self, class: impl Nullable<'a>) -> Result<bool> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.IsArrayClass(class.or_null(), answer) }).and_then(boolean)
    }

    /// `IsModifiableClass`: whether it can be redefined or retransformed.
    pub fn is_modifiable_class<'a>(self, class: impl Nullable<'a>) -> Result<bool> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.IsModifiableClass(class.or_null(), answer) })
            .and_then(boolean)
    }

    /// `None` is the bootstrap loader.
    pub fn get_class_loader<'a>(self, class: impl Nullable<'a>) -> Result<Option<Object>> {
        // SAFETY: the reference is null or valid, and the result null or a fresh local reference.
        unsafe {
            Object::take_local(output(|loader| self.raw.GetClassLoader(class.or_null(), loader))?)
        }
    }

    /// `GetSourceDebugExtension`: the text of the `SourceDebugExtension` attribute.
    pub fn get_source_debug_extension<'a>(self, class: impl Nullable<'a>) -> Result<String> {
        // SAFETY: the reference is null or valid, and the result is a fresh string.
        unsafe {
            self.take_text(output(|text| self.raw.GetSourceDebugExtension(class.or_null(), text))?)
        }
    }
}
