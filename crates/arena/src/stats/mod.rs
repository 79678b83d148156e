//! Statistics: pure functions of results, so that they can be tested on simulated players.
//!
//! | module | job |
//! |---|---|
//! | `tally` | games folded into counts |
//! | `rating` | Elo for everyone from a tally, and the standings |
//! | `incidents` | forfeits and repeated games |
//! | `score` | Elo between two players |
//! | `sprt` | the sequential test |
//! | `placing` | whom a newcomer to a league is to play |
//! | `review` | what a judge made of some games, and the points that their moves lost |
//! | `stones` | handicap and komi as an advantage in stones |
//! | `curve` | the win curve against that advantage, and its even point |
//! | `search` | where to play next to find the even point, and when to stop |
//! | `climb` | which rung to play next, to find a player's rank |
//! | `anchors` | from a rank among the rungs to one among people |
//! | `ladder` | one scale of stones from the gaps between pairs |
//! | `ranks` | steps from an anchor as kyu and dan |
//! | `optimize` | tuning: which values to try next, and what they were worth |
//! | `estimate` | a value with its interval |
//! | `logistic`, `linalg`, `distribution` | the mathematics underneath |

pub(crate) mod anchors;
pub(crate) mod climb;
pub(crate) mod curve;
pub(crate) mod distribution;
mod estimate;
pub(crate) mod incidents;
pub(crate) mod ladder;
pub(crate) mod linalg;
pub(crate) mod logistic;
pub(crate) mod optimize;
pub(crate) mod placing;
pub(crate) mod ranks;
pub(crate) mod rating;
pub(crate) mod review;
mod score;
pub(crate) mod search;
#[cfg(test)]
mod simulation;
pub(crate) mod sprt;
pub(crate) mod stones;
mod tally;

pub(crate) use estimate::{Bound, Estimate};
pub(crate) use rating::{Ratings, Standings};
pub(crate) use score::Score;
pub(crate) use tally::{Pairing, Setting, Tally};

/// Odds of ten to one are 400 Elo.
pub(crate) const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
