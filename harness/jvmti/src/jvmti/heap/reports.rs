//! What the callbacks of a heap walk are told.

use crate::{HeapCallbacks, MethodId, Value};

/// One callback. It is about one object: for a reference, the one referred to.
#[derive(Clone, Debug, PartialEq)]
pub struct HeapReport {
    pub tag: i64,
    pub class_tag: i64,
    /// `None` for a primitive field, whose callback is not told the size.
    pub size: Option<i64>,
    pub detail: HeapDetail,
}

/// A `length` is -1 unless the object is an array.
#[derive(Clone, Debug, PartialEq)]
pub enum HeapDetail {
    Object {
        length: i32,
    },
    Reference {
        kind: HeapReferenceKind,
        length: i32,
        referrer: HeapReferrer,
    },
    Field {
        kind: HeapReferenceKind,
        value: Value,
    },
    /// `element_type` is a descriptor letter, and `bytes` are the packed elements.
    Array {
        element_type: char,
        length: i32,
        bytes: Vec<u8>,
    },
    String {
        units: Vec<u16>,
    },
}

impl HeapDetail {
    /// The callback that reports this.
    pub fn callback(&self) -> HeapCallbacks {
        match self {
            Self::Object { .. } => HeapCallbacks::OBJECT,
            Self::Reference { .. } => HeapCallbacks::REFERENCE,
            Self::Field { .. } => HeapCallbacks::FIELD,
            Self::Array { .. } => HeapCallbacks::ARRAY,
            Self::String { .. } => HeapCallbacks::STRING,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapReferrer {
    /// The pointer to the referrer's tag was null.
    Root {
        class_tag: i64,
    },
    /// The pointers to both tags were the same.
    Itself {
        class_tag: i64,
    },
    Object {
        tag: i64,
        class_tag: i64,
    },
}

/// A `jvmtiHeapReferenceKind` with its reference information. The numbers are indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapReferenceKind {
    Class,
    Field(i32),
    ArrayElement(i32),
    ClassLoader,
    Signers,
    ProtectionDomain,
    Interface,
    StaticField(i32),
    ConstantPool(i32),
    Superclass,
    JniGlobal,
    SystemClass,
    Monitor,
    StackLocal { frame: HeapRootFrame, location: i64, slot: i32 },
    JniLocal { frame: HeapRootFrame },
    Thread,
    Other,
}

impl HeapReferenceKind {
    pub fn is_root(self) -> bool {
        matches!(
            self,
            Self::JniGlobal
                | Self::SystemClass
                | Self::Monitor
                | Self::StackLocal { .. }
                | Self::JniLocal { .. }
                | Self::Thread
                | Self::Other
        )
    }
}

/// The frame that holds a local reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeapRootFrame {
    pub thread_tag: i64,
    pub thread_id: i64,
    pub depth: i32,
    pub method: MethodId,
}
