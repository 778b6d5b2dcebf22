//! allocation events
