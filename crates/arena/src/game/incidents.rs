//! Games that were not won at the board, or that were played before: what a result may rest on.
//! Also the time that they took.

use std::hash::{BuildHasher, Hash};

use foldhash::{HashMap, HashSet, quality::FixedState};

use crate::game::record::{GameRecord, Winner};

/// Of each Black and White. Players who repeat themselves do so early, so a long match stays in
/// flat memory at no real loss.
const GAMES_REMEMBERED: u32 = 14_000;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) games: u64,
    /// Games lost, and games won, by a crash, an illegal move or the clock.
    pub(crate) forfeits: u64,
    pub(crate) gifts: u64,
    pub(crate) repeats: u64,
    /// Over the games whose times are known: their number, and the player's CPU seconds.
    pub(crate) timed: u64,
    pub(crate) seconds: f64,
    pub(crate) seconds_a_move: PerMove,
}

impl Counts {
    /// Whether so many games could sway a result: 2% of them, or half a standard error.
    pub(crate) fn matter(&self, count: u64) -> bool {
        let games = self.games as f64;
        count > 0 && count as f64 >= (0.02 * games).min(0.25 * games.sqrt())
    }
}

/// What a player spent on a move that it chose: half of a game's, after the opening.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PerMove {
    moves: f64,
    spent: f64,
}

impl PerMove {
    /// Takes in a game, if it is known how many moves its two players chose.
    pub(crate) fn add(&mut self, chosen_moves: Option<u32>, spent: f64) {
        if let Some(moves) = chosen_moves {
            self.moves += f64::from(moves) / 2.0;
            self.spent += spent;
        }
    }

    pub(crate) fn mean(self) -> Option<f64> {
        (self.moves > 0.0).then(|| self.spent / self.moves)
    }
}

/// How a game came to its result.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Course {
    pub(crate) forfeit: bool,
    /// A hash of its moves and its setting, if those are known.
    pub(crate) moves: Option<u64>,
    pub(crate) cost: Option<Cost>,
}

/// A game's moves after the opening, and Black's and White's CPU seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub(crate) chosen_moves: Option<u32>,
    pub(crate) seconds: [f32; 2],
}

impl Course {
    pub(crate) fn new(forfeit: bool, fingerprint: Option<u64>, setting: impl Hash) -> Course {
        Course {
            forfeit,
            moves: fingerprint.map(|it| FixedState::default().hash_one((it, setting))),
            cost: None,
        }
    }

    pub(crate) fn of(record: &GameRecord) -> Course {
        let seconds = [record.black_seconds as f32, record.white_seconds as f32];
        let setting = (record.size, record.komi, record.rules, &record.extra);
        Course {
            cost: Some(Cost { chosen_moves: record.chosen_moves(), seconds }),
            ..Course::new(record.is_forfeit(), record.fingerprint, setting)
        }
    }

    /// Equal for a game and its repeats. A forfeit is an event of its own, and has none.
    pub(crate) fn key(&self, players: [&str; 2], winner: Winner) -> Option<u64> {
        let moves = self.moves.filter(|_| !self.forfeit)?;
        Some(FixedState::default().hash_one((moves, players, winner)))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Incidents {
    pub(crate) all: Counts,
    players: HashMap<String, Counts>,
    /// Games that were given a random opening, as their players repeated themselves.
    pub(crate) varied: u64,
    seen: HashSet<u64>,
    remembered: HashMap<u64, u32>,
}

impl Incidents {
    /// Takes in a game, and says whether it repeats an earlier one.
    pub(crate) fn add(
        &mut self,
        [black, white]: [&str; 2],
        winner: Winner,
        course: Course,
    ) -> bool {
        if winner == Winner::Void {
            return false;
        }
        let key = course.key([black, white], winner);
        let repeat = key.is_some_and(|key| self.seen.contains(&key));
        if let Some(key) = key.filter(|_| !repeat) {
            let pairing = FixedState::default().hash_one([black, white]);
            let remembered = self.remembered.entry(pairing).or_default();
            if *remembered < GAMES_REMEMBERED {
                *remembered += 1;
                self.seen.insert(key);
            }
        }
        let count = |counts: &mut Counts, side: usize, lost: bool, won: bool| {
            if let Some(Cost { chosen_moves, seconds }) = course.cost {
                counts.timed += 1;
                counts.seconds += f64::from(seconds[side]);
                counts.seconds_a_move.add(chosen_moves, f64::from(seconds[side]));
            }
            counts.games += 1;
            counts.forfeits += u64::from(course.forfeit && lost);
            counts.gifts += u64::from(course.forfeit && won);
            counts.repeats += u64::from(repeat);
        };
        let (by_black, by_white) = (winner == Winner::Black, winner == Winner::White);
        count(&mut self.all, 0, by_black || by_white, false);
        let sides = [(black, by_white, by_black), (white, by_black, by_white)];
        let alone = [(black, by_black || by_white, false)];
        let sides = if black == white { &alone[..] } else { &sides };
        for (side, &(name, lost, won)) in sides.iter().enumerate() {
            match self.players.get_mut(name) {
                Some(counts) => count(counts, side, lost, won),
                None => count(self.players.entry(name.to_owned()).or_default(), side, lost, won),
            }
        }
        repeat
    }

    pub(crate) fn of(&self, player: &str) -> Counts {
        self.players.get(player).copied().unwrap_or_default()
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = (&str, Counts)> {
        self.players.iter().map(|(name, counts)| (&**name, *counts))
    }
}
