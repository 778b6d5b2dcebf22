//! Single objects: their size, hash code and tag, and their allocation and collection.

use crate::{Error, Jvmti, Nullable, Object, Result, output};

impl Jvmti {
    /// `GetObjectSize`: the JVM's estimate in bytes, without what the object refers to.
    pub fn get_object_size<'a>(self, object: impl Nullable<'a>) -> Result<i64> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|size| unsafe { self.raw.GetObjectSize(object.or_null(), size) })
    }

    /// `GetObjectHashCode`: a hash that stays the same for the object's whole life.
    pub fn get_object_hash_code<'a>(self, object: impl Nullable<'a>) -> Result<i32> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|hash| unsafe { self.raw.GetObjectHashCode(object.or_null(), hash) })
    }

    /// `GetTag`: this environment's tag on the object, or 0 for none.
    pub fn get_tag<'a>(self, object: impl Nullable<'a>) -> Result<i64> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|tag| unsafe { self.raw.GetTag(object.or_null(), tag) })
    }

    /// `SetTag`: tags the object for this environment. 0 removes the tag.
    pub fn set_tag<'a>(self, object: impl Nullable<'a>, tag: i64) -> Result<()> {
        // SAFETY: the reference is null or valid.
        unsafe { self.raw.SetTag(object.or_null(), tag) }
    }

    /// Each object that has one of the tags, with its tag.
    pub fn get_objects_with_tags(self, tags: &[i64]) -> Result<Vec<(Object, i64)>> {
        let length = i32::try_from(tags.len()).map_err(|_| Error::Usage("too many tags".into()))?;
        // SAFETY: the slice has this length, and the results are fresh arrays of `count` elements.
        unsafe {
            let (count, objects, found) = output(|(count, objects, found): &mut (_, _, _)| {
                self.raw.GetObjectsWithTags(length, tags.as_ptr(), count, objects, found)
            })?;
            let found = self.take_array(count, found)?;
            Ok(self.take_objects(count, objects)?.into_iter().zip(found.to_vec()).collect())
        }
    }

    /// `ForceGarbageCollection`: returns once a collection has ended.
    pub fn force_garbage_collection(self) -> Result<()> {
        // SAFETY: the function takes no arguments.
        unsafe { self.raw.ForceGarbageCollection() }
    }

    /// `SetHeapSamplingInterval`: sets the mean distance between samples. 0 samples each
    /// allocation.
    pub fn set_heap_sampling_interval(self, bytes: i32) -> Result<()> {
        // SAFETY: any number is allowed.
        unsafe { self.raw.SetHeapSamplingInterval(bytes) }
    }
}
