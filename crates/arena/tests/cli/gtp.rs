//! Tests of gtp.
