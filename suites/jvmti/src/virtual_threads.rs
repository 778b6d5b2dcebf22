//! virtual threads
