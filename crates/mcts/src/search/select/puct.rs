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
//! played is the one with the best lower bound on its value.

use super::{LIKELY_MOVES, Needs, Node, Selection, by_visits};
use crate::params::PuctParams;
use crate::search::Edge;

pub(super) struct Puct(pub(super) PuctParams);

impl Puct {
    /// Given the position's weight and value, and a way to find a move's weight and rewards.
    #[inline(always)]
    fn choose(
        &self,
        node: &Node,
        (total, value): (f32, f32),
        of: impl Fn(&Edge) -> (f32, f32),
    ) -> usize {
        let spread = self.0.puct_c * total.sqrt();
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
            let urgency = rewards / weight + spread * edge.prior() / (weight + 1.0);
            if urgency > top {
                (best, top) = (index, urgency);
            }
        }
        let start = value - self.0.first_play * f32::sqrt(explored);
        fresh.filter(|&index| start + spread * node.moves()[index].prior() > top).unwrap_or(best)
    }
}

impl Selection for Puct {
    fn select(&self, node: &Node) -> usize {
        match node.weighed() {
            Some((weight, rewards)) => self.choose(node, (weight, rewards / weight), Edge::weighed),
            None => self.choose(node, (node.visits() as f32 + 1.0, node.value()), |edge| {
                (edge.visits() as f32, edge.rewards())
            }),
        }
    }

    fn rank(&self, root: &Node) -> Vec<usize> {
        let mut order = by_visits(root);
        if self.0.caution > 0.0 {
            // Read once, as other threads may be searching.
            let bounds =
                Vec::from_iter(root.moves().iter().map(|it| it.lower_bound(self.0.caution)));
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
