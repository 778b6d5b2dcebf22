//! early return
