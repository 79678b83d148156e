//! A run's typed [`Findings`](crate::schedule::Findings), put into words.
//!
//! - `summary`: the terminal's text and the JSON, from `ratings`, `sprt`, `handicap` and `tune`.
//! - `figures`, `incidents`: what those share.
//! - `page`: report.html.
//!
//! Nothing here computes a statistic, so the three forms cannot disagree.

mod figures;
mod handicap;
mod incidents;
pub(crate) mod page;
mod ratings;
mod selfplay;
mod sprt;
mod summary;
mod tune;

pub use summary::Summary;
pub(crate) use summary::status;
