//! The tree. Its counts are atomic and its children are set once, so threads share it with no lock.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use oteai_core::Bitset;

use crate::math::exp;
use crate::params::PuctParams;
use crate::position::Spot;

/// How much less likely a pass is than the likeliest move, as a logarithm, if no prior says.
const PASS_ODDS: f32 = -7.0;
/// The counts have room for this many visits.
pub(super) const MOST_VISITS: u32 = 1 << 28;

/// Whether other threads are counting in the same tree. Alone, a thread pays for no atomic addition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Alone,
    Shared,
}

impl Access {
    #[inline(always)]
    pub(super) fn count(self, counter: &AtomicU32) -> u32 {
        if self == Access::Shared {
            return counter.fetch_add(1, Relaxed);
        }
        let before = counter.load(Relaxed);
        counter.store(before + 1, Relaxed);
        before
    }
}

/// A sum of numbers in fixed point, so that the order of adding them makes no difference.
#[derive(Default)]
pub(super) struct Sum(AtomicU64);

impl Sum {
    const ONE: f32 = (1 << 23) as f32;

    #[inline(always)]
    pub(super) fn add(&self, amount: f32, access: Access) {
        let amount = (amount * Sum::ONE) as i64 as u64;
        match access {
            Access::Alone => self.0.store(self.0.load(Relaxed).wrapping_add(amount), Relaxed),
            Access::Shared => _ = self.0.fetch_add(amount, Relaxed),
        }
    }

    fn set(&self, amount: f32) {
        self.0.store((amount * Sum::ONE) as i64 as u64, Relaxed);
    }

    #[inline(always)]
    pub(super) fn get(&self) -> f32 {
        self.0.load(Relaxed) as i64 as f32 / Sum::ONE
    }
}

/// A count of playouts and the coarse sum of their rewards, in one word. Two threads may rarely lose
/// one's addition, which a mean can bear.
#[derive(Default)]
pub(super) struct CountedSum(AtomicU64);

impl CountedSum {
    const SUM_BITS: u32 = 35;
    pub(super) const STEPS: f32 = 128.0;

    /// A playout with a reward from 0 to 1, as it is added.
    pub(super) fn entry(reward: f32) -> u64 {
        (1 << CountedSum::SUM_BITS) + (reward * CountedSum::STEPS + 0.5) as u64
    }

    #[inline(always)]
    pub(super) fn add(&self, entry: u64) {
        self.0.store(self.0.load(Relaxed) + entry, Relaxed);
    }

    /// Visits and rewards.
    #[inline(always)]
    pub(super) fn read(&self) -> (f32, f32) {
        let word = self.0.load(Relaxed) as i64;
        let sum = word & ((1 << CountedSum::SUM_BITS) - 1);
        ((word >> CountedSum::SUM_BITS) as f32, sum as f32 / CountedSum::STEPS)
    }
}

/// How some visits to a move ended at the true komi, for the side that makes it.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcomes {
    pub(super) visits: u32,
    wins: i64,
    points: i64,
}

impl Outcomes {
    /// Those that came after these `earlier` ones.
    pub(super) fn since(self, earlier: Outcomes) -> Outcomes {
        Outcomes {
            visits: self.visits - earlier.visits,
            wins: self.wins - earlier.wins,
            points: self.points - earlier.points,
        }
    }

    pub(super) fn points(self) -> f32 {
        self.points as f32 / Sum::ONE
    }

    pub(super) fn win_rate(self) -> Option<f32> {
        (self.visits > 0).then(|| self.wins as f32 / Sum::ONE / self.visits as f32)
    }

    pub(super) fn score(self) -> Option<f32> {
        (self.visits > 0).then(|| self.points() / self.visits as f32)
    }
}

/// A move in the tree. Rewards run from 0 to 1, and are those of the side that makes it.
pub struct Edge {
    pub(super) spot: Spot,
    /// Its place in a `Bitset`. A pass has a column that none holds.
    row: u8,
    col: u8,
    pub(super) prior_root: f32,
    pub(super) visits: AtomicU32,
    pub(super) rewards: Sum,
    pub(super) rave: CountedSum,
    /// The visits that have ended, and their wins and leads at the true komi.
    finished: AtomicU32,
    wins: Sum,
    points: Sum,
    pub(super) child: OnceLock<Box<Node>>,
}

impl Edge {
    /// The move.
    #[inline]
    pub fn spot(&self) -> Spot {
        self.spot
    }

    /// Its probability before any search. A position's priors add up to 1.
    #[inline]
    pub fn prior(&self) -> f32 {
        self.prior_root * self.prior_root
    }

    /// The square root of the prior, at no cost.
    #[inline]
    pub fn prior_root(&self) -> f32 {
        self.prior_root
    }

    /// How often it has been tried. Until a visit's reward arrives, that counts as a loss, which
    /// sends the other visits under way elsewhere.
    #[inline]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    /// The sum of its visits' rewards.
    #[inline]
    pub fn rewards(&self) -> f32 {
        self.rewards.get()
    }

    /// Its mean reward, once it has been tried.
    #[inline]
    pub fn value(&self) -> Option<f32> {
        let visits = self.visits();
        (visits > 0).then(|| self.rewards() / visits as f32)
    }

    /// The same, by the visits' weights.
    pub(super) fn weighed_value(&self) -> Option<f32> {
        let (weight, rewards) = self.weighed();
        (weight > 0.0).then(|| rewards / weight)
    }

    /// Its visits and their rewards. If the evaluator tells its errors, each visit counts by its weight.
    #[inline(always)]
    pub(super) fn weighed(&self) -> (f32, f32) {
        match self.child.get().and_then(|child| child.weighed()) {
            Some((weight, rewards)) => {
                let waiting = self.visits().saturating_sub(self.finished.load(Relaxed));
                (weight + waiting as f32, weight - rewards)
            }
            None => (self.visits() as f32, self.rewards()),
        }
    }

    /// The same, without the visits that are under way.
    #[inline(always)]
    fn settled(&self) -> (f32, f32) {
        match self.child.get().and_then(|child| child.weighed()) {
            Some((weight, rewards)) => (weight, weight - rewards),
            None => (self.finished.load(Relaxed) as f32, self.rewards()),
        }
    }

    /// Its value, less `caution` for one visit and half that for four, and less for an unlikely move.
    pub(super) fn lower_bound(&self, params: &PuctParams) -> f32 {
        self.weighed_value().map_or(f32::MIN, |value| {
            let by_prior = params.prior_weight * libm::logf(self.prior().max(f32::MIN_POSITIVE));
            value - params.caution / self.weighed().0.sqrt() + by_prior
        })
    }

    /// The number and the summed rewards of the playouts in which this side was first to play the
    /// point, now or later: the "all moves as first" results that RAVE uses.
    #[inline]
    pub fn amaf(&self) -> (f32, f32) {
        self.rave.read()
    }

    #[inline(always)]
    pub(super) fn add_outcome(&self, (win, points): (f32, f32), access: Access) {
        access.count(&self.finished);
        self.wins.add(win, access);
        self.points.add(points, access);
    }

    pub(super) fn outcomes(&self) -> Outcomes {
        let [wins, points] = [&self.wins, &self.points].map(|sum| sum.0.load(Relaxed) as i64);
        Outcomes { visits: self.finished.load(Relaxed), wins, points }
    }

    #[inline(always)]
    pub(super) fn is_in(&self, points: &Bitset) -> bool {
        points.row(self.row.into()) >> (self.col % 32) & 1 != 0
    }
}

/// A position in the tree.
pub struct Node {
    pub(super) edges: Box<[Edge]>,
    /// Finished visits, with the rewards of the side to move.
    pub(super) results: CountedSum,
    pub(super) visits: AtomicU32,
    /// The evaluator's own reward for the side to move, if that came with the priors.
    pub(super) estimate: Option<f32>,
    /// If it weighs its visits: the weight of that reward.
    own_weight: f32,
    /// And the weights of that and of the finished visits, and of their rewards.
    weights: [Sum; 2],
}

/// Likeliest first. The spot breaks ties, so that the order does not depend on the sorting algorithm.
pub(super) fn by_weight(a: &(Spot, f32), b: &(Spot, f32)) -> std::cmp::Ordering {
    b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
}

/// Turns the logarithms of weights into weights, and keeps the `most` likeliest, a pass included.
pub(super) fn weigh(moves: &mut Vec<(Spot, f32)>, most: usize, power: f32) {
    let pass = moves.iter().position(|&(spot, _)| spot == Spot::PASS);
    let pass = pass.map(|place| moves.swap_remove(place));
    if moves.len() >= most {
        moves.select_nth_unstable_by(most - 1, by_weight);
        moves.truncate(most - 1);
    }
    moves.extend(pass);
    moves.sort_unstable_by(by_weight);
    let top = moves.first().map_or(0.0, |first| first.1);
    moves.iter_mut().for_each(|(_, weight)| *weight = exp((*weight - top) * power));
    if pass.is_none() {
        moves.push((Spot::PASS, exp(PASS_ODDS)));
    }
}

impl Node {
    /// From moves in order, with their weights.
    pub(super) fn new(moves: &[(Spot, f32)], estimate: Option<f32>) -> Node {
        let total: f32 = moves.iter().map(|(_, weight)| weight).sum();
        assert!(total > 0.0, "the evaluator gave a prior that is not a number");
        let edge = |&(spot, weight): &(Spot, f32)| Edge {
            spot,
            row: spot.to_move().point().map_or(0, |point| point.row() as u8),
            col: spot.to_move().point().map_or(31, |point| point.col() as u8),
            prior_root: (weight / total).sqrt(),
            visits: AtomicU32::new(0),
            rewards: Sum::default(),
            rave: CountedSum::default(),
            finished: AtomicU32::new(0),
            wins: Sum::default(),
            points: Sum::default(),
            child: OnceLock::new(),
        };
        let edges = moves.iter().map(edge).collect();
        let (results, visits, own_weight, weights) = Default::default();
        Node { edges, results, visits, estimate, own_weight, weights }
    }

    /// Makes it weigh its visits, if its estimate has a weight.
    pub(super) fn weighing(mut self, weight: Option<f32>) -> Node {
        if let Some((weight, estimate)) = weight.zip(self.estimate) {
            self.own_weight = weight;
            self.add_weighed(weight, estimate, Access::Alone);
        }
        self
    }

    #[inline(always)]
    pub(super) fn add_weighed(&self, weight: f32, reward: f32, access: Access) {
        self.weights[0].add(weight, access);
        self.weights[1].add(weight * reward, access);
    }

    /// Works its value out afresh from its moves'. A plain mean counts each bad move that was tried as if
    /// it might be played, so here the better moves count for more.
    pub(super) fn revalue(&self, params: &PuctParams) {
        let (mut unseen, mut visits) = (self.visits(), 0.0);
        let (mut shares, mut rewards) = (f32::MIN_POSITIVE, 0.0);
        for edge in self.edges.iter().filter(|edge| edge.visits() > 0) {
            if let (weight @ f32::MIN_POSITIVE.., sum) = edge.settled() {
                let favour = exp(params.minimax * (sum / weight - 1.0));
                (visits, shares) = (visits + weight, shares + favour * weight);
                rewards += favour * sum;
            }
            unseen = unseen.saturating_sub(edge.visits());
            if unseen == 0 {
                break;
            }
        }
        if let Some(estimate) = self.estimate {
            let own = params.own_weight * self.own_weight;
            let value = (own * estimate + visits * (rewards / shares)) / (own + visits);
            self.weights[1].set(value * self.weights[0].get());
        }
    }

    /// If it weighs its visits: their weight, and the weighted sum of the rewards of the side to move.
    #[inline(always)]
    pub(super) fn weighed(&self) -> Option<(f32, f32)> {
        let weight = self.weights[0].get();
        (weight > 0.0).then(|| (weight, self.weights[1].get()))
    }

    /// Its moves, likeliest first. A pass is among them unless it is banned, and is last unless it has
    /// a prior.
    #[inline]
    pub fn moves(&self) -> &[Edge] {
        &self.edges
    }

    /// The visits that have come through, finished or not.
    #[inline]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    /// The mean reward of the side to move. It counts one visit more, at the evaluator's
    /// [`estimate`](Self::estimate) or else at a half.
    #[inline]
    pub fn value(&self) -> f32 {
        let (finished, rewards) = self.results.read();
        (rewards + self.estimate.unwrap_or(0.5)) / (finished + 1.0)
    }

    /// The evaluator's own value of this position. Playouts have none.
    #[inline]
    pub fn estimate(&self) -> Option<f32> {
        self.estimate
    }

    /// The index of the move with the greatest `urgency`; of equals, the likelier.
    #[inline(always)]
    pub fn most_urgent(&self, urgency: impl FnMut(&Edge) -> f32) -> usize {
        highest(self.edges.iter().map(urgency))
    }

    /// Takes over what an earlier node for the same position knew of these moves.
    pub(super) fn inherit(&mut self, old: Node) {
        (self.results, self.visits, self.weights) = (old.results, old.visits, old.weights);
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
        let children = self.edges.iter().filter_map(|edge| edge.child.get());
        self.bytes() + children.map(|child| child.bytes_with_descendants()).sum::<usize>()
    }

    /// The most visited move; of equals, the likelier.
    pub(super) fn best(&self) -> &Edge {
        self.edges.iter().rev().max_by_key(|edge| edge.visits()).expect("a node has a move")
    }

    /// The visits by which the best move leads the second.
    pub(super) fn lead(&self) -> u32 {
        let (first, second) =
            self.edges.iter().map(Edge::visits).fold((0, 0), |(first, second), visits| {
                (first.max(visits), second.max(first.min(visits)))
            });
        first - second
    }

    /// Whether the most visited move also has the best lower bound.
    pub(super) fn agrees(&self, params: &PuctParams) -> bool {
        let bounds = self.edges.iter().map(|edge| edge.lower_bound(params));
        highest(bounds) == highest(self.edges.iter().map(|edge| edge.visits() as f32))
    }
}

/// The index of the first of the highest values.
#[inline(always)]
pub(super) fn highest(values: impl Iterator<Item = f32>) -> usize {
    let (mut best, mut top) = (0, f32::MIN);
    for (index, value) in values.enumerate() {
        best = std::hint::select_unpredictable(value > top, index, best);
        top = if value > top { value } else { top };
    }
    best
}
