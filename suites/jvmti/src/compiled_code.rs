//! compiled code
