//! Tells in which library an address lies.

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::path::PathBuf;

/// An address in a library.
pub struct Location {
    pub library: PathBuf,
    /// Where the library is loaded.
    pub base: usize,
    /// The exported function that it lies in, if any.
    pub symbol: Option<String>,
}

impl Location {
    pub fn of(address: usize) -> Option<Self> {
        let mut info = MaybeUninit::<libc::Dl_info>::uninit();
        // SAFETY: it takes any address, and fills the structure if it succeeds. The strings last
        // while the library is loaded, and a library whose code is running is.
        unsafe {
            let info = (libc::dladdr(address as _, info.as_mut_ptr()) != 0)
                .then(|| info.assume_init())
                .filter(|info| !info.dli_fname.is_null())?;
            let text = |text| CStr::from_ptr(text).to_string_lossy().into_owned();
            Some(Self {
                library: text(info.dli_fname).into(),
                base: info.dli_fbase.addr(),
                symbol: (!info.dli_sname.is_null()).then(|| text(info.dli_sname)),
            })
        }
    }

    /// The start of each library that is loaded.
    pub fn of_each_library() -> Vec<Self> {
        unsafe extern "C" fn visit(
            info: *mut libc::dl_phdr_info,
            _: usize,
            all: *mut c_void,
        ) -> i32 {
            // SAFETY: the C library passes the structure, and the pointer from below.
            unsafe { (*all.cast::<Vec<usize>>()).push((*info).dlpi_addr as usize) };
            0
        }
        let mut addresses = Vec::<usize>::new();
        // SAFETY: the vector outlives the call.
        unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut addresses).cast()) };
        addresses.into_iter().filter_map(Self::of).collect()
    }

    pub fn file_name(&self) -> &str {
        self.library.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn is_the_watcher(&self) -> bool {
        Self::of((Self::of as *const ()).addr()).is_some_and(|own| own.base == self.base)
    }

    /// OpenJ9 consists of many libraries.
    pub fn is_the_jvm(&self) -> bool {
        let name = self.file_name();
        name == "libjvm.so" || name.starts_with("libj9") || name == "libjclse29.so"
    }
}
