//! JNI: objects, values and calls.

/// Calls a JNI function: `jni!(env, NewGlobalRef, object)`. It must stand in an `unsafe` block.
macro_rules! jni {
    ($env:expr, $function:ident $(, $argument:expr)*) => {
        ((**$env.pointer()).v1_6.$function)($env.pointer() $(, $argument)*)
    };
}

mod array;
mod call;
mod env;
mod object;
mod value;

pub use array::Primitive;
pub use call::{Arguments, JavaMethod};
pub use env::{Jni, init, without_jni};
pub(crate) use env::{java_vm, with_flag};
pub use object::{Class, Nullable, Object, Thread, WeakObject};
pub use value::{FromValue, IntoValue, Value};
