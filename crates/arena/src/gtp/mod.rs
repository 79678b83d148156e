//! The Go Text Protocol, version 2: what being an engine and hosting one have in common.
//!
//! `wire` reads and writes commands and responses. This file spells lists of points.

pub(crate) mod wire;

use oteai_core::Point;

/// Points as GTP lists them: `D4 Q16`.
pub(crate) fn vertices(points: impl IntoIterator<Item = Point>) -> String {
    points.into_iter().map(|point| point.to_string()).collect::<Vec<_>>().join(" ")
}

/// Reads a list of points, or nothing if any word is not one.
pub(crate) fn parse_vertices(text: &str) -> Option<Vec<Point>> {
    text.split_whitespace().map(|word| word.parse().ok()).collect()
}
