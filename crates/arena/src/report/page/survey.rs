//! One pass over a run's games, in memory that stops growing at a million.

use std::collections::{BTreeMap, HashMap};

use super::games::Index;
use crate::common::seeds::derive_seed;
use crate::game::incidents::PerMove;
use crate::game::record::{GameRecord, Reason, Winner};

/// The most games whose moves are in the page.
const REPLAYED: usize = 5000;
/// Up to this many forfeited or void games are sure to be among them.
pub(super) const MISHAPS_LISTED: usize = 100;

/// A game's run, among those of the page, and its id.
pub(super) type Key = (usize, u64);

#[derive(Default)]
pub(super) struct Survey {
    pub(super) games: u64,
    pub(super) black_wins: u64,
    pub(super) players: HashMap<String, Effort>,
    pub(super) reasons: HashMap<Reason, u64>,
    /// The games that have no margin, by how they ended: all of them, and those that Black won.
    pub(super) uncounted: HashMap<Reason, (u64, u64)>,
    /// Games by Black's lead, in half points.
    pub(super) margins: BTreeMap<i64, u64>,
    /// Games by their number of moves.
    pub(super) lengths: BTreeMap<i64, u64>,
    /// The first forfeited or void games.
    pub(super) mishaps: BTreeMap<Key, GameRecord>,
    pub(super) index: Index,
    /// The games with the lowest hashes of their ids: a random sample, whatever the rows' order.
    drawn: BTreeMap<(u64, Key), GameRecord>,
}

/// What one player spent, and how it failed.
#[derive(Default)]
pub(super) struct Effort {
    pub(super) games: u64,
    /// Its games, with one against itself counted twice.
    pub(super) sides: u64,
    pub(super) seconds: f64,
    pub(super) seconds_a_move: PerMove,
    pub(super) playouts_a_move: PerMove,
    pub(super) forfeits: u64,
}

/// Keeps the `most` lowest keys.
fn keep<K: Ord>(kept: &mut BTreeMap<K, GameRecord>, most: usize, key: K, record: &GameRecord) {
    if kept.len() < most || kept.last_key_value().is_some_and(|(last, _)| key < *last) {
        kept.insert(key, record.clone());
        if kept.len() > most {
            kept.pop_last();
        }
    }
}

impl Survey {
    pub(super) fn add(&mut self, run: usize, record: GameRecord) {
        let key = (run, record.game);
        self.index.add(run, &record);
        self.games += 1;
        self.black_wins += u64::from(record.winner == Winner::Black);
        *self.reasons.entry(record.reason).or_default() += 1;
        *self.lengths.entry(record.moves.into()).or_default() += 1;
        if let Some(margin) = record.margin {
            *self.margins.entry((margin.clamp(-1e4, 1e4) * 2.0).round() as i64).or_default() += 1;
        } else {
            let (games, black_wins) = self.uncounted.entry(record.reason).or_default();
            *games += 1;
            *black_wins += u64::from(record.winner == Winner::Black);
        }
        let mishap = record.reason.is_mishap();
        if mishap {
            keep(&mut self.mishaps, MISHAPS_LISTED, key, &record);
        }
        keep(&mut self.drawn, REPLAYED, (derive_seed(run as u64, record.game), key), &record);
        let (alone, chosen_moves) = (record.black == record.white, record.chosen_moves());
        for (name, seconds, playouts, beaten_by) in [
            (record.black, record.black_seconds, record.black_playouts, Winner::White),
            (record.white, record.white_seconds, record.white_playouts, Winner::Black),
        ] {
            let effort = self.players.entry(name).or_default();
            effort.games += u64::from(!alone || beaten_by == Winner::White);
            effort.sides += 1;
            effort.seconds += seconds;
            effort.seconds_a_move.add(chosen_moves, seconds);
            effort.playouts_a_move.add(chosen_moves, playouts as f64);
            effort.forfeits += u64::from(mishap && record.winner == beaten_by);
        }
    }

    /// The games to be replayed, in the order in which they deserve the room.
    pub(super) fn sample(&self) -> Vec<(Key, &GameRecord)> {
        let drawn = self.drawn.iter().map(|(&(_, key), record)| (key, record));
        let others = drawn.filter(|(key, _)| !self.mishaps.contains_key(key));
        self.mishaps
            .iter()
            .map(|(&key, record)| (key, record))
            .chain(others)
            .take(REPLAYED)
            .collect()
    }
}
