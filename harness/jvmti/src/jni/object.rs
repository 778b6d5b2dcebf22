//! Strong and weak references to Java objects.

use crate::sys::jobject;
use crate::{Error, Jni, Result, modified_utf8};
use std::fmt;
use std::ptr::{NonNull, null_mut};
use std::sync::Arc;

/// A Java object, kept alive by a JNI global reference until the last clone is dropped.
/// `==` compares identities.
#[derive(Clone)]
pub struct Object(Arc<Global>);

/// Threads and classes are plain objects, so that a case can pass the wrong one on purpose.
pub type Thread = Object;
/// An [`Object`] that is meant to be a `java.lang.Class`.
pub type Class = Object;

struct Global(NonNull<jni_sys::_jobject>);

// SAFETY: a global reference is valid in every thread.
unsafe impl Send for Global {}
// SAFETY: as above.
unsafe impl Sync for Global {}

impl Drop for Global {
    fn drop(&mut self) {
        // Where JNI is not allowed, the reference has to leak.
        if let Ok(env) = Jni::current() {
            // SAFETY: this is the reference's only owner.
            unsafe { jni!(env, DeleteGlobalRef, self.0.as_ptr()) }
        }
    }
}

impl Object {
    /// Makes an object of its own from a reference that stays the caller's.
    ///
    /// # Safety
    ///
    /// `reference` is null or a valid JNI reference.
    pub unsafe fn from_borrowed(reference: jobject) -> Result<Option<Self>> {
        if reference.is_null() {
            return Ok(None);
        }
        let env = Jni::current()?;
        // SAFETY: the caller's promise.
        let global = unsafe { jni!(env, NewGlobalRef, reference) };
        Ok(NonNull::new(global).map(|global| Self(Arc::new(Global(global)))))
    }

    /// Takes over a local reference, which would else be a root until the native frame ends.
    ///
    /// # Safety
    ///
    /// `local` is null or a local reference of this thread that is not used again.
    pub unsafe fn take_local(local: jobject) -> Result<Option<Self>> {
        if local.is_null() {
            return Ok(None);
        }
        let env = Jni::current()?;
        // SAFETY: the caller's promise.
        unsafe {
            let object = Self::from_borrowed(local);
            jni!(env, DeleteLocalRef, local);
            object
        }
    }

    /// Takes over a local reference that the specification says is not null.
    ///
    /// # Safety
    ///
    /// As for [`Object::take_local`].
    pub unsafe fn take_present(local: jobject) -> Result<Self> {
        // SAFETY: the caller's promise.
        Self::present(unsafe { Self::take_local(local) }?)
    }

    pub(crate) fn present(object: Option<Self>) -> Result<Self> {
        object.ok_or_else(|| Error::Malformed("null where an object was due".into()))
    }

    /// The global reference, which stays valid only while this object or a clone lives.
    pub fn raw(&self) -> jobject {
        self.0.0.as_ptr()
    }

    /// Loads and initialises a class, given as `java/lang/String`, `Outer$Inner` or `[I`.
    pub fn find_class(name: &str) -> Result<Class> {
        let (env, name) = (Jni::current()?, modified_utf8(name));
        // SAFETY: the name is a C string, and the result a fresh local reference.
        unsafe { env.returned(jni!(env, FindClass, name.as_ptr())) }
    }

    /// Creates a `java.lang.String`.
    pub fn new_string(text: &str) -> Result<Self> {
        let (env, text) = (Jni::current()?, modified_utf8(text));
        // SAFETY: the text is a C string, and the result a fresh local reference.
        unsafe { env.returned(jni!(env, NewStringUTF, text.as_ptr())) }
    }

    /// The object's runtime class, from JNI's `GetObjectClass`.
    pub fn class(&self) -> Result<Class> {
        let env = Jni::current()?;
        // SAFETY: the reference is valid, and the result a fresh local reference.
        unsafe { Self::take_present(jni!(env, GetObjectClass, self.raw())) }
    }

    /// `None` for `Object`, an interface and a primitive type.
    pub fn superclass(&self) -> Result<Option<Class>> {
        let env = Jni::current()?;
        self.expect_class()?;
        // SAFETY: this is a class, and the result null or a fresh local reference.
        unsafe { Self::take_local(jni!(env, GetSuperclass, self.raw())) }
    }

    /// Java's `instanceof`. A `class` that is no class is a usage error.
    pub fn is_instance_of(&self, class: &Class) -> Result<bool> {
        let env = Jni::current()?;
        class.expect_class()?;
        // SAFETY: both references are valid, and the second is a class.
        Ok(unsafe { jni!(env, IsInstanceOf, self.raw(), class.raw()) })
    }

    /// Whether this class is the other one, or extends or implements it.
    pub fn is_subclass_of(&self, class: &Class) -> Result<bool> {
        let env = Jni::current()?;
        self.expect_class()?;
        class.expect_class()?;
        // SAFETY: both references are valid, and both are classes.
        Ok(unsafe { jni!(env, IsAssignableFrom, self.raw(), class.raw()) })
    }

    /// JNI does not check types, so this layer does before each call that depends on one.
    pub(crate) fn expect_instance_of(&self, class: &str) -> Result<()> {
        match self.is_instance_of(&Self::find_class(class)?)? {
            true => Ok(()),
            false => Err(Error::Usage(format!("expected a {class}, not {self:?}"))),
        }
    }

    /// Only `java.lang.Class` is its own class.
    pub(crate) fn is_class(&self) -> Result<bool> {
        let class = self.class()?;
        Ok(class == class.class()?)
    }

    pub(crate) fn expect_class(&self) -> Result<()> {
        if self.is_class()? { Ok(()) } else { Err(Error::Usage("expected a class".into())) }
    }

    /// The characters of a `java.lang.String`.
    pub fn to_text(&self) -> Result<String> {
        let env = Jni::current()?;
        self.expect_instance_of("java/lang/String")?;
        // SAFETY: this is a string, and the buffer has room for all of it.
        let units = unsafe {
            let length = jni!(env, GetStringLength, self.raw());
            let mut units = vec![0_u16; length as usize];
            jni!(env, GetStringRegion, self.raw(), 0, length, units.as_mut_ptr());
            units
        };
        env.check()?;
        Ok(String::from_utf16_lossy(&units))
    }

    /// A reference to the same object that does not keep it alive.
    pub fn downgrade(&self) -> Result<WeakObject> {
        let env = Jni::current()?;
        // SAFETY: the reference is valid.
        let weak = unsafe { jni!(env, NewWeakGlobalRef, self.raw()) };
        env.check()?;
        Ok(WeakObject(weak))
    }

    /// `a java.lang.Thread` or `class Guest`: nothing that differs from run to run.
    fn describe(&self) -> Result<String> {
        let (article, class) =
            if self.is_class()? { ("class", self.clone()) } else { ("a", self.class()?) };
        let env = Jni::current()?;
        // SAFETY: `java.lang.Class` has this method, and it returns a local reference.
        let name = unsafe {
            let (name, descriptor) = (c"getName".as_ptr(), c"()Ljava/lang/String;".as_ptr());
            let method = jni!(env, GetMethodID, class.class()?.raw(), name, descriptor);
            env.returned(jni!(env, CallObjectMethodA, class.raw(), method, [].as_ptr()))?
        };
        Ok(format!("{article} {}", name.to_text()?))
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        let env = Jni::current().expect("objects can be compared only where JNI is allowed");
        // SAFETY: both references are valid.
        unsafe { jni!(env, IsSameObject, self.raw(), other.raw()) }
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.describe().as_deref().unwrap_or("an object"))
    }
}

/// An argument that may be null: `&object` or `None`.
pub trait Nullable<'a>: Into<Option<&'a Object>> {
    /// The object's reference, or a null pointer for `None`.
    fn or_null(self) -> jobject {
        self.into().map_or(null_mut(), Object::raw)
    }
}

impl<'a, T: Into<Option<&'a Object>>> Nullable<'a> for T {}

/// A JNI weak global reference.
pub struct WeakObject(jobject);

// SAFETY: a weak global reference is valid in every thread.
unsafe impl Send for WeakObject {}
// SAFETY: as above.
unsafe impl Sync for WeakObject {}

impl WeakObject {
    /// The weak reference, which stays valid only while this value lives.
    pub fn raw(&self) -> jobject {
        self.0
    }

    /// The object, unless it has been collected.
    pub fn upgrade(&self) -> Result<Option<Object>> {
        // SAFETY: the weak reference is valid until it is dropped.
        unsafe { Object::from_borrowed(self.0) }
    }
}

impl Drop for WeakObject {
    fn drop(&mut self) {
        if let Ok(env) = Jni::current() {
            // SAFETY: this is the reference's only owner.
            unsafe { jni!(env, DeleteWeakGlobalRef, self.0) }
        }
    }
}
