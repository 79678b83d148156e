//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

pub(super) use crate::common::terminal::note;
use crate::report::Summary;
use crate::{Error, Result};

/// Prints a result and a line end. A reader that has seen enough, like `head`, is no error.
pub(super) fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failed(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_json(value: &serde_json::Value) -> Result<()> {
    print(format_args!("{value:#}"))
}

pub(super) fn print_summary(summary: &Summary, json: bool) -> Result<()> {
    if json { print_json(&summary.json) } else { print(summary) }
}
