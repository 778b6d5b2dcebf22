//! The flags that size the heap and its generations, held to their word over a whole run.

mod free_ratios;
mod generations;
mod heap;
pub mod refusals;
pub mod script;
