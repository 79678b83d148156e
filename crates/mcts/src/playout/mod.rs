//! Playing a position out to the end.
//!
//! `light` plays uniform playouts, many at once, and `pattern` plays knowledgeable ones, one at a
//! time. The search sees both as [`Playouts`].

mod light;
mod pattern;

use oteai_core::{Bitset, Color, Point, Size};

use crate::config::Config;
use crate::params::Policy;
use crate::position::Position;

/// A playout stops after this many moves for each point of the board.
const MOVES_PER_POINT: usize = 3;

/// What a search needs to know of a finished playout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Playout {
    /// Black's area less White's, without komi.
    pub(crate) lead: i32,
    /// Passes included.
    pub(crate) moves: u32,
    /// The points that each colour played before the other did. Light playouts look only between
    /// rounds: they count the stones they start with, and miss those captured at once.
    pub(crate) first: [Bitset; 2],
}

impl Playout {
    /// Puts a move in front of the playout's own.
    pub(crate) fn prepend(&mut self, color: Color, point: Point) {
        self.first[color.index()].insert(point);
        self.first[color.opponent().index()].remove(point);
    }
}

/// What a number of playouts came to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// Playouts finished.
    pub playouts: u64,
    /// Their moves, passes included.
    pub moves: u64,
    /// Those that Black won, with a draw as a half.
    pub black_wins: f64,
}

impl Sample {
    pub(crate) fn add(&mut self, playout: &Playout, komi: f32) {
        let lead = playout.lead as f32;
        self.playouts += 1;
        self.moves += u64::from(playout.moves);
        self.black_wins += (f64::from(lead > komi) + f64::from(lead >= komi)) / 2.0;
    }
}

impl std::iter::Sum for Sample {
    fn sum<I: Iterator<Item = Sample>>(samples: I) -> Sample {
        samples.fold(Sample::default(), |a, b| Sample {
            playouts: a.playouts + b.playouts,
            moves: a.moves + b.moves,
            black_wins: a.black_wins + b.black_wins,
        })
    }
}

/// A queue of playouts. Results come back in the order asked, each a function of its position and
/// seed alone, so that a search does not depend on how many are played at once.
pub(crate) trait Playouts: Send {
    /// How many playouts to keep in the queue.
    fn depth(&self) -> usize;

    /// Asks for a playout. The position may be used up.
    fn submit(&mut self, position: &mut Position, seed: u64);

    /// The result of the oldest playout in the queue, which must not be empty.
    fn collect(&mut self) -> Playout;
}

/// The playouts that the settings ask for.
pub(crate) fn queue(config: &Config, size: Size) -> Box<dyn Playouts> {
    let settings = &config.settings;
    match settings.policy {
        Policy::Light => light::queue(settings.kernel, size, settings.batch as usize),
        Policy::Pattern => Box::new(pattern::PatternPlayouts::new(settings, config.weights(size))),
    }
}
