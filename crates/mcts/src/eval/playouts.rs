//! Playouts as evaluators: a playout gives the value, and the priors come apart from it.

use std::collections::VecDeque;

use oteai_core::Size;

use super::{Evaluation, Evaluator, Leaf, Priors};
use crate::params::Kernel;
use crate::playout::PlayoutPolicy;
use crate::playout::light::{self, Playouts};
use crate::position::{Position, Spot};

/// One playout at a time, by a policy.
pub(crate) struct Rollouts<P> {
    policy: P,
    priors: Priors,
    result: Evaluation,
}

impl<P> Rollouts<P> {
    pub(crate) fn new(priors: Priors, policy: P) -> Self {
        Rollouts { policy, priors, result: Evaluation::default() }
    }
}

impl<P: PlayoutPolicy> Evaluator for Rollouts<P> {
    fn submit(&mut self, leaf: Leaf) {
        leaf.play_out(&mut self.policy, &mut self.result);
    }

    fn collect(&mut self, evaluation: &mut Evaluation) {
        std::mem::swap(evaluation, &mut self.result);
    }

    fn priors(&mut self, position: &Position) -> Option<&[(Spot, f32)]> {
        Some(self.priors.of(position))
    }
}

/// Uniform playouts, many at once in vector lanes.
pub(crate) struct Light {
    playouts: Box<dyn Playouts>,
    priors: Priors,
    /// That of each playout that is waiting.
    komis: VecDeque<f32>,
}

impl Light {
    pub(crate) fn new(priors: Priors, kernel: Kernel, size: Size) -> Light {
        let playouts = light::playouts(kernel, size);
        Light { playouts, priors, komis: VecDeque::new() }
    }
}

impl Evaluator for Light {
    fn submit(&mut self, leaf: Leaf) {
        self.komis.push_back(leaf.komi());
        self.playouts.submit(leaf.position(), leaf.seed());
    }

    fn collect(&mut self, evaluation: &mut Evaluation) {
        let komi = self.komis.pop_front().expect("a leaf was submitted");
        evaluation.set_playout(&self.playouts.collect(), komi);
    }

    fn capacity(&self) -> usize {
        light::FULL
    }

    fn priors(&mut self, position: &Position) -> Option<&[(Spot, f32)]> {
        Some(self.priors.of(position))
    }
}
