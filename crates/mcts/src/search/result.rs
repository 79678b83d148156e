//! Reading the result off the root.

use oteai_core::Move;

use super::komi::Goal;
use super::tree::Outcomes;
use super::worker::{Shared, Worker};
use super::{Candidate, Progress};
use crate::eval::Evaluation;
use crate::ownership::Ownership;
use crate::playout::Sample;
use crate::random::Dice;

/// What a search found. Figures are the mover's.
pub(crate) struct SearchResult {
    /// The move to play, and then the others, best first.
    pub(crate) ranked: Vec<Move>,
    /// The best move's chance of winning and its lead in points, at the true komi, by this search's own visits.
    pub(crate) win_rate: f32,
    pub(crate) score: f32,
    /// The best move's mean reward, which dynamic komi colours.
    pub(crate) value: f32,
    pub(crate) sample: Sample,
    /// If they were asked for: every move, and Black's mean share of each point.
    pub(crate) moves: Vec<Candidate>,
    pub(crate) ownership: Vec<f32>,
    /// The ownership in the root's own evaluation, if that had one.
    pub(crate) first_ownership: Vec<f32>,
}

/// Black's mean share of each point, over the leaves that these workers have judged.
pub(super) fn mean_ownership(workers: &[Worker]) -> Vec<f32> {
    let leaves: u64 = workers.iter().map(|worker| worker.sample.playouts).sum();
    let points = workers.iter().map(|worker| worker.ownership.len()).max().unwrap_or(0);
    let share = |point| {
        let sum: f64 = workers.iter().filter_map(|worker| worker.ownership.get(point)).sum();
        (sum / leaves as f64) as f32
    };
    (0..points).map(share).collect()
}

/// The root as it stands, with its own evaluation if it had one.
pub(super) struct Root<'a>(pub(super) &'a Shared<'a>, pub(super) Option<&'a Evaluation>);

impl Root<'_> {
    /// This search's own visits to a move; an inherited one may have had none.
    fn fresh(&self, index: usize) -> Outcomes {
        self.0.root.edges[index].outcomes().since(self.0.inherited[index])
    }

    fn value(&self, index: usize) -> f32 {
        self.0.root.edges[index].weighed_value().unwrap_or(self.0.root.value())
    }

    /// A move's win rate by these outcomes, or the best guess at it if there are none.
    fn win_rate(&self, index: usize, outcomes: Outcomes) -> f32 {
        let own = self.1.filter(|_| self.0.root.edges[index].visits() == 0);
        let own = own.map(|own| own.win(self.0.task.position.to_play()));
        outcomes.win_rate().or(own).unwrap_or(self.value(index))
    }

    /// The mean lead over all that this search has seen.
    fn overall_score(&self) -> f32 {
        let own = self.1.map(|own| (1.0, Goal::points(own, self.0.task.position.to_play())));
        let moves = (0..self.0.root.edges.len()).map(|index| self.fresh(index));
        let moves = moves.map(|it| (it.visits as f32, it.points()));
        let (visits, points) = moves.chain(own).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        points / f32::max(visits, 1.0)
    }

    /// The search so far.
    pub(super) fn progress(&self, workers: &[Worker]) -> Progress {
        let (mut moves, Shared { task, root, .. }) = (self.candidates(), self.0);
        let best = moves[0].clone();
        moves.retain(|candidate| candidate.visits > 0);
        Progress {
            moves,
            visits: u64::from(root.visits()) + u64::from(self.1.is_some()),
            win_rate: best.win_rate,
            score: best.score.unwrap_or_else(|| self.overall_score().into()),
            ownership: task
                .wants_ownership
                .then(|| Ownership::from_search(task.game.board(), &mean_ownership(workers))),
        }
    }

    /// Every move, best first.
    pub(super) fn candidates(&self) -> Vec<Candidate> {
        let Shared { selection, root, .. } = *self.0;
        let policy = selection.policy(root);
        let candidate = |index: usize| {
            let edge = &root.edges[index];
            let line = std::iter::successors(Some(edge), |edge| Some(edge.child.get()?.best()));
            let outcomes = edge.outcomes();
            Candidate {
                mv: edge.spot.to_move(),
                visits: outcomes.visits.into(),
                win_rate: self.win_rate(index, outcomes).into(),
                prior: edge.prior().into(),
                pv: line.map(|edge| edge.spot.to_move()).collect(),
                value: self.value(index).into(),
                score: outcomes.score().map(f64::from),
                policy: policy[index].into(),
            }
        };
        selection.rank(root).into_iter().map(candidate).collect()
    }

    pub(super) fn result(
        &self,
        workers: &[Worker],
        temperature: f32,
        dice: &mut Dice,
    ) -> SearchResult {
        let Shared { selection, root, task, .. } = *self.0;
        let mut order = selection.rank(root);
        let best = order[0];
        if temperature > 0.0 {
            let drawn = draw(&selection.policy(root), temperature, dice);
            let place = order.iter().position(|&index| index == drawn).unwrap_or(0);
            order[..=place].rotate_right(1);
        }
        let sample: Sample = workers.iter().map(|worker| worker.sample).sum();
        SearchResult {
            ranked: order.iter().map(|&index| root.edges[index].spot.to_move()).collect(),
            win_rate: self.win_rate(best, self.fresh(best)),
            score: self.fresh(best).score().unwrap_or_else(|| self.overall_score()),
            value: self.value(best),
            sample,
            moves: if task.wants_ownership { self.candidates() } else { Vec::new() },
            ownership: mean_ownership(workers),
            first_ownership: self.1.map(|own| own.ownership.clone()).unwrap_or_default(),
        }
    }
}

/// An index, with a chance in proportion to its probability to the power of 1 / `temperature`.
fn draw(policy: &[f32], temperature: f32, dice: &mut Dice) -> usize {
    let score = |&chance: &f32| libm::logf(chance) / temperature.max(1e-3) + dice.gumbel();
    super::tree::highest(policy.iter().map(score))
}
