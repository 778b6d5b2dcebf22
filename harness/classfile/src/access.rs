//! The access flags of classes and members.

/// `ACC_PUBLIC`, of a class, a field or a method.
pub const PUBLIC: u16 = 0x1;
/// `ACC_PRIVATE`, of a field or a method.
pub const PRIVATE: u16 = 0x2;
/// `ACC_PROTECTED`, of a field or a method.
pub const PROTECTED: u16 = 0x4;
/// `ACC_STATIC`, of a field or a method.
pub const STATIC: u16 = 0x8;
/// `ACC_FINAL`, of a class, a field or a method.
pub const FINAL: u16 = 0x10;
/// `ACC_SUPER`, of a class. On a method, this bit is [`SYNCHRONIZED`].
pub const SUPER: u16 = 0x20;
/// `ACC_SYNCHRONIZED`, of a method. On a class, this bit is [`SUPER`].
pub const SYNCHRONIZED: u16 = 0x20;
/// `ACC_VOLATILE`, of a field.
pub const VOLATILE: u16 = 0x40;
/// `ACC_TRANSIENT`, of a field.
pub const TRANSIENT: u16 = 0x80;
/// `ACC_VARARGS`, of a method. On a field, this bit is [`TRANSIENT`].
pub const VARARGS: u16 = 0x80;
/// `ACC_NATIVE`, of a method.
pub const NATIVE: u16 = 0x100;
/// `ACC_INTERFACE`, of a class.
pub const INTERFACE: u16 = 0x200;
/// `ACC_ABSTRACT`, of a class or a method.
pub const ABSTRACT: u16 = 0x400;
/// `ACC_SYNTHETIC`, of a class, a field or a method that is not in the source.
pub const SYNTHETIC: u16 = 0x1000;
