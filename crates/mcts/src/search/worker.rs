//! One thread's part of a search. Start reading at [`Worker::run`].

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use oteai_core::Color;

use super::budget::Budget;
use super::komi::Goal;
use super::tree::{Edge, MOST_EDGES, Node, Tally};
use crate::config::Config;
use crate::kernel;
use crate::params::Policy;
use crate::playout::{Playout, Playouts, Sample};
use crate::position::{Position, Spot};
use crate::random::Random;

/// Kos can repeat without end, and a path must not.
const MOST_DEPTH: usize = 200;
/// The playouts under way when a search begins.
const FIRST_BATCH: usize = 16;
/// RAVE results are kept for this many moves that widening has yet to reach.
const RAVE_AHEAD: usize = 4;

/// What the threads of a search share.
pub(super) struct Shared<'a> {
    pub(super) config: &'a Config,
    pub(super) position: &'a Position,
    pub(super) root: &'a Node,
    pub(super) goal: Goal,
    pub(super) budget: Budget<'a>,
    pub(super) bytes: AtomicUsize,
    /// For each move of the root, this search's playouts and their wins at the true komi.
    pub(super) wins: Vec<Tally>,
}

type Path<'a> = Vec<(&'a Node, &'a Edge)>;

/// What a thread keeps from move to move.
pub(super) struct Worker {
    playouts: Box<dyn Playouts>,
    position: Position,
    moves: Vec<(Spot, f32)>,
}

impl Worker {
    pub(super) fn new(config: &Config, position: &Position) -> Worker {
        let playouts = crate::playout::queue(config, position.size());
        Worker { playouts, position: position.clone(), moves: Vec::new() }
    }

    /// Descends, plays out and updates until the budget is spent. Several playouts may be under way
    /// between the first step and the last. `tick` is called after each.
    pub(super) fn run(
        &mut self,
        shared: &Shared,
        mut random: Random,
        tick: &mut dyn FnMut(),
    ) -> Sample {
        let mut sample = Sample::default();
        let (mut waiting, mut spare) = (VecDeque::<Path>::new(), Vec::<Path>::new());
        loop {
            // Choosing without the results of those under way costs most while the tree is small.
            let depth = self.playouts.depth().min(FIRST_BATCH + sample.playouts as usize / 16);
            while waiting.len() < depth && shared.budget.take(shared.root) {
                let mut path = spare.pop().unwrap_or_default();
                kernel::fastest(
                    #[inline(always)]
                    || self.descend(shared, &mut path),
                );
                self.playouts.submit(&mut self.position, random.bits());
                waiting.push_back(path);
            }
            let Some(mut path) = waiting.pop_front() else { return sample };
            let playout = self.playouts.collect();
            sample.add(&playout, shared.goal.komi);
            update(shared, &path, playout);
            path.clear();
            spare.push(path);
            tick();
        }
    }

    /// Follows the most urgent moves to a leaf, and leaves its position in `self.position`.
    #[inline(always)]
    fn descend<'a>(&mut self, shared: &Shared<'a>, path: &mut Path<'a>) {
        let settings = &shared.config.settings;
        // Priors cost about as much as four light playouts, or a fifth of a pattern playout.
        let expand_after = settings.expand_after.0.unwrap_or(if settings.policy == Policy::Light {
            16
        } else {
            3
        });
        self.position.load(shared.position);
        let mut node = shared.root;
        loop {
            let edge = node.select(settings);
            let both_passed = edge.spot == Spot::NONE
                && path.last().is_some_and(|(_, last)| last.spot == Spot::NONE);
            path.push((node, edge));
            self.position.play(edge.spot);
            node = match edge.child.get() {
                Some(child) => child,
                None if both_passed
                    || path.len() >= MOST_DEPTH
                    || edge.own.visits() <= expand_after =>
                {
                    return;
                }
                None if shared.bytes.load(Relaxed) >> 20 >= settings.memory as usize => return,
                None => edge.child.get_or_init(|| self.expand(shared)),
            };
        }
    }

    fn expand(&mut self, shared: &Shared) -> Box<Node> {
        shared.config.weights(self.position.size()).rate_moves(&self.position, &mut self.moves);
        let node = Node::new(&mut self.moves, MOST_EDGES, &shared.config.settings);
        shared.bytes.fetch_add(node.bytes(), Relaxed);
        Box::new(node)
    }
}

/// Gives a playout's reward to the moves on its path, and to their siblings that it played later.
fn update(shared: &Shared, path: &Path, mut playout: Playout) {
    let settings = &shared.config.settings;
    let root_color = shared.position.to_play();
    let rewards = Color::BOTH.map(|color| Tally::reward(shared.goal.reward(playout.lead, color)));
    for (depth, &(node, edge)) in path.iter().enumerate().rev() {
        let color = if depth % 2 == 0 { root_color } else { root_color.opponent() };
        let reward = rewards[color.index()];
        edge.own.add(reward);
        node.results.add_loosely(Tally::VISIT + reward);
        if edge.spot == Spot::NONE {
            edge.rave.add_loosely(Tally::VISIT + reward);
        } else {
            playout.prepend(color, edge.point);
        }
        let first = &playout.first[color.index()];
        let width = node.width(node.visits.load(Relaxed), settings) + RAVE_AHEAD;
        // The pass is last, and has no point.
        for sibling in &node.edges[..width.min(node.edges.len() - 1)] {
            sibling
                .rave
                .add_loosely((Tally::VISIT + reward) * u64::from(first.contains(sibling.point)));
        }
    }
    let first_move = shared.root.edges.iter().position(|edge| std::ptr::eq(edge, path[0].1));
    shared.wins[first_move.expect("a path starts at the root")]
        .add(Tally::VISIT + Tally::reward(shared.goal.win(playout.lead, root_color)));
}
