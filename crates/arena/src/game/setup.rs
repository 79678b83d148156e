//! The order for one game: what a schedule hands to the referee.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use oteai_core::{Color, Komi, Rules, Size};

use crate::game::notebook::Notebook;
use crate::game::record::{GameRecord, Reason, Winner};

/// All that the referee knows of who plays.
pub(crate) trait Named {
    fn name(&self) -> &str;
}

/// Everything that decides a game.
#[derive(Debug, Clone)]
pub(crate) struct Setup<P> {
    /// Unique within the run, and the same each time the run is resumed or extended.
    pub(crate) id: u64,
    pub(crate) black: P,
    pub(crate) white: P,
    pub(crate) size: Size,
    pub(crate) komi: Komi,
    /// Black's stones; 0 and 1 mean that Black just moves first.
    pub(crate) handicap: u32,
    pub(crate) rules: Rules,
    /// A function of the experiment's seed and `id`.
    pub(crate) seed: u64,
    /// Which opening to start from, if the experiment has openings. A colour-swapped pair shares it.
    pub(crate) opening: u64,
    /// Whether it gets a random opening though the experiment has none.
    pub(crate) varies: bool,
    /// The schedule's own cells of games.csv, one for each of its `Plan::columns`.
    pub(crate) extra: Vec<String>,
    /// In self-play: the notebook, as yet empty.
    pub(crate) notebook: Option<Notebook>,
    /// A side that is asked again when it resigns.
    pub(crate) plays_on: Option<Color>,
}

impl<P: Named> Setup<P> {
    pub(crate) fn player(&self, color: Color) -> &P {
        match color {
            Color::Black => &self.black,
            Color::White => &self.white,
        }
    }

    /// The record of this game with the given ending, and no moves or times yet.
    pub(crate) fn record(&self, winner: Winner, reason: Reason) -> GameRecord {
        GameRecord {
            game: self.id,
            komi: self.komi,
            handicap: self.handicap,
            rules: self.rules,
            seed: self.seed,
            reason,
            extra: self.extra.clone(),
            ..GameRecord::new(self.black.name(), self.white.name(), self.size, winner)
        }
    }

    /// Equal to `GameRecord::key` for the record of this very game, and for no other. The last
    /// `results` cells are left out: the game itself fills them in.
    pub(crate) fn key(&self, results: usize) -> u64 {
        let board = (self.size, self.komi, self.handicap, self.rules);
        key(
            [self.id, self.seed],
            [self.black.name(), self.white.name()],
            board,
            &self.extra,
            results,
        )
    }
}

impl GameRecord {
    pub(crate) fn key(&self, results: usize) -> u64 {
        let board = (self.size, self.komi, self.handicap, self.rules);
        key([self.game, self.seed], [&self.black, &self.white], board, &self.extra, results)
    }
}

/// A hash of what a game's setup and its record have in common. It is never stored.
fn key(
    id_and_seed: [u64; 2],
    names: [&str; 2],
    board: impl Hash,
    extra: &[String],
    results: usize,
) -> u64 {
    let extra = &extra[..extra.len().saturating_sub(results)];
    BuildHasherDefault::<DefaultHasher>::default().hash_one((id_and_seed, names, board, extra))
}
