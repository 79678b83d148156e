//! Selection rules: one file each, with its formula and its source at the top.

mod gumbel;
mod puct;
mod rave;
#[cfg(test)]
mod tests;
mod uct;

use super::tree::Node;
use crate::params::{Parts, Select};
use crate::random::Dice;

/// Chooses the moves that a search tries. Only [`select`](Self::select) is required. Give one to
/// [`Config::with_selection`](crate::Config::with_selection).
///
/// A move is named by its index in [`Node::moves`].
pub trait Selection: Send + Sync {
    /// The move to try next.
    fn select(&self, node: &Node) -> usize;

    /// What the tree must hold for this rule. Less is faster.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// For how many of a node's first moves [`Edge::amaf`](crate::Edge::amaf) is kept up.
    fn amaf_moves(&self, _node: &Node) -> usize {
        usize::MAX
    }

    /// A search begins.
    fn begin(&mut self, _root: &Node, _dice: &mut Dice) {}

    /// The move to try next at the root, in a search that is expected to make `budget` visits.
    fn select_at_root(&self, root: &Node, _budget: u32) -> usize {
        self.select(root)
    }

    /// All the root's moves, best first. The first is played.
    fn rank(&self, root: &Node) -> Vec<usize> {
        by_visits(root)
    }

    /// Each root move's probability after the search. `move_temperature` draws from these.
    fn policy(&self, root: &Node) -> Vec<f32> {
        let visits: Vec<f32> = root.moves().iter().map(|edge| edge.visits() as f32).collect();
        match visits.iter().sum::<f32>() {
            0.0 => root.moves().iter().map(|edge| edge.prior()).collect(),
            total => visits.iter().map(|visits| visits / total).collect(),
        }
    }
}

fn by_visits(root: &Node) -> Vec<usize> {
    let mut order: Vec<usize> = (0..root.moves().len()).collect();
    order.sort_by_cached_key(|&index| std::cmp::Reverse(root.moves()[index].visits()));
    order
}

/// What a [`Selection`] needs of the search. Start from the default and change what applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// Whether it reads priors. If not, they are equal, and the moves come in a random order.
    pub priors: bool,
    /// The most moves that a node below the root keeps, the likeliest first. By default, all.
    pub moves: usize,
    /// Whether it must spend all of the budget, even once no other move can get the most visits.
    pub whole_budget: bool,
}

impl Default for Needs {
    fn default() -> Needs {
        Needs { priors: true, moves: usize::MAX, whole_budget: false }
    }
}

/// The moves that the built-in rules with priors keep. They all but never reach the rest.
pub(super) const LIKELY_MOVES: usize = 40;

pub(crate) fn built_in(parts: &Parts, has_network_priors: bool) -> Box<dyn Selection> {
    match parts.tree().select {
        Select::Rave => Box::new(rave::Rave::new(parts.rave(), has_network_priors)),
        Select::Uct => Box::new(uct::Uct(parts.uct().clone())),
        Select::Puct => Box::new(puct::Puct::new(parts.puct().clone())),
        Select::Gumbel => Box::new(gumbel::Gumbel::new(parts.gumbel().clone())),
    }
}
