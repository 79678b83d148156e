//! One thread's part of a search. Start reading at [`Worker::run`].

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use oteai_core::{Color, Game};

use super::budget::{Budget, leaves_under_way};
use super::komi::Goal;
use super::select::{Needs, Selection};
use super::tree::{Access, CountedSum, Edge, Node, Outcomes, weigh};
use super::{Config, Request, Ticket};
use crate::eval::{Evaluation, Leaf};
use crate::kernel;
use crate::params::Select;
use crate::playout::Sample;
use crate::position::{Position, Spot};
use crate::random::{Dice, Random};

/// Kos can repeat without end, and a path must not.
const MOST_DEPTH: usize = 200;
/// What a visit with no error counts for, where visits are weighed.
const MOST_WEIGHT: f32 = 8.0;

/// The terms of one search.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) config: &'a Config,
    pub(super) game: &'a Game,
    pub(super) request: &'a Request,
    pub(super) position: &'a Position,
    pub(super) goal: Goal,
    pub(super) needs: Needs,
    pub(super) wants_ownership: bool,
    pub(super) judges_the_end: bool,
}

impl Task<'_> {
    /// The side to move after so many moves from the root.
    #[inline(always)]
    fn color_at(&self, depth: usize) -> Color {
        let mover = self.position.to_play();
        if depth.is_multiple_of(2) { mover } else { mover.opponent() }
    }

    /// What an evaluation counts for, if visits are weighed.
    pub(super) fn weight(&self, evaluation: &Evaluation) -> Option<f32> {
        let parts = &self.config.parts;
        let scale = parts.puct().uncertainty;
        let error = evaluation.error.filter(|_| scale > 0.0);
        let weight =
            error.map(|it| (scale / (it.max(0.0) + scale / MOST_WEIGHT)).max(1.0 / MOST_WEIGHT));
        weight.or(self.revalues().then_some(1.0)).filter(|_| parts.tree().select == Select::Puct)
    }

    /// Whether a position's value is other than the mean of its visits.
    fn revalues(&self) -> bool {
        let params = self.config.parts.puct();
        params.minimax > 0.0 || params.own_weight != 1.0
    }
}

/// What the threads of a search share.
pub(super) struct Shared<'a> {
    pub(super) task: Task<'a>,
    pub(super) selection: &'a dyn Selection,
    pub(super) root: &'a Node,
    pub(super) budget: Budget<'a>,
    pub(super) access: Access,
    pub(super) bytes: AtomicUsize,
    /// For each move of the root, the outcomes that came with a reused tree.
    pub(super) inherited: Vec<Outcomes>,
}

/// Each node on the way to a leaf, with the index of the move taken.
type Path<'a> = Vec<(&'a Node, usize)>;

/// What a thread keeps from move to move.
pub(super) struct Worker {
    position: Position,
    line: Vec<Spot>,
    evaluation: Evaluation,
    pub(super) moves: Vec<(Spot, f32)>,
    /// Of this search: what its leaves came to, and Black's summed share of each point.
    pub(super) sample: Sample,
    pub(super) ownership: Vec<f64>,
    /// Of all searches: its time on threads other than the caller's.
    pub(super) outside_seconds: f64,
}

impl Worker {
    pub(super) fn new(position: &Position) -> Worker {
        Worker {
            position: position.clone(),
            line: Vec::new(),
            evaluation: Evaluation::default(),
            moves: Vec::new(),
            sample: Sample::default(),
            ownership: Vec::new(),
            outside_seconds: 0.0,
        }
    }

    /// Descends, evaluates and updates until the budget is spent. Several leaves may be under way
    /// between the first step and the last. `tick` is called after each.
    pub(super) async fn run(
        &mut self,
        shared: &Shared<'_>,
        mut random: Random,
        ticket: &mut Ticket<'_>,
        tick: &mut dyn FnMut(&Worker),
    ) {
        let (mut waiting, mut spare) = (VecDeque::<Path>::new(), Vec::<Path>::new());
        let mut dice = random.branch(0);
        loop {
            let batch = leaves_under_way(ticket.batch, self.sample.playouts as usize);
            while waiting.len() < batch && shared.budget.take(shared.root, shared.access) {
                let mut path = spare.pop().unwrap_or_default();
                kernel::fastest(
                    #[inline(always)]
                    || self.descend(shared, ticket, &mut path, &mut dice),
                );
                ticket.submit(self.leaf(&shared.task, random.bits()));
                waiting.push_back(path);
            }
            let Some(mut path) = waiting.pop_front() else { return };
            ticket.collect(&mut self.evaluation).await;
            self.take_in(&shared.task);
            kernel::fastest(
                #[inline(always)]
                || self.update(shared, &path),
            );
            path.clear();
            spare.push(path);
            tick(self);
        }
    }

    /// Follows the most urgent moves to a leaf, and leaves its position in `self.position`.
    #[inline(always)]
    fn descend<'a>(
        &mut self,
        shared: &Shared<'a>,
        ticket: &Ticket,
        path: &mut Path<'a>,
        dice: &mut Dice,
    ) {
        let expand_after = shared.task.config.expand_after();
        self.position.load(shared.task.position);
        self.line.clear();
        let mut node = shared.root;
        let mut index = shared.selection.select_at_root(node, shared.budget.expected());
        loop {
            let edge =
                node.edges.get(index).expect("the selection rule must choose one of the moves");
            shared.access.count(&node.visits);
            let visits = shared.access.count(&edge.visits) + 1;
            path.push((node, index));
            self.line.push(edge.spot);
            assert!(
                self.position.can_play(edge.spot),
                "the evaluator gave an illegal move a prior"
            );
            self.position.play(edge.spot);
            node = match edge.child.get() {
                Some(child) => child,
                None if visits > expand_after
                    && may_grow(shared, path)
                    && self.list_moves(&shared.task, ticket, dice) =>
                {
                    self.grow(shared, edge, path.len(), None)
                }
                None => return,
            };
            index = shared.selection.select(node);
        }
    }

    /// Puts the moves of `self.position` in `self.moves`, unless their priors come with its value.
    fn list_moves(&mut self, task: &Task, ticket: &Ticket, dice: &mut Dice) -> bool {
        self.moves.clear();
        if task.needs.priors {
            return ticket.priors(&self.position, &mut self.moves);
        }
        for spot in self.position.moves() {
            self.moves.push((spot, 0.0));
            let last = self.moves.len() - 1;
            self.moves.swap(dice.below(last + 1), last);
        }
        true
    }

    /// Turns `self.moves` into the `most` that a node at this depth keeps, in order and with their weights.
    pub(super) fn choose_moves(&mut self, task: &Task, depth: usize, most: usize) {
        if task.request.bans.is_empty() {
            return self.weigh_moves(task, most);
        }
        let is_allowed =
            |spot: Spot| task.request.allows(task.color_at(depth), spot.to_move(), depth);
        self.moves.retain(|&(spot, _)| is_allowed(spot));
        self.weigh_moves(task, most);
        if self.moves.len() > 1 && !is_allowed(Spot::PASS) {
            self.moves.retain(|&(spot, _)| spot != Spot::PASS);
        }
    }

    /// Adds a pass, if there is none.
    fn weigh_moves(&mut self, task: &Task, most: usize) {
        if task.needs.priors {
            return weigh(&mut self.moves, most.max(2), task.config.parts.tree().prior_power);
        }
        self.moves.truncate(most.max(2) - 1);
        self.moves.push((Spot::PASS, 0.0));
        self.moves.iter_mut().for_each(|(_, weight)| *weight = 1.0);
    }

    fn grow<'a>(
        &mut self,
        shared: &Shared,
        edge: &'a Edge,
        depth: usize,
        estimate: Option<f32>,
    ) -> &'a Node {
        self.choose_moves(&shared.task, depth, shared.task.needs.moves);
        edge.child.get_or_init(|| {
            let weight = shared.task.weight(&self.evaluation);
            let node = Box::new(Node::new(&self.moves, estimate).weighing(weight));
            shared.bytes.fetch_add(node.bytes(), Relaxed);
            node
        })
    }

    /// Begins a search: puts the root's moves in `self.moves`, and gives its evaluation if that
    /// took one.
    pub(super) async fn look_at_root(
        &mut self,
        task: &Task<'_>,
        ticket: &mut Ticket<'_>,
        dice: &mut Dice,
    ) -> Option<Evaluation> {
        self.position.load(task.position);
        self.line.clear();
        if self.list_moves(task, ticket, dice) {
            return None;
        }
        let wants_ownership = task.wants_ownership || task.config.trusts_network();
        ticket.submit(Leaf { wants_ownership, ..self.leaf(task, dice.bits()) });
        ticket.collect(&mut self.evaluation).await;
        self.take_in(task);
        self.moves.clone_from(&self.evaluation.priors);
        assert!(
            !self.moves.is_empty() || task.position.moves().next().is_none(),
            "the evaluator gave no priors, which this selection rule needs"
        );
        Some(self.evaluation.clone())
    }

    #[inline(always)]
    fn leaf<'a>(&'a mut self, task: &Task<'a>, seed: u64) -> Leaf<'a> {
        Leaf {
            position: &mut self.position,
            game: task.game,
            line: &self.line,
            komi: task.goal.komi,
            seed,
            wants_ownership: task.wants_ownership,
            judges_the_end: task.judges_the_end,
            player: task.config.player,
        }
    }

    /// Checks the evaluation that has just come, and adds it to the search's figures.
    #[inline(always)]
    fn take_in(&mut self, task: &Task) {
        let Evaluation { score, black_wins, ref ownership, moves, .. } = self.evaluation;
        assert!(
            score.is_finite() && black_wins.is_none_or(|chance| (0.0..=1.0).contains(&chance)),
            "the evaluator gave a score of {score}, and {black_wins:?} as a chance of winning"
        );
        self.sample.add(score, moves);
        self.outside_seconds += self.evaluation.outside_seconds;
        if task.wants_ownership && !ownership.is_empty() {
            self.ownership.resize(task.position.size().points(), 0.0);
            assert_eq!(ownership.len(), self.ownership.len(), "an ownership has one share a point");
            self.ownership.iter_mut().zip(ownership).for_each(|(sum, &it)| *sum += f64::from(it));
        }
    }

    /// Gives a leaf's reward to the moves on its path, and to their siblings that were played later.
    #[inline(always)]
    fn update(&mut self, shared: &Shared, path: &Path) {
        let Task { goal, needs, .. } = shared.task;
        let color_at = |depth: usize| shared.task.color_at(depth);
        let outcome = |color| (self.evaluation.win(color), Goal::points(&self.evaluation, color));
        let outcomes = [outcome(Color::Black), outcome(Color::White)];
        let rewards = [
            goal.reward(&self.evaluation, Color::Black),
            goal.reward(&self.evaluation, Color::White),
        ];
        if needs.priors && !self.evaluation.priors.is_empty() && may_grow(shared, path) {
            let (node, index) = path[path.len() - 1];
            std::mem::swap(&mut self.moves, &mut self.evaluation.priors);
            self.grow(
                shared,
                &node.edges[index],
                path.len(),
                Some(rewards[color_at(path.len()).index()]),
            );
        }
        let weight = shared
            .root
            .weighed()
            .map(|_| shared.task.weight(&self.evaluation).unwrap_or(MOST_WEIGHT));
        for (depth, &(node, index)) in path.iter().enumerate().rev() {
            let (edge, color) = (&node.edges[index], color_at(depth));
            let (reward, entry) =
                (rewards[color.index()], CountedSum::entry(rewards[color.index()]));
            edge.rewards.add(reward, shared.access);
            edge.add_outcome(outcomes[color.index()], shared.access);
            node.results.add(entry);
            if let Some(weight) = weight {
                node.add_weighed(weight, reward, shared.access);
                if shared.task.revalues() {
                    node.revalue(shared.task.config.parts.puct());
                }
            }
            let siblings = shared.selection.amaf_moves(node).min(node.edges.len());
            if edge.spot != Spot::PASS {
                self.evaluation.prepend(color, edge.spot.point());
            } else if siblings > 0 {
                edge.rave.add(entry);
            }
            let first = &self.evaluation.first[color.index()];
            for sibling in &node.edges[..siblings] {
                sibling.rave.add(entry * u64::from(sibling.is_in(first)));
            }
        }
    }
}

/// Whether the leaf at the end of a path may get children.
fn may_grow(shared: &Shared, path: &Path) -> bool {
    let passes =
        path.iter().rev().take_while(|&&(node, index)| node.edges[index].spot == Spot::PASS);
    passes.count() < 2
        && path.len() < MOST_DEPTH
        && shared.bytes.load(Relaxed) >> 20 < shared.task.config.parts.machine().memory as usize
}
