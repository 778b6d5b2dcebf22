//! raw monitors
