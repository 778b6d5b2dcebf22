//! The flags that decide where objects live, and for how long.

mod deduplication;
mod regions;
mod tenuring;
