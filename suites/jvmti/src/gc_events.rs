//! gc events
