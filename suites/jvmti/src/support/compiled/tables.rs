//! HotSpot's memory, and the tables in which it describes its structures to debuggers.

use jvm_conform_case::prelude::*;
use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::fmt::Display;
use std::io::{PipeReader, PipeWriter, Read};
use std::os::fd::AsRawFd;
use std::sync::LazyLock;

pub const WORD: usize = size_of::<usize>();
/// What a failure to read an address says.
pub const UNMAPPED: &str = "no memory is at";

unsafe extern "C" {
    fn dlopen(file: *const c_char, mode: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *const c_void;
    fn write(descriptor: c_int, bytes: *const c_void, length: usize) -> isize;
}

pub fn unreadable(what: impl Display) -> Failure {
    Failure::harness(format_args!("cannot tell what this JVM has compiled: {what}"))
}

/// The value of a pointer or of a 64-bit number that the JVM's library exports.
fn exported(name: &str) -> Option<usize> {
    const LAZY: c_int = 1;
    let name = format!("{name}\0");
    // SAFETY: null stands for the program, the name is a C string, and such a symbol is a word.
    unsafe {
        dlsym(dlopen(std::ptr::null(), LAZY), name.as_ptr().cast())
            .cast::<usize>()
            .as_ref()
            .copied()
    }
}

/// The offset of each `Type::field`, the address of each static one, and the size of each `Type`.
static LAYOUT: LazyLock<Option<HashMap<String, usize>>> = LazyLock::new(|| {
    let column = |name: &str| exported(&format!("gHotSpotVM{name}Offset"));
    // SAFETY: each row has a word in each of the columns that are read as one.
    let word = |address: usize| unsafe { *(address as *const usize) };
    // SAFETY: the columns of names point to C strings.
    let text = |address| unsafe { CStr::from_ptr(word(address) as _) }.to_string_lossy();
    let rows = |table: &str| {
        let stride = exported(&format!("gHotSpotVM{table}EntryArrayStride"))?;
        let name = column(&format!("{table}EntryTypeName"))?;
        let rows = (exported(&format!("gHotSpotVM{table}s"))?..).step_by(stride);
        Some(rows.take_while(move |row| word(row + name) != 0).map(move |r| (r, text(r + name))))
    };
    let (field, size) = (column("StructEntryFieldName")?, column("TypeEntrySize")?);
    let (offset, address) = (column("StructEntryOffset")?, column("StructEntryAddress")?);
    // A row has 0 in the one of the two columns that does not apply.
    let fields = rows("Struct")?.map(|(row, owner)| {
        (format!("{owner}::{}", text(row + field)), word(row + offset) + word(row + address))
    });
    let sizes = rows("Type")?.map(|(row, name)| (name.into_owned(), word(row + size)));
    Some(fields.chain(sizes).collect())
});

/// What the tables say under the first of these names, which spaces separate, that they have.
pub fn layout(names: &str) -> Outcome<usize> {
    let found = names.split(' ').find_map(|name| LAYOUT.as_ref()?.get(name));
    found.copied().ok_or_else(|| unreadable(format_args!("its tables lack {names}")))
}

/// Reads through a pipe, so that a wrong address is an error of ours and no crash of the JVM.
pub struct Memory(PipeReader, PipeWriter);

impl Memory {
    pub fn open() -> Outcome<Self> {
        let (reader, writer) = std::io::pipe()?;
        Ok(Self(reader, writer))
    }

    pub fn bytes(&self, address: usize, length: usize) -> Outcome<Vec<u8>> {
        const FITS_ANY_PIPE: usize = 512;
        let mut bytes = vec![0; length];
        for (index, part) in bytes.chunks_mut(FITS_ANY_PIPE).enumerate() {
            let start = address.wrapping_add(index * FITS_ANY_PIPE);
            // SAFETY: the kernel only reads the range, and refuses one that is not mapped.
            let written = unsafe { write(self.1.as_raw_fd(), start as _, part.len()) };
            let written = usize::try_from(written).unwrap_or(0);
            (&self.0).read_exact(&mut part[..written])?;
            if written < part.len() {
                return Err(unreadable(format_args!("{UNMAPPED} {start:#x}")));
            }
        }
        Ok(bytes)
    }

    /// An unsigned little-endian number of so many bytes.
    pub fn number(&self, address: usize, width: usize) -> Outcome<usize> {
        Ok(self.bytes(address, width)?.iter().rfold(0, |high, low| high << 8 | usize::from(*low)))
    }

    pub fn field(&self, structure: usize, names: &str, width: usize) -> Outcome<usize> {
        self.number(structure.wrapping_add(layout(names)?), width)
    }

    pub fn pointer(&self, structure: usize, names: &str) -> Outcome<usize> {
        self.field(structure, names, WORD)
    }

    fn symbol(&self, symbol: usize) -> Outcome<String> {
        let length = self.field(symbol, "Symbol::_length", 2)?;
        let bytes = self.bytes(symbol + layout("Symbol::_body")?, length)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// `package/Class.method`.
    pub fn method_name(&self, method: usize) -> Outcome<String> {
        let constant = self.pointer(method, "Method::_constMethod")?;
        let pool = self.pointer(constant, "ConstMethod::_constants")?;
        let class =
            self.pointer(self.pointer(pool, "ConstantPool::_pool_holder")?, "Klass::_name")?;
        let index = self.field(constant, "ConstMethod::_name_index", 2)?;
        let name = self.number(pool + layout("ConstantPool")? + index * WORD, WORD)?;
        Ok(format!("{}.{}", self.symbol(class)?, self.symbol(name)?))
    }
}
