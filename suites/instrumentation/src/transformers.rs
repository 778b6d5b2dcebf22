//! `ClassFileTransformer`: when it is called, with what, and what becomes of its result.
//!
//! Each transformer adds its letter to a string in the class, the trail. A capital letter is that
//! of a retransformation capable one, and `+` is in the bytes given to a redefinition.

mod arguments;
mod faults;
mod order;
mod removal;
mod threads;
