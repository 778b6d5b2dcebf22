//! The kinds of argument, and the error that is recommended for each wrong value of one.

use jvm_conform_case::prelude::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Int(i32),
    /// A place for a result.
    Out,
    OutOrNull,
    /// A structure with nothing set.
    Zeroes,
    ZeroesOrNull,
    Text,
    TextOrNull,
    Texts,
    Tags,
    Callback,
    CallbackOrNull,
    /// A pointer that the JVM only hands on, or null.
    Opaque,
    /// JVMTI memory, for which null stands in.
    Memory,
    JniTable,
    ExtensionEvent,
    /// The current thread.
    ThreadOrNull,
    /// A thread that the function may stop.
    OtherThread,
    /// The same where null is allowed, but would stop the current thread.
    OtherThreadOrNull,
    UnstartedThread,
    Threads,
    /// Threads of which each gets an error code of its own.
    ThreadRequests,
    Group,
    Class,
    ClassOrNull,
    Classes,
    Definition,
    /// A class in the functions for modules, which take null for a null pointer.
    Service,
    Module,
    /// Null in its place is as much a null pointer as an invalid object, so it is not tried.
    Throwable,
    Object,
    ObjectOrNull,
    LoaderOrNull,
    Method,
    Field,
    Monitor,
}

/// What takes the place of a valid argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Substitute {
    Null,
    /// A string where another kind of object is due. In a list it is the last element.
    AString,
    /// A list whose last element is null.
    NullElement,
}

impl Argument {
    /// What the call should return with the substitute, where that can be tried.
    pub fn answer_to(self, substitute: Substitute) -> Option<Code> {
        match substitute {
            Substitute::Null => self.answer_to_null(),
            Substitute::AString => self.answer_to_a_string(),
            Substitute::NullElement => match self {
                Self::Threads => Some(Code::INVALID_THREAD),
                Self::Classes | Self::Definition => Some(Code::INVALID_CLASS),
                _ => None,
            },
        }
    }

    fn answer_to_null(self) -> Option<Code> {
        use Argument::*;
        Some(match self {
            Int(_) | ExtensionEvent | OtherThreadOrNull | Throwable => return None,
            OutOrNull | ZeroesOrNull | TextOrNull | CallbackOrNull | Opaque | Memory
            | ThreadOrNull | ClassOrNull | ObjectOrNull | LoaderOrNull => Code::NONE,
            Out | Zeroes | Text | Texts | Tags | Callback | JniTable | Threads | ThreadRequests
            | Classes | Definition | Service | Module => Code::NULL_POINTER,
            OtherThread | UnstartedThread => Code::INVALID_THREAD,
            Group => Code::INVALID_THREAD_GROUP,
            Class => Code::INVALID_CLASS,
            Object => Code::INVALID_OBJECT,
            Method => Code::INVALID_METHODID,
            Field => Code::INVALID_FIELDID,
            Monitor => Code::INVALID_MONITOR,
        })
    }

    fn answer_to_a_string(self) -> Option<Code> {
        use Argument::*;
        Some(match self {
            ThreadOrNull | OtherThread | OtherThreadOrNull | UnstartedThread | Threads => {
                Code::INVALID_THREAD
            }
            // HotSpot takes these for what they should be, with an outcome that varies.
            Group | ClassOrNull | Definition => return None,
            Class | Classes | Service => Code::INVALID_CLASS,
            Module => Code::INVALID_MODULE,
            _ => return None,
        })
    }
}
