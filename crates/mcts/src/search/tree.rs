//! The tree. Its counts are atomic and its children are set once, so threads share it with no lock.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use oteai_core::Point;

use crate::math::exp;
use crate::params::Settings;
use crate::position::Spot;

/// The moves that a node keeps. The root keeps all.
pub(super) const MOST_EDGES: usize = 40;
/// The moves that a new node considers.
const FIRST_WIDTH: usize = 3;
/// How much less likely a pass is than all moves together, as a logarithm.
const PASS_ODDS: f32 = -7.0;

/// A count of playouts and the sum of their rewards, in one word.
#[derive(Default)]
pub(super) struct Tally(AtomicU64);

impl Tally {
    const SUM_BITS: u32 = 35;
    const FULL_REWARD: f32 = 128.0;
    pub(super) const VISIT: u64 = 1 << Tally::SUM_BITS;
    /// Rewards fit in their bits up to this many visits.
    pub(super) const MOST_VISITS: u32 = 1 << 28;

    /// A reward from 0 to 1, as it is added.
    pub(super) fn reward(reward: f32) -> u64 {
        (reward * Tally::FULL_REWARD + 0.5) as u64
    }

    #[inline(always)]
    pub(super) fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Relaxed);
    }

    /// Cheaper than `add`. Two threads may rarely lose one's addition, which a mean can bear.
    #[inline(always)]
    pub(super) fn add_loosely(&self, amount: u64) {
        self.0.store(self.0.load(Relaxed) + amount, Relaxed);
    }

    pub(super) fn visits(&self) -> u32 {
        (self.0.load(Relaxed) >> Tally::SUM_BITS) as u32
    }

    /// Visits and rewards.
    #[inline(always)]
    pub(super) fn read(&self) -> (f32, f32) {
        let word = self.0.load(Relaxed) as i64;
        (
            (word >> Tally::SUM_BITS) as f32,
            (word & (Tally::VISIT as i64 - 1)) as f32 / Tally::FULL_REWARD,
        )
    }
}

/// A move. Rewards are those of the side that makes it.
pub(super) struct Edge {
    pub(super) spot: Spot,
    /// The same as a point; for a pass, any.
    pub(super) point: Point,
    /// The square root of the prior.
    pub(super) prior_root: f32,
    pub(super) own: Tally,
    /// The playouts in which this side played the point first, now or later.
    pub(super) rave: Tally,
    pub(super) child: OnceLock<Box<Node>>,
}

/// A position, with its moves in the order of their priors.
pub(super) struct Node {
    pub(super) edges: Box<[Edge]>,
    /// Finished playouts, with the rewards of the side to move.
    pub(super) results: Tally,
    /// Playouts that came through, finished or not.
    pub(super) visits: AtomicU32,
}

impl Node {
    /// From moves with the logarithms of their weights. A pass is added.
    pub(super) fn new(moves: &mut Vec<(Spot, f32)>, most: usize, settings: &Settings) -> Node {
        // The spot breaks ties, so that the order does not depend on the sorting algorithm.
        let order = |a: &(Spot, f32), b: &(Spot, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if moves.len() >= most {
            moves.select_nth_unstable_by(most - 1, order);
            moves.truncate(most - 1);
        }
        moves.sort_unstable_by(order);
        let top = moves.first().map_or(0.0, |first| first.1);
        moves
            .iter_mut()
            .for_each(|(_, weight)| *weight = exp((*weight - top) * settings.prior_power));
        moves.push((Spot::NONE, exp(PASS_ODDS)));
        let total: f32 = moves.iter().map(|(_, weight)| weight).sum();
        let edge = |&(spot, weight): &(Spot, f32)| Edge {
            spot,
            point: spot.to_move().point().unwrap_or(Point::new(0, 0)),
            prior_root: (weight / total).sqrt(),
            own: Tally::default(),
            rave: Tally::default(),
            child: OnceLock::new(),
        };
        Node {
            edges: moves.iter().map(edge).collect(),
            results: Tally::default(),
            visits: AtomicU32::new(0),
        }
    }

    /// Takes over what an earlier node for the same position knew of these moves.
    pub(super) fn inherit(&mut self, old: Node) {
        (self.results, self.visits) = (old.results, old.visits);
        for known in old.edges {
            if let Some(edge) = self.edges.iter_mut().find(|edge| edge.spot == known.spot) {
                *edge = Edge { prior_root: edge.prior_root, ..known };
            }
        }
    }

    pub(super) fn into_child(mut self, spot: Spot) -> Option<Node> {
        self.edges.iter_mut().find(|edge| edge.spot == spot)?.child.take().map(|child| *child)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Node>() + size_of_val(&*self.edges)
    }

    pub(super) fn bytes_with_descendants(&self) -> usize {
        self.bytes()
            + self
                .edges
                .iter()
                .filter_map(|edge| edge.child.get())
                .map(|child| child.bytes_with_descendants())
                .sum::<usize>()
    }

    /// Progressive widening: the number of moves that a node with so many visits considers.
    #[inline(always)]
    pub(super) fn width(&self, visits: u32, settings: &Settings) -> usize {
        (FIRST_WIDTH + ((visits + 2).ilog2() as f32 * settings.widening) as usize)
            .min(self.edges.len())
    }

    /// The move to try next, which is charged a visit. Until its reward arrives that counts as a
    /// loss, which sends the other playouts under way elsewhere.
    #[inline(always)]
    pub(super) fn select(&self, settings: &Settings) -> &Edge {
        let visits = self.visits.fetch_add(1, Relaxed);
        let (finished, rewards) = self.results.read();
        let start_reward = settings.rave_start * (rewards + 0.5) / (finished + 1.0);
        let exploration = settings.exploration * (visits as f32 + 1.0).sqrt();
        let (mut best, mut best_urgency) = (0, f32::MIN);
        for (index, edge) in self.edges[..self.width(visits, settings)].iter().enumerate() {
            let ((own_visits, own_reward), (rave_visits, rave_reward)) =
                (edge.own.read(), edge.rave.read());
            // RAVE's results count as r k / (r + k) visits: never more than k, for they are biased.
            let (r, k) = (rave_visits + settings.rave_start, settings.rave);
            let value = (own_reward * (r + k) + k * (rave_reward + start_reward))
                / (own_visits * (r + k) + k * r);
            let unsure = edge.prior_root / (own_visits + 1.0).sqrt();
            let urgency = value + unsure * (settings.prior_bias + exploration * unsure);
            best = std::hint::select_unpredictable(urgency > best_urgency, index, best);
            best_urgency = if urgency > best_urgency { urgency } else { best_urgency };
        }
        self.edges[best].own.add(Tally::VISIT);
        &self.edges[best]
    }

    /// The most visited move; of equals, the likelier.
    pub(super) fn best(&self) -> &Edge {
        self.edges.iter().rev().max_by_key(|edge| edge.own.visits()).expect("a node has a pass")
    }

    /// The visits by which the best move leads the second.
    pub(super) fn lead(&self) -> u32 {
        let visits = self.edges.iter().map(|edge| edge.own.visits());
        let (first, second) = visits.fold((0, 0), |(first, second), visits| {
            (first.max(visits), second.max(first.min(visits)))
        });
        first - second
    }
}
