//! JVMTI memory, and the conversions that all functions share.

use crate::sys::{jboolean, jint, jobject};
use crate::{Error, Jvmti, Object, Result, journal};
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

/// The value of an output before the call. It is no plausible answer, so that a function that
/// succeeds without writing is noticed.
pub trait Unwritten {
    /// What the place of an output is filled with.
    const UNWRITTEN: Self;
}

macro_rules! unwritten {
    ($($ty:ty = $value:expr;)*) => {$(
        impl Unwritten for $ty {
            const UNWRITTEN: Self = $value;
        }
    )*};
}

unwritten! {
    u8 = 0xa5;
    i32 = -0x5a5a_5a5b;
    i64 = -0x5a5a_5a5a_5a5a_5a5b;
    f32 = f32::NAN;
    f64 = f64::NAN;
    [u32; 4] = [0xa5a5_a5a5; 4];
}

impl<T> Unwritten for *mut T {
    const UNWRITTEN: Self = std::ptr::null_mut();
}

impl<T> Unwritten for *const T {
    const UNWRITTEN: Self = std::ptr::null();
}

impl<A: Unwritten, B: Unwritten> Unwritten for (A, B) {
    const UNWRITTEN: Self = (A::UNWRITTEN, B::UNWRITTEN);
}

impl<A: Unwritten, B: Unwritten, C: Unwritten> Unwritten for (A, B, C) {
    const UNWRITTEN: Self = (A::UNWRITTEN, B::UNWRITTEN, C::UNWRITTEN);
}

/// Gives a function the place for its output, or a tuple of places, and returns what it wrote.
pub fn output<T: Unwritten>(call: impl FnOnce(&mut T) -> Result<()>) -> Result<T> {
    let mut place = T::UNWRITTEN;
    call(&mut place).map(|()| place)
}

/// Reads a `jboolean`. Any value but 0 and 1 is a malformed answer.
pub fn boolean(raw: jboolean) -> Result<bool> {
    match raw {
        0 | 1 => Ok(raw == 1),
        _ => Err(Error::Malformed(format!("{raw:#x} where a boolean was due"))),
    }
}

/// Encodes a text as JNI and JVMTI functions take it.
pub fn modified_utf8(text: &str) -> CString {
    CString::new(cesu8::to_java_cesu8(text)).expect("modified UTF-8 has no NUL")
}

/// Decodes a modified UTF-8 string that stays the caller's.
///
/// # Safety
///
/// `text` is null or a C string.
pub unsafe fn read_text(text: *const c_char) -> Result<Option<String>> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(text) };
    let decoded = cesu8::from_java_cesu8(text.to_bytes())
        .map_err(|_| Error::Malformed(format!("{text:?}, which is not modified UTF-8")))?;
    Ok(Some(decoded.into_owned()))
}

/// Memory that JVMTI allocated, freed on drop.
pub struct Allocation<T> {
    env: Jvmti,
    start: *mut T,
    length: usize,
}

impl<T> Allocation<T> {
    /// Hands the memory to the JVM.
    pub fn into_raw(self) -> *mut T {
        std::mem::ManuallyDrop::new(self).start
    }
}

impl<T> std::ops::Deref for Allocation<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        if self.length == 0 {
            return &[];
        }
        // SAFETY: the constructors make sure of `length` initialised elements.
        unsafe { std::slice::from_raw_parts(self.start, self.length) }
    }
}

impl<T> std::ops::DerefMut for Allocation<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        if self.length == 0 {
            return &mut [];
        }
        // SAFETY: as for `deref`, and this is the memory's only owner.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.length) }
    }
}

impl<T> Drop for Allocation<T> {
    fn drop(&mut self) {
        // SAFETY: JVMTI allocated the memory, and this is its only owner.
        if let Err(error) = unsafe { self.env.raw.Deallocate(self.start.cast()) } {
            journal::record_error(error);
        }
    }
}

impl Jvmti {
    /// Copies bytes into JVMTI memory.
    pub fn allocate(self, bytes: &[u8]) -> Result<Allocation<u8>> {
        // SAFETY: `output` provides the place for the result.
        let start = output(|start| unsafe { self.raw.Allocate(bytes.len() as i64, start) })?;
        if !bytes.is_empty() {
            if start.is_null() {
                return Err(Error::Malformed("null where memory was due".into()));
            }
            // SAFETY: the new memory has this size.
            unsafe { start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        }
        Ok(Allocation { env: self, start, length: bytes.len() })
    }

    /// Allocates memory and leaves it untouched. The size goes to the JVM unchecked.
    pub fn allocate_untouched(self, size: i64) -> Result<Allocation<MaybeUninit<u8>>> {
        let unwritten = std::ptr::dangling_mut();
        let mut start = unwritten;
        // SAFETY: `start` is the place for the result.
        unsafe { self.raw.Allocate(size, &mut start) }?;
        match usize::try_from(size) {
            Ok(length) if start != unwritten && start.is_null() == (length == 0) => {
                Ok(Allocation { env: self, start: start.cast(), length })
            }
            _ => Err(Error::Malformed(format!("the address {start:?} for {size} bytes"))),
        }
    }

    /// Takes over an array that a function returned.
    ///
    /// # Safety
    ///
    /// `start` is null, or JVMTI memory with `count` elements that is not used again.
    pub unsafe fn take_array<T>(self, count: jint, start: *mut T) -> Result<Allocation<T>> {
        let length = usize::try_from(count).ok().filter(|&length| length == 0 || !start.is_null());
        let allocation = Allocation { env: self, start, length: length.unwrap_or(0) };
        let malformed = || Error::Malformed(format!("no array, or one of length {count}"));
        length.map(|_| allocation).ok_or_else(malformed)
    }

    /// Takes over an array of local references.
    ///
    /// # Safety
    ///
    /// As for [`Jvmti::take_array`], and the elements are not used again either.
    pub unsafe fn take_objects(self, count: jint, start: *mut jobject) -> Result<Vec<Object>> {
        // SAFETY: the caller's promise.
        unsafe {
            self.take_array(count, start)?
                .iter()
                .map(|&local| Object::take_present(local))
                .collect()
        }
    }

    /// Takes over a string that may be absent.
    ///
    /// # Safety
    ///
    /// `text` is null, or a C string in JVMTI memory that is not used again.
    pub unsafe fn take_optional_text(self, text: *mut c_char) -> Result<Option<String>> {
        let _freed_on_return = Allocation { env: self, start: text, length: 0 };
        // SAFETY: the caller's promise.
        unsafe { read_text(text) }
    }

    /// Takes over a string that the specification says is there.
    ///
    /// # Safety
    ///
    /// As for [`Jvmti::take_optional_text`].
    pub unsafe fn take_text(self, text: *mut c_char) -> Result<String> {
        // SAFETY: the caller's promise.
        let text = unsafe { self.take_optional_text(text) }?;
        text.ok_or_else(|| Error::Malformed("null where a string was due".into()))
    }
}
