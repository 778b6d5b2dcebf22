//! What the callbacks of a heap walk are told.

use crate::{HeapCallbacks, MethodId, Value};

/// One callback. It is about one object: for a reference, the one referred to.
#[derive(Clone, Debug, PartialEq)]
pub struct HeapReport {
    /// The object's tag, or 0 for none. A visitor may change it.
    pub tag: i64,
    /// The tag of the object's class, or 0 for none.
    pub class_tag: i64,
    /// `None` for a primitive field, whose callback is not told the size.
    pub size: Option<i64>,
    /// What only this kind of callback is told.
    pub detail: HeapDetail,
}

/// A `length` is -1 unless the object is an array.
#[derive(Clone, Debug, PartialEq)]
pub enum HeapDetail {
    /// An object that `IterateThroughHeap` met.
    Object {
        /// The number of elements, or -1.
        length: i32,
    },
    /// A reference that `FollowReferences` met.
    Reference {
        /// How the referrer or the root refers to the object.
        kind: HeapReferenceKind,
        /// The number of elements of the object referred to, or -1.
        length: i32,
        /// Where the reference comes from.
        referrer: HeapReferrer,
    },
    /// A field of a primitive type.
    Field {
        /// An instance field or a static field, with its index.
        kind: HeapReferenceKind,
        /// What the field holds.
        value: Value,
    },
    /// `element_type` is a descriptor letter, and `bytes` are the packed elements.
    Array {
        /// Such as `I` for an `int[]`.
        element_type: char,
        /// The number of elements, not of bytes.
        length: i32,
        /// A copy of the elements, in the machine's byte order.
        bytes: Vec<u8>,
    },
    /// The text of a `java.lang.String`.
    String {
        /// Its UTF-16 code units.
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

/// The origin of a reference in a heap walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapReferrer {
    /// The pointer to the referrer's tag was null.
    Root {
        /// What the JVM passed as the tag of the referrer's class, which should be 0.
        class_tag: i64,
    },
    /// The pointers to both tags were the same.
    Itself {
        /// The tag of the referrer's class, or 0 for none.
        class_tag: i64,
    },
    /// Another object.
    Object {
        /// The referrer's tag, or 0 for none. A visitor may change it.
        tag: i64,
        /// The tag of the referrer's class, or 0 for none.
        class_tag: i64,
    },
}

/// A `jvmtiHeapReferenceKind` with its reference information. The numbers are indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapReferenceKind {
    /// An object refers to its class.
    Class,
    /// An instance field holds the reference.
    Field(i32),
    /// An array holds the reference.
    ArrayElement(i32),
    /// A class refers to its loader.
    ClassLoader,
    /// A class refers to the array of its signers.
    Signers,
    /// A class refers to its protection domain.
    ProtectionDomain,
    /// A class refers to an interface that it implements.
    Interface,
    /// A static field holds the reference.
    StaticField(i32),
    /// A resolved constant of a class holds the reference.
    ConstantPool(i32),
    /// A class refers to the class that it extends.
    Superclass,
    /// A root: a global reference of JNI.
    JniGlobal,
    /// A root: a class that the JVM itself keeps.
    SystemClass,
    /// A root: an object that is used as a monitor.
    Monitor,
    /// A root: a local variable of a Java method.
    StackLocal {
        /// The frame that has the variable.
        frame: HeapRootFrame,
        /// Where in its method the frame is.
        location: i64,
        /// The variable's index among the frame's locals.
        slot: i32,
    },
    /// A root: a local reference of JNI.
    JniLocal {
        /// The frame that the reference belongs to.
        frame: HeapRootFrame,
    },
    /// A root: a thread.
    Thread,
    /// A root of any other kind.
    Other,
}

impl HeapReferenceKind {
    /// Whether the reference comes from a root, and not from an object.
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
    /// The tag of the frame's thread, or 0 for none.
    pub thread_tag: i64,
    /// The id of the frame's thread.
    pub thread_id: i64,
    /// The frame's place in the stack, where 0 is the top.
    pub depth: i32,
    /// The method that the frame runs.
    pub method: MethodId,
}
