//! Interception of JNI functions. A table is a slice of addresses, indexed as JNI specifies.

use crate::{Allocation, Error, Jni, Jvmti, Result, output};

impl Jvmti {
    /// Releases 9, 19, 24 and 28 each added a function to the table.
    fn jni_table_length(self) -> usize {
        233 + [9, 19, 24, 28].iter().filter(|&&release| self.raw.major >= release).count()
    }

    pub fn get_jni_function_table(self) -> Result<Allocation<usize>> {
        // SAFETY: the result is a fresh table of this release's length.
        unsafe {
            let table = output(|table| self.raw.GetJNIFunctionTable(table))?;
            self.take_array(self.jni_table_length() as i32, table.cast())
        }
    }

    /// # Safety
    ///
    /// Each entry that gets called is a function with the signature that JNI gives its index.
    pub unsafe fn set_jni_function_table(self, table: &[usize]) -> Result<()> {
        if table.len() != self.jni_table_length() {
            return Err(Error::Usage(format!("a JNI function table of {} entries", table.len())));
        }
        // SAFETY: the table is complete, and the caller vouches for its entries.
        unsafe { self.raw.SetJNIFunctionTable(table.as_ptr().cast()) }
    }

    /// The table through which this thread's JNI calls go, read without JVMTI.
    pub fn jni_function_table_in_use(self) -> Result<Vec<usize>> {
        let env = Jni::current()?.pointer();
        // SAFETY: a JNI environment starts with its table, which has this release's length.
        Ok(unsafe { std::slice::from_raw_parts((*env).cast(), self.jni_table_length()) }.to_vec())
    }
}
