//! locals
