//! The marks of a player's moves, which tell its rank among people.
//!
//! Two networks look at every position: the `network` that imitates people, and that of the rungs
//! as a judge, which never changes. They give a move's `traits`, and those its mark. `oteai_stats::records` has
//! the curves that were fitted to the `marks`.
//!
//! The rungs `imitate` people with the same two networks.

mod imitate;
mod marks;
mod network;
mod traits;

use oteai_core::Color;
use oteai_core::sgf::{Record, ReplayError};

use crate::{Inputs, Kernel, Network, Prediction};
pub(crate) use network::Imitator;
use traits::Begun;
pub use traits::{RANKS, Seen};

/// How one side played in one game. Its passes are left out, as many records lack them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// The moves that count.
    pub moves: u32,
    /// The mean of their marks.
    pub mark: f64,
    /// How much less likely the moves were than people's are, in nats a move.
    pub surprise: f64,
}

/// Black's and White's. The `given` first moves were not their own.
pub fn styles(record: &Record, given: usize) -> Result<[Style; 2], ReplayError> {
    let mut styles = <[Style; 2]>::default();
    for (color, seen) in moves(record, given)? {
        let Style { moves, mark, surprise } = &mut styles[color.index()];
        *moves += 1;
        for (mean, new) in
            [(mark, marks::mark(record.size, &seen.traits)), (surprise, seen.surprise)]
        {
            *mean += (f64::from(new) - *mean) / f64::from(*moves);
        }
    }
    Ok(styles)
}

/// The moves that count for [`styles`].
pub fn moves(record: &Record, given: usize) -> Result<Vec<(Color, Seen)>, ReplayError> {
    let mut judge = Network::first().model(record.size, Kernel::Auto).expect("it is one of ours");
    let (mut imitator, mut opinion) =
        (Imitator::new(record.size, Kernel::Auto), [Prediction::default()]);
    let (mut moves, mut waiting) = (Vec::new(), None::<(Color, Begun)>);
    record.walk(|at| {
        if at.played < given {
            return Ok::<(), ReplayError>(());
        }
        let inputs = [Inputs::of(at.game)];
        judge.predict(&inputs, &mut opinion);
        let ([inputs], [opinion]) = (&inputs, &opinion);
        // After stones are set up, or if one side moves twice, the judge's change of mind is not the move's.
        let follows = |it: &(Color, _)| !at.is_set_up && it.0 != at.game.to_play();
        moves.extend(waiting.take().filter(follows).map(|(color, it)| (color, it.end(opinion))));
        if let Some((color, mv)) = at.next {
            let begun = Begun::new(at.game, mv, inputs, &imitator.look(inputs), opinion);
            waiting = begun.map(|it| (color, it));
        }
        Ok(())
    })?;
    Ok(moves)
}
