//! The answers of calls, as error codes.

use jvm_conform_case::prelude::*;

/// The errors that a JVM has to detect. They tell of its state, and not of a fault of the agent.
pub const REQUIRED_ERRORS: [Code; 18] = [
    Code::INVALID_PRIORITY,
    Code::THREAD_NOT_SUSPENDED,
    Code::THREAD_SUSPENDED,
    Code::THREAD_NOT_ALIVE,
    Code::CLASS_NOT_PREPARED,
    Code::NO_MORE_FRAMES,
    Code::OPAQUE_FRAME,
    Code::DUPLICATE,
    Code::NOT_FOUND,
    Code::NOT_MONITOR_OWNER,
    Code::INTERRUPT,
    Code::UNMODIFIABLE_CLASS,
    Code::UNMODIFIABLE_MODULE,
    Code::NOT_AVAILABLE,
    Code::ABSENT_INFORMATION,
    Code::INVALID_EVENT_TYPE,
    Code::NATIVE_METHOD,
    Code::CLASS_LOADER_UNSUPPORTED,
];

/// The code that a safe wrapper got.
pub fn code_of<T>(result: agent::Result<T>) -> Outcome<Code> {
    match result {
        Ok(_) => Ok(Code::NONE),
        Err(error) => error.code().ok_or_else(|| error.into()),
    }
}
