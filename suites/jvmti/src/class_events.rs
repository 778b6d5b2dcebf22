//! class events
