//! Single objects: their size, hash code and tag, and their allocation and collection.

use crate::{Jvmti, Nullable, Result, output};

impl Jvmti {
    pub fn get_object_size<'a>(self, object: impl Nullable<'a>) -> Result<i64> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|size| unsafe { self.raw.GetObjectSize(object.or_null(), size) })
    }

    pub fn get_object_hash_code<'a>(self, object: impl Nullable<'a>) -> Result<i32> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|hash| unsafe { self.raw.GetObjectHashCode(object.or_null(), hash) })
    }

    pub fn get_tag<'a>(self, object: impl Nullable<'a>) -> Result<i64> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|tag| unsafe { self.raw.GetTag(object.or_null(), tag) })
    }

    pub fn set_tag<'a>(self, object: impl Nullable<'a>, tag: i64) -> Result<()> {
        // SAFETY: the reference is null or valid.
        unsafe { self.raw.SetTag(object.or_null(), tag) }
    }

    pub fn force_garbage_collection(self) -> Result<()> {
        // SAFETY: the function takes no arguments.
        unsafe { self.raw.ForceGarbageCollection() }
    }

    pub fn set_heap_sampling_interval(self, bytes: i32) -> Result<()> {
        // SAFETY: any number is allowed.
        unsafe { self.raw.SetHeapSamplingInterval(bytes) }
    }
}
