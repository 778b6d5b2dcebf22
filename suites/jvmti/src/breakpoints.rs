//! breakpoints
