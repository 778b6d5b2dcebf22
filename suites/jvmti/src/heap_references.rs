//! heap references
