//! universal errors
