//! What the two networks make of one move. The marks were trained on these figures, so any change needs
//! scripts/networks/fit_ranks.py again.

use oteai_core::{Game, Move, Point};

use super::network::{Chances, Imitation};
use crate::{Inputs, Prediction};

/// The ranks above 20 kyu whose policies a move is held against.
pub const RANKS: [f32; 5] = [-7.0, 3.0, 12.0, 20.0, 27.0];
/// A move that is less likely than e to this power may be a slip of the hand.
const LEAST_LOGARITHM: f32 = -10.0;
/// The planes of the inputs that tell a ladder, a capture, a self-atari and an eye.
const TACTICS: std::ops::Range<u32> = 10..16;
/// The squared distance from a pass, or from no move.
const FAR: usize = 400;

/// A move, as the networks see it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Seen {
    /// The figures that give its mark.
    pub traits: Vec<f32>,
    /// How much less likely it was than people's moves are, in nats.
    pub surprise: f32,
    /// For each of [`RANKS`], whether it was the likeliest.
    pub matched: [bool; RANKS.len()],
}

/// A move, before the judge has seen what it left.
pub(super) struct Begun {
    seen: Seen,
    index: usize,
    /// The judge's value, score and ownership of the move's point.
    before: [f32; 3],
}

fn floored(logarithm: f32) -> f32 {
    logarithm.max(LEAST_LOGARITHM)
}

/// The squared distance from the move that was played so many moves ago.
fn distance(game: &Game, point: Point, ago: usize) -> usize {
    game.moves().iter().nth_back(ago - 1).and_then(|it| it.1.point()).map_or(FAR, |other| {
        other.col().abs_diff(point.col()).pow(2) + other.row().abs_diff(point.row()).pow(2)
    })
}

impl Begun {
    /// Nothing, for a pass or a move that the inputs take to be illegal.
    pub(super) fn new(
        game: &Game,
        mv: Move,
        inputs: &Inputs,
        imitation: &Imitation,
        opinion: &Prediction,
    ) -> Option<Begun> {
        let (size, point, played) = (game.size(), mv.point()?, game.moves().len() as f32);
        let (index, judged) =
            (Inputs::index(size, mv), Chances::new(inputs, size, |at| opinion.policy[at]));
        let (by_judge, policies) = (floored(judged.of(mv)?), RANKS.map(|it| imitation.at_rank(it)));
        let [weakest, _, middle, _, strongest] = &policies;
        let liking = |who: &Chances, at: usize| who.at(at).map_or(LEAST_LOGARITHM, floored);
        let usual = |who: &Chances| who.mean(|_, logarithm| floored(logarithm));
        let chances = policies.each_ref().map(|it| it.of(mv).expect("the same moves are open"));
        let matched = policies.each_ref().map(|it| it.is_likeliest(mv));
        let (guess, by_middle) = (imitation.rank_of(index)?, liking(middle, index));
        let guess_at = |at: usize| imitation.rank_of(at).unwrap_or(0.0);
        let (last, edge) = (distance(game, point, 1), size.get() - 1);
        let line = [point.col(), point.row()].map(|it| it.min(edge - it)).into_iter().min();

        let mut traits = vec![(played / size.points() as f32).min(0.7)];
        // The move itself, to people and to the judge.
        traits.extend(chances.windows(2).map(|it| (it[1] - it[0]).clamp(-1.5, 1.5)));
        traits.extend([
            by_middle,
            guess,
            middle.mean(|at, _| imitation.rank_of(at).unwrap_or(guess)),
        ]);
        traits.push(by_judge);
        traits.extend(
            [judged.is_likeliest(mv), by_judge < -5.0, last <= 2, last > 25].map(f32::from),
        );
        // How hard the choice was, and what others would have made of it.
        let usuals = policies.each_ref().map(usual);
        traits.extend(usuals);
        traits.extend(matched.map(f32::from));
        traits.push(usual(&judged));
        traits.extend([weakest, middle, strongest].map(|it| it.mean(|at, _| liking(&judged, at))));
        traits.extend([weakest, strongest].map(|it| it.mean(|at, _| guess_at(at))));
        traits.push(middle.mean(|at, _| guess_at(at).powi(2)));
        traits.extend([&judged, middle].map(|it| liking(it, size.points())));
        // Where and when it was played.
        traits.extend((0..4).map(|it| f32::from(line == Some(it))));
        traits.extend([last, distance(game, point, 2)].map(|it| libm::logf(it as f32 + 1.0)));
        traits.extend(TACTICS.map(|plane| f32::from(inputs.planes[index] >> plane & 1)));
        traits.push(libm::logf(played + 1.0));

        let seen = Seen { traits, surprise: usuals[RANKS.len() / 2] - by_middle, matched };
        Some(Begun {
            seen,
            index,
            before: [opinion.value, opinion.score, opinion.ownership[index]],
        })
    }

    /// Adds what the move lost and where the game stood, given the judge's opinion from the opponent's side.
    pub(super) fn end(mut self, after: &Prediction) -> Seen {
        let ([value, lead, owner], traits) = (self.before, &mut self.seen.traits);
        let lost = lead + after.score;
        traits.extend([value + after.value, lost.clamp(-5.0, 20.0), lost.clamp(0.0, 20.0).sqrt()]);
        traits.extend([value, value.abs(), libm::tanhf(lead / 20.0), owner, owner.abs()]);
        traits.extend([-after.ownership[self.index], libm::tanhf(lost / 3.0)]);
        self.seen
    }
}
