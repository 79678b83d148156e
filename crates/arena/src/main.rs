//! The `oteai` command.

fn main() {}
