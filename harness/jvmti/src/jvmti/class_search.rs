//! Where the bootstrap and the system class loader look for classes.

use crate::{Jvmti, Result, modified_utf8};

impl Jvmti {
    /// `AddToBootstrapClassLoaderSearch`: appends a jar or a folder to the bootstrap class path.
    pub fn add_to_bootstrap_class_loader_search(self, segment: &str) -> Result<()> {
        let segment = modified_utf8(segment);
        // SAFETY: the segment is a C string that outlives the call.
        unsafe { self.raw.AddToBootstrapClassLoaderSearch(segment.as_ptr()) }
    }

    /// `AddToSystemClassLoaderSearch`: appends a jar or a folder to the application class path.
    pub fn add_to_system_class_loader_search(self, segment: &str) -> Result<()> {
        let segment = modified_utf8(segment);
        // SAFETY: the segment is a C string that outlives the call.
        unsafe { self.raw.AddToSystemClassLoaderSearch(segment.as_ptr()) }
    }
}
