//! heap iteration
