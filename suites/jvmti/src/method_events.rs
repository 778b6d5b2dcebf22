//! method events
