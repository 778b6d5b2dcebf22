//! native methods
