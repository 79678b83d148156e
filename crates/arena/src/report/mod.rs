//! A run's typed [`Findings`](crate::schedule::Findings), put into words.
//!
//! - `summary`: the terminal's text and the JSON, from `ratings`, `sprt`, `handicap`, `tune`,
//!   `league`, `rank` and `selfplay`. `review` has the same for a review of games.
//! - `figures`, `incidents`: what those share.
//! - `page`: report.html.
//!
//! Nothing here computes a statistic, so the three forms cannot disagree.

mod figures;
mod handicap;
mod incidents;
mod league;
pub(crate) mod page;
mod rank;
mod ratings;
pub(crate) mod review;
mod selfplay;
mod sprt;
mod summary;
mod tune;

pub use summary::Summary;
pub(crate) use summary::status;
