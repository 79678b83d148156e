//! Settings as people write them, each with the place that it came from.
//!
//! A [`Draft`] is an experiment file with command-line flags laid over it, so that a flag and its
//! key share one reader and one set of messages. A [`Section`] reads one table of a draft.

mod draft;
mod section;

pub(crate) use draft::Draft;
pub(crate) use section::Section;
pub(crate) use toml::{Table, Value};

/// A count as a TOML value. TOML's integers are signed, so the very largest become text.
pub(crate) fn count_value(count: u64) -> Value {
    i64::try_from(count).map_or_else(|_| count.to_string().into(), Value::Integer)
}
