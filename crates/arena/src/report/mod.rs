//! A run's typed [`Findings`](crate::schedule::Findings), put into words.
//!
//! - `summary`: the terminal's text, from `ratings`, `sprt`, `handicap`, `tune`, `league`, `rank` and
//!   `selfplay`, which share `incidents`. `review`, `suite` and `study` have the same for those commands,
//!   `club` for a club's ranks, and `ranking` for ranks from records.
//! - `json`: the typed objects of `--json`, and Python's classes for them.
//! - `page`: report.html.
//!
//! Nothing here computes a statistic, so the three forms cannot disagree.

pub(crate) mod club;
mod handicap;
mod incidents;
pub(crate) mod json;
mod league;
pub(crate) mod page;
mod rank;
pub(crate) mod ranking;
mod ratings;
pub(crate) mod review;
mod selfplay;
mod sprt;
pub(crate) mod study;
pub(crate) mod suite;
mod summary;
mod tune;

pub use summary::Summary;
pub(crate) use summary::status;
