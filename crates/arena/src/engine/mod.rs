//! Being a GTP engine.
