//! legacy heap
