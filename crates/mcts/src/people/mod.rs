//! The traits of a player's moves that tell its rank among people.
//!
//! Two networks look at every position: the `network` that imitates people, and that of the rungs
//! as a judge, which never changes. `oteai_stats::records` has the weights that were fitted to
//! these traits, so any change here needs that fit again.
//!
//! The rungs `imitate` people with the same two networks.

mod imitate;
mod network;

use oteai_core::sgf::{Record, ReplayError};
use oteai_core::{Color, Game, Move};

use crate::{Inputs, Kernel, Network, Prediction};
pub(crate) use network::Imitator;
use network::{Chances, Imitation};

/// The ranks above 20 kyu whose policies a move is held against.
pub const RANKS: [f32; 5] = [-7.0, 3.0, 12.0, 20.0, 27.0];
/// How many traits there are. `see` and `Style::add` list them.
pub const TRAITS: usize = 18;
/// A move that is less likely than e to this power may be a slip of the hand.
const LEAST_LOGARITHM: f32 = -10.0;

/// How one side played in one game. Its passes are left out, as many records lack them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// The moves that count.
    pub moves: u32,
    /// The mean of each over those moves.
    pub traits: [f64; TRAITS],
    /// How much less likely the moves were than people's are, in nats a move.
    pub surprise: f64,
    /// For each of [`RANKS`], the share of the moves that were its likeliest.
    pub matched: [f64; RANKS.len()],
}

/// A move, before the judge has seen what it left.
struct Seen {
    /// All but the last three.
    traits: [f32; TRAITS - 3],
    surprise: f32,
    matched: [bool; RANKS.len()],
}

/// Black's and White's. The `given` first moves were not their own.
pub fn styles(record: &Record, given: usize) -> Result<[Style; 2], ReplayError> {
    let mut judge =
        Network::of_rungs().model(record.size, Kernel::Auto).expect("it is one of ours");
    let (mut imitator, mut opinion) =
        (Imitator::new(record.size, Kernel::Auto), [Prediction::default()]);
    let (mut styles, mut waiting) = (<[Style; 2]>::default(), None::<(Color, Seen, [f32; 2])>);
    record.walk(|at| {
        if at.played < given {
            return Ok::<(), ReplayError>(());
        }
        let inputs = [Inputs::of(at.game)];
        judge.predict(&inputs, &mut opinion);
        let ([inputs], [Prediction { policy, value, score, .. }]) = (&inputs, &opinion);
        // After stones are set up, or if one side moves twice, the judge's change of mind is not the move's.
        let follows = |it: &(Color, _, _)| !at.is_set_up && it.0 != at.game.to_play();
        if let Some((color, seen, [chance, lead])) = waiting.take().filter(follows) {
            styles[color.index()].add(&seen, chance + value, lead + score);
        }
        if let Some((color, mv)) = at.next {
            let judged = Chances::new(inputs, record.size, |index| policy[index]);
            let seen = see(at.game, mv, &imitator.look(inputs), &judged);
            waiting = seen.map(|seen| (color, seen, [*value, *score]));
        }
        Ok(())
    })?;
    Ok(styles)
}

/// Nothing, for a pass or a move that the inputs take to be illegal.
fn see(game: &Game, mv: Move, imitation: &Imitation, judged: &Chances) -> Option<Seen> {
    let (point, guess) = (mv.point()?, imitation.rank_of(Inputs::index(game.size(), mv))?);
    let floored = |logarithm: f32| logarithm.max(LEAST_LOGARITHM);
    let (by_judge, policies) = (floored(judged.of(mv)?), RANKS.map(|it| imitation.at_rank(it)));
    let chances = policies.each_ref().map(|it| it.of(mv).expect("the same moves are open"));
    let gain = |above: usize| (chances[above] - chances[above - 1]).clamp(-1.5, 1.5);
    let (middle, by_middle) = (&policies[RANKS.len() / 2], floored(chances[RANKS.len() / 2]));
    let usual = middle.mean(|_, logarithm| floored(logarithm));
    let square = game.moves().last().and_then(|it| it.1.point()).map_or(usize::MAX, |last| {
        last.col().abs_diff(point.col()).pow(2) + last.row().abs_diff(point.row()).pow(2)
    });
    let traits = [
        1.0,
        (game.moves().len() as f32 / game.size().points() as f32).min(0.7),
        gain(1),
        gain(2),
        gain(3),
        gain(4),
        by_middle,
        usual,
        guess,
        middle.mean(|index, _| imitation.rank_of(index).unwrap_or(guess)),
        by_judge,
        judged.is_likeliest(mv).into(),
        (by_judge < -5.0).into(),
        (square <= 2).into(),
        (square > 25).into(),
    ];
    let matched = policies.each_ref().map(|it| it.is_likeliest(mv));
    Some(Seen { traits, surprise: usual - by_middle, matched })
}

impl Style {
    /// With the fall in the judge's value and in its score.
    fn add(&mut self, seen: &Seen, value: f32, points: f32) {
        self.moves += 1;
        let share = 1.0 / f64::from(self.moves);
        let blend = |(mean, new): (&mut f64, f32)| *mean += (f64::from(new) - *mean) * share;
        let losses = [value, points.clamp(-5.0, 20.0), points.clamp(0.0, 20.0).sqrt()];
        self.traits.iter_mut().zip(seen.traits.into_iter().chain(losses)).for_each(blend);
        self.matched.iter_mut().zip(seen.matched.map(f32::from)).for_each(blend);
        blend((&mut self.surprise, seen.surprise));
    }
}
