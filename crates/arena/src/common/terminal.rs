//! Standard error: notes, warnings, and the wording of numbers in them.

use std::fmt::Display;
use std::io::{self, Write};

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

pub(crate) fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// `1 game`, `2 games`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
