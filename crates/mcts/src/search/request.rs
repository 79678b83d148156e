//! What a player is asked, and what it answers.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use oteai_core::{Action, Ban, time::TimeLeft};
use oteai_core::{Color, Move};

use crate::ownership::Ownership;

/// The circumstances of a move. Start from the default and set what applies.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The mover's clock, in a game that has one.
    pub clock: Option<TimeLeft>,
    /// Once this is true the player answers at once.
    pub stop: Option<Arc<AtomicBool>>,
    /// Whether dead stones must be captured before passing.
    pub cleanup: bool,
    /// Whether the player is asked not to resign.
    pub plays_on: bool,
    /// For a quick search: the share of its budget to spend, under 1. It then adds no `root_noise`.
    pub share_of_budget: Option<f64>,
    /// Whether a search's [`Progress`] is to have the ownership.
    pub ownership: bool,
    /// Moves to leave out. A side that is left with no move passes.
    pub bans: Vec<Ban>,
}

impl Request {
    /// Whether this side may make the move, after `depth` moves from the position asked about.
    pub fn allows(&self, color: Color, mv: Move, depth: usize) -> bool {
        let covers = |ban: &Ban| mv.point().map_or(ban.pass, |point| ban.points.contains(point));
        !self.bans.iter().any(|ban| ban.color == color && depth < ban.depth && covers(ban))
    }
}

/// A player's answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// What it does.
    pub action: Action,
    /// Its own chance of winning, if it has an opinion.
    pub win_rate: Option<f64>,
    /// Its own lead in points, if it has a firm opinion.
    pub score: Option<f64>,
    /// The playouts that it spent, or the positions that its network judged.
    pub playouts: u64,
}

impl From<Action> for Decision {
    fn from(action: Action) -> Decision {
        Decision { action, win_rate: None, score: None, playouts: 0 }
    }
}

impl From<Move> for Decision {
    fn from(mv: Move) -> Decision {
        Action::Move(mv).into()
    }
}

/// A move under analysis. Its figures include what a reused tree knew of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub mv: Move,
    /// The playouts that began with it.
    pub visits: u64,
    /// The share of them that the mover won.
    pub win_rate: f64,
    /// Its probability before any search.
    pub prior: f64,
    /// The most visited line, starting with the move.
    pub pv: Vec<Move>,
    /// What the search maximises: the mean reward, from 0 to 1, which `margin_weight` and dynamic
    /// komi colour. A move without visits has the position's value and win rate.
    pub value: f64,
    /// The mover's mean lead in points, if the move has been tried.
    pub score: Option<f64>,
    /// Its probability after the search: its share of the visits, or Gumbel's improved policy.
    pub policy: f64,
}

/// A search so far. Its figures are the mover's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The moves that have been visited, best first.
    pub moves: Vec<Candidate>,
    /// The visits of the position.
    pub visits: u64,
    /// The chance of winning after the best move.
    pub win_rate: f64,
    /// The lead in points after the best move.
    pub score: f64,
    /// Who is likely to own each point, if the request asks.
    pub ownership: Option<Ownership>,
}

/// All that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// What the player would do.
    pub decision: Decision,
    /// The move of that decision; or, if it is to resign, the move that it would play otherwise.
    pub move_if_playing_on: Move,
    /// Every move of the root, best first, and the pass among them. With playouts, a move that
    /// fills an own eye is not one.
    pub moves: Vec<Candidate>,
    /// The mover's chance of winning after the best move.
    pub win_rate: f64,
    /// The mover's lead in points after the best move.
    pub score: f64,
    /// Who is likely to own each point.
    pub ownership: Ownership,
}
