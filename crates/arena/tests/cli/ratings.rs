//! Tests of ratings.
