//! The mathematics of tuning: which values to try next, and what the games showed.
//!
//! Nothing here knows a player or a game, so all of it is tested on simulated players.
//! `schedule::tune` turns trials into games. Start reading at [`search::Search`].
//!
//! | module | job |
//! |---|---|
//! | `space` | ranges and choices, as coordinates |
//! | `search` | the trait that every method implements |
//! | `model`, `region`, `priors` | local quadratic logistic regression |
//! | `spsa` | simultaneous perturbation |
//! | `sweep` | a race over a grid |
//! | `calibrate` | the value that gives a wanted strength |
//! | `effects` | what each parameter is worth |
//! | `surface` | the regression that the model, calibration and effects share |
//! | `simulation` | players with a known optimum, and the methods to beat |
//!
//! A stored run keeps the trials that were played. So a method may be improved freely, but must
//! take in trials that it did not propose.

pub(crate) mod calibrate;
pub(crate) mod effects;
pub(crate) mod model;
mod priors;
mod region;
pub(crate) mod search;
#[cfg(test)]
mod simulation;
pub(crate) mod space;
pub(crate) mod spsa;
mod surface;
pub(crate) mod sweep;
