//! New versions of a class through `redefineClasses` and `retransformClasses`.

mod arguments;
mod changes;
pub mod compiled;
mod edits;
mod running;
mod stack_traces;
