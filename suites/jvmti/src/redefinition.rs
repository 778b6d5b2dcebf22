//! redefinition
