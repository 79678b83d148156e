//! Games folded into counts as they stream by, which is all that the ratings need.

use foldhash::HashMap;

use super::Score;

/// What a game was played under, as far as its record says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Setting {
    /// Lines of the board. Others' records may go beyond the 19 that can be played here.
    pub size: Option<u8>,
    /// Black's stones beyond the first.
    pub(crate) extra_stones: u16,
    /// In hundredths of a point.
    komi: Option<i32>,
    /// The points that the rules give White for the handicap.
    compensation: u16,
}

impl Setting {
    /// A board, Black's stones, the komi, and the points `given` to White for those stones.
    pub fn new(size: Option<u8>, handicap: u32, komi: Option<f64>, given: u32) -> Self {
        let short = |count: u32| u16::try_from(count).unwrap_or(u16::MAX);
        Setting {
            size,
            extra_stones: short(handicap.max(1) - 1),
            komi: komi.map(|points| (points * 100.0).round() as i32),
            compensation: short(given),
        }
    }

    /// The komi, if it is known.
    pub fn komi(&self) -> Option<f64> {
        self.komi.map(|hundredths| f64::from(hundredths) / 100.0)
    }

    /// Black's stones: 0, or else 2 or more.
    pub fn handicap(&self) -> u32 {
        if self.extra_stones == 0 { 0 } else { u32::from(self.extra_stones) + 1 }
    }

    /// Komi and compensation together.
    pub(crate) fn points_for_white(&self) -> Option<f64> {
        self.komi().map(|komi| komi + f64::from(self.compensation))
    }
}

/// Who played whom under what conditions. Players are numbered by [`Tally::player`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pairing {
    /// The player who took Black.
    pub black: u32,
    /// The player who took White.
    pub white: u32,
    /// The board, the handicap and the komi.
    pub setting: Setting,
}

impl Pairing {
    /// Black's lead over White, as a sparse vector.
    pub(crate) fn lead(&self) -> [(usize, f64); 2] {
        let (black, white) = ((self.black as usize, 1.0), (self.white as usize, -1.0));
        if black.0 < white.0 { [black, white] } else { [white, black] }
    }
}

/// The games of one pairing from one opening.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shared {
    pub(super) opening: u64,
    pub(super) cell: u32,
    pub(super) games: u32,
    /// Black's.
    pub(super) half_points: u32,
    pub(super) draws: u32,
}

/// Results by pairing. Its size follows the number of pairings and openings, not of games.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    names: Vec<String>,
    numbers: HashMap<String, u32>,
    /// Black's score in each pairing.
    pub(super) cells: Vec<(Pairing, Score)>,
    places: HashMap<Pairing, u32>,
    shared: Vec<Shared>,
    /// Void games, by player.
    pub(super) voids: Vec<u64>,
    pub(super) void: u64,
    pub(super) against_self: u64,
}

impl Tally {
    /// The number of this player, who is entered if new.
    pub fn player(&mut self, name: &str) -> u32 {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let number = self.names.len() as u32;
        self.numbers.insert(name.to_string(), number);
        self.names.push(name.to_string());
        self.voids.push(0);
        number
    }

    /// The pairing of two players by name, who are entered if new.
    pub fn pairing(&mut self, black: &str, white: &str, setting: Setting) -> Pairing {
        Pairing { black: self.player(black), white: self.player(white), setting }
    }

    /// Counts one game: Black's score in it, or `None` if it was void.
    pub fn count(&mut self, pairing: Pairing, black: Option<Score>, opening: Option<u64>) {
        if pairing.black == pairing.white {
            self.against_self += 1;
            return;
        }
        let Some(score) = black else {
            self.void += 1;
            self.voids[pairing.black as usize] += 1;
            self.voids[pairing.white as usize] += 1;
            return;
        };
        let cell = *self.places.entry(pairing).or_insert_with(|| {
            self.cells.push((pairing, Score::default()));
            self.cells.len() as u32 - 1
        });
        self.cells[cell as usize].1 += score;
        if let Some(opening) = opening {
            if self.shared.len() == self.shared.capacity() {
                merge_repeats(&mut self.shared);
                // Without room to spare, the next game would sort the list again.
                self.shared.reserve(self.shared.len());
            }
            let (games, draws) = (score.games() as u32, score.draws as u32);
            let half_points = 2 * score.wins as u32 + draws;
            self.shared.push(Shared { opening, cell, games, half_points, draws });
        }
    }

    /// The players, by their numbers.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each player, and how many of its games were void.
    pub fn voids(&self) -> impl Iterator<Item = (&str, u64)> {
        self.names.iter().map(String::as_str).zip(self.voids.iter().copied())
    }

    /// Whether a fit takes more than a few hundredths of a second.
    pub fn is_large(&self) -> bool {
        self.names.len() > 200 || self.shared.len() > 100_000
    }

    /// The games that began from an opening, sorted by opening.
    pub(super) fn shared(&self) -> Vec<Shared> {
        let mut shared = self.shared.clone();
        merge_repeats(&mut shared);
        shared
    }
}

fn merge_repeats(shared: &mut Vec<Shared>) {
    shared.sort_unstable_by_key(|entry| (entry.opening, entry.cell));
    shared.dedup_by(|later, kept| {
        let same = (later.opening, later.cell) == (kept.opening, kept.cell);
        if same {
            kept.games += later.games;
            kept.half_points += later.half_points;
            kept.draws += later.draws;
        }
        same
    });
}
