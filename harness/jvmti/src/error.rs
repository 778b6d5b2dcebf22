//! The errors of calls into the JVM, and JVMTI's error codes.

use crate::Object;
use std::fmt;

/// The result of a call into the JVM.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a JVMTI or JNI call gave no usable answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A JVMTI function returned an error code.
    Jvmti {
        /// The function's name in the specification.
        function: &'static str,
        /// What it returned, which is never `NONE`.
        code: Code,
    },
    /// Java code threw.
    Thrown {
        /// The exception, which is no longer pending.
        throwable: Object,
        /// The throwable's `toString()`.
        text: String,
    },
    /// The JVM reported success but gave an answer that the specification rules out.
    Malformed(String),
    /// The caller asked for something that cannot be done, such as a call of a missing method.
    Usage(String),
}

impl Error {
    /// The JVMTI error code, if that is what this is.
    pub fn code(&self) -> Option<Code> {
        match self {
            Self::Jvmti { code, .. } => Some(*code),
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Jvmti { function, code } => write!(f, "{function} returned {code:?}"),
            Self::Thrown { text, .. } => write!(f, "Java code threw {text}"),
            Self::Malformed(what) => write!(f, "the JVM gave {what}"),
            Self::Usage(what) => f.write_str(what),
        }
    }
}

impl std::error::Error for Error {}

/// A `jvmtiError`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Code(pub i32);

impl Code {
    /// `Ok` for `NONE`, and else an error that names the function.
    pub fn into_result(self, function: &'static str) -> Result<()> {
        if self == Self::NONE { Ok(()) } else { Err(Error::Jvmti { function, code: self }) }
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::ALL.iter().find(|(code, _)| code == self) {
            Some((_, name)) => write!(f, "{name} ({})", self.0),
            None => write!(f, "the unknown error {}", self.0),
        }
    }
}

macro_rules! codes {
    ($($name:ident = $number:literal,)*) => {
        impl Code {
            $(
                #[doc = concat!("`JVMTI_ERROR_", stringify!($name), "`.")]
                pub const $name: Self = Self($number);
            )*

            /// Every code with its name in the specification.
            pub const ALL: &[(Self, &str)] =
                &[$((Self::$name, concat!("JVMTI_ERROR_", stringify!($name)))),*];
        }
    };
}

codes! {
    NONE = 0,
    INVALID_THREAD = 10,
    INVALID_THREAD_GROUP = 11,
    INVALID_PRIORITY = 12,
    THREAD_NOT_SUSPENDED = 13,
    THREAD_SUSPENDED = 14,
    THREAD_NOT_ALIVE = 15,
    INVALID_OBJECT = 20,
    INVALID_CLASS = 21,
    CLASS_NOT_PREPARED = 22,
    INVALID_METHODID = 23,
    INVALID_LOCATION = 24,
    INVALID_FIELDID = 25,
    INVALID_MODULE = 26,
    NO_MORE_FRAMES = 31,
    OPAQUE_FRAME = 32,
    TYPE_MISMATCH = 34,
    INVALID_SLOT = 35,
    DUPLICATE = 40,
    NOT_FOUND = 41,
    INVALID_MONITOR = 50,
    NOT_MONITOR_OWNER = 51,
    INTERRUPT = 52,
    INVALID_CLASS_FORMAT = 60,
    CIRCULAR_CLASS_DEFINITION = 61,
    FAILS_VERIFICATION = 62,
    UNSUPPORTED_REDEFINITION_METHOD_ADDED = 63,
    UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED = 64,
    INVALID_TYPESTATE = 65,
    UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED = 66,
    UNSUPPORTED_REDEFINITION_METHOD_DELETED = 67,
    UNSUPPORTED_VERSION = 68,
    NAMES_DONT_MATCH = 69,
    UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED = 70,
    UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED = 71,
    UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED = 72,
    UNSUPPORTED_OPERATION = 73,
    UNMODIFIABLE_CLASS = 79,
    UNMODIFIABLE_MODULE = 80,
    NOT_AVAILABLE = 98,
    MUST_POSSESS_CAPABILITY = 99,
    NULL_POINTER = 100,
    ABSENT_INFORMATION = 101,
    INVALID_EVENT_TYPE = 102,
    ILLEGAL_ARGUMENT = 103,
    NATIVE_METHOD = 104,
    CLASS_LOADER_UNSUPPORTED = 106,
    OUT_OF_MEMORY = 110,
    ACCESS_DENIED = 111,
    WRONG_PHASE = 112,
    INTERNAL = 113,
    UNATTACHED_THREAD = 115,
    INVALID_ENVIRONMENT = 116,
}
