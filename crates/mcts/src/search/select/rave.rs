//! RAVE (Gelly and Silver, 2011) with priors and progressive widening: of the likeliest moves, try
//! the one with the highest
//!
//! ```text
//! value + exploration × prior × √(N + 1) / (n + 1) + prior_bias × √(prior / (n + 1))
//! ```
//!
//! `N` and `n` are the visits of the position and the move. The value mixes the move's own results
//! with those of the playouts that played its point later. A network's priors are multiplied by
//! `prior_boost`.

use super::{LIKELY_MOVES, Needs, Node, Selection};
use crate::params::RaveParams;

/// The moves that a new node considers.
const FIRST_WIDTH: usize = 3;
/// RAVE results are kept for this many moves that widening has yet to reach.
const AHEAD: usize = 4;
const LANES: usize = 8;

pub(super) struct Rave(RaveParams);

impl Rave {
    pub(super) fn new(params: &RaveParams, has_network_priors: bool) -> Rave {
        let boost = if has_network_priors { params.prior_boost } else { 1.0 };
        let (exploration, prior_bias) =
            (params.exploration * boost, params.prior_bias * boost.sqrt());
        Rave(RaveParams { exploration, prior_bias, ..params.clone() })
    }

    /// Progressive widening: the number of moves that a node considers.
    #[inline(always)]
    fn width(&self, node: &Node) -> usize {
        let doublings = (node.visits() + 2).ilog2() as f32;
        (FIRST_WIDTH + (doublings * self.0.widening) as usize).min(node.moves().len())
    }

    #[inline(always)]
    fn most_urgent(&self, node: &Node) -> usize {
        let params = &self.0;
        let (finished, rewards) = node.results.read();
        let start_reward =
            params.rave_start * (rewards + node.estimate().unwrap_or(0.5)) / (finished + 1.0);
        let exploration = params.exploration * (node.visits() as f32 + 1.0).sqrt();
        // Without RAVE, a trace of it still gives an unvisited move the position's value.
        let k = params.rave.max(1e-4);
        let (mut best, mut top) = (0, f32::MIN);
        for (start, edges) in
            (0..).step_by(LANES).zip(node.moves()[..self.width(node)].chunks(LANES))
        {
            // Columns of a fixed length become vector code.
            let [mut visits, mut rewards, mut amaf_visits, mut amaf_rewards, mut prior_root] =
                [[0.0; LANES]; 5];
            for (i, edge) in edges.iter().enumerate() {
                (visits[i], rewards[i]) = (edge.visits() as i32 as f32, edge.rewards());
                ((amaf_visits[i], amaf_rewards[i]), prior_root[i]) =
                    (edge.amaf(), edge.prior_root());
            }
            let mut urgency = [0.0; LANES];
            for i in 0..LANES {
                // RAVE's results count as r k / (r + k) visits: never more than k, for they are biased.
                let r = amaf_visits[i] + params.rave_start;
                let value = (rewards[i] * (r + k) + k * (amaf_rewards[i] + start_reward))
                    / (visits[i] * (r + k) + k * r);
                let unsure = prior_root[i] / (visits[i] + 1.0).sqrt();
                urgency[i] = value + unsure * (params.prior_bias + exploration * unsure);
            }
            for (index, &urgency) in (start..).zip(&urgency[..edges.len()]) {
                best = std::hint::select_unpredictable(urgency > top, index, best);
                top = if urgency > top { urgency } else { top };
            }
        }
        best
    }
}

impl Selection for Rave {
    fn select(&self, node: &Node) -> usize {
        crate::kernel::fastest(
            #[inline(always)]
            || self.most_urgent(node),
        )
    }

    fn needs(&self) -> Needs {
        Needs { moves: LIKELY_MOVES, ..Needs::default() }
    }

    fn amaf_moves(&self, node: &Node) -> usize {
        if self.0.rave > 0.0 { self.width(node) + AHEAD } else { 0 }
    }
}
