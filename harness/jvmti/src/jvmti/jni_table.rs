//! Interception of JNI functions. A table is a slice of addresses, indexed as JNI specifies.

use crate::{Allocation, Error, Jni, Jvmti, Result, output};

/// How many entries the table has at least, where `GetVersion` gives this version of JNI.
pub fn jni_table_length(jni_version: i32) -> usize {
    233 + [9, 19, 24, 28].iter().filter(|&&release| jni_version >> 16 >= release).count()
}

impl Jvmti {
    /// Safe code cannot have replaced `GetVersion`, but a case may have. So the first answer stands.
    fn jni_table_length(self) -> Result<usize> {
        static LENGTH: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
        if let Some(length) = LENGTH.get() {
            return Ok(*length);
        }
        let env = Jni::current()?.pointer();
        // SAFETY: the function takes no arguments.
        let length = jni_table_length(unsafe { ((**env).v1_6.GetVersion)(env) });
        Ok(*LENGTH.get_or_init(|| length))
    }

    /// The entries that this layer knows of. A later JVM may have more behind them.
    pub fn get_jni_function_table(self) -> Result<Allocation<usize>> {
        // SAFETY: the result is a fresh table of at least this length.
        unsafe {
            let table = output(|table| self.raw.GetJNIFunctionTable(table))?;
            self.take_array(self.jni_table_length()? as i32, table.cast())
        }
    }

    /// # Safety
    ///
    /// Each entry that gets called is a function with the signature that JNI gives its index.
    pub unsafe fn set_jni_function_table(self, table: &[usize]) -> Result<()> {
        // The JVM reads a table of its own length, which only its own copy is sure to have.
        let mut whole = self.get_jni_function_table()?;
        if table.len() != whole.len() {
            return Err(Error::Usage(format!("a JNI function table of {} entries", table.len())));
        }
        whole.copy_from_slice(table);
        // SAFETY: the table is complete, and the caller vouches for its entries.
        let result = unsafe { self.raw.SetJNIFunctionTable(whole.as_ptr().cast()) };
        // Shows a JVM that keeps the table instead of a copy.
        std::hint::black_box(&mut whole).fill(0);
        result
    }

    /// The table through which this thread's JNI calls go, read without JVMTI.
    pub fn jni_function_table_in_use(self) -> Result<Vec<usize>> {
        let (env, length) = (Jni::current()?.pointer(), self.jni_table_length()?);
        // SAFETY: a JNI environment starts with its table, which has at least this length.
        Ok(unsafe { std::slice::from_raw_parts((*env).cast(), length) }.to_vec())
    }
}
