//! Running playouts for their own sake, to time them.

use std::time::{Duration, Instant};

use oteai_core::{Komi, Size};

use crate::config::Config;
use crate::position::Position;
use crate::random::Random;

/// Playouts between looks at the clock.
const CHECK_EVERY: u64 = 32;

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

/// Plays the empty board out again and again for about so long, on this thread, through the same
/// queue that a search with this configuration uses.
pub fn playouts(config: &Config, size: Size, komi: Komi, seed: u64, time: Duration) -> Sample {
    let mut queue = crate::playout::queue(&config.settings, config.weights(), size);
    let (empty, mut position) = (Position::new(size), Position::new(size));
    let (mut sample, mut random, mut waiting) = (Sample::default(), Random::new(seed), 0);
    let (began, mut more) = (Instant::now(), true);
    while more || waiting > 0 {
        while more && waiting < queue.depth() {
            position.load(&empty);
            queue.submit(&mut position, random.bits());
            waiting += 1;
        }
        let playout = queue.collect();
        waiting -= 1;
        sample.playouts += 1;
        sample.moves += u64::from(playout.moves);
        sample.black_wins += f64::from((2 * playout.lead - komi.half_points()).signum() + 1) / 2.0;
        more = more && (!sample.playouts.is_multiple_of(CHECK_EVERY) || began.elapsed() < time);
    }
    sample
}
