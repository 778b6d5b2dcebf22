//! Names native frames from the symbol table of their library.

use crate::crash;
use jvm_conform_base::platform;
use object::{Object, ObjectSymbol, ReadCache};
use std::fs::File;
use std::path::Path;
use walkdir::WalkDir;

/// How deep a JVM's library lies in its home: `jre/lib/amd64/server/libjvm.so` on JDK 8.
const DEPTH: usize = 5;

/// The function that returns to this offset in the library.
pub(crate) fn function_at(library: &Path, address: u64) -> Option<String> {
    let data = ReadCache::new(File::open(library).ok()?);
    let file = object::File::parse(&data).ok()?;
    let mut symbols = file.symbols().chain(file.dynamic_symbols());
    let symbol =
        symbols.find(|it| (it.address() + 1..=it.address() + it.size()).contains(&address));
    Some(demangled(symbol?.name().ok()?))
}

pub(crate) fn demangled(name: &str) -> String {
    // The name of a C function may read as a mangled type or operator.
    let symbol = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name).ok()).flatten();
    symbol.and_then(|symbol| symbol.demangle().ok()).unwrap_or_else(|| name.to_owned())
}

/// Some builds write a crash report without names, although their library has them.
pub fn with_names(stack: &[String], home: &Path, vm_name: &str) -> Vec<String> {
    let unnamed = stack.iter().filter(|frame| frame.starts_with('V') && frame.ends_with(']'));
    let is_wanted = |file: &&str| crash::is_stripped(stack) || file.starts_with("libj9");
    let Some(file) = unnamed.filter_map(|frame| crash::library(frame)).find(is_wanted) else {
        return stack.to_vec();
    };
    let files = WalkDir::new(home).max_depth(DEPTH).into_iter().flatten().map(|it| it.into_path());
    let mut copies = Vec::from_iter(files.filter(|path| path.ends_with(file)));
    if file == platform::library_file("jvm") {
        copies.retain(|path| {
            let folder = path.parent().and_then(Path::file_name).unwrap_or_default().display();
            vm_name.to_lowercase().contains(&format!(" {folder} vm"))
        });
    }
    let name = |frame: &String| {
        let offset = frame.strip_prefix(&format!("V  [{file}+0x"))?.strip_suffix(']')?;
        let offset = u64::from_str_radix(offset, 16).ok()?;
        // The wrong one of two copies would give wrong names.
        let [library] = &copies[..] else { return None };
        Some(format!("{frame}  {}", function_at(library, offset)?))
    };
    stack.iter().map(|frame| name(frame).unwrap_or_else(|| frame.clone())).collect()
}
