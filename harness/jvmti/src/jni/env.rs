//! Finds the current thread's JNI environment.

use crate::sys::{JNIEnv, JavaVM, jobject};
use crate::{Error, Object, Result};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::thread::LocalKey;

static JAVA_VM: AtomicPtr<JavaVM> = AtomicPtr::new(null_mut());

thread_local! {
    static JNI_FORBIDDEN: Cell<bool> = const { Cell::new(false) };
}

/// Tells this layer which JVM it is in. Call it first in `Agent_OnLoad`.
///
/// # Safety
///
/// `java_vm` is the pointer that the JVM passed.
pub unsafe fn init(java_vm: *mut JavaVM) {
    JAVA_VM.store(java_vm, Ordering::Release);
}

pub(crate) fn java_vm() -> Result<*mut JavaVM> {
    let java_vm = JAVA_VM.load(Ordering::Acquire);
    if java_vm.is_null() { Err(Error::Usage("not inside a JVM".into())) } else { Ok(java_vm) }
}

/// Runs a callback in which the specification forbids JNI. Any use of it there is an error.
pub fn without_jni<T>(callback: impl FnOnce() -> T) -> T {
    with_flag(&JNI_FORBIDDEN, callback)
}

/// Sets a flag of this thread until `work` returns or panics.
pub(crate) fn with_flag<T>(flag: &'static LocalKey<Cell<bool>>, work: impl FnOnce() -> T) -> T {
    struct Restore(&'static LocalKey<Cell<bool>>, bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }
    let _restore = Restore(flag, flag.replace(true));
    work()
}

/// The JNI environment of the current thread, which it cannot leave.
#[derive(Clone, Copy)]
pub struct Jni(*mut JNIEnv);

impl Jni {
    /// Fails on a thread that is not attached, and in a callback that must not use JNI.
    pub fn current() -> Result<Self> {
        if JNI_FORBIDDEN.get() {
            return Err(Error::Usage("JNI is not allowed in this callback".into()));
        }
        let java_vm = java_vm()?;
        let mut env = null_mut();
        // SAFETY: `init` was given the JVM, and any thread may ask it.
        let status =
            unsafe { ((**java_vm).v1_2.GetEnv)(java_vm, &mut env, jni_sys::JNI_VERSION_1_6) };
        match status {
            jni_sys::JNI_OK => Ok(Self(env.cast())),
            _ => Err(Error::Usage("this thread has no JNI environment".into())),
        }
    }

    /// The `JNIEnv*`, for functions that this layer does not wrap.
    pub fn pointer(self) -> *mut JNIEnv {
        self.0
    }

    /// Turns a pending Java exception into an error, and clears it.
    pub fn check(self) -> Result<()> {
        // A copy in thread-local storage can outlive the thread's attachment.
        if Self::current()?.0 != self.0 {
            return Err(Error::Usage("this JNI environment has ended".into()));
        }
        let Some(throwable) = self.take_exception()? else { return Ok(()) };
        // SAFETY: every object has this method, and it returns a local reference to a string.
        let text = unsafe {
            let class = throwable.class()?;
            let (name, descriptor) = (c"toString".as_ptr(), c"()Ljava/lang/String;".as_ptr());
            let method = jni!(self, GetMethodID, class.raw(), name, descriptor);
            let text = jni!(self, CallObjectMethodA, throwable.raw(), method, [].as_ptr());
            self.take_exception()?;
            Object::take_local(text)?
        };
        let text = text.map_or(Ok("an exception without a text".into()), |text| text.to_text())?;
        Err(Error::Thrown { throwable, text })
    }

    fn take_exception(self) -> Result<Option<Object>> {
        // SAFETY: these functions may be called while an exception is pending.
        unsafe {
            if !jni!(self, ExceptionCheck) {
                return Ok(None);
            }
            let throwable = jni!(self, ExceptionOccurred);
            jni!(self, ExceptionClear);
            Object::take_local(throwable)
        }
    }

    /// The result of a JNI function that returns an object or throws.
    ///
    /// # Safety
    ///
    /// As for [`Object::take_local`].
    pub unsafe fn returned(self, local: jobject) -> Result<Object> {
        self.check()?;
        // SAFETY: the caller's promise.
        unsafe { Object::take_present(local) }
    }
}
