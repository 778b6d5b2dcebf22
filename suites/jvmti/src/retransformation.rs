//! retransformation
