//! The beans for memory, besides what they say of collections and pools.

mod access;
mod allocated_bytes;
mod verbosity;
