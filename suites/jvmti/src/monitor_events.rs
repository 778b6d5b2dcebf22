//! monitor events
