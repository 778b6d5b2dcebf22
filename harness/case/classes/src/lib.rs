//! Class files and jars for the cases: reading, editing, comparing and packing.
//!
//! The model keeps the constant pool, the flags and each attribute as the bytes had them. So it
//! hides nothing that a JVM returns, and can write the classes that no compiler would.

mod attributes;
mod bytecodes;
mod bytes;
mod class_file;
mod code;
mod jar;
mod meaning;
mod member;
mod patch;
mod pool;
mod reversal;
mod rows;
mod values;

pub use attributes::Attributes;
pub use bytecodes::Bytecodes;
pub use bytes::{table, words};
pub use class_file::ClassFile;
pub use code::MethodCode;
pub use jar::Jar;
pub use jvm_conform_classfile::{Instruction, Opcode, access};
pub use meaning::{DECLARATION, Difference, Fate, Holder, Meaning, Place};
pub use member::Member;
pub use patch::{has_constant, replace_constant, replace_in_constants};
pub use pool::Pool;
pub use values::disassemble;
