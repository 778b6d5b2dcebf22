//! frame pops
