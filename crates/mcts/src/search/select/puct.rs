//! PUCT as in AlphaZero (Silver and others, 2018): try the move with the highest
//!
//! ```text
//! value + c × prior × √(N + 1) / (n + 1)
//! ```
//!
//! `N` and `n` are the visits of the position and the move. An unvisited move has the position's
//! value, less `first_play` × √(the priors of the visited moves), as in KataGo (Wu, 2019).
//!
//! If the network tells its own error, `N`, `n` and the values count each visit by a weight that falls with
//! that error. So an unsure line is searched further. This too follows KataGo.
//!
//! A few dozen visits say little more than the priors did. So with `caution`, the move that is
//! played is the one with the best lower bound on its value. `root_power` evens out the root's priors,
//! so that more moves are tried, and `prior_weight` counts them again in that bound.

use super::{LIKELY_MOVES, Needs, Node, Selection, by_visits};
use crate::params::PuctParams;
use crate::random::Dice;
use crate::search::Edge;

pub(super) struct Puct {
    params: PuctParams,
    /// The root's priors, to the `root_power`.
    at_root: Vec<f32>,
}

impl Puct {
    pub(super) fn new(params: PuctParams) -> Puct {
        Puct { params, at_root: Vec::new() }
    }

    /// Given a way to find the prior of the move at an index.
    #[inline(always)]
    fn choose(&self, node: &Node, prior: impl Fn(usize) -> f32) -> usize {
        match node.weighed() {
            Some((weight, rewards)) => {
                self.most_urgent(node, prior, (weight, rewards / weight), Edge::weighed)
            }
            None => {
                let plain = |edge: &Edge| (edge.visits() as f32, edge.rewards());
                self.most_urgent(node, prior, (node.visits() as f32 + 1.0, node.value()), plain)
            }
        }
    }

    /// Given also the position's weight and value, and a way to find a move's weight and rewards.
    #[inline(always)]
    fn most_urgent(
        &self,
        node: &Node,
        prior: impl Fn(usize) -> f32,
        (total, value): (f32, f32),
        of: impl Fn(&Edge) -> (f32, f32),
    ) -> usize {
        let spread = self.params.puct_c * total.sqrt();
        let (mut best, mut top) = (0, f32::MIN);
        let (mut unseen, mut explored, mut fresh) = (node.visits(), 0.0, None);
        for (index, edge) in node.moves().iter().enumerate() {
            let visits = edge.visits();
            if visits == 0 {
                // Of the unvisited moves, only the likeliest can be the most urgent.
                fresh = fresh.or(Some(index));
                if unseen == 0 {
                    break;
                }
                continue;
            }
            (unseen, explored) = (unseen.saturating_sub(visits), explored + edge.prior());
            let (weight, rewards) = of(edge);
            let urgency = rewards / weight + spread * prior(index) / (weight + 1.0);
            if urgency > top {
                (best, top) = (index, urgency);
            }
        }
        let start = value - self.params.first_play * f32::sqrt(explored);
        fresh.filter(|&index| start + spread * prior(index) > top).unwrap_or(best)
    }
}

impl Selection for Puct {
    fn select(&self, node: &Node) -> usize {
        self.choose(node, |index| node.moves()[index].prior())
    }

    fn begin(&mut self, root: &Node, _: &mut Dice) {
        let (power, top) = (self.params.root_power, root.moves()[0].prior());
        self.at_root.clear();
        if power != 1.0 {
            let even = |edge: &Edge| top * libm::powf(edge.prior() / top, power);
            self.at_root.extend(root.moves().iter().map(even));
        }
    }

    fn select_at_root(&self, root: &Node, _: u32) -> usize {
        match self.at_root.is_empty() {
            true => self.select(root),
            false => self.choose(root, |index| self.at_root[index]),
        }
    }

    fn rank(&self, root: &Node) -> Vec<usize> {
        let mut order = by_visits(root);
        if self.params.caution > 0.0 {
            // Read once, as other threads may be searching.
            let bounds = Vec::from_iter(root.moves().iter().map(|it| it.lower_bound(&self.params)));
            order.sort_by(|&a, &b| bounds[b].total_cmp(&bounds[a]));
        }
        order
    }

    fn needs(&self) -> Needs {
        Needs { moves: LIKELY_MOVES, ..Needs::default() }
    }

    fn amaf_moves(&self, _: &Node) -> usize {
        0
    }
}
