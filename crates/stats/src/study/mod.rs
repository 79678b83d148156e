//! Comparing ways to learn. Each arm is trained with several seeds, and one league rates all their
//! checkpoints.
//!
//! A seed's curve joins its checkpoints by straight lines in the logarithm of compute, and an arm's is
//! the mean of its seeds'. `error` says how far such a mean may be out. The compute on which an arm
//! reaches a strength has as its interval every amount at which a test cannot tell the two apart.

mod error;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use self::error::{Contrast, Weights};
use crate::distribution::boundary;
use crate::{Bound, Estimate, Pairing, Ratings, Score, Tally};

/// The steps in which a curve is searched for a crossing.
const SEARCH_STEPS: usize = 48;
/// The chance, on each side, that equal arms are called different.
const TAIL: f64 = 0.025;

/// A network as it was after some of its training.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// Its name in the league.
    pub name: String,
    /// What it had cost, in any unit. It is above zero.
    pub compute: f64,
}

/// For each seed of an arm, its checkpoints from the first to the last.
pub type Seeds = Vec<Vec<Checkpoint>>;

/// Why a league cannot compare the arms.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    /// An arm has no seed, or a seed no checkpoint.
    #[error("every arm needs a seed, and every seed a checkpoint that cost something")]
    Empty,
    /// No games link this checkpoint to the others.
    #[error("no games link `{0}` to the other checkpoints")]
    Apart(String),
}

/// The compute on which one arm reaches another's final strength, as a share of the other's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// Where the curves cross. It is `None` if that is before the first checkpoint or after the last.
    pub share: Option<f64>,
    /// The interval's lower end, unless the first checkpoint may have been enough.
    pub low: Option<f64>,
    /// The interval's upper end, unless the arm may not have got there.
    pub high: Option<f64>,
    /// Whether its curve gets there at all.
    pub is_reached: bool,
    /// The share that its last checkpoint had.
    pub tried: f64,
}

/// One arm against another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// The most compute that both had.
    pub compute: f64,
    /// Its lead in Elo on that compute.
    pub lead: Estimate,
    /// Whether the lead is more than luck. Among equal arms, however many, the chance that any pair is
    /// called different is at most 5%.
    pub is_different: bool,
    /// What it needs for the other's final strength.
    pub reach: Reach,
}

/// The arms' learning curves on one scale, whose zero is the mean of all checkpoints.
#[derive(Clone, Debug)]
pub struct Study {
    /// Of the league's players.
    pub ratings: Ratings,
    /// The draws that were added, so that checkpoints with perfect scores have a place.
    pub added_draws: usize,
    /// For each arm and seed: each checkpoint's log compute, and its place in the ratings.
    arms: Vec<Vec<Vec<(f64, usize)>>>,
    zero: Weights,
}

impl Study {
    /// From the league's games, and each arm's seeds.
    pub fn new(tally: &Tally, arms: &[Seeds]) -> Result<Study, Unfit> {
        let is_whole = |seed: &Vec<Checkpoint>| {
            !seed.is_empty() && seed.iter().all(|it| it.compute > 0.0 && it.compute.is_finite())
        };
        if arms.is_empty() || !arms.iter().all(|it| !it.is_empty() && it.iter().all(is_whole)) {
            return Err(Unfit::Empty);
        }
        let names = Vec::from_iter(arms.iter().flatten().flatten().map(|it| &*it.name));
        let (ratings, added_draws) = bridged(tally.clone(), &names)?;
        let place = |name: &str| ratings.find(name).expect("it was linked to the others");
        let curve = |seed: &Vec<Checkpoint>| {
            Vec::from_iter(seed.iter().map(|it| (it.compute.ln(), place(&it.name))))
        };
        let arms = arms.iter().map(|seeds| seeds.iter().map(curve).collect()).collect();
        let zero = names.iter().map(|name| (place(name), 1.0 / names.len() as f64)).collect();
        Ok(Study { ratings, added_draws, arms, zero })
    }

    /// The least and the most compute at which all of an arm's seeds are known.
    pub fn span(&self, arm: usize) -> [f64; 2] {
        self.log_span(arm).map(f64::exp)
    }

    fn log_span(&self, arm: usize) -> [f64; 2] {
        let seeds = || self.arms[arm].iter();
        let last = seeds().map(|it| it[it.len() - 1].0).fold(f64::INFINITY, f64::min);
        [seeds().map(|it| it[0].0).fold(f64::NEG_INFINITY, f64::max).min(last), last]
    }

    /// Each seed's strength at this log compute, as a mix of two checkpoints.
    fn seeds_at(&self, arm: usize, at: f64) -> Vec<Weights> {
        let mix = |curve: &Vec<(f64, usize)>| match curve.iter().position(|it| it.0 >= at) {
            None => vec![(curve[curve.len() - 1].1, 1.0)],
            Some(0) => vec![(curve[0].1, 1.0)],
            Some(next) => {
                let [(from, before), (to, after)] = [curve[next - 1], curve[next]];
                let share = (at - from) / (to - from);
                vec![(before, 1.0 - share), (after, share)]
            }
        };
        self.arms[arm].iter().map(mix).collect()
    }

    /// An arm's Elo on this compute, on average over all the seeds that it might have had. With one
    /// seed it has no interval.
    pub fn strength(&self, arm: usize, compute: f64) -> Estimate {
        Contrast::new(&self.ratings, &[(1.0, self.seeds_at(arm, compute.ln()))], &self.zero)
            .estimate(TAIL)
    }

    /// The Elo of any player of the league, unless a perfect score parts it from the checkpoints.
    pub fn player(&self, name: &str) -> Option<Estimate> {
        let place = self.ratings.find(name)?;
        let zero = self.zero.iter().map(|&(place, weight)| (place, -weight));
        self.ratings
            .is_measured(place, self.zero[0].0)
            .then(|| self.ratings.sum(zero.chain([(place, 1.0)])))
    }

    fn lead(&self, (one, at): (usize, f64), (other, other_at): (usize, f64)) -> Contrast {
        let sides = [(1.0, self.seeds_at(one, at)), (-1.0, self.seeds_at(other, other_at))];
        Contrast::new(&self.ratings, &sides, &[])
    }

    /// The first arm against the second. There is no comparison if one ends before the other begins.
    pub fn compare(&self, one: usize, other: usize) -> Option<Comparison> {
        let ([first, last], [other_first, other_last]) = (self.log_span(one), self.log_span(other));
        let common = Some(last.min(other_last)).filter(|&it| it >= first.max(other_first))?;
        let (lead, pairs) = (
            self.lead((one, common), (other, common)),
            self.arms.len() * (self.arms.len() - 1) / 2,
        );
        Some(Comparison {
            compute: common.exp(),
            lead: lead.estimate(TAIL),
            is_different: !lead.estimate(TAIL / pairs as f64).allows(0.0),
            reach: self.reach(one, other),
        })
    }

    fn reach(&self, one: usize, other: usize) -> Reach {
        let ([first, last], [_, goal]) = (self.log_span(one), self.log_span(other));
        let lead = |at: f64| self.lead((one, at), (other, goal)).estimate(TAIL);
        let step = |step: usize| first + (last - first) * step as f64 / SEARCH_STEPS as f64;
        let leads = Vec::from_iter((0..=SEARCH_STEPS).map(|it| lead(step(it))));
        let share = |at: f64| (at - goal).exp();
        // Where a test that holds at one step stops holding before the next.
        let end = |from: usize, holds: fn(&Estimate) -> bool| {
            share(boundary(step(from), step(from + 1), 1e-3, |at| holds(&lead(at))))
        };
        let is_short: fn(&Estimate) -> bool = |it| it.value < 0.0;
        let is_shown_short: fn(&Estimate) -> bool = |it| it.ceiling().is_some_and(|it| it < 0.0);
        let may_be_short: fn(&Estimate) -> bool = |it| it.floor().is_none_or(|it| it <= 0.0);
        let crossing = leads.iter().position(|it| !is_short(it));
        // Early checkpoints scatter most, and may be shown short of the goal only later.
        let low = match leads[..crossing.unwrap_or(leads.len())].iter().rposition(is_shown_short) {
            Some(SEARCH_STEPS) => Some(share(last)),
            from => from.map(|from| end(from, is_shown_short)),
        };
        // The arm must stay ahead to its end, or each wobble of its curve would be a chance to be lucky.
        let high = match leads.iter().rposition(may_be_short) {
            Some(SEARCH_STEPS) => None,
            Some(from) => Some(end(from, may_be_short)),
            None => Some(share(first)),
        };
        let value = crossing.filter(|&next| next > 0).map(|next| end(next - 1, is_short));
        Reach { share: value, low, high, is_reached: crossing.is_some(), tried: share(last) }
    }
}

/// Ratings in which all these players are measured, and the draws that this took. To leave out a
/// checkpoint that lost every game would flatter its arm.
fn bridged(mut tally: Tally, names: &[&str]) -> Result<(Ratings, usize), Unfit> {
    for draws in 0.. {
        let ratings = Ratings::of(&tally);
        let places: BTreeMap<&str, usize> =
            ratings.players.iter().map(|it| &*it.name).zip(0..).collect();
        let first = places.get(names[0]);
        let is_linked = |name: &str| {
            places.get(name).zip(first).is_some_and(|(&it, &first)| ratings.is_measured(it, first))
        };
        let Some(apart) = names.iter().find(|name| !is_linked(name)) else {
            return Ok((ratings, draws));
        };
        let pair = |it: &Pairing| [it.black, it.white].map(|it| &*tally.names()[it as usize]);
        let sweeps = tally.cells.iter().filter(|(pairing, _)| {
            let [black, white] = pair(pairing).map(|name| places[name]);
            !ratings.is_measured(black, white)
        });
        // The longest sweep is changed least by a draw. A fixed player's is taken only for want of another.
        let longest = sweeps.max_by_key(|(pairing, score)| {
            (pair(pairing).iter().filter(|it| names.contains(it)).count(), score.games())
        });
        let &(pairing, _) = longest.ok_or_else(|| Unfit::Apart((*apart).to_owned()))?;
        tally.count(pairing, Some(Score { wins: 0, draws: 1, losses: 0 }), None);
    }
    unreachable!("each draw joins two sets of players")
}

/// A figure of which nothing more is known.
fn without_interval(value: f64) -> Estimate {
    Estimate::around(value, 0.0).with_bound(Bound::Unknown)
}
