//! The statistics of Oteai: ratings, sequential tests, handicap stones and tuning.
//!
//! Everything here is a function of results, so it serves anybody's games, and is tested on
//! simulated players. It plays no game and reads no file. Every interval is one of 95%.
//!
//! # Ratings
//!
//! Count games in a [`Tally`], and fit [`Ratings`] to it:
//!
//! ```
//! use oteai_stats::{Ratings, Score, Setting, Tally};
//!
//! let mut tally = Tally::default();
//! for (black, white, wins, losses) in [("new", "old", 40, 10), ("old", "new", 15, 35)] {
//!     let pairing = tally.pairing(black, white, Setting::default());
//!     tally.count(pairing, Some(Score { wins, draws: 0, losses }), None);
//! }
//! let ratings = Ratings::of(&tally);
//! assert_eq!(ratings.strongest().unwrap().name, "new");
//! assert_eq!(ratings.lead(0, 1).unwrap().describe(0, "Elo"), "194 Elo (95%: 114 to 274)");
//! ```
//!
//! # A sequential test
//!
//! Give an [`Sprt`](sprt::Sprt) the points from each pair of games, until it has a verdict:
//!
//! ```
//! use oteai_stats::sprt::{Hypotheses, Sprt, Verdict};
//!
//! let mut test = Sprt::new(Hypotheses { elo0: 0.0, elo1: 20.0, alpha: 0.05, beta: 0.05 });
//! let mut pairs = [2.0, 1.0, 0.0, 2.0].into_iter().cycle();
//! while test.verdict.is_none() {
//!     test.add(pairs.next().unwrap());
//! }
//! assert_eq!(test.verdict, Some(Verdict::H1));
//! ```
//!
//! # Stones
//!
//! An [`EvenSearch`](even::EvenSearch) says what advantage to play at, until it knows the gap between
//! two players. A [`Scale`](stones::Scale) turns stones into a handicap and a komi:
//!
//! ```
//! use oteai_core::{Komi, Rules, Size};
//! use oteai_stats::{Score, even::EvenSearch, stones::Scale};
//!
//! let scale = Scale::new(Size::MAX, Rules::Japanese, Komi::from_half_points(14))?;
//! assert_eq!(scale.terms(2.5).to_string(), "3 stones, komi 0");
//!
//! // In place of real games: a player who wins whenever it has more than 2.5 stones.
//! let play = |advantage| if advantage > 2.5 { Score::WIN } else { Score::LOSS };
//! let mut search = EvenSearch::new(-scale.largest(), scale.largest());
//! while !search.is_done(0.25) {
//!     for advantage in search.next(4) {
//!         search.levels.add(advantage, play(advantage));
//!     }
//! }
//! let gap = search.levels.fit().unwrap().even_point();
//! assert!(gap.allows(2.5) && gap.margin() <= 0.25);
//! # Ok::<(), oteai_stats::Error>(())
//! ```
//!
//! # Map
//!
//! | module | job |
//! |---|---|
//! | [`rating`] | Elo for everyone from a [`Tally`] of games. [`Score`] does that for two players |
//! | [`club`] | people's ranks through time, from handicap games and the ranks that they declare |
//! | [`worth`] | what a rank, a stone and a point were measured to be worth |
//! | [`sprt`] | the sequential test |
//! | [`placing`] | whom a newcomer to a league is to play |
//! | [`stones`] | handicap and komi as an advantage in stones |
//! | [`even`] | the search for the advantage, or the rank, that makes a game even |
//! | [`ladder`] | one scale of stones from the gaps between pairs |
//! | [`spacing`] | the stones between two ranks |
//! | [`ranks`] | steps from an anchor as kyu and dan |
//! | [`anchors`] | from a rank among Oteai's rungs to one among people |
//! | [`records`] | a rank among people, from the traits of a player's moves |
//! | [`optimize`] | tuning: which values to try next, and what they were worth |
//! | [`study`] | learning curves over seeds, and the compute that one way to learn saves |
//! | `estimate`, `mean` | an [`Estimate`] is a value with its interval, a [`Mean`] is one a move, and a [`PerGame`] one a game |
//! | [`distribution`], `logistic`, `linalg`, `sparse`, `covariance` | the mathematics underneath |

pub mod anchors;
pub mod club;
mod covariance;
pub mod distribution;
mod error;
mod estimate;
pub mod even;
pub mod ladder;
mod linalg;
mod logistic;
mod mean;
pub mod optimize;
pub mod placing;
pub mod ranks;
pub mod rating;
pub mod records;
mod score;
#[cfg(test)]
mod simulation;
pub mod spacing;
mod sparse;
pub mod sprt;
pub mod stones;
pub mod study;
mod tally;
pub mod worth;

pub use error::Error;
pub use estimate::{Bound, Estimate, fixed, rounded};
pub use mean::{Mean, PerGame};
pub use rating::Ratings;
pub use score::Score;
pub use tally::{Pairing, Setting, Tally};

/// The Elo in one unit of log odds. Odds of ten to one are 400 Elo.
pub const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
