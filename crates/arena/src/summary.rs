//! What a run found, in each of the forms that it is shown in.

use std::fmt;

use serde_json::Value;

/// The findings of a run. Printing it gives what the terminal shows.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The answer, in a sentence or two.
    pub answer: String,
    /// The tables and remarks that follow the answer, as plain text.
    pub details: String,
    /// The object that `--json` prints. The report draws its charts from it too.
    pub json: Value,
    /// The players that the answer is about, unless it is about them all.
    pub(crate) about: Vec<String>,
}

impl Summary {
    pub(crate) fn new(answer: String, details: String, json: Value) -> Summary {
        Summary { answer, details, json, about: Vec::new() }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.answer.trim_end())?;
        if !self.details.trim().is_empty() {
            write!(f, "\n\n{}", self.details.trim_end())?;
        }
        Ok(())
    }
}
