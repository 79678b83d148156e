//! The tuning methods.
